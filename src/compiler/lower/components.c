/* For `v[i].x`, Clang reads the whole vector, and to assign it writes the whole vector back. Lanes would then undo
 * each other's stores, and checks would see reads of components that nothing wrote.
 * Takes:  a function as Clang made it.
 * Leaves: an access for each component that the source assigns or, with `loads_too`, reads. */
#include "compiler/lower/lower.h"

static bool is_shared_vector(Value access)
{
    return ir_is_plain_access(access) && ir_is_vector(ir_access_type(access)) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address(access))) != SPACE_PRIVATE;
}

/* Loads a component of the vector that `load` reads or, given a value, stores it. The first component answers for
 * the alignment of the whole. */
static Value access_component(const struct ir *ir, Value load, Value index, Value value)
{
    Type type = LLVMGetElementType(LLVMTypeOf(load));
    Value address = LLVMBuildGEP2(ir->b, type, ir_address(load), &index, 1, "");
    unsigned alignment = LLVMGetAlignment(load);
    if (!LLVMIsNull(index) && alignment > ir_size(ir, type))
        alignment = ir_size(ir, type);
    Value access = value ? ir_store(ir, value, address, alignment) : ir_load(ir, type, address, alignment);
    LLVMSetVolatile(access, LLVMGetVolatile(load));
    return access;
}

static bool follows_without_effect(Value first, Value last)
{
    for (Value inst = LLVMGetNextInstruction(first); inst != last; inst = LLVMGetNextInstruction(inst))
        if (!inst || ir_has_effect(inst))
            return false;
    return true;
}

static bool narrow_assignment(const struct ir *ir, Value load, Value edit)
{
    Value store = ir_only_user(edit);
    if (!store || ir_opcode(store) != LLVMStore || ir_address(store) != ir_address(load) ||
        LLVMTypeOf(edit) != LLVMTypeOf(load) || !follows_without_effect(load, store))
        return false;
    ir_before(ir, store);
    if (ir_opcode(edit) == LLVMInsertElement)
        access_component(ir, load, ir_operand(edit, 2), ir_operand(edit, 1));
    else
        FOR(i, LLVMGetNumMaskElements(edit))
            if (LLVMGetMaskValue(edit, i) != (int)i)
                access_component(ir, load, ir_i32(ir, i), ir_part(ir, edit, i));
    LLVMInstructionEraseFromParent(store);
    return true;
}

/* The vector that `load` reads, with only the components that a shuffle takes from it. */
static Value load_picked(const struct ir *ir, Value load, Value shuffle, bool keeps_own_place)
{
    Value vector = LLVMGetPoison(LLVMTypeOf(load));
    FOR(i, LLVMGetNumMaskElements(shuffle)) {
        int pick = LLVMGetMaskValue(shuffle, i);
        if (pick >= 0 && pick < (int)ir_part_count(LLVMTypeOf(load)) && !(keeps_own_place && pick == (int)i))
            vector = ir_with_part(ir, vector, pick, access_component(ir, load, ir_i32(ir, pick), NULL));
    }
    return vector;
}

static void narrow(const struct ir *ir, Value load, Value user, bool loads_too)
{
    if (ir_opcode(user) == LLVMExtractElement && loads_too) {
        ir_before(ir, LLVMIsConstant(ir_operand(user, 1)) ? load : user);
        ir_replace(user, access_component(ir, load, ir_operand(user, 1), NULL));
        LLVMInstructionEraseFromParent(load);
    } else if (ir_opcode(user) == LLVMInsertElement) {
        ir_before(ir, user);
        if (!loads_too) /* checks must see the subscript as it is */
            wrap_subscript(ir, user);
        if (narrow_assignment(ir, load, user))
            ir_replace(load, LLVMGetPoison(LLVMTypeOf(load)));
    } else if (ir_opcode(user) == LLVMShuffleVector) {
        bool is_assignment = narrow_assignment(ir, load, user);
        ir_before(ir, load);
        if (is_assignment || loads_too)
            ir_replace(load, load_picked(ir, load, user, is_assignment));
    }
}

void narrow_to_components(const struct ir *ir, Value function, bool loads_too)
{
    struct list loads = { 0 };
    FOR_ALL_INSTS(inst, function)
        if (ir_opcode(inst) == LLVMLoad && is_shared_vector(inst))
            list_add(ir->arena, &loads, inst);
    FOR_EACH(Value, load, loads) {
        if (!LLVMGetFirstUse(load)) /* all components are assigned */
            LLVMInstructionEraseFromParent(load);
        else if (ir_only_user(load) && ir_operand(ir_only_user(load), 0) == load)
            narrow(ir, load, ir_only_user(load), loads_too);
    }
}
