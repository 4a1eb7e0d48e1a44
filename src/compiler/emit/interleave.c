/* Where lanes lie a few elements apart, as RGB pixels and float3s do, one access covers them all, gaps included, and
 * shuffles sort the elements. Stores mask the gaps out. */
#include "compiler/emit/widen.h"

enum { LONGEST_STEP = 4 };

struct span {
    Type element, type;
    unsigned fields, step; /* elements that a lane uses, and between lanes */
    unsigned length;
};

static struct span span_of(const struct widener *w, Value access)
{
    Type type = ir_access_type(access), element = ir_scalar_type(type);
    int64_t size = ir_size(w->ir, element), stride = shape_of(w->analysis, ir_address(access)).stride;
    unsigned step = stride > 0 && stride % size == 0 && stride / size <= LONGEST_STEP ? stride / size : 0;
    unsigned length = step * w->tile.lanes;
    return (struct span){ element, step && ir_is_scalar(element) ? LLVMVectorType(element, length) : NULL,
                          ir_is_vector(type) ? LLVMGetVectorSize(type) : 1, step, length };
}

bool can_interleave(const struct widener *w, Value access)
{
    struct span s = span_of(w, access);
    if (!s.type || s.fields > s.step || ir_bits(s.element) != 8 * ir_size(w->ir, s.element))
        return false;
    return s.fields == s.step || ir_opcode(access) == LLVMLoad || w->item->target->has_mask_registers;
}

static Value used_elements(const struct ir *ir, const struct span *s)
{
    Value used[LONGEST_STEP * MAX_LANES];
    FOR(i, s->length)
        used[i] = ir_const(ir->i1, i % s->step < s->fields);
    return LLVMConstVector(used, s->length);
}

/* The gaps between lanes are in the same object, but the one after the last lane may not be. */
static Value load_span(const struct widener *w, const struct span *s, Value first)
{
    const struct ir *ir = w->ir;
    if (s->fields == s->step || !has_masked_access(w->item->target, ir_size(ir, s->element)))
        return ir_load(ir, LLVMVectorType(s->element, s->length - s->step + s->fields), first, 1);
    return ir_intrinsic(ir, "llvm.masked.load", TYPES(s->type, LLVMTypeOf(first)),
                        VALUES(first, used_elements(ir, s), LLVMGetPoison(s->type)));
}

Value load_interleaved(const struct widener *w, Value load, Value first)
{
    const struct ir *ir = w->ir;
    struct span s = span_of(w, load);
    Value all = load_span(w, &s, first), result = LLVMGetPoison(wide_type(w, LLVMTypeOf(load)));
    ir_copy_aliasing(ir, all, load);
    FOR(field, s.fields) {
        int picks[MAX_LANES];
        FOR(lane, w->tile.lanes)
            picks[lane] = s.step * lane + field;
        Value vector = ir_shuffle(ir, all, NULL, picks, w->tile.lanes);
        result = ir_is_vector(LLVMTypeOf(load)) ? ir_with_part(ir, result, field, vector) : vector;
    }
    return result;
}

void store_interleaved(const struct widener *w, Value store, Value stored, Value first)
{
    const struct ir *ir = w->ir;
    struct span s = span_of(w, store);
    Value fields[LONGEST_STEP];
    FOR(i, LONGEST_STEP)
        fields[i] = i >= s.fields                         ? LLVMGetPoison(wide_type(w, s.element))
                    : ir_is_vector(ir_access_type(store)) ? ir_part(ir, stored, i)
                                                          : stored;
    int picks[LONGEST_STEP * MAX_LANES];
    FOR(i, s.length)
        picks[i] = i % s.step * w->tile.lanes + i / s.step;
    Value all = ir_shuffle(ir, ir_concat(ir, fields, 2), ir_concat(ir, fields + 2, 2), picks, s.length);
    Value access = s.fields == s.step ? ir_store(ir, all, first, 1)
                                      : ir_intrinsic(ir, "llvm.masked.store", TYPES(s.type, LLVMTypeOf(first)),
                                                     VALUES(all, first, used_elements(ir, &s)));
    ir_copy_aliasing(ir, access, store);
}
