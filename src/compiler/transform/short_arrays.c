/* Where work-items index a short private array differently, as in an insertion sort, comparing the address with each
 * element's is faster than a gather or a scatter.
 * Takes:  the item function, with its private variables still allocas, and its shapes.
 * Leaves: constant indices for such accesses; an array that has no others becomes registers. */
#include "compiler/transform/transform.h"

enum { LARGEST_ARRAY = 40, MOST_COMPARISONS = 512 }; /* in bytes, since narrow elements have no gathers at all */

static unsigned elements_in_reach(const struct ir *ir, Value access)
{
    return alloca_size(ir, ir_root(ir, ir_address(access))) / ir_size(ir, ir_access_type(access));
}

static bool gathers_from_short_array(const struct analysis *a, Value inst)
{
    Value array = ir_is_plain_access(inst) ? ir_root(a->ir, ir_address(inst)) : NULL;
    if (!array || ir_opcode(array) != LLVMAlloca || alloca_size(a->ir, array) > LARGEST_ARRAY ||
        LLVMTypeOf(array) != LLVMTypeOf(ir_address(inst)) || !ir_is_scalar(ir_access_type(inst)))
        return false;
    uint64_t size = ir_size(a->ir, ir_access_type(inst));
    bool is_aligned = LLVMGetAlignment(inst) >= size && LLVMGetAlignment(array) >= size;
    return is_aligned && ir_bits(ir_access_type(inst)) == 8 * size && !LLVMGetVolatile(inst) && is_scattered(a, inst);
}

static void compare_with_each(const struct ir *ir, Value access)
{
    Type type = ir_access_type(access);
    Value address = ir_address(access), array = ir_root(ir, address), found = LLVMConstNull(type);
    unsigned size = ir_size(ir, type), count = elements_in_reach(ir, access);
    ir_before(ir, access);
    FOR(i, count) {
        Value element = LLVMBuildInBoundsGEP2(ir->b, type, array, &(Value){ ir_i64(ir, i) }, 1, "");
        Value old = ir_load(ir, type, element, size), is_meant = ir_compare(ir, LLVMIntEQ, address, element);
        ir_copy_aliasing(ir, old, access);
        if (ir_opcode(access) == LLVMLoad) {
            found = i ? ir_select(ir, is_meant, old, found) : old;
        } else {
            Value new = ir_select(ir, is_meant, ir_operand(access, 0), old);
            ir_copy_aliasing(ir, ir_store(ir, new, element, size), access);
        }
    }
    if (ir_opcode(access) == LLVMLoad)
        LLVMReplaceAllUsesWith(access, found);
    LLVMInstructionEraseFromParent(access);
}

bool select_from_short_arrays(const struct analysis *analysis)
{
    const struct item *item = analysis->item;
    const struct ir *ir = item->ir;
    struct list accesses = { 0 };
    unsigned comparisons = 0;
    FOR_ALL_INSTS(inst, item->function)
        if (gathers_from_short_array(analysis, inst)) {
            list_add(ir->arena, &accesses, inst);
            comparisons += elements_in_reach(ir, inst);
        }
    if (!comparisons || comparisons > MOST_COMPARISONS)
        return false;
    FOR_EACH(Value, access, accesses) { /* registers must not start undefined */
        Value array = ir_root(ir, ir_address(access));
        ir_before(ir, ir_after_allocas(item->function));
        LLVMBuildMemSet(ir->b, array, ir_const(ir->i8, 0), ir_i64(ir, (int64_t)alloca_size(ir, array)),
                        LLVMGetAlignment(array));
    }
    FOR_EACH(Value, access, accesses)
        compare_with_each(ir, access);
    ir_optimize(item->ir, item->function, "instcombine<no-verify-fixpoint>,sroa<preserve-cfg>,early-cse,adce");
    expand_for_lanes(item);
    return true;
}
