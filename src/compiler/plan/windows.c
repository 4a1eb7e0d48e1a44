/* Finds a few vectors of memory that hold what every lane reads, where addresses follow no stride: a tone curve or a
 * cipher's S-box; `x[i / 2]` or `x[i ^ 1]`. */
#include "compiler/plan/access.h"

#include <sys/param.h>

enum { MOST_VECTORS = 16, DEEPEST = 4 };

static Value flip_in(const struct analysis *a, Value value, unsigned depth)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMXor) {
        struct shape x = shape_of(a, ir_operand(value, 0)), y = shape_of(a, ir_operand(value, 1));
        return x.kind != VARYING && y.kind != VARYING && !x.stride != !y.stride && x.stride + y.stride == 1 ? value
                                                                                                            : NULL;
    }
    if (!depth || (opcode != LLVMAdd && opcode != LLVMOr && !LLVMIsACastInst(value)))
        return NULL;
    Value flip = NULL;
    FOR(i, ir_operand_count(value))
        flip = flip ? flip : flip_in(a, ir_operand(value, i), depth - 1);
    return flip;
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
    if (!is_element(x) || LLVMGetVolatile(x->inst) || !is_scalar(shape_of(a, window.address.base)) || x->lanes < 4)
        return none;
    uint64_t bytes = x->size, most = (uint64_t)MOST_VECTORS * x->target->vector_bits / 8;
    const struct pick *last = NULL;
    FOR_EACH(struct term *, term, window.address.terms) {
        if (is_scalar(shape_of(a, term->value)))
            continue;
        if (term->scale <= 0 || term->scale % x->size || term->scale > (int64_t)most)
            return none;
        struct pick *pick = NEW(a->ir->arena, struct pick, 1);
        *pick = pick_of(x, &window.address, term);
        list_add(a->ir->arena, &window.picks, pick);
        bytes += MIN(width_of(pick->range), most) * term->scale;
        last = pick;
    }
    if (window.picks.count == 1 && last->term->scale == x->size && ir_bits(LLVMTypeOf(last->term->value)) >= 32 &&
        has_masked_form(x) && 8 * x->size * x->lanes <= 2LL * x->target->vector_bits)
        window.flip = flip_in(a, last->term->value, DEEPEST);
    if (window.flip)
        return window.vectors = 1, window;
    if (!last || x->is_store || bytes > most || !x->target->permutes.intrinsic || !may_be_overread(a->ir, x->pointer))
        return none;
    window.vectors = howmany(8 * bytes, x->target->vector_bits);
    return window;
}
