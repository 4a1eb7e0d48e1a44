/* Turns a portable program into one kernel for the host.
 * Takes:  spir64 IR, as the front end made it.
 * Leaves: the kernel, and what it reaches of the program and the built-ins, all ready to be inlined. */
#include "compiler/lower/lower.h"

#include <string.h>

void isolate_kernel(const struct ir *ir, const char *name)
{
    Value kernel = LLVMGetNamedFunction(ir->module, name);
    FOR_FUNCTIONS(function, ir->module)
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, function == kernel ? LLVMExternalLinkage : LLVMInternalLinkage);
    FOR_GLOBALS(global, ir->module) {
        if (ir_name_starts(global, "llvm."))
            LLVMDeleteGlobal(global);
        else if (!LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
    }
    ir_optimize(ir, NULL, "globaldce");
}

void set_target_attributes(const struct ir *ir, Value function)
{
    ir_set_text_attribute(function, "min-legal-vector-width", "512");
    ir_set_text_attribute(function, "prefer-vector-width", "512");
    ir_set_text_attribute(function, "no-builtins", ""); /* a program may name a function `sinf` */
    declare_denormal_mode(ir, function);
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

static void prepare_definition(const struct ir *ir, Value function)
{
    set_target_attributes(ir, function); /* LLVM takes milliseconds to describe the processor for each new set */
    ir_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    LLVMSetLinkage(function, LLVMInternalLinkage);
    /* `restrict` says nothing of other work-items, yet LLVM would move accesses across barriers by it. */
    FOR(i, LLVMCountParams(function))
        ir_remove_attribute(function, i + 1, "noalias");
}

void retarget(const struct ir *ir, const struct processor *target)
{
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(ir->machine);
    LLVMSetTarget(ir->module, target->triple);
    LLVMSetModuleDataLayout(ir->module, layout);
    LLVMDisposeTargetData(layout);

    FOR_FUNCTIONS(function, ir->module) {
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        prepare_calls(function);
        if (!LLVMIsDeclaration(function))
            prepare_definition(ir, function);
    }
    FOR_GLOBALS(global, ir->module)
        if (!LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
}

/* Kernels declare an integer volatile to save a GPU's registers. Nothing can observe that, and it hides strides. */
static void forget_volatile_integers(const struct ir *ir)
{
    FOR_FUNCTIONS(function, ir->module)
        FOR_ALL_INSTS(inst, function)
            if (ir_is_plain_access(inst) && ir_opcode(ir_address(inst)) == LLVMAlloca &&
                ir_is_kind(ir_access_type(inst), LLVMIntegerTypeKind))
                LLVMSetVolatile(inst, false);
}

void prepare_functions(const struct ir *ir, bool as_written)
{
    forget_volatile_integers(ir);
    FOR_FUNCTIONS(function, ir->module)
        narrow_to_components(ir, function, false);
    ir_optimize(ir, NULL, as_written ? "function(lower-expect)" : "function(sroa,lower-expect)");
}
