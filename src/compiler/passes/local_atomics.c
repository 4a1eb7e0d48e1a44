/* One thread runs a whole work-group, so an atomic operation on local memory needs no lock.
 * Takes:  vector code, in which each atomic operation is done lane by lane.
 * Leaves: plain loads and stores for those on local memory. */
#include "compiler/passes/item.h"

static Value updated(const struct ir *ir, LLVMAtomicRMWBinOp operation, Value old, Value operand)
{
    static const struct {
        int opcode; /* an LLVMOpcode, or zero */
        const char *intrinsic;
    } operations[] = {
        [LLVMAtomicRMWBinOpAdd] = { LLVMAdd },           [LLVMAtomicRMWBinOpSub] = { LLVMSub },
        [LLVMAtomicRMWBinOpAnd] = { LLVMAnd },           [LLVMAtomicRMWBinOpOr] = { LLVMOr },
        [LLVMAtomicRMWBinOpXor] = { LLVMXor },           [LLVMAtomicRMWBinOpFAdd] = { LLVMFAdd },
        [LLVMAtomicRMWBinOpFSub] = { LLVMFSub },         [LLVMAtomicRMWBinOpMax] = { 0, "llvm.smax" },
        [LLVMAtomicRMWBinOpMin] = { 0, "llvm.smin" },    [LLVMAtomicRMWBinOpUMax] = { 0, "llvm.umax" },
        [LLVMAtomicRMWBinOpUMin] = { 0, "llvm.umin" },   [LLVMAtomicRMWBinOpFMax] = { 0, "llvm.maxnum" },
        [LLVMAtomicRMWBinOpFMin] = { 0, "llvm.minnum" },
    };
    if (operation == LLVMAtomicRMWBinOpXchg)
        return operand;
    if (operation >= COUNT(operations))
        return NULL;
    if (operations[operation].intrinsic)
        return ir_intrinsic(ir, operations[operation].intrinsic, TYPES(LLVMTypeOf(old)), VALUES(old, operand));
    return operations[operation].opcode ? LLVMBuildBinOp(ir->b, operations[operation].opcode, old, operand, "") : NULL;
}

static bool is_local(const struct ir *ir, Value pointer)
{
    Value root = ir_root(ir, pointer);
    return LLVMGetPointerAddressSpace(LLVMTypeOf(root ? root : pointer)) == SPACE_LOCAL;
}

static Value unlock(const struct ir *ir, Value inst, void *context)
{
    (void)context;
    LLVMOpcode opcode = ir_opcode(inst);
    if ((opcode != LLVMAtomicRMW && opcode != LLVMAtomicCmpXchg) || !is_local(ir, ir_address(inst)))
        return NULL;
    Value pointer = ir_address(inst), operand = ir_operand(inst, 1);
    Value old = ir_load(ir, LLVMTypeOf(operand), pointer, LLVMGetAlignment(inst)), result = old, new;
    if (opcode == LLVMAtomicRMW) {
        new = updated(ir, LLVMGetAtomicRMWBinOp(inst), old, operand);
    } else {
        Value matches = ir_compare(ir, LLVMIntEQ, old, operand);
        new = ir_select(ir, matches, ir_operand(inst, 2), old);
        result = ir_with_part(ir, ir_with_part(ir, LLVMGetPoison(LLVMTypeOf(inst)), 0, old), 1, matches);
    }
    if (!new)
        return NULL;
    ir_store(ir, new, pointer, LLVMGetAlignment(inst));
    return result;
}

void unlock_local_atomics(const struct ir *ir, Value function)
{
    ir_rewrite(ir, function, unlock, NULL);
}
