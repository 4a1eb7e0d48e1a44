/* Finds a few vectors of memory that hold what every lane reads, where addresses follow no stride: a tone curve or a
 * cipher's S-box; `x[i / 2]` or `x[i ^ 1]`. */
#include "compiler/plan/access.h"

#include <sys/param.h>

enum {
    MOST_VECTORS = 16, /* no processor permutes more in less time than it gathers */
    MOST_AT_EDGES = 4, /* where code should be short */
    DEEPEST = 4,
};

/* Probably the same in all lanes, as `id / width` is. */
static bool is_level(const struct analysis *a, Value value)
{
    return shape_of(a, value).kind != VARYING && !shape_of(a, value).stride;
}

/* Finds `id ^ distance` in a value that is that plus level values, and adds those to the list. */
static Value flip_in(const struct analysis *a, Value value, unsigned depth, struct list *level)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMTrunc ||
        ((opcode == LLVMSExt || opcode == LLVMZExt) && ir_opcode(ir_operand(value, 0)) == LLVMXor))
        return ir_bits(LLVMTypeOf(value)) >= 32 ? flip_in(a, ir_operand(value, 0), depth, level) : NULL;
    if (!depth || (opcode != LLVMXor && opcode != LLVMAdd && !(opcode == LLVMOr && LLVMGetIsDisjoint(value))))
        return NULL;
    unsigned side = is_level(a, ir_operand(value, 1));
    Value shared = ir_operand(value, side), other = ir_operand(value, !side);
    if (opcode != LLVMXor) {
        list_add(a->ir->arena, level, shared);
        return is_level(a, shared) ? flip_in(a, other, depth - 1, level) : NULL;
    }
    bool counts_lanes = shape_of(a, other).kind != VARYING && shape_of(a, other).stride == 1;
    return is_scalar(shape_of(a, shared)) && counts_lanes && ir_bits(LLVMTypeOf(value)) >= 8 ? value : NULL;
}

static bool find_flip(const struct access *x, struct window *window)
{
    const struct analysis *a = x->analysis;
    struct flip flip = { 0 };
    FOR_EACH(struct term *, term, window->address.terms) {
        if (is_level(a, term->value)) {
            list_add(a->ir->arena, &flip.level, term->value);
            continue;
        }
        if (flip.term)
            return false;
        flip.term = term;
    }
    if (!flip.term || flip.term->scale != x->size || ir_bits(LLVMTypeOf(flip.term->value)) < 32 ||
        (x->is_masked && !has_masked_form(x)) || !(flip.exchange = flip_in(a, flip.term->value, DEEPEST, &flip.level)))
        return false;
    bool is_permuted_at_once = x->size >= 4 && 8 * x->size * x->lanes <= 2LL * x->target->vector_bits;
    if (!is_permuted_at_once && !LLVMIsAConstantInt(ir_operand(flip.exchange, 1)))
        return false;
    window->flip = flip;
    window->vectors = 1;
    return true;
}

/* LLVM takes a load that is larger than a variable to miss it, and so to miss the stores to it. */
static bool may_be_overread(const struct ir *ir, Value pointer)
{
    Value root = ir_root(ir, pointer);
    return root && !LLVMIsAAllocaInst(root) && (!LLVMIsAGlobalVariable(root) || LLVMIsGlobalConstant(root));
}

/* The only index into a variable stays within it. An argument may point into the middle of shared memory. */
static struct range within_object(const struct access *x, const struct address *address, struct range range)
{
    const struct analysis *a = x->analysis;
    const struct term *term = address->terms.items[0];
    if (address->terms.count > 1 || address->offset < 0 || !LLVMIsAGlobalVariable(address->base))
        return range;
    range.high = MIN(range.high, (int64_t)ir_size(a->ir, LLVMGlobalGetValueType(address->base)) / term->scale - 1);
    range.low = MAX(range.low, -(address->offset / term->scale));
    return range.low <= range.high ? range : (struct range){ 0, 0 };
}

static struct pick pick_of(const struct access *x, const struct address *address, const struct term *term)
{
    struct range bounds = within_object(x, address, range_of_term(x->analysis->item, term));
    struct range drift = ir_bits(LLVMTypeOf(term->value)) >= 32 ? drift_of(x->analysis, term->value) : bounds;
    bool is_relative = width_of(drift) < width_of(bounds) / 2;
    return (struct pick){ term, is_relative ? drift : bounds, is_relative };
}

struct window find_window(const struct access *x)
{
    const struct analysis *a = x->analysis;
    struct window none = { 0 }, window = { address_of(a->item, x->pointer, FEW_STEPS) };
    if (!is_element(x) || LLVMGetVolatile(x->inst) || !is_scalar(shape_of(a, window.address.base)) || x->lanes < 4 ||
        !x->target->permutes.intrinsic)
        return none;
    if (find_flip(x, &window))
        return window;
    uint64_t bytes = x->size,
             most = (uint64_t)(a->scope == WHOLE_TILE ? MOST_VECTORS : MOST_AT_EDGES) * x->target->vector_bits / 8;
    FOR_EACH(struct term *, term, window.address.terms) {
        if (is_scalar(shape_of(a, term->value)))
            continue;
        if (term->scale <= 0 || term->scale % x->size || term->scale > (int64_t)most)
            return none;
        struct pick *pick = NEW(a->ir->arena, struct pick, 1);
        *pick = pick_of(x, &window.address, term);
        list_add(a->ir->arena, &window.picks, pick);
        bytes += MIN(width_of(pick->range), most) * term->scale;
    }
    if (!window.picks.count || x->is_store || bytes > most || !may_be_overread(a->ir, x->pointer))
        return none;
    window.vectors = howmany(8 * bytes, x->target->vector_bits);
    return window;
}
