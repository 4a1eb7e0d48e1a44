/* Beside each value that may be unset, the code computes which of its bits are. The rules are those of Stepanov and
 * Serebryany, "MemorySanitizer: fast detector of uninitialized memory use in C++" (CGO 2015): exact for moves, shifts
 * and logic, and without carries for arithmetic. */
#include "compiler/check/checking.h"

static unsigned lanes_of(Type type)
{
    return ir_is_vector(type) ? ir_part_count(type) : 0;
}

Type unset_type(const struct ir *ir, Type type)
{
    if (!ir_is_scalar(ir_scalar_type(type)))
        return NULL;
    Type bits = LLVMIntTypeInContext(ir->context, ir_bits(ir_scalar_type(type)));
    return lanes_of(type) ? LLVMVectorType(bits, lanes_of(type)) : bits;
}

static Value is_not_zero(const struct ir *ir, Value bits)
{
    return ir_compare(ir, LLVMIntNE, bits, LLVMConstNull(LLVMTypeOf(bits)));
}

Value has_any_bit(const struct ir *ir, Value bits)
{
    Value any = lanes_of(LLVMTypeOf(bits)) ? ir_part(ir, bits, 0) : bits;
    for (unsigned i = 1; i < lanes_of(LLVMTypeOf(bits)); i++)
        any = ir_or(ir, any, ir_part(ir, bits, i));
    return is_not_zero(ir, any);
}

Value unset_of(const struct checking *c, Value value)
{
    return map_get(&c->unset, value);
}

void define_unset(const struct checking *c, Value load, Value bits)
{
    if (unset_of(c, load))
        LLVMSetOperand(unset_of(c, load), 0, bits);
}

void demand_set(struct checking *c, Value inst, Value value, enum misuse misuse)
{
    if (!unset_of(c, value))
        return;
    Value site = add_site(c, inst, (struct check_site){ .misuse = misuse }, map_get(&c->suspects, value));
    Value is_unset = has_any_bit(c->ir, unset_of(c, value));
    only_if(c, is_unset, CALL(c, misuse, site));
}

/* What another work-item or the device gives counts as set. */
static bool passes_unset(Value inst)
{
    if (ir_opcode(inst) == LLVMCall)
        return ir_calls(inst, "llvm.") || ir_calls(inst, SLEEF_PREFIX) || ir_calls(inst, RSQRT_ESTIMATE_NAME);
    return !ir_address(inst);
}

/* Gives a stand-in for its unset bits to the source and to all that is computed from it. */
static void spread(struct checking *c, Value source, Value suspect)
{
    const struct ir *ir = c->ir;
    struct list reached = { 0 };
    list_add(ir->arena, &reached, source);
    FOR_EACH(Value, value, reached) {
        Type type = unset_type(ir, LLVMTypeOf(value));
        if (!type || unset_of(c, value) || !LLVMGetFirstUse(value))
            continue;
        ir_after(ir, value);
        Value stand_in = LLVMBuildFreeze(ir->b, LLVMConstNull(type), "");
        list_add(ir->arena, &c->stand_ins, stand_in);
        map_put(ir->arena, &c->unset, value, stand_in);
        map_put(ir->arena, &c->suspects, value, suspect);
        FOR_USES(use, value)
            if (passes_unset(LLVMGetUser(use)))
                list_add(ir->arena, &reached, LLVMGetUser(use));
    }
}

/* The likelier suspects come first. */
void find_unset(struct checking *c, const struct list *insts)
{
    FOR_EACH(Value, blank, c->blanks) {
        spread(c, blank, blank);
        if (unset_of(c, blank))
            define_unset(c, blank, LLVMConstAllOnes(LLVMTypeOf(unset_of(c, blank))));
    }
    FOR_EACH(Value, inst, *insts) {
        int64_t offset = 0;
        Value base = ir_address(inst) ? ir_strip_offsets(c->ir, ir_address(inst), &offset) : NULL;
        if (base && LLVMIsAAllocaInst(base))
            spread(c, inst, base);
    }
    FOR_EACH(Value, inst, *insts)
        if (ir_address(inst) && !is_drivers(c, ir_address(inst)))
            spread(c, inst, NULL);
}

static Value unset_or_zero(const struct checking *c, Value value)
{
    return unset_of(c, value) ? unset_of(c, value) : LLVMConstNull(unset_type(c->ir, LLVMTypeOf(value)));
}

