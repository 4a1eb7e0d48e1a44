/* Widens loads and stores, by the shape of the address. An idle lane must touch nothing that it could not. */
#include "compiler/emit/widen.h"

enum { WORD = 4 }; /* the narrowest element that processors gather */

/* One vector's share of a load or a store. */
struct access {
    struct widener *w;
    const struct ir *ir;
    Value inst, address;
    Type type;
    int64_t size;
    struct shape shape; /* of the address */
    unsigned copy;
};

typedef Value access_method(const struct access *a, Value mask);

static struct access access_of(struct widener *w, Value inst, unsigned copy)
{
    Type type = ir_access_type(inst);
    return (struct access){
        w, w->ir, inst, ir_address(inst), type, ir_size(w->ir, type), shape_of(w->analysis, ir_address(inst)), copy
    };
}

static bool is_store(const struct access *a)
{
    return ir_opcode(a->inst) == LLVMStore;
}

static Value stored_vector(const struct access *a)
{
    return vector_of(a->w, ir_operand(a->inst, 0), a->copy);
}

/* Whether a vector of the type lies in memory as an array of it does. */
static bool is_element(const struct access *a)
{
    return ir_is_scalar(a->type) && ir_bits(a->type) == 8 * a->size;
}

static bool is_record(const struct access *a)
{
    if (!ir_is_vector(a->type))
        return false;
    unsigned bits = ir_bits(LLVMGetElementType(a->type)), fields = LLVMGetVectorSize(a->type);
    return a->w->tile.lanes >= 4 && ((bits == 32 && (fields == 2 || fields == 4)) || (bits == 64 && fields == 2));
}

static bool has_masked_form(const struct access *a)
{
    return is_element(a) && has_masked_access(a->w->item->target, a->size) && a->w->tile.lanes > 1;
}

/* The lanes of a frame belong to this thread, idle or not. */
static bool is_in_frame(const struct access *a)
{
    return a->shape.kind == AFFINE && a->w->tile.rows == 1 && ir_attribute(a->w->function, ITEM_FRAME + 1, "noalias") &&
           ir_root(a->ir, a->address) == LLVMGetParam(a->w->analysis->function, ITEM_FRAME);
}

static Value tagged(const struct access *a, Value access)
{
    ir_copy_aliasing(a->ir, access, a->inst);
    if (ir_opcode(access) != LLVMCall)
        LLVMSetVolatile(access, LLVMGetVolatile(a->inst));
    return is_store(a) ? NULL : access;
}

/* Memory that idle lanes may read or write in place of their own. */
static Value decoy(const struct access *a)
{
    Value memory = is_store(a) || a->size > (int64_t)sizeof(struct box) ? ir_variable(a->ir, a->type)
                                                                        : LLVMGetParam(a->w->function, ITEM_BOX);
    return ir_reinterpret(a->ir, memory, LLVMTypeOf(a->address));
}

static Value load_or_decoy(const struct access *a, Value address, Value active)
{
    Value load = ir_copy(a->ir, a->inst, &(Value){ active ? ir_select(a->ir, active, address, decoy(a)) : address });
    if (active) {
        LLVMSetAlignment(load, 1);
        ir_set_metadata(a->ir, load, "noundef", NULL);
    }
    return load;
}

static void lane_addresses(const struct access *a, Value mask, bool affine, Value *addresses)
{
    const struct ir *ir = a->ir;
    Value safe = mask ? blend(a->w, mask, vector_of(a->w, a->address, a->copy), broadcast(a->w, decoy(a))) : NULL;
    Value first = affine ? first_of(a->w, a->address, a->copy) : NULL;
    FOR(lane, a->w->tile.lanes)
        addresses[lane] = safe    ? ir_part(ir, safe, lane)
                          : first ? ir_advance(ir, first, (int64_t)((uint64_t)a->shape.stride * lane))
                                  : lane_of(a->w, a->address, a->copy, ir_i32(ir, lane));
}

/* An access for each lane, without a branch. */
static Value unrolled(const struct access *a, Value mask, bool affine)
{
    const struct ir *ir = a->ir;
    Value addresses[MAX_LANES], result = LLVMGetPoison(wide_type(a->w, a->type));
    lane_addresses(a, mask, affine, addresses);
    bool dense = affine && !mask && a->shape.stride == a->size;
    if (is_record(a) && is_store(a))
        return store_records(a->w, a->inst, stored_vector(a), addresses, dense), NULL;
    if (is_record(a))
        return load_records(a->w, a->inst, addresses, dense);
    FOR(lane, a->w->tile.lanes) {
        if (is_store(a))
            tagged(a,
                   ir_store(ir, lane_of(a->w, ir_operand(a->inst, 0), a->copy, ir_i32(ir, lane)), addresses[lane], 1));
        else
            result = with_lane(a->w, result, ir_i32(ir, lane), tagged(a, ir_load(ir, a->type, addresses[lane], 1)));
    }
    return is_store(a) ? NULL : result;
}

static bool has_gather(const struct access *a)
{
    return has_masked_form(a) && a->size >= WORD && (!is_store(a) || a->w->item->target->has_mask_registers);
}

