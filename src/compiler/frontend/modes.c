#include "compiler/frontend/modes.h"

/* The parameter, and the variables and values that hold it. */
struct copies {
    struct arena arena;
    struct list list;
    struct map seen;
    unsigned comparisons;
};

static bool add_copy(struct copies *copies, Value copy)
{
    if (!map_get(&copies->seen, copy)) {
        map_put(&copies->arena, &copies->seen, copy, copy);
        list_add(&copies->arena, &copies->list, copy);
    }
    return true;
}

static bool follow_call(struct copies *copies, Value call, Value value)
{
    Value callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee) || LLVMIsDeclaration(callee))
        return false;
    FOR(i, LLVMCountParams(callee))
        if (i < LLVMGetNumArgOperands(call) && ir_operand(call, i) == value)
            add_copy(copies, LLVMGetParam(callee, i));
    return true;
}

static bool tests_equality(Value comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    return (predicate == LLVMIntEQ || predicate == LLVMIntNE) &&
           (LLVMIsAConstant(ir_operand(comparison, 0)) || LLVMIsAConstant(ir_operand(comparison, 1)));
}

/* Returns false for a use that no mode has. */
static bool follow(struct copies *copies, Value user, Value value)
{
    if (ir_opcode(value) == LLVMAlloca)
        return ir_opcode(user) != LLVMLoad || add_copy(copies, user);
    switch (ir_opcode(user)) {
    case LLVMZExt:
    case LLVMSExt:
    case LLVMTrunc:  return add_copy(copies, user);
    case LLVMStore:  return ir_opcode(ir_address(user)) == LLVMAlloca && add_copy(copies, ir_address(user));
    case LLVMCall:   return follow_call(copies, user, value);
    case LLVMSwitch: copies->comparisons += LLVMGetNumSuccessors(user) - 1; return true;
    case LLVMICmp:   copies->comparisons++; return tests_equality(user);
    default:         return false;
    }
}

bool is_mode(Value parameter)
{
    struct copies copies = { 0 };
    bool is_only_compared = add_copy(&copies, parameter);
    for (unsigned i = 0; is_only_compared && i < copies.list.count; i++)
        FOR_USES(use, (Value)copies.list.items[i])
            is_only_compared &= follow(&copies, LLVMGetUser(use), copies.list.items[i]);
    arena_free(&copies.arena);
    return is_only_compared && copies.comparisons > 1;
}
