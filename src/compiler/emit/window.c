/* One access covers every lane's address, gaps included, and a permutation sorts the elements. Its order is a constant
 * where addresses have a stride, and is otherwise found at run time. */
#include "compiler/emit/widen.h"

#include <stdlib.h>
#include <sys/param.h>

enum { WORD = 4, SMALLEST_PAGE = 4096 };

/* A window with a stride. */
struct span {
    Type element, type;
    unsigned fields, step; /* elements that a lane uses, and between lanes */
    unsigned lanes, length;
    bool is_backwards;
    Value start;
};

static struct span span_of(const struct share *s)
{
    const struct access *x = s->access;
    Type element = ir_scalar_type(x->type);
    unsigned step = llabs(x->shape.stride) / ir_size(s->ir, element), length = step * x->lanes;
    Value first = first_of(s->w, x->pointer, s->copy);
    return (struct span){ element,
                          LLVMVectorType(element, length),
                          ir_is_vector(x->type) ? ir_part_count(x->type) : 1,
                          step,
                          x->lanes,
                          length,
                          x->shape.stride < 0,
                          ir_advance(s->ir, first, MIN(x->shape.stride, 0) * (x->lanes - 1)) };
}

/* A lane's rank by address, and the other way round. */
static unsigned rank_of(const struct span *span, unsigned lane)
{
    return span->is_backwards ? span->lanes - 1 - lane : lane;
}

/* NULL if all are. */
static Value used_elements(const struct share *s, const struct span *span)
{
    Type masks = wide_type(s->w, s->ir->i1);
    int picks[LONGEST_STEP * MAX_LANES];
    FOR(i, span->length)
        picks[i] = (int)(i % span->step < span->fields ? rank_of(span, i / span->step) : span->lanes);
    if (!s->mask && span->fields == span->step)
        return NULL;
    return ir_shuffle(s->ir, s->mask ? s->mask : ir_const(masks, true), LLVMConstNull(masks), picks, span->length);
}

/* The gaps between lanes are in the same object, but the one after the last lane may not be. */
static Value load_span(const struct share *s, const struct span *span)
{
    const struct ir *ir = s->ir;
    Value used = used_elements(s, span);
    if (!used || !has_masked_access(s->access->target, ir_size(ir, span->element)))
        return ir_load(ir, LLVMVectorType(span->element, span->length - span->step + span->fields), span->start, 1);
    return ir_intrinsic(ir, "llvm.masked.load", TYPES(span->type, LLVMTypeOf(span->start)),
                        VALUES(span->start, used, LLVMGetPoison(span->type)));
}

static Value load_with_stride(const struct share *s)
{
    struct span span = span_of(s);
    Value all = tagged(s, load_span(s, &span)), result = LLVMGetPoison(wide_type(s->w, s->access->type));
    FOR(field, span.fields) {
        int picks[MAX_LANES];
        FOR(lane, span.lanes)
            picks[lane] = (int)(span.step * rank_of(&span, lane) + field);
        Value vector = ir_shuffle(s->ir, all, NULL, picks, span.lanes);
        result = ir_is_vector(s->access->type) ? ir_with_part(s->ir, result, field, vector) : vector;
    }
    return result;
}

static Value store_with_stride(const struct share *s)
{
    const struct ir *ir = s->ir;
    struct span span = span_of(s);
    Value stored = stored_vector(s), fields[LONGEST_STEP];
    FOR(i, LONGEST_STEP)
        fields[i] = i >= span.fields                ? LLVMGetPoison(wide_type(s->w, span.element))
                    : ir_is_vector(s->access->type) ? ir_part(ir, stored, i)
                                                    : stored;
    int picks[LONGEST_STEP * MAX_LANES];
    FOR(i, span.length)
        picks[i] = (int)(i % span.step * span.lanes + rank_of(&span, i / span.step));
    Value all = ir_shuffle(ir, ir_concat(ir, fields, 2), ir_concat(ir, fields + 2, 2), picks, span.length);
    Value used = used_elements(s, &span);
    return tagged(s, !used ? ir_store(ir, all, span.start, 1)
                           : ir_intrinsic(ir, "llvm.masked.store", TYPES(span.type, LLVMTypeOf(span.start)),
                                          VALUES(all, span.start, used)));
}