/* All bits of a lane, or of all lanes if they do not correspond, where any is unset. */
static Value smear(const struct ir *ir, Value bits, Type type)
{
    if (lanes_of(LLVMTypeOf(bits)) == lanes_of(type))
        return ir_sext(ir, is_not_zero(ir, bits), type);
    return ir_select(ir, has_any_bit(ir, bits), LLVMConstAllOnes(type), LLVMConstNull(type));
}

static Value of_any_operand(const struct checking *c, Value inst, Type type)
{
    Value all = NULL;
    FOR(i, ir_operand_count(inst)) {
        Value bits = unset_of(c, ir_operand(inst, i));
        if (!bits)
            continue;
        bits = LLVMTypeOf(bits) == type && ir_opcode(inst) != LLVMCall ? bits : smear(c->ir, bits, type);
        all = all ? ir_or(c->ir, all, bits) : bits;
    }
    return all;
}

/* A bit is set if that of either operand is set and decides it. */
static Value of_logic(const struct checking *c, Value inst)
{
    const struct ir *ir = c->ir;
    Value open[2], unset[2];
    FOR(i, 2) {
        Value x = ir_operand(inst, i);
        unset[i] = unset_or_zero(c, x);
        open[i] = ir_or(ir, unset[i], ir_opcode(inst) == LLVMAnd ? x : ir_not(ir, x));
    }
    return ir_and(ir, ir_or(ir, unset[0], unset[1]), ir_and(ir, open[0], open[1]));
}

/* `((x ^ y) & mask) ^ x` takes each bit from one side, and is what LLVM makes of bitselect. NULL for any other. */
static Value of_merge(const struct checking *c, Value inst)
{
    const struct ir *ir = c->ir;
    FOR(sides, 8) {
        Value x = ir_operand(inst, sides & 1), masked = ir_operand(inst, !(sides & 1));
        Value both = ir_opcode(masked) == LLVMAnd ? ir_operand(masked, !(sides & 2)) : NULL;
        if (!both || ir_opcode(both) != LLVMXor || ir_operand(both, !(sides & 4)) != x)
            continue;
        Value mask = ir_operand(masked, sides >> 1 & 1), y = ir_operand(both, sides >> 2);
        Value taken =
            ir_or(ir, ir_and(ir, unset_or_zero(c, x), ir_not(ir, mask)), ir_and(ir, unset_or_zero(c, y), mask));
        return ir_or(ir, taken, unset_or_zero(c, mask));
    }
    return NULL;
}

/* By a power of two, these move or mask bits. */
static Value of_division(const struct checking *c, Value inst, Type type)
{
    int64_t by;
    if (!ir_constant(ir_operand(inst, 1), &by) || by <= 0 || by & (by - 1))
        return of_any_operand(c, inst, type);
    return LLVMBuildBinOp(c->ir->b, ir_opcode(inst), unset_of(c, ir_operand(inst, 0)), ir_operand(inst, 1), "");
}

static Value of_product(const struct checking *c, Value inst, Type type)
{
    const struct ir *ir = c->ir;
    Value bits = of_any_operand(c, inst, type);
    FOR(i, 2) {
        Value x = ir_operand(inst, i);
        bits = ir_select(ir, is_not_zero(ir, ir_or(ir, x, unset_or_zero(c, x))), bits, LLVMConstNull(type));
    }
    return bits;
}

static Value of_shift(const struct checking *c, Value inst, Type type)
{
    const struct ir *ir = c->ir;
    Value by = ir_operand(inst, 1);
    Value bits = LLVMBuildBinOp(ir->b, ir_opcode(inst), unset_or_zero(c, ir_operand(inst, 0)), by, "");
    return unset_of(c, by) ? ir_or(ir, bits, smear(ir, unset_of(c, by), type)) : bits;
}

static Value of_select(const struct checking *c, Value inst, Type type)
{
    const struct ir *ir = c->ir;
    Value condition = ir_operand(inst, 0), yes = ir_operand(inst, 1), no = ir_operand(inst, 2);
    Value bits = ir_select(ir, condition, unset_or_zero(c, yes), unset_or_zero(c, no));
    if (!unset_of(c, condition))
        return bits;
    Value differing = ir_xor(ir, ir_reinterpret(ir, yes, type), ir_reinterpret(ir, no, type));
    Value either = ir_or(ir, unset_or_zero(c, yes), unset_or_zero(c, no));
    return ir_select(ir, unset_of(c, condition), ir_or(ir, differing, either), bits);
}

