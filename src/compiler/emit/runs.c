/* A flat index that is split into a row and a column, or that wraps around, leaves a vector's lanes in a few contiguous
 * runs. The lanes of a run agree on where the vector would start, and one masked access serves them. */
#include "compiler/emit/widen.h"

/* Each lane's start is `base` plus its offset, which is a word where that is wide enough. */
struct starts {
    Value base, offsets;
};

static struct starts starts_of(const struct share *s)
{
    enum { MOST_SMALL_TERMS = 2 };
    const struct ir *ir = s->ir;
    const struct widener *w = s->w;
    struct address address = address_of(w->item, s->access->pointer, FEW_STEPS);
    struct list varying = { 0 };
    bool are_small = true;
    FOR_EACH(struct term *, term, address.terms)
        if (!is_scalar(shape_of(w->analysis, term->value))) {
            list_add(ir->arena, &varying, term);
            are_small &= term->is_small && varying.count <= MOST_SMALL_TERMS;
        }
    if (!is_scalar(shape_of(w->analysis, address.base))) {
        Value all = ir_reinterpret(ir, vector_of(w, s->access->pointer, s->copy), wide_type(w, ir->i64));
        return (struct starts){ NULL, ir_add(ir, all, ir_ramp(ir->i64, w->tile.lanes, 0, -s->access->size)) };
    }
    Value offsets = ir_ramp(are_small ? ir->i32 : ir->i64, w->tile.lanes, 0, -s->access->size);
    Type type = LLVMTypeOf(offsets);
    FOR_EACH(struct term *, term, varying)
        offsets = ir_add(
            ir, offsets,
            ir_mul(ir, extend_term(ir, term, vector_of(w, term->value, s->copy), type), ir_const(type, term->scale)));
    return (struct starts){ shared_part(s, &address), offsets };
}

Value access_runs(const struct share *s)
{
    const struct ir *ir = s->ir;
    const struct widener *w = s->w;
    Type masks = wide_type(w, ir->i1), type = wide_type(w, s->access->type);
    struct starts starts = starts_of(s);
    Value offsets = LLVMBuildFreeze(ir->b, starts.offsets, ""), left = ir_variable(ir, masks),
          loaded = ir_variable(ir, type);
    ir_set(ir, left, s->mask ? s->mask : ir_const(masks, true));
    ir_set(ir, loaded, LLVMConstNull(type));
    Block done = ir_new_block(ir, "runs.done"), body = ir_new_block(ir, "runs");
    ir_branch(ir, any_lane(w, &(Value){ ir_get(ir, left) }, 1), body, done, EVEN);

    ir_at_end(ir, body);
    Value lanes = ir_get(ir, left), bits = ir_zext(ir, ir_mask_bits(ir, lanes), ir->i64);
    Value first = ir_intrinsic(ir, "llvm.cttz", TYPES(ir->i64), VALUES(bits, ir_const(ir->i1, true)));
    Value offset = LLVMBuildExtractElement(ir->b, offsets, first, "");
    Value run = ir_and(ir, lanes, ir_compare(ir, LLVMIntEQ, offsets, broadcast(w, offset)));
    Value start = starts.base ? ir_offset(ir, starts.base, ir_sext(ir, offset, ir->i64))
                              : ir_reinterpret(ir, offset, LLVMTypeOf(s->access->pointer));
    Value found = access_vector(s, s->access->is_store ? stored_vector(s) : NULL, start, run);
    if (found)
        ir_set(ir, loaded, ir_select(ir, run, found, ir_get(ir, loaded)));
    lanes = ir_xor(ir, lanes, run);
    ir_set(ir, left, lanes);
    ir_branch(ir, any_lane(w, &lanes, 1), body, done, EVEN);
    ir_at_end(ir, done);
    return found ? ir_get(ir, loaded) : NULL;
}
