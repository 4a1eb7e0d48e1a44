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

struct progress {
    Value left, loaded; /* variables */
};

/* Each lane that reads the same element as this active one would be a run by itself. */
static void load_plateau_of(const struct share *s, struct starts starts, struct progress progress, Value lane,
                            Value start)
{
    const struct ir *ir = s->ir;
    const struct access *x = s->access;
    Value places =
        ir_add(ir, starts.offsets, ir_ramp(ir_scalar_type(LLVMTypeOf(starts.offsets)), x->lanes, 0, x->size));
    Value same = ir_compare(ir, LLVMIntEQ, places, broadcast(s->w, LLVMBuildExtractElement(ir->b, places, lane, "")));
    Value address = ir_offset(ir, start, ir_mul(ir, ir_zext(ir, lane, ir->i64), ir_i64(ir, x->size)));
    Value element = broadcast(s->w, tagged(s, ir_load(ir, x->type, address, 1)));
    ir_set(ir, progress.loaded, ir_select(ir, same, element, ir_get(ir, progress.loaded)));
    ir_set(ir, progress.left, ir_and(ir, ir_get(ir, progress.left), ir_not(ir, same)));
}

/* Returns where the vector would start. */
static Value access_run_of(const struct share *s, struct starts starts, struct progress progress, Value lane)
{
    const struct ir *ir = s->ir;
    Value left = ir_get(ir, progress.left), offset = LLVMBuildExtractElement(ir->b, starts.offsets, lane, "");
    Value run = ir_and(ir, left, ir_compare(ir, LLVMIntEQ, starts.offsets, broadcast(s->w, offset)));
    Value start = starts.base ? ir_offset(ir, starts.base, ir_sext(ir, offset, ir->i64))
                              : ir_reinterpret(ir, offset, LLVMTypeOf(s->access->pointer));
    if (distance_in_runs(s->access))
        prefetch(ir, ir_advance(ir, start, distance_in_runs(s->access)));
    Value found = access_vector(s, s->access->is_store ? stored_vector(s) : NULL, start, run);
    if (found)
        ir_set(ir, progress.loaded, ir_select(ir, run, found, ir_get(ir, progress.loaded)));
    ir_set(ir, progress.left, ir_xor(ir, left, run));
    return start;
}

Value access_runs(const struct share *s)
{
    const struct ir *ir = s->ir;
    const struct widener *w = s->w;
    Type masks = wide_type(w, ir->i1), type = wide_type(w, s->access->type);
    struct starts starts = starts_of(s);
    starts.offsets = LLVMBuildFreeze(ir->b, starts.offsets, "");
    struct progress progress = { ir_variable(ir, masks), ir_variable(ir, type) };
    ir_set(ir, progress.left, s->mask ? s->mask : ir_const(masks, true));
    ir_set(ir, progress.loaded, LLVMConstNull(type));

    /* The runs at both ends are often all that there are, and need no search. */
    bool takes_ends = !s->mask && !s->access->is_store && s->plan->attempts[0].method == RUNS;
    FOR(end, takes_ends ? 2 : 0)
        access_run_of(s, starts, progress, ir_i32(ir, end * (w->tile.lanes - 1)));
    Block done = ir_new_block(ir, "runs.done"), body = ir_new_block(ir, "runs");
    ir_branch(ir, any_lane(w, &(Value){ ir_get(ir, progress.left) }, 1), body, done, EVEN);

    ir_at_end(ir, body);
    Value bits = ir_zext(ir, ir_mask_bits(ir, ir_get(ir, progress.left)), ir->i64);
    Value lane = ir_intrinsic(ir, "llvm.cttz", TYPES(ir->i64), VALUES(bits, ir_const(ir->i1, true))),
          start = access_run_of(s, starts, progress, lane);
    if (!s->access->is_store && runs_of(w->analysis, s->access->pointer).has_plateaus)
        load_plateau_of(s, starts, progress, lane, start);
    ir_branch(ir, any_lane(w, &(Value){ ir_get(ir, progress.left) }, 1), body, done, EVEN);
    ir_at_end(ir, done);
    return s->access->is_store ? NULL : ir_get(ir, progress.loaded);
}
