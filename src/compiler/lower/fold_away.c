/* Programs in use hold things that OpenCL C lacks, and rely on the optimizer to remove them: assembly for another
 * device behind a constant test, a tail call, a literal that ends in L.
 * Takes:  portable IR that uses such a thing.
 * Leaves: portable IR with its dead code and its tail recursion gone. */
#include "compiler/lower/lower.h"

#include <string.h>

/* Authors use it to keep the optimizer from moving accesses, or from seeing a value. */
static Value drop_empty_assembly(const struct ir *ir, Value call, void *context)
{
    (void)context;
    if (ir_opcode(call) != LLVMCall || !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return NULL;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    if (strspn(text, " \t\n") < length)
        return NULL;
    if (LLVMTypeOf(call) == ir->none)
        return LLVMBuildFence(ir->b, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    bool hands_on = LLVMGetNumArgOperands(call) == 1 && LLVMTypeOf(ir_operand(call, 0)) == LLVMTypeOf(call);
    return hands_on ? ir_operand(call, 0) : NULL;
}

static bool is_long_double(Value value)
{
    return ir_is_kind(LLVMTypeOf(value), LLVMFP128TypeKind);
}

/* A long double as a double, if it is a literal or was widened; else NULL. */
static Value narrowed(const struct ir *ir, Value value)
{
    Type type = LLVMDoubleTypeInContext(ir->context);
    if (LLVMIsAConstantFP(value))
        return LLVMConstReal(type, LLVMConstRealGetDouble(value, &(LLVMBool){ 0 }));
    switch (ir_opcode(value)) {
    case LLVMFPExt:  return LLVMBuildFPCast(ir->b, ir_operand(value, 0), type, "");
    case LLVMSIToFP:
    case LLVMUIToFP: return LLVMBuildCast(ir->b, ir_opcode(value), ir_operand(value, 0), type, "");
    default:         return NULL;
    }
}

static Value copy_in_double(const struct ir *ir, Value inst, Value *x)
{
    LLVMOpcode opcode = ir_opcode(inst);
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(ir->b, LLVMGetFCmpPredicate(inst), x[0], x[1], "");
    if (opcode == LLVMFPTrunc)
        return LLVMBuildFPCast(ir->b, x[0], LLVMTypeOf(inst), "");
    if (LLVMIsACastInst(inst))
        return LLVMBuildCast(ir->b, opcode, x[0], LLVMTypeOf(inst), "");
    Value result = opcode == LLVMCall   ? ir_intrinsic(ir, "llvm.fmuladd", TYPES(LLVMTypeOf(x[0])), x, 3)
                   : opcode == LLVMFNeg ? LLVMBuildFNeg(ir->b, x[0], "")
                                        : LLVMBuildBinOp(ir->b, opcode, x[0], x[1], "");
    return LLVMBuildFPExt(ir->b, result, LLVMTypeOf(inst), "");
}

/* What only a literal made long is done in double. `by_literal` gets the results. */
static Value shorten_long_double(const struct ir *ir, Value inst, void *by_literal)
{
    LLVMOpcode opcode = ir_opcode(inst);
    unsigned count = ir_calls(inst, "llvm.fmuladd.") ? 3 : ir_operand_count(inst);
    if (!LLVMIsABinaryOperator(inst) && !ir_calls(inst, "llvm.fmuladd.") && opcode != LLVMFNeg && opcode != LLVMFCmp &&
        opcode != LLVMFPTrunc && opcode != LLVMFPToSI && opcode != LLVMFPToUI)
        return NULL;
    Value x[3];
    bool has_literal = false;
    FOR(i, count) {
        Value operand = ir_operand(inst, i);
        if (!is_long_double(operand) || !(x[i] = narrowed(ir, operand)))
            return NULL;
        has_literal |= LLVMIsConstant(operand) || map_get(by_literal, operand);
    }
    Value result = has_literal ? copy_in_double(ir, inst, x) : NULL;
    if (result)
        map_put(ir->arena, by_literal, result, result);
    return result;
}

static bool returns(Value function)
{
    FOR_BLOCKS(block, function)
        if (ir_opcode(LLVMGetBasicBlockTerminator(block)) == LLVMRet)
            return true;
    return false;
}

static bool fold(struct job *job, const struct ir *ir)
{
    struct list returning = { 0 };
    FOR_FUNCTIONS(function, ir->module) {
        ir_rewrite(ir, function, drop_empty_assembly, NULL);
        ir_rewrite(ir, function, shorten_long_double, &(struct map){ 0 });
        FOR(i, LLVMCountParams(function)) /* see retarget.c */
            ir_remove_attribute(function, i + 1, "noalias");
        narrow_to_components(ir, function, false);
        if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv && returns(function))
            list_add(ir->arena, &returning, function);
    }
    fix_meaning(ir, NULL);
    ir_optimize(ir, NULL, "function(sroa),cgscc(inline,function(sroa,sccp,simplifycfg,tailcallelim,simplifycfg,adce))");
    settle_unset_variables(ir);
    FOR_EACH(Value, kernel, returning)
        if (!returns(kernel))
            return job_error(job, "'%s' uses recursion that never ends", ir_name(kernel));
    return true;
}

bool fold_away(struct job *job, LLVMModuleRef module)
{
    struct ir ir;
    ir_open(&ir, module, &job->arena);
    bool has_folded = fold(job, &ir);
    ir_close(&ir);
    return has_folded;
}
