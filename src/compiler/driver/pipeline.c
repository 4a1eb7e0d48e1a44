#include "compiler/lower/passes.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stdio.h>

static const struct {
    const char *name;
    void (*run)(struct lowering *);
} stages[] = {
    { "isolate", isolate_kernel },
    { "debug", prepare_debugging },
    { "marks", mark_for_checks },
    { "printf", lower_printf },
    { "fast-math", use_fast_math },
    { "spaces", fold_space_casts },
    { "builtins", link_builtins },
    { "retarget", retarget },
    { "inline", make_item_function },
    { "variables", gather_variables },
    { "checks", add_checks },
    { "primitives", resolve_primitives },
    { "divisions", guard_divisions },
    { "aliasing", separate_objects },
    { "optimize", optimize_item },
    { "tallies", use_tallies },
    { "tile", choose_tile },
    { "private", place_private_memory },
    { "regions", cut_at_barriers },
    { "vectorize", vectorize_regions },
    { "lanes", define_lane_operations },
    { "entry", make_entry },
    { "finish", optimize_entry },
    { "describe", describe_variables },
    { "sleef", lower_sleef_calls },
};

/* A fault of ours must fail this kernel rather than crash the back end. */
static void verify(struct lowering *lowering)
{
    char *message = NULL;
    if (LLVMVerifyModule(lowering->module, LLVMReturnStatusAction, &message))
        refuse(lowering, "internal error: %s", message);
    LLVMDisposeMessage(message);
}

bool lower_kernel(struct lowering *lowering)
{
    struct arena arena = { 0 };
    struct ir ir;
    ir_open(&ir, lowering->module, &arena);
    lowering->ir = &ir;
    for (unsigned i = 0; i < COUNT(stages) && !*lowering->error; i++) {
        stages[i].run(lowering);
        if (lowering->hook)
            lowering->hook->after(lowering->hook->context, stages[i].name, lowering->module);
        if (stages[i].run == make_entry)
            verify(lowering);
    }
    lowering->ir = NULL;
    ir_close(&ir);
    arena_free(&arena);
    return !*lowering->error;
}

void refuse(struct lowering *lowering, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(lowering->error, sizeof lowering->error, format, args);
    va_end(args);
}

void remark(const struct lowering *lowering, Value inst, const char *format, ...)
{
    if (!lowering->remarks)
        return;
    char text[256], line[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);

    unsigned length, number = inst ? LLVMGetDebugLocLine(inst) : 0;
    if (number) {
        const char *file = LLVMGetDebugLocFilename(inst, &length);
        snprintf(line, sizeof line, "%.*s:%u: %s", (int)length, file, number, text);
    } else {
        snprintf(line, sizeof line, "%s: %s", lowering->kernel->name, text);
    }
    lowering->remarks->say(lowering->remarks->context, line);
}

void run_llvm_on(struct lowering *lowering, Value function, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, passes, lowering->machine, options)
                                  : LLVMRunPasses(lowering->module, passes, lowering->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        refuse(lowering, "internal error: %s", message);
        LLVMDisposeErrorMessage(message);
    }
}

void run_llvm(struct lowering *lowering, const char *passes)
{
    run_llvm_on(lowering, NULL, passes);
}
