/* A division by zero is a fault, unless a selection drops its quotient. That is how vectors are guarded, since
 * `y != 0 ? x / y : 0` computes both sides for them. */
#include "compiler/check/checking.h"

#include <llvm-c/DebugInfo.h>

void mark_division(const struct ir *ir, Value division)
{
    Value is_by_zero = ir_equals(ir, ir_operand(division, 1), 0);
    if (LLVMIsNull(is_by_zero))
        return;
    ir_after(ir, division);
    LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(division));
    call_mark(ir, DIVISION_MARK, VALUES(is_by_zero, division));
}

/* Clang makes masks of a vector's `?:`. */
static bool may_drop(Value inst, Value value)
{
    if (ir_opcode(inst) == LLVMSelect)
        return ir_operand(inst, 0) != value;
    return ir_opcode(inst) == LLVMAnd && ir_is_vector(LLVMTypeOf(inst)) && !LLVMIsConstant(ir_operand(inst, 0)) &&
           !LLVMIsConstant(ir_operand(inst, 1));
}

static bool may_be_dropped_later(const struct ir *ir, Value quotient)
{
    enum { FARTHEST = 32 };
    struct list vectors = { 0 };
    list_add(ir->arena, &vectors, quotient);
    FOR_EACH(Value, vector, vectors) {
        FOR_USES(use, vector) {
            Value user = LLVMGetUser(use);
            if (may_drop(user, vector))
                return true;
            if (ir_is_vector(LLVMTypeOf(user)) && vectors.count < FARTHEST && !list_has(&vectors, user))
                list_add(ir->arena, &vectors, user);
        }
    }
    return false;
}

static Value is_kept(const struct ir *ir, Value selection, Value quotient)
{
    bool is_second = ir_operand(selection, 1) == quotient;
    if (ir_opcode(selection) == LLVMAnd)
        return ir_not(ir, ir_equals(ir, ir_operand(selection, !is_second), 0));
    Value condition = ir_operand(selection, 0);
    if (ir_is_vector(LLVMTypeOf(quotient)) && !ir_is_vector(LLVMTypeOf(condition)))
        condition = ir_splat(ir, condition, ir_part_count(LLVMTypeOf(quotient)));
    return is_second ? condition : ir_not(ir, condition);
}

static void settle_division(const struct ir *ir, Value mark)
{
    Value is_fault = ir_operand(mark, 0), quotient = ir_operand(mark, 1), place = mark;
    LLVMSetOperand(mark, 1, is_fault);
    struct list users = LLVMIsAInstruction(quotient) ? ir_users(ir, quotient) : (struct list){ 0 };
    if (users.count == 1 && may_drop(users.items[0], quotient))
        place = users.items[0];
    else if (users.count && ir_is_vector(LLVMTypeOf(quotient)) && may_be_dropped_later(ir, quotient))
        place = NULL;
    if (place) {
        ir_before(ir, place);
        LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(mark));
        is_fault = place == mark ? is_fault : ir_and(ir, is_fault, is_kept(ir, place, quotient));
        call_mark(ir, DIVISION_MARK, VALUES(has_any_bit(ir, is_fault)));
    }
    LLVMInstructionEraseFromParent(mark);
}

void settle_divisions(const struct ir *ir)
{
    struct list marks = ir_calls_of(ir, DIVISION_MARK);
    FOR_EACH(Value, mark, marks)
        settle_division(ir, mark);
}

/* An unset divisor makes an unset quotient, which may yet be discarded. */
void check_division(struct checking *c, Value mark)
{
    Value is_by_zero = ir_operand(mark, 0), unset = unset_of(c, is_by_zero);
    Value is_fault = unset ? ir_and(c->ir, is_by_zero, ir_not(c->ir, unset)) : is_by_zero;
    only_if(c, is_fault, CALL(c, misuse, add_site(c, mark, (struct check_site){ .misuse = MISUSE_DIVISION }, NULL)));
}
