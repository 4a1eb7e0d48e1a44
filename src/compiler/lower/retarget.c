/* Turns a portable program into one kernel for the host.
 * Takes:  spir64 IR, as the front end made it.
 * Leaves: the kernel, and what it reaches of the program and the built-ins, all ready to be inlined. */
#include "compiler/builtins/library.h"
#include "compiler/lower/item.h"

#include <string.h>

void isolate_kernel(struct lowering *lowering)
{
    Value kernel = LLVMGetNamedFunction(lowering->module, lowering->kernel->name);
    FOR_FUNCTIONS(function, lowering->module)
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, function == kernel ? LLVMExternalLinkage : LLVMInternalLinkage);
    FOR_GLOBALS(global, lowering->module) {
        if (ir_name_starts(global, "llvm."))
            LLVMDeleteGlobal(global);
        else if (!LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
    }
    run_llvm(lowering, "globaldce");
}

void link_builtins(struct lowering *lowering)
{
    if (!builtins_link(lowering->module))
        refuse(lowering, "the built-in functions could not be linked");
}

static void set_text_attribute(const struct ir *ir, Value function, const char *key, const char *value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(ir->context, key, strlen(key), value, strlen(value)));
}

void set_target_attributes(const struct lowering *lowering, Value function)
{
    set_text_attribute(lowering->ir, function, "min-legal-vector-width", "512");
    set_text_attribute(lowering->ir, function, "prefer-vector-width", "512");
    set_text_attribute(lowering->ir, function, "no-builtins", ""); /* a program may name a function `sinf` */
}

static void prepare_calls(Value function)
{
    FOR_USES(use, function) {
        Value call = LLVMGetUser(use);
        if (ir_callee(call) != function)
            continue;
        LLVMSetInstructionCallConv(call, LLVMCCallConv); /* a mismatch would make the call unreachable */
        ir_remove_attribute(call, LLVMAttributeFunctionIndex, "noinline");
    }
}

static void prepare_definition(const struct lowering *lowering, Value function)
{
    ir_remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    ir_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    ir_add_attribute(lowering->ir, function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    /* `restrict` says nothing of other work-items, yet LLVM would move accesses across barriers by it. */
    FOR(i, LLVMCountParams(function))
        ir_remove_attribute(function, i + 1, "noalias");
}

void retarget(struct lowering *lowering)
{
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(lowering->machine);
    LLVMSetTarget(lowering->module, lowering->target->triple);
    LLVMSetModuleDataLayout(lowering->module, layout);
    LLVMDisposeTargetData(layout);

    FOR_FUNCTIONS(function, lowering->module) {
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        prepare_calls(function);
        if (!LLVMIsDeclaration(function))
            prepare_definition(lowering, function);
    }
    FOR_GLOBALS(global, lowering->module)
        if (!LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
}
