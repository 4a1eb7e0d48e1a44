/* Rewrites what has no form for vectors of work-items, and LLVM's scalarizer would leave alone.
 * Takes:  the optimized item function.
 * Leaves: no block copies or fills, no casts between a short vector and a scalar, no vector reductions and no hints. */
#include "compiler/transform/transform.h"

#include <string.h>

enum { MOST_UNROLLED = 32 };

static unsigned pointer_alignment(Value call, unsigned operand)
{
    LLVMAttributeRef alignment = ir_attribute(call, operand + 1, "align");
    return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

struct block_move {
    Value call, filler; /* NULL for a copy */
    Type unit;
};

static void move_unit(const struct ir *ir, const struct block_move *move, Value offset)
{
    unsigned size = ir_size(ir, move->unit);
    Value value = move->filler;
    if (!value) {
        value = ir_load(ir, move->unit, ir_offset(ir, ir_operand(move->call, 1), offset), size);
        ir_copy_aliasing(ir, value, move->call);
    }
    ir_copy_aliasing(ir, ir_store(ir, value, ir_offset(ir, ir_operand(move->call, 0), offset), size), move->call);
}

/* All loads come before the stores, so that each run can become one wide access. */
static void copy_unrolled(const struct ir *ir, const struct block_move *move, unsigned count)
{
    Value values[MOST_UNROLLED];
    unsigned size = ir_size(ir, move->unit);
    FOR(i, count) {
        values[i] = ir_load(ir, move->unit, ir_advance(ir, ir_operand(move->call, 1), i * size), size);
        ir_copy_aliasing(ir, values[i], move->call);
    }
    FOR(i, count)
        move_unit(ir, &(struct block_move){ move->call, values[i], move->unit }, ir_i64(ir, i * size));
}

static bool expand_block_move(const struct ir *ir, Value call)
{
    bool fills = ir_calls(call, "llvm.memset");
    int64_t length;
    if ((!fills && !ir_calls(call, "llvm.memcpy")) || fills_unset_variable(call) ||
        !ir_constant(ir_operand(call, 2), &length))
        return false;
    uint64_t sizes = length | 4 | pointer_alignment(call, 0) | (fills ? 0 : pointer_alignment(call, 1));
    unsigned size = sizes & -sizes;
    struct block_move move = { call, NULL, LLVMIntTypeInContext(ir->context, 8 * size) };
    if (fills)
        move.filler = ir_mul(ir, ir_zext(ir, ir_operand(call, 1), move.unit), ir_const(move.unit, 0x01010101));

    if (length / size > MOST_UNROLLED) {
        Block rest = ir_split_before(ir, call);
        struct ir_loop loop = ir_for(ir, ir_i64(ir, 0), ir_i64(ir, length), size);
        move_unit(ir, &move, loop.index);
        ir_end_for(ir, &loop);
        LLVMBuildBr(ir->b, rest);
    } else if (fills) {
        FOR(i, length / size)
            move_unit(ir, &move, ir_i64(ir, i * size));
    } else {
        copy_unrolled(ir, &move, length / size);
    }
    return true;
}

static Type integer_like(const struct ir *ir, Type type)
{
    return LLVMIntTypeInContext(ir->context, ir_bits(type));
}

static Value pack_vector(const struct ir *ir, Value vector, Type scalar)
{
    Type element = LLVMGetElementType(LLVMTypeOf(vector)), whole = integer_like(ir, scalar);
    Value packed = ir_const(whole, 0);
    FOR(i, ir_part_count(LLVMTypeOf(vector))) {
        /* An unset component must not poison the others. */
        Value part = ir_reinterpret(ir, LLVMBuildFreeze(ir->b, ir_part(ir, vector, i), ""), integer_like(ir, element));
        packed = ir_or(ir, packed, ir_shl(ir, ir_zext(ir, part, whole), ir_const(whole, i * ir_bits(element))));
    }
    return ir_reinterpret(ir, packed, scalar);
}

static Value unpack_scalar(const struct ir *ir, Value scalar, Type type)
{
    Type element = LLVMGetElementType(type), whole = integer_like(ir, LLVMTypeOf(scalar));
    Value vector = LLVMGetPoison(type), bits = ir_reinterpret(ir, scalar, whole);
    FOR(i, ir_part_count(type)) {
        Value part = ir_zext(ir, ir_lshr(ir, bits, ir_const(whole, i * ir_bits(element))), integer_like(ir, element));
        vector = ir_with_part(ir, vector, i, ir_reinterpret(ir, part, element));
    }
    return vector;
}

static Value expand_reduction(const struct ir *ir, Value call)
{
    static const struct {
        const char *name;
        LLVMOpcode opcode;
    } reductions[] = { { "llvm.vector.reduce.or.", LLVMOr },
                       { "llvm.vector.reduce.and.", LLVMAnd },
                       { "llvm.vector.reduce.xor.", LLVMXor },
                       { "llvm.vector.reduce.add.", LLVMAdd } };
    FOR(r, COUNT(reductions)) {
        if (!ir_calls(call, reductions[r].name))
            continue;
        Value vector = ir_operand(call, 0), result = ir_part(ir, vector, 0);
        for (unsigned i = 1; i < ir_part_count(LLVMTypeOf(vector)); i++)
            result = LLVMBuildBinOp(ir->b, reductions[r].opcode, result, ir_part(ir, vector, i), "");
        return result;
    }
    return NULL;
}

/* The scalarizer compares a subscript with each component's number, which must fit its type. */
static void widen_subscript(const struct ir *ir, Value inst)
{
    unsigned last = ir_operand_count(inst) - 1;
    if (ir_bits(LLVMTypeOf(ir_operand(inst, last))) < 32)
        LLVMSetOperand(inst, last, ir_zext(ir, ir_operand(inst, last), ir->i32));
}

static bool is_hint(Value inst)
{
    return ir_calls(inst, "llvm.lifetime.") || ir_calls(inst, "llvm.assume") || ir_calls(inst, "llvm.prefetch") ||
           ir_calls(inst, "llvm.experimental.noalias.") || ir_calls(inst, "llvm.stackrestore");
}

static Value expand(const struct ir *ir, Value inst, void *context)
{
    (void)context;
    if (is_hint(inst) || expand_block_move(ir, inst)) {
        LLVMInstructionEraseFromParent(inst);
        return NULL;
    }
    if (LLVMIsAExtractElementInst(inst) || LLVMIsAInsertElementInst(inst))
        widen_subscript(ir, inst);
    if (ir_opcode(inst) != LLVMBitCast)
        return expand_reduction(ir, inst);
    Value source = ir_operand(inst, 0);
    bool from_vector = ir_is_vector(LLVMTypeOf(source));
    if (from_vector == ir_is_vector(LLVMTypeOf(inst)))
        return NULL;
    return (from_vector ? pack_vector : unpack_scalar)(ir, source, LLVMTypeOf(inst));
}

void expand_for_lanes(const struct item *item)
{
    ir_rewrite(item->ir, item->function, expand, NULL);
}
