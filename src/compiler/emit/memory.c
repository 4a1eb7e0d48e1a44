/* Carries out the plan of each load and store (plan/access.h). An idle lane must touch nothing that it could not. */
#include "compiler/emit/widen.h"

enum { WORD = 4 }; /* the narrowest element that processors gather */

Value tagged(const struct share *s, Value access)
{
    ir_copy_aliasing(s->ir, access, s->access->inst);
    if (ir_opcode(access) != LLVMCall)
        LLVMSetVolatile(access, LLVMGetVolatile(s->access->inst));
    return s->access->is_store ? NULL : access;
}

static Value first_address(const struct share *s)
{
    return first_of(s->w, s->access->pointer, s->copy);
}

/* Memory that idle lanes may read or write in place of their own. */
static Value decoy(const struct widener *w, const struct access *x)
{
    Value memory = x->is_store || x->size > (int64_t)sizeof(struct box) ? ir_variable(w->ir, x->type)
                                                                        : LLVMGetParam(w->function, ITEM_BOX);
    return ir_reinterpret(w->ir, memory, LLVMTypeOf(x->pointer));
}

static Value load_or_decoy(const struct widener *w, const struct access *x, Value address, Value active)
{
    Value load = ir_copy(w->ir, x->inst, &(Value){ active ? ir_select(w->ir, active, address, decoy(w, x)) : address });
    if (active) {
        LLVMSetAlignment(load, 1);
        ir_set_metadata(w->ir, load, "noundef", NULL);
    }
    return load;
}

/* The last work-item's value is the one that stays. */
static void store_last_lane(const struct share *s)
{
    const struct ir *ir = s->ir;
    Value bits = s->mask ? ir_zext(ir, ir_mask_bits(ir, s->mask), ir->i64)
                         : ir_i64(ir, (int64_t)(1ULL << (s->access->lanes - 1)));
    struct ir_if active = ir_if(ir, ir_not(ir, ir_equals(ir, bits, 0)), EVEN);
    Value above = ir_intrinsic(ir, "llvm.ctlz", TYPES(ir->i64), VALUES(bits, ir_const(ir->i1, true)));
    Value value = lane_of(s->w, ir_operand(s->access->inst, 0), s->copy, ir_sub(ir, ir_i64(ir, 63), above));
    tagged(s, ir_store(ir, value, first_address(s), 1));
    ir_end_if(ir, &active, NULL);
}

Value access_broadcast(const struct share *s)
{
    if (s->access->is_store)
        return store_last_lane(s), NULL;
    Value active = s->mask ? any_lane(s->w, &s->mask, 1) : NULL;
    return broadcast(s->w, load_or_decoy(s->w, s->access, first_address(s), active));
}

Value access_vector(const struct share *s, Value stored, Value first, Value mask)
{
    const struct ir *ir = s->ir;
    Type type = wide_type(s->w, s->access->type);
    if (!mask)
        return tagged(s, stored ? ir_store(ir, stored, first, 1) : ir_load(ir, type, first, 1));
    if (stored)
        return tagged(
            s, ir_intrinsic(ir, "llvm.masked.store", TYPES(type, LLVMTypeOf(first)), VALUES(stored, first, mask)));
    return tagged(s, ir_intrinsic(ir, "llvm.masked.load", TYPES(type, LLVMTypeOf(first)),
                                  VALUES(first, mask, LLVMGetPoison(type))));
}

static Value contiguous(const struct share *s, Value mask)
{
    return access_vector(s, s->access->is_store ? stored_vector(s) : NULL, first_address(s), mask);
}

static Value blend_into_frame(const struct share *s)
{
    Value first = first_address(s), old = ir_load(s->ir, wide_type(s->w, s->access->type), first, 1);
    ir_copy_aliasing(s->ir, old, s->access->inst);
    return tagged(s, ir_store(s->ir, blend(s->w, s->mask, stored_vector(s), old), first, 1));
}

