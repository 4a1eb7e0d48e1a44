/* One thread runs a whole work-group, so an atomic operation on local memory needs no lock. Nor does one that would
 * change nothing, as most of a minimum's or a maximum's would not.
 * Takes:  vector code, in which each atomic operation is done lane by lane.
 * Leaves: plain loads and stores for those on local memory, and a look at the word before those others. */
#include "compiler/late/late.h"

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

static bool comes_from_a_lane(Value value)
{
    if (LLVMIsAGetElementPtrInst(value) || LLVMIsACastInst(value))
        FOR(i, ir_operand_count(value))
            if (comes_from_a_lane(ir_operand(value, i)))
                return true;
    return LLVMIsAExtractElementInst(value);
}

/* Zen 4 forwards a store to a load that names the same registers, even if a move from a vector has changed one, and
 * then takes 30 cycles to recover. It notices an integer instruction, so end the address with one. */
static Value through_integer_unit(const struct ir *ir, Value pointer)
{
    if (LLVMIsAExtractElementInst(pointer))
        pointer = ir_offset(ir, pointer, ir_hide(ir, ir_i64(ir, 0)));
    return comes_from_a_lane(pointer) ? ir_hide(ir, pointer) : pointer;
}

static Value unlock(const struct ir *ir, Value inst, void *context)
{
    (void)context;
    LLVMOpcode opcode = ir_opcode(inst);
    if ((opcode != LLVMAtomicRMW && opcode != LLVMAtomicCmpXchg) || !is_local(ir, ir_address(inst)))
        return NULL;
    Value pointer = through_integer_unit(ir, ir_address(inst)), operand = ir_operand(inst, 1);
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

/* One that releases must write, or those that read the word later would not see what came before it. */
static bool often_changes_nothing(Value inst)
{
    if (ir_opcode(inst) != LLVMAtomicRMW || LLVMGetOrdering(inst) > LLVMAtomicOrderingAcquire)
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(inst);
    return operation >= LLVMAtomicRMWBinOpMax && operation <= LLVMAtomicRMWBinOpUMin;
}

static void look_first(const struct ir *ir, Value inst)
{
    Block rest = ir_split_before(ir, inst);
    Value operands[] = { ir_address(inst), ir_operand(inst, 1) };
    Value old = ir_load(ir, LLVMTypeOf(inst), operands[0], LLVMGetAlignment(inst));
    LLVMSetOrdering(old, LLVMAtomicOrderingAcquire);
    Value new = updated(ir, LLVMGetAtomicRMWBinOp(inst), old, operands[1]);
    struct ir_if changes = ir_if(ir, ir_compare(ir, LLVMIntNE, new, old), UNLIKELY);
    ir_else(ir, &changes, ir_copy(ir, inst, operands));
    old = ir_end_if(ir, &changes, old);
    LLVMBuildBr(ir->b, rest);
    ir_replace(inst, old);
}

void avoid_locks(const struct ir *ir, Value function)
{
    ir_rewrite(ir, function, unlock, NULL);
    struct list extremes = { 0 };
    FOR_ALL_INSTS(inst, function)
        if (often_changes_nothing(inst))
            list_add(ir->arena, &extremes, inst);
    FOR_EACH(Value, inst, extremes)
        look_first(ir, inst);
}