static Value frozen_vector(const struct share *s, Value value)
{
    return LLVMBuildFreeze(s->ir->b, vector_of(s->w, value, s->copy), "");
}

static Value add_term(const struct share *s, Value pointer, const struct term *term, Value value)
{
    return ir_offset(s->ir, pointer,
                     ir_mul(s->ir, extend_term(s->ir, term, value, s->ir->i64), ir_i64(s->ir, term->scale)));
}

Value shared_part(const struct share *s, const struct address *address)
{
    unsigned row = row_of(s->w, s->copy);
    Value pointer = ir_advance(s->ir, base_of(s->w, address->base, row), address->offset);
    FOR_EACH(struct term *, term, address->terms)
        if (is_scalar(shape_of(s->w->analysis, term->value)))
            pointer = add_term(s, pointer, term, base_of(s->w, term->value, row));
    return pointer;
}

/* Whether a term's value can grow by that much from `origin` without wrapping around. */
static Value has_room(const struct ir *ir, const struct term *term, Value origin, uint64_t width)
{
    return ir_compare(ir, term->extension == BY_ZEROS ? LLVMIntULE : LLVMIntSLE, origin,
                      ir_advance(ir, origin, (int64_t)width));
}

static Value holds_in_active_lanes(const struct share *s, Value lanes)
{
    return all_lanes(s->w, s->mask ? ir_or(s->ir, lanes, ir_not(s->ir, s->mask)) : lanes);
}

static Value open_flipped(struct share *s)
{
    const struct ir *ir = s->ir;
    const struct widener *w = s->w;
    const struct window *window = &s->plan->window;
    const struct term *term = window->flip.term;
    Value flip = window->flip.exchange;
    unsigned shared = is_scalar(shape_of(w->analysis, ir_operand(flip, 1))), row = row_of(w, s->copy);
    Value id = ir_operand(flip, !shared), within = ir_const(LLVMTypeOf(flip), s->access->lanes - 1);
    Value distance = ir_and(ir, base_of(w, ir_operand(flip, shared), row), within);
    distance = LLVMIsAConstantInt(distance) ? distance : LLVMBuildFreeze(ir->b, distance, "");
    Value first = LLVMBuildFreeze(ir->b, ir_part(ir, vector_of(w, term->value, s->copy), 0), "");
    Value origin = ir_sub(ir, first, ir_zext(ir, distance, LLVMTypeOf(first)));
    s->window_start = add_term(s, shared_part(s, &window->address), term, origin);
    FOR_EACH(struct term *, other, window->address.terms)
        if (other != term && !is_scalar(shape_of(w->analysis, other->value)))
            s->window_start = add_term(s, s->window_start, other, first_of(w, other->value, s->copy));
    s->window_picks =
        ir_xor(ir, ir_ramp(ir->i32, s->access->lanes, 0, 1), broadcast(w, ir_zext(ir, distance, ir->i32)));
    Value is_aligned = LLVMBuildFreeze(ir->b, ir_equals(ir, ir_and(ir, first_of(w, id, s->copy), within), 0), "");
    Value holds = ir_both(ir, valid_of(w, id, row), is_aligned);
    FOR_EACH(Value, level, window->flip.level)
        holds = ir_both(ir, holds, valid_of(w, level, row));
    return ir_both(ir, holds, has_room(ir, term, origin, s->access->lanes - 1));
}

/* The window may be longer than its object, but what an active lane reads shows that its page is there. */
static Value is_readable(const struct share *s)
{
    const struct ir *ir = s->ir;
    int64_t bytes = s->plan->window.vectors * s->access->target->vector_bits / 8;
    Value in_page = ir_and(ir, ir_reinterpret(ir, s->window_start, ir->i64), ir_i64(ir, SMALLEST_PAGE - 1));
    Value fits = ir_compare(ir, LLVMIntULE, in_page, ir_i64(ir, SMALLEST_PAGE - bytes));
    return s->mask ? ir_both(ir, any_lane(s->w, &s->mask, 1), fits) : fits;
}