Value access_contiguous(const struct share *s)
{
    if (s->mask && is_in_frame(s->access))
        return s->access->is_store ? blend_into_frame(s) : contiguous(s, NULL);
    if (!s->mask || !has_slow_mask(s->access))
        return contiguous(s, s->mask);
    struct ir_if all = ir_if(s->ir, all_lanes(s->w, s->mask), LIKELY);
    ir_else(s->ir, &all, contiguous(s, NULL));
    struct ir_if some = ir_if(s->ir, any_lane(s->w, &s->mask, 1), EVEN);
    contiguous(s, s->mask);
    ir_end_if(s->ir, &some, NULL);
    return ir_end_if(s->ir, &all, NULL);
}

static void lane_addresses(const struct share *s, Value *addresses)
{
    const struct widener *w = s->w;
    const struct access *x = s->access;
    Value safe = s->mask ? blend(w, s->mask, vector_of(w, x->pointer, s->copy), broadcast(w, decoy(w, x))) : NULL;
    Value first = s->attempt.needs_stride ? first_address(s) : NULL;
    FOR(lane, x->lanes)
        addresses[lane] = safe    ? ir_part(s->ir, safe, lane)
                          : first ? ir_advance(s->ir, first, (int64_t)((uint64_t)x->shape.stride * lane))
                                  : lane_of(w, x->pointer, s->copy, ir_i32(s->ir, lane));
}

Value access_records(const struct share *s)
{
    const struct access *x = s->access;
    Value addresses[MAX_LANES];
    lane_addresses(s, addresses);
    bool is_dense = s->attempt.needs_stride && !s->mask && x->shape.stride == x->size;
    if (!x->is_store)
        return load_records(s->w, x->inst, addresses, is_dense);
    store_records(s->w, x->inst, stored_vector(s), addresses, is_dense);
    return NULL;
}

Value access_unrolled(const struct share *s)
{
    const struct ir *ir = s->ir;
    const struct access *x = s->access;
    Value addresses[MAX_LANES], result = LLVMGetPoison(wide_type(s->w, x->type));
    lane_addresses(s, addresses);
    FOR(lane, x->lanes) {
        if (x->is_store)
            tagged(s,
                   ir_store(ir, lane_of(s->w, ir_operand(x->inst, 0), s->copy, ir_i32(ir, lane)), addresses[lane], 1));
        else
            result = with_lane(s->w, result, ir_i32(ir, lane), tagged(s, ir_load(ir, x->type, addresses[lane], 1)));
    }
    return x->is_store ? NULL : result;
}

static Value gather(const struct share *s, Type element, Value addresses)
{
    const struct ir *ir = s->ir;
    Type type = wide_type(s->w, element);
    Value mask = s->mask ? s->mask : ir_const(wide_type(s->w, ir->i1), true);
    if (s->access->is_store)
        return tagged(s, ir_intrinsic(ir, "llvm.masked.scatter", TYPES(type, LLVMTypeOf(addresses)),
                                      VALUES(stored_vector(s), addresses, mask)));
    return tagged(s, ir_intrinsic(ir, "llvm.masked.gather", TYPES(type, LLVMTypeOf(addresses)),
                                  VALUES(addresses, mask, LLVMConstNull(type))));
}

/* For a byte or a short, takes a word that holds it and reaches into no other page. */
Value access_gather(const struct share *s)
{
    const struct ir *ir = s->ir;
    const struct access *x = s->access;
    Value addresses = vector_of(s->w, x->pointer, s->copy);
    if (x->size >= WORD)
        return gather(s, x->type, addresses);
    Type words = wide_type(s->w, ir->i32), longs = wide_type(s->w, ir->i64);
    Value before = ir_and(ir, ir_reinterpret(ir, addresses, longs), ir_const(longs, WORD - 1));
    before = ir_intrinsic(ir, "llvm.umin", TYPES(longs), VALUES(before, ir_const(longs, WORD - x->size)));
    Value bits = gather(s, ir->i32, ir_offset(ir, addresses, ir_sub(ir, ir_const(longs, 0), before)));
    bits = ir_lshr(ir, bits, ir_mul(ir, ir_zext(ir, before, words), ir_const(words, 8)));
    Type narrow = wide_type(s->w, LLVMIntTypeInContext(ir->context, 8 * x->size));
    return ir_reinterpret(ir, ir_zext(ir, bits, narrow), wide_type(s->w, x->type));
}

