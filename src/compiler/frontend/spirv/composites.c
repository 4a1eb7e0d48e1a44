/* Builds vectors, arrays and structs, and takes them apart. */
#include "compiler/frontend/spirv/reader.h"

Value component_of(const struct ir *ir, Value x, unsigned index)
{
    return ir_is_vector(LLVMTypeOf(x)) ? ir_part(ir, x, index) : x;
}

Value with_component(const struct ir *ir, Value x, unsigned index, Value component)
{
    return ir_is_vector(LLVMTypeOf(x)) ? ir_with_part(ir, x, index, component) : component;
}

/* LLVM makes a whole new constant of one whose part is changed. */
static Value replace_part(struct instruction *in, const struct type *type, Value whole, unsigned index, Value part)
{
    if (LLVMIsAConstant(whole) && LLVMIsAConstant(part)) {
        spend(in, type->count);
        in->weight += type->count;
    }
    return ir_with_part(in->ir, whole, index, part);
}

static Value constant_composite(const struct instruction *in, Value *parts, unsigned count)
{
    switch (in->type->kind) {
    case SpvOpTypeVector: return LLVMConstVector(parts, count);
    case SpvOpTypeArray:  return LLVMConstArray2(in->type->element->llvm, parts, count);
    default:              return LLVMConstStructInContext(in->ir->context, parts, count, LLVMIsPackedStruct(in->llvm));
    }
}

Value construct_composite(struct instruction *in)
{
    bool is_vector = in->type->kind == SpvOpTypeVector, is_constant = true;
    struct list parts = { 0 };
    DEMAND(in, is_vector || in->type->kind == SpvOpTypeArray || in->type->kind == SpvOpTypeStruct,
           "the result is no composite");
    while (has_more(in)) {
        Value x = take_operand(in, 'a').value;
        FOR(i, is_vector ? lanes_of(LLVMTypeOf(x)) : 1) { /* a vector may be made of shorter ones */
            Value part = is_vector ? component_of(in->ir, x, i) : x;
            DEMAND(in, LLVMTypeOf(part) == part_of(in, in->type, parts.count)->llvm, "part %u has the wrong type",
                   parts.count);
            is_constant &= LLVMIsAConstant(part) != NULL;
            list_add(in->ir->arena, &parts, part);
        }
    }
    DEMAND(in, parts.count == in->type->count, "it has too few operands");
    if (is_constant)
        return constant_composite(in, (Value *)parts.items, parts.count);
    Value whole = LLVMConstNull(in->llvm);
    FOR(i, parts.count)
        whole = replace_part(in, in->type, whole, i, parts.items[i]);
    return whole;
}

static Value extract(struct instruction *in)
{
    Value part = in->x[0];
    for (const struct type *type = in->types[0]; has_more(in);) {
        uint32_t index = take_word(in);
        type = part_of(in, type, index);
        part = ir_part(in->ir, part, index);
    }
    return part;
}

static Value insert_below(struct instruction *in, const struct type *type, Value whole)
{
    if (!has_more(in)) {
        DEMAND(in, type->llvm == in->types[0]->llvm, "the object has the wrong type");
        return in->x[0];
    }
    uint32_t index = take_word(in);
    const struct type *inner = part_of(in, type, index);
    Value part = insert_below(in, inner, has_more(in) ? ir_part(in->ir, whole, index) : NULL);
    return replace_part(in, type, whole, index, part);
}

static Value insert(struct instruction *in)
{
    return insert_below(in, in->types[1], in->x[1]);
}

static Value extract_component(struct instruction *in)
{
    return LLVMBuildExtractElement(in->ir->b, in->x[0], in->x[1], "");
}

static Value insert_component(struct instruction *in)
{
    DEMAND(in, in->types[1]->llvm == in->type->element->llvm, "the component has the wrong type");
    return LLVMBuildInsertElement(in->ir->b, in->x[0], in->x[1], in->x[2], "");
}

Value resize_vector(const struct ir *ir, Value x, unsigned lanes)
{
    unsigned old_lanes = lanes_of(LLVMTypeOf(x));
    int picks[MAX_LANES];
    if (lanes == old_lanes)
        return x;
    if (lanes == 1 || old_lanes == 1)
        return lanes == 1 ? ir_part(ir, x, 0) : ir_splat(ir, x, lanes);
    FOR(i, lanes)
        picks[i] = i < old_lanes ? i : old_lanes;
    return ir_shuffle(ir, x, LLVMConstNull(LLVMTypeOf(x)), picks, lanes);
}

static Value shuffle(struct instruction *in)
{
    const struct ir *ir = in->ir;
    unsigned first = in->types[0]->count, second = in->types[1]->count, lanes = first > second ? first : second;
    unsigned count = in->type->count;
    int picks[MAX_LANES], kept[MAX_LANES];
    bool has_gaps = false;
    DEMAND(in, in->types[0]->element->llvm == in->types[1]->element->llvm, "an operand has the wrong type");
    FOR(i, count) {
        uint32_t pick = take_word(in);
        bool is_gap = pick == UINT32_MAX; /* which becomes zero, as all that is undefined does */
        DEMAND(in, pick < first + second || is_gap, "there is no component %u", pick);
        picks[i] = is_gap ? 0 : pick < first ? pick : pick - first + lanes;
        kept[i] = is_gap ? count : i;
        has_gaps |= is_gap;
    }
    Value picked = ir_shuffle(ir, resize_vector(ir, in->x[0], lanes), resize_vector(ir, in->x[1], lanes), picks, count);
    return has_gaps ? ir_shuffle(ir, picked, LLVMConstNull(LLVMTypeOf(picked)), kept, count) : picked;
}

static Value copy(struct instruction *in)
{
    return in->x[0];
}

/* Types that match logically differ, if at all, in how they are packed. */
static Value copy_as(struct instruction *in, const struct type *to, const struct type *from, Value x)
{
    if (to->llvm == from->llvm)
        return x;
    DEMAND(in, to->kind == from->kind && to->count && to->count == from->count, "the types do not match");
    spend(in, 16 * (uint64_t)to->count);
    Value whole = LLVMConstNull(to->llvm);
    FOR(i, to->count)
        whole = replace_part(in, to, whole, i,
                             copy_as(in, part_of(in, to, i), part_of(in, from, i), ir_part(in->ir, x, i)));
    return whole;
}

static Value copy_logically(struct instruction *in)
{
    return copy_as(in, in->type, in->types[0], in->x[0]);
}

static const struct operation composites[] = {
    { SpvOpCompositeConstruct, "a", construct_composite },
    { SpvOpCompositeExtract, "a:a", extract },
    { SpvOpCompositeInsert, "a:a=", insert },
    { SpvOpVectorExtractDynamic, "n:VI", extract_component },
    { SpvOpVectorInsertDynamic, "V:=aI", insert_component },
    { SpvOpVectorShuffle, "V:VV", shuffle },
    { SpvOpCopyObject, "a:=", copy },
    { SpvOpCopyLogical, "a:a", copy_logically },
    { SpvOpExpectKHR, "i:==", copy },
};
FAMILY(spirv_composites, EXPRESSION, composites);