/* Integers are known to be unequal if bits that are set differ. */
static Value of_comparison(const struct checking *c, Value inst, Type type)
{
    const struct ir *ir = c->ir;
    Value x = ir_operand(inst, 0), y = ir_operand(inst, 1);
    Value unset = ir_or(ir, unset_or_zero(c, x), unset_or_zero(c, y));
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(inst);
    if ((predicate != LLVMIntEQ && predicate != LLVMIntNE) || LLVMTypeOf(x) != LLVMTypeOf(unset))
        return smear(ir, unset, type);
    Value differing = ir_and(ir, ir_xor(ir, x, y), ir_not(ir, unset));
    return ir_and(ir, is_not_zero(ir, unset), ir_equals(ir, differing, 0));
}

/* A lane that the mask leaves open is padding, and counts as set. */
static Value of_shuffle(const struct checking *c, Value inst, Type type)
{
    unsigned count = lanes_of(type);
    int picks[count];
    Value kept[count];
    FOR(i, count) {
        picks[i] = LLVMGetMaskValue(inst, i);
        kept[i] = ir_const(ir_scalar_type(type), picks[i] < 0 ? 0 : -1);
        picks[i] = picks[i] < 0 ? 0 : picks[i];
    }
    Value x = unset_or_zero(c, ir_operand(inst, 0)), y = unset_or_zero(c, ir_operand(inst, 1));
    return ir_and(c->ir, ir_shuffle(c->ir, x, y, picks, count), LLVMConstVector(kept, count));
}

static Value of_phi(const struct checking *c, Value phi, Type type)
{
    ir_before(c->ir, phi);
    Value bits = LLVMBuildPhi(c->ir->b, type, "");
    FOR(i, LLVMCountIncoming(phi))
        LLVMAddIncoming(bits, &(Value){ unset_or_zero(c, LLVMGetIncomingValue(phi, i)) },
                        &(Block){ LLVMGetIncomingBlock(phi, i) }, 1);
    return bits;
}

/* NULL for a blank. */
static Value derive(const struct checking *c, Value inst, Type type)
{
    const struct ir *ir = c->ir;
    Value first = ir_operand(inst, 0);
    switch (ir_opcode(inst)) {
    case LLVMPHI:           return of_phi(c, inst, type);
    case LLVMSelect:        return of_select(c, inst, type);
    case LLVMICmp:          return of_comparison(c, inst, type);
    case LLVMShuffleVector: return of_shuffle(c, inst, type);
    case LLVMMul:           return of_product(c, inst, type);
    case LLVMUDiv:
    case LLVMURem:          return of_division(c, inst, type);
    case LLVMXor:           {
        Value merged = of_merge(c, inst);
        return merged ? merged : of_any_operand(c, inst, type);
    }
    case LLVMAnd:
    case LLVMOr:             return of_logic(c, inst);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:           return of_shift(c, inst, type);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:       return ir_zext(ir, unset_of(c, first), type);
    case LLVMSExt:           return ir_sext(ir, unset_of(c, first), type);
    case LLVMBitCast:        return ir_reinterpret(ir, unset_of(c, first), type);
    case LLVMExtractElement: return LLVMBuildExtractElement(ir->b, unset_or_zero(c, first), ir_operand(inst, 1), "");
    case LLVMInsertElement:
        return LLVMBuildInsertElement(ir->b, unset_or_zero(c, first), unset_or_zero(c, ir_operand(inst, 1)),
                                      ir_operand(inst, 2), "");
    default: return of_any_operand(c, inst, type);
    }
}

void compute_unset(struct checking *c, const struct list *insts)
{
    FOR_EACH(Value, inst, *insts) {
        Value stand_in = unset_of(c, inst);
        if (!stand_in || ir_address(inst))
            continue;
        ir_before(c->ir, inst);
        Value bits = derive(c, inst, LLVMTypeOf(stand_in));
        if (bits)
            define_unset(c, inst, bits);
    }
}

void drop_stand_ins(const struct checking *c)
{
    FOR_EACH(Value, stand_in, c->stand_ins)
        ir_replace(stand_in, ir_operand(stand_in, 0));
}
