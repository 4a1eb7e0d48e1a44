#include "compiler/analysis/address.h"

#include <stdlib.h>

enum { DEEPEST_SUM = 4 };

bool are_in_different_objects(const struct ir *ir, Value x, Value y)
{
    Value first = ir_metadata(ir, x, "alias.scope"), second = ir_metadata(ir, y, "alias.scope");
    return first && second && first != second && ir_operand_count(first) == 1 && ir_operand_count(second) == 1;
}

uint32_t argument_bit(const struct item *item, Value access)
{
    Value root = ir_root(item->ir, ir_address(access));
    int arg = root ? loaded_argument(item, root) : -1;
    return arg >= 0 && arg < MAX_SPECIALIZED_ARGS ? 1u << arg : 0;
}

static bool is_in_small_object(const struct item *item, Value pointer)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    if (space == SPACE_LOCAL || space == SPACE_PRIVATE)
        return true;
    Value root = ir_root(item->ir, pointer);
    if (root && LLVMIsAGlobalVariable(root))
        return ir_size(item->ir, LLVMGlobalGetValueType(root)) < SMALL_OBJECT;
    int arg = root ? loaded_argument(item, root) : -1;
    bool is_buffer =
        arg >= 0 && (item->kernel->args[arg].kind == ARG_GLOBAL || item->kernel->args[arg].kind == ARG_CONSTANT);
    return is_buffer && !item->recipe->geometry.large_buffers;
}

static bool extends_word(const struct ir *ir, Value value)
{
    return (ir_opcode(value) == LLVMSExt || ir_opcode(value) == LLVMZExt) &&
           LLVMTypeOf(ir_operand(value, 0)) == ir->i32;
}

static bool is_small_step(const struct item *item, Value value)
{
    return ir_opcode(value) == LLVMGetElementPtr && LLVMIsInBounds(value) && is_in_small_object(item, value);
}

bool is_small_index(const struct item *item, Value extension)
{
    if (!extends_word(item->ir, extension))
        return false;
    FOR_USES(use, extension)
        if (!is_small_step(item, LLVMGetUser(use)))
            return false;
    return true;
}

static void add_term(const struct ir *ir, struct address *address, struct term term)
{
    LLVMOpcode opcode = ir_opcode(term.value);
    int64_t constant;
    if (term.extension == NOT_EXTENDED && (opcode == LLVMSExt || opcode == LLVMZExt)) {
        term.extension = opcode == LLVMSExt ? BY_SIGN : LLVMGetNNeg(term.value) || term.is_small ? BY_EITHER : BY_ZEROS;
        term.value = ir_operand(term.value, 0);
    }
    if (ir_constant(term.value, &constant) && (constant >= 0 || term.extension != BY_ZEROS)) {
        address->offset = (int64_t)(address->offset + (uint64_t)constant * term.scale);
        return;
    }
    struct term *added = NEW(ir->arena, struct term, 1);
    *added = term;
    list_add(ir->arena, &address->terms, added);
}

struct address address_of(const struct item *item, Value pointer, unsigned steps)
{
    const struct ir *ir = item->ir;
    struct address address = { pointer };
    for (LLVMOpcode opcode;
         steps-- && ((opcode = ir_any_opcode(address.base)) == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast);) {
        for (unsigned i = 1; i < ir_operand_count(address.base); i++) {
            Value index = ir_operand(address.base, i);
            struct term term = { index, LLVMTypeOf(index) == ir->i64 ? NOT_EXTENDED : BY_SIGN };
            address.offset = (int64_t)((uint64_t)address.offset + ir_gep_step(ir, address.base, i, &term.scale));
            term.is_small = extends_word(ir, index) && is_small_step(item, address.base);
            add_term(ir, &address, term);
        }
        address.base = ir_operand(address.base, 0);
    }
    return address;
}

/* Whether extending a sum extends its operands, which `term` then says how to do. */
static bool splits(struct term *term)
{
    Value sum = term->value;
    int64_t constant;
    if (ir_opcode(sum) == LLVMOr)
        return LLVMGetIsDisjoint(sum);
    if (ir_opcode(sum) != LLVMAdd)
        return false;
    if (term->extension == NOT_EXTENDED || (term->extension != BY_SIGN && !term->is_small && LLVMGetNUW(sum)))
        return true;
    bool stays_small =
        term->is_small && ir_constant(ir_operand(sum, 1), &constant) && llabs(constant) < SMALL_OBJECT / 8;
    if (term->extension == BY_ZEROS || (!LLVMGetNSW(sum) && !stays_small))
        return false;
    term->extension = BY_SIGN;
    return true;
}

/* LLVM writes the last of the neighbours `(x & ~3) + i` as `x | 3`. Returns the `and` that the others have. */
static Value cleared_twin(const struct item *item, const struct term *term, int64_t *bits)
{
    if (ir_opcode(term->value) != LLVMOr || !ir_constant(ir_operand(term->value, 1), bits) || *bits < 0)
        return NULL;
    Value x = ir_operand(term->value, 0);
    struct range range = range_of_term(item, &(struct term){ x, BY_SIGN });
    FOR_USES(use, x) {
        int64_t mask;
        if (ir_opcode(LLVMGetUser(use)) != LLVMAnd || !ir_constant(ir_operand(LLVMGetUser(use), 1), &mask) ||
            mask & *bits)
            continue;
        uint64_t all = mask | *bits;
        if (!(all & (all + 1)) && (all == UINT64_MAX || (range.low >= 0 && (uint64_t)range.high <= all)))
            return LLVMGetUser(use);
    }
    return NULL;
}