Value access_by_lanes(const struct share *s)
{
    return run_by_lanes(s->w, s->access->inst, s->copy, s->mask, false);
}

static Value attempt(struct share s, unsigned index)
{
    static Value (*const methods[])(const struct share *) = {
#define X(NAME, name) access_##name,
        METHODS(X)
#undef X
    };
    struct share next = s;
    s.attempt = s.plan->attempts[index];
    Value test = s.attempt.needs_stride       ? valid_of(s.w, s.access->pointer, row_of(s.w, s.copy))
                 : s.attempt.method == WINDOW ? open_window(&s)
                                              : NULL;
    if (s.attempt.needs_all_lanes && s.mask) {
        test = ir_both(s.ir, test, all_lanes(s.w, s.mask));
        s.mask = NULL;
    }
    if (!test)
        return methods[s.attempt.method](&s);
    struct ir_if passes = ir_if(s.ir, test, LIKELY);
    ir_else(s.ir, &passes, methods[s.attempt.method](&s));
    return ir_end_if(s.ir, &passes, attempt(next, index + 1));
}

/* The copies of a tile that differ. `results` gets what a load reads. */
static void access_copies(struct widener *w, const struct access *x, unsigned copies, Value *results)
{
    struct access_plan plan = w->has_own_types ? (struct access_plan){ 0 } : plan_access(x);
    FOR(copy, copies)
        results[copy] = w->has_own_types
                            ? repeat_as_it_is(w, x->inst, copy)
                            : attempt((struct share){ w, w->ir, x, &plan, copy, .mask = w->mask[copy] }, 0);
}

static struct access access_here(const struct widener *w, Value inst)
{
    struct access access = describe_access(w->analysis, inst);
    access.is_masked = w->mask[0];
    return access;
}

void widen_load(struct widener *w, Value load)
{
    struct wide *wide = define_wide(w, load);
    struct shape shape = shape_of(w->analysis, load);
    struct access x = access_here(w, load);
    prefetch_ahead_of(w, load);
    if (shape.kind != AFFINE)
        access_copies(w, &x, rows_of(w, load) * w->tile.vectors, wide->vector);
    else
        FOR(row, rows_of(w, load))
            wide->base[row] = load_or_decoy(w, &x, base_of(w, x.pointer, row),
                                            shape.per_row && w->mask[0] ? row_is_active(w, row) : NULL);
}

static void store_scalar(struct widener *w, Value store, unsigned rows)
{
    FOR(row, rows) {
        Value operands[] = { base_of(w, ir_operand(store, 0), row), base_of(w, ir_address(store), row) };
        if (rows == 1 || !w->mask[0]) {
            ir_copy(w->ir, store, operands);
            continue;
        }
        struct ir_if active = ir_if(w->ir, row_is_active(w, row), EVEN);
        ir_copy(w->ir, store, operands);
        ir_end_if(w->ir, &active, NULL);
    }
}

void widen_store(struct widener *w, Value store)
{
    struct access x = access_here(w, store);
    struct shape value = shape_of(w->analysis, ir_operand(store, 0));
    bool rows_differ = x.shape.per_row || value.per_row;
    if (is_scalar(x.shape) && is_scalar(value)) {
        store_scalar(w, store, rows_differ ? w->tile.rows : 1);
    } else if (is_streamed(&x, w->plan->streamed)) {
        stream(w, store);
    } else {
        prefetch_ahead_of(w, store);
        access_copies(w, &x, rows_differ || w->mask[0] ? w->copies : w->tile.vectors, (Value[MAX_COPIES]){ 0 });
    }
}