/* Or scatter. */
static Value gather(const struct access *a, Type element, Value addresses, Value mask)
{
    const struct ir *ir = a->ir;
    Type type = wide_type(a->w, element);
    mask = mask ? mask : ir_const(wide_type(a->w, ir->i1), true);
    if (is_store(a))
        return tagged(a, ir_intrinsic(ir, "llvm.masked.scatter", TYPES(type, LLVMTypeOf(addresses)),
                                      VALUES(stored_vector(a), addresses, mask)));
    return tagged(a, ir_intrinsic(ir, "llvm.masked.gather", TYPES(type, LLVMTypeOf(addresses)),
                                  VALUES(addresses, mask, LLVMConstNull(type))));
}

static bool can_gather_from_words(const struct access *a)
{
    return !is_store(a) && is_element(a) && a->size < WORD && !LLVMGetVolatile(a->inst) &&
           has_masked_access(a->w->item->target, WORD) && a->w->tile.lanes > 1;
}

/* No processor gathers bytes or shorts. So take a word that holds the element, and reaches into no other page. */
static Value gather_from_words(const struct access *a, Value mask)
{
    const struct ir *ir = a->ir;
    Value addresses = vector_of(a->w, a->address, a->copy);
    Type words = wide_type(a->w, ir->i32), longs = wide_type(a->w, ir->i64);
    Value before = ir_and(ir, ir_reinterpret(ir, addresses, longs), ir_const(longs, WORD - 1));
    before = ir_intrinsic(ir, "llvm.umin", TYPES(longs), VALUES(before, ir_const(longs, WORD - a->size)));
    Value bits = gather(a, ir->i32, ir_offset(ir, addresses, ir_sub(ir, ir_const(longs, 0), before)), mask);
    bits = ir_lshr(ir, bits, ir_mul(ir, ir_zext(ir, before, words), ir_const(words, 8)));
    Type narrow = wide_type(a->w, LLVMIntTypeInContext(ir->context, 8 * a->size));
    return ir_reinterpret(ir, ir_zext(ir, bits, narrow), wide_type(a->w, a->type));
}

/* For any addresses, in little code. */
static Value compactly(const struct access *a, Value mask)
{
    if (has_gather(a))
        return gather(a, a->type, vector_of(a->w, a->address, a->copy), mask);
    if (can_gather_from_words(a))
        return gather_from_words(a, mask);
    return run_by_lanes(a->w, a->inst, a->copy, mask, false);
}

static Value either_way(const struct access *a, Value condition, access_method *usual, Value usual_mask,
                        access_method *rare, Value mask)
{
    struct ir_if branch = ir_if(a->ir, condition, LIKELY);
    ir_else(a->ir, &branch, usual(a, usual_mask));
    return ir_end_if(a->ir, &branch, rare(a, mask));
}

static Value scattered(const struct access *a, Value mask)
{
    bool is_tuned = a->w->item->recipe->tuned;
    if (is_record(a) || (is_tuned && (!mask || (!is_store(a) && (a->size < WORD || !has_masked_form(a))))))
        return unrolled(a, mask, false);
    if (is_tuned && !has_gather(a))
        return either_way(a, all_lanes(a->w, mask), scattered, NULL, compactly, mask);
    return compactly(a, mask);
}

static Value load_reversed(const struct access *a)
{
    unsigned lanes = a->w->tile.lanes;
    int picks[MAX_LANES];
    FOR(lane, lanes)
        picks[lane] = lanes - 1 - lane;
    Value last = ir_advance(a->ir, first_of(a->w, a->address, a->copy), a->shape.stride * (lanes - 1));
    return ir_shuffle(a->ir, tagged(a, ir_load(a->ir, wide_type(a->w, a->type), last, 1)), NULL, picks, lanes);
}

static Value strided(const struct access *a, Value mask)
{
    bool is_dense_record = is_record(a) && a->shape.stride == a->size;
    if (!mask && !is_store(a) && is_element(a) && a->shape.stride == -a->size)
        return load_reversed(a);
    if (mask || is_dense_record || !can_interleave(a->w, a->inst))
        return unrolled(a, mask, true);
    Value first = first_of(a->w, a->address, a->copy);
    if (!is_store(a))
        return load_interleaved(a->w, a->inst, first);
    store_interleaved(a->w, a->inst, stored_vector(a), first);
    return NULL;
}

static Value contiguous(const struct access *a, Value mask)
{
    const struct ir *ir = a->ir;
    Value first = first_of(a->w, a->address, a->copy);
    Type type = wide_type(a->w, a->type);
    if (mask && is_store(a))
        return tagged(a, ir_intrinsic(ir, "llvm.masked.store", TYPES(type, LLVMTypeOf(first)),
                                      VALUES(stored_vector(a), first, mask)));
    if (mask)
        return tagged(a, ir_intrinsic(ir, "llvm.masked.load", TYPES(type, LLVMTypeOf(first)),
                                      VALUES(first, mask, LLVMGetPoison(type))));
    return tagged(a, is_store(a) ? ir_store(ir, stored_vector(a), first, 1) : ir_load(ir, type, first, 1));
}

