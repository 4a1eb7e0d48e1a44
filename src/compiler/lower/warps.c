/* Code written for a GPU's warp trusts its work-items to see each other's stores at once, with no barrier. The lanes of
 * a sub-group already run in step, so it is enough that the kernel runs in sub-groups, and that no pass moves an access
 * across a store as if one work-item were alone.
 * Takes:  the kernel and its callees, before the built-ins are linked.
 * Leaves: a barrier of the sub-group's active lanes on both sides of whatever may write shared memory. */
#include "compiler/lower/lower.h"

static bool is_writable_by_others(Value pointer)
{
    Type type = LLVMTypeOf(pointer);
    return ir_is_kind(type, LLVMPointerTypeKind) && LLVMGetPointerAddressSpace(type) != SPACE_PRIVATE &&
           LLVMGetPointerAddressSpace(type) != SPACE_CONSTANT;
}

static bool may_write_shared_memory(Value inst)
{
    if (ir_address(inst))
        return ir_opcode(inst) != LLVMLoad && is_writable_by_others(ir_address(inst));
    if (!ir_callee(inst) || !LLVMIsDeclaration(ir_callee(inst)))
        return false;
    FOR(i, LLVMGetNumArgOperands(inst))
        if (is_writable_by_others(ir_operand(inst, i)))
            return true;
    return false;
}

static Value surround(const struct ir *ir, Value inst, void *barrier)
{
    if (may_write_shared_memory(inst)) {
        ir_call(ir, barrier, NULL, 0);
        ir_after(ir, inst);
        ir_call(ir, barrier, NULL, 0);
    }
    return NULL;
}

void keep_in_step(const struct ir *ir, bool is_checked)
{
    Value barrier = ir_declare(ir, LANES_BARRIER_NAME, ir->none, NULL, 0);
    ir_add_attribute(ir, barrier, LLVMAttributeFunctionIndex, "convergent", 0);
    ir_add_attribute(ir, barrier, LLVMAttributeFunctionIndex, "nounwind", 0);
    FOR_FUNCTIONS(function, ir->module) {
        narrow_to_components(ir, function, is_checked); /* which a barrier would prevent */
        ir_rewrite(ir, function, surround, barrier);
    }
}