/* It writes the passes of an unrolled walk as `row + (k | i)`. Returns the `row + k` of the first. */
static Value first_pass_twin(const struct term *term, int64_t *pass)
{
    FOR(side, term->is_small && term->extension != BY_ZEROS && ir_opcode(term->value) == LLVMAdd ? 2 : 0) {
        Value row = ir_operand(term->value, side), step = ir_operand(term->value, !side);
        bool adds = ir_opcode(step) == LLVMAdd || (ir_opcode(step) == LLVMOr && LLVMGetIsDisjoint(step));
        if (!adds || !ir_constant(ir_operand(step, 1), pass) || llabs(*pass) >= SMALL_OBJECT / 8 ||
            LLVMIsAConstant(ir_operand(step, 0)))
            continue;
        FOR_USES(use, ir_operand(step, 0)) {
            Value sum = LLVMGetUser(use);
            if (ir_opcode(sum) == LLVMAdd && ir_operand(sum, side) == row &&
                ir_operand(sum, !side) == ir_operand(step, 0))
                return sum;
        }
    }
    return NULL;
}

static void add_sum(const struct item *item, struct address *address, struct term term, unsigned depth)
{
    const struct ir *ir = item->ir;
    if (!depth || !splits(&term)) {
        int64_t bits;
        Value twin = cleared_twin(item, &term, &bits);
        if (!twin && (twin = first_pass_twin(&term, &bits)))
            term.extension = BY_SIGN;
        if (twin) {
            term.value = twin;
            address->offset = (int64_t)(address->offset + (uint64_t)bits * term.scale);
        }
        add_term(ir, address, term);
        return;
    }
    term.is_small &= LLVMIsAConstantInt(ir_operand(term.value, 1)) != NULL;
    FOR(i, 2) {
        struct address part = { 0 };
        add_term(ir, &part,
                 (struct term){ ir_operand(term.value, i), term.extension, term.scale,
                                term.is_small && term.extension != NOT_EXTENDED });
        address->offset = (int64_t)((uint64_t)address->offset + part.offset);
        FOR_EACH(struct term *, operand, part.terms)
            add_sum(item, address, *operand, depth - 1);
    }
}

struct address address_in_detail(const struct item *item, Value pointer)
{
    struct address steps = address_of(item, pointer, FEW_STEPS), address = { steps.base, steps.offset };
    FOR_EACH(struct term *, term, steps.terms)
        add_sum(item, &address, *term, DEEPEST_SUM);
    return address;
}

static unsigned count_like(const struct address *address, const struct term *wanted)
{
    unsigned count = 0;
    FOR_EACH(struct term *, term, address->terms)
        count += term->value == wanted->value && term->scale == wanted->scale &&
                 (term->extension | wanted->extension) != (BY_SIGN | BY_ZEROS);
    return count;
}

bool differ_by_constant(const struct address *x, const struct address *y)
{
    if (x->base != y->base || x->terms.count != y->terms.count)
        return false;
    FOR(i, x->terms.count)
        if (count_like(x, x->terms.items[i]) != count_like(y, x->terms.items[i]) ||
            count_like(x, y->terms.items[i]) != count_like(y, y->terms.items[i]))
            return false;
    return true;
}

static uint64_t mixed(const void *pointer, int64_t number)
{
    uint64_t bits = ((uintptr_t)pointer + ((uint64_t)number << 40)) * 0x9e3779b97f4a7c15;
    return bits ^ bits >> 29;
}

uint64_t hash_of_terms(const struct address *address)
{
    uint64_t hash = mixed(address->base, 0);
    FOR_EACH(struct term *, term, address->terms)
        hash += mixed(term->value, term->scale);
    return hash;
}

Value build_offset(const struct ir *ir, const struct address *address, Type type)
{
    Value sum = ir_const(type, address->offset);
    FOR_EACH(struct term *, term, address->terms)
        sum = ir_add(ir, ir_mul(ir, extend_term(ir, term, term->value, type), ir_const(type, term->scale)), sum);
    return sum;
}

bool is_scattered(const struct analysis *a, Value access)
{
    Value root = ir_root(a->ir, ir_address(access));
    if (!root || ir_opcode(root) != LLVMAlloca) {
        struct shape shape = shape_of(a, ir_address(access));
        return shape.kind == VARYING || llabs(shape.stride) > WIDEST_RECORD;
    }
    struct address address = address_of(a->item, ir_address(access), FEW_STEPS);
    FOR_EACH(struct term *, term, address.terms)
        if (!is_scalar(shape_of(a, term->value)))
            return true;
    return address.base != root && ir_opcode(address.base) != LLVMPHI;
}