static Value blend_into_frame(const struct access *a, Value mask)
{
    Value first = first_of(a->w, a->address, a->copy), old = ir_load(a->ir, wide_type(a->w, a->type), first, 1);
    ir_copy_aliasing(a->ir, old, a->inst);
    return tagged(a, ir_store(a->ir, blend(a->w, mask, stored_vector(a), old), first, 1));
}

static Value affine(const struct access *a, Value mask)
{
    if (!a->shape.stride && !is_store(a))
        return broadcast(a->w,
                         load_or_decoy(a, first_of(a->w, a->address, a->copy), mask ? any_lane(a->w, &mask, 1) : NULL));
    bool is_adjacent = is_element(a) && a->shape.stride == a->size;
    if (!mask)
        return is_adjacent ? contiguous(a, NULL) : strided(a, NULL);
    if (!a->shape.stride || (!is_adjacent && !ir_is_vector(a->type) && !a->w->item->recipe->tuned))
        return compactly(a, mask);
    if (!is_adjacent)
        return either_way(a, all_lanes(a->w, mask), strided, NULL, compactly, mask);

    if (is_in_frame(a))
        return is_store(a) ? blend_into_frame(a, mask) : contiguous(a, NULL);
    /* Without mask registers a masked store can cost as much as twenty plain ones. */
    if (has_masked_form(a) && (!is_store(a) || a->w->item->target->has_mask_registers))
        return contiguous(a, mask);
    return either_way(a, all_lanes(a->w, mask), contiguous, NULL, has_masked_form(a) ? contiguous : compactly, mask);
}

static Value butterfly(const struct access *a, Value mask)
{
    struct butterfly found = find_butterfly(a->w, a->inst, a->copy);
    struct ir_if branch = ir_if(a->ir, found.holds, LIKELY);
    ir_else(a->ir, &branch, access_butterfly(a->w, a->inst, a->copy, mask, found));
    return ir_end_if(a->ir, &branch, compactly(a, mask));
}

static Value from_table(const struct access *a, Value mask)
{
    (void)mask;
    return look_up(a->w, a->inst, a->copy);
}

static Value varying(const struct access *a, Value mask)
{
    if (vectors_in_table(a->w->analysis, a->inst))
        return either_way(a, table_is_readable(a->w, a->inst, mask), from_table, mask, compactly, mask);
    return scattered(a, mask);
}

static Value widen_access(const struct access *a)
{
    Value mask = a->w->mask[a->copy];
    if (a->w->has_own_types)
        return repeat_as_it_is(a->w, a->inst, a->copy);
    bool flips = has_masked_form(a) && !LLVMGetVolatile(a->inst) && may_be_butterfly(a->w, a->inst);
    if (a->shape.kind == VARYING)
        return flips ? butterfly(a, mask) : varying(a, mask);
    Value valid = valid_of(a->w, a->address, row_of(a->w, a->copy));
    return valid ? either_way(a, valid, affine, mask, flips ? butterfly : compactly, mask) : affine(a, mask);
}

static void report(const struct access *a)
{
    const char *what = is_store(a) ? "scatter" : "gather";
    if (a->w->analysis->scope != ONE_VECTOR || vectors_in_table(a->w->analysis, a->inst))
        return;
    if (a->shape.kind == VARYING)
        remark(a->w->remarks, a->inst, "%s: neighbouring work-items' addresses follow no stride", what);
    else if (a->shape.stride && a->shape.stride != a->size)
        remark(a->w->remarks, a->inst,
               "%s: neighbouring work-items' addresses are %lld bytes apart, for %lld bytes of data", what,
               (long long)a->shape.stride, (long long)a->size);
}

void widen_load(struct widener *w, Value load)
{
    struct wide *wide = define_wide(w, load);
    struct shape shape = shape_of(w->analysis, load);
    prefetch_ahead_of(w, load);
    FOR(copy, rows_of(w, load) * w->tile.vectors) {
        struct access a = access_of(w, load, copy);
        unsigned row = row_of(w, copy);
        if (shape.kind != AFFINE)
            wide->vector[copy] = widen_access(&a);
        else if (!wide->base[row])
            wide->base[row] = load_or_decoy(&a, base_of(w, a.address, row),
                                            shape.per_row && w->mask[0] ? row_is_active(w, row) : NULL);
        if (!copy)
            report(&a);
    }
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
    struct access first = access_of(w, store, 0);
    struct shape value = shape_of(w->analysis, ir_operand(store, 0));
    bool rows_differ = first.shape.per_row || value.per_row;
    if (is_scalar(first.shape) && is_scalar(value)) {
        store_scalar(w, store, rows_differ ? w->tile.rows : 1);
    } else if (can_stream(w, store)) {
        stream(w, store);
    } else {
        report(&first);
        prefetch_ahead_of(w, store);
        FOR(copy, rows_differ || w->mask[0] ? w->copies : w->tile.vectors) {
            struct access a = access_of(w, store, copy);
            widen_access(&a);
        }
    }
}