/* A constant table then never lies across two pages. */
static void align_table(const struct share *s)
{
    Value table = LLVMIsAGlobalVariable(s->plan->window.address.base);
    unsigned bytes = s->plan->window.vectors * s->access->target->vector_bits / 8;
    while (table && !LLVMIsDeclaration(table) && LLVMGetAlignment(table) < bytes)
        LLVMSetAlignment(table, 2 * MAX(LLVMGetAlignment(table), 1));
}

Value open_window(struct share *s)
{
    const struct ir *ir = s->ir;
    if (s->plan->window.flip.exchange)
        return open_flipped(s);
    align_table(s);
    Type words = wide_type(s->w, ir->i32);
    Value start = shared_part(s, &s->plan->window.address), bytes = ir_const(words, 0), holds = NULL;
    FOR_EACH(struct pick *, pick, s->plan->window.picks) {
        const struct term *term = pick->term;
        Value values = frozen_vector(s, term->value), steps;
        if (pick->is_relative) {
            Value origin = ir_advance(ir, ir_part(ir, values, 0), pick->range.low);
            steps = ir_sub(ir, values, broadcast(s->w, origin));
            Value width = ir_const(LLVMTypeOf(steps), (int64_t)width_of(pick->range));
            holds = ir_both(ir, holds,
                            ir_and(ir, holds_in_active_lanes(s, ir_compare(ir, LLVMIntULE, steps, width)),
                                   has_room(ir, term, origin, width_of(pick->range))));
            start = add_term(s, start, term, origin);
        } else {
            steps = ir_sub(ir, extend_term(ir, term, values, words), ir_const(words, pick->range.low));
            start = ir_advance(ir, start, (int64_t)((uint64_t)pick->range.low * term->scale));
        }
        bytes = ir_add(ir, bytes, ir_mul(ir, ir_zext(ir, steps, words), ir_const(words, term->scale)));
    }
    s->window_start = start;
    s->window_picks = bytes;
    return ir_both(ir, holds, is_readable(s));
}

/* The exchange is its own inverse, so it serves stores as well. */
static Value access_flipped(const struct share *s)
{
    const struct ir *ir = s->ir;
    const struct processor *target = s->access->target;
    Value start = s->window_start, order = s->window_picks;
    Type words = LLVMTypeOf(order);
    Value active = s->mask ? ir_compare(ir, LLVMIntSLT, permute(ir, target, ir_sext(ir, s->mask, words), order),
                                        ir_const(words, 0))
                           : NULL;
    if (s->access->is_store)
        return access_vector(s, permute(ir, target, stored_vector(s), order), start, active);
    return permute(ir, target, LLVMBuildFreeze(ir->b, access_vector(s, NULL, start, active), ""), order);
}

static Value look_up(const struct share *s)
{
    const struct ir *ir = s->ir;
    Value bytes = s->window_picks;
    Type words = LLVMTypeOf(bytes), integers = wide_type(s->w, LLVMIntTypeInContext(ir->context, 8 * s->access->size));
    const struct processor *target = s->access->target;
    unsigned count = s->plan->window.vectors;
    Value vectors[count];
    FOR(i, count) {
        Value start = ir_advance(ir, s->window_start, i * target->vector_bits / 8);
        vectors[i] = LLVMBuildFreeze(
            ir->b, tagged(s, ir_load(ir, LLVMVectorType(ir->i32, target->vector_bits / 32), start, 1)), "");
    }
    Value numbers = ir_udiv(ir, bytes, ir_const(words, WORD)), found = pick_words(ir, target, vectors, count, numbers);
    if (s->access->size < WORD)
        found = ir_lshr(ir, found, ir_shl(ir, ir_urem(ir, bytes, ir_const(words, WORD)), ir_const(words, 3)));
    found = ir_zext(ir, found, integers);
    if (s->access->size > WORD) {
        Value high =
            ir_zext(ir, pick_words(ir, target, vectors, count, ir_add(ir, numbers, ir_const(words, 1))), integers);
        found = ir_or(ir, found, ir_shl(ir, high, ir_const(integers, 32)));
    }
    return ir_reinterpret(ir, found, wide_type(s->w, s->access->type));
}

Value access_window(const struct share *s)
{
    if (s->attempt.needs_stride)
        return (s->access->is_store ? store_with_stride : load_with_stride)(s);
    return (s->plan->window.flip.exchange ? access_flipped : look_up)(s);
}
