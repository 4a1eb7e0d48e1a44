/* Permutations in an order that is known only at run time, by the processor's own instruction. */
#include "compiler/emit/widen.h"

#include <sys/param.h>

enum { WORD = 4 };

/* One register of words from as many as the instruction takes. */
static Value pick_once(const struct ir *ir, const struct processor *target, const Value *registers, unsigned count,
                       Value picks)
{
    const struct permutes *permutes = &target->permutes;
    unsigned bytes = target->vector_bits / 8, arity = permutes->sources + 1;
    Type words = LLVMTypeOf(picks), type = permutes->picks_bytes ? LLVMVectorType(ir->i8, bytes) : words, types[arity];
    if (permutes->picks_bytes) {
        picks = ir_and(ir, picks, ir_const(words, permutes->sources * bytes / WORD - 1));
        picks = ir_add(ir, ir_mul(ir, picks, ir_const(words, 0x04040404)), ir_const(words, 0x03020100));
    }
    Value operands[arity];
    FOR(i, arity) {
        types[i] = type;
        operands[i] = ir_reinterpret(
            ir, i == permutes->picks_at ? picks : registers[MIN(i - (i > permutes->picks_at), count - 1)], type);
    }
    return ir_reinterpret(ir, ir_call(ir, ir_declare(ir, permutes->intrinsic, type, types, arity), operands, arity),
                          words);
}

/* One register's worth from `first` on. A short vector is repeated. */
static Value register_of(const struct ir *ir, Value vector, unsigned first, unsigned width)
{
    int own[MAX_LANES];
    FOR(i, width)
        own[i] = (int)((first + i) % ir_part_count(LLVMTypeOf(vector)));
    return ir_shuffle(ir, vector, NULL, own, width);
}

Value pick_words(const struct ir *ir, const struct processor *target, const Value *registers, unsigned count,
                 Value picks)
{
    unsigned lanes = ir_part_count(LLVMTypeOf(picks)), width = target->vector_bits / 32;
    Value pieces[MAX_LANES];
    FOR(piece, howmany(lanes, width)) {
        Value part = register_of(ir, picks, piece * width, width);
        pieces[piece] = pick_once(ir, target, registers, count, part);
        for (unsigned r = 0; (r += target->permutes.sources) < count;)
            pieces[piece] = ir_select(ir, ir_compare(ir, LLVMIntSLT, part, ir_const(LLVMTypeOf(part), r * width)),
                                      pieces[piece], pick_once(ir, target, registers + r, count - r, part));
    }
    return ir_slice(ir, ir_concat(ir, pieces, howmany(lanes, width)), 0, lanes);
}

/* For elements of one or two words. LLVM folds the others, whose order must be constant to be quick. */
Value permute(const struct ir *ir, const struct processor *target, Value vector, Value picks)
{
    unsigned lanes = ir_part_count(LLVMTypeOf(vector)), width = target->vector_bits / 32;
    unsigned words = ir_size(ir, ir_scalar_type(LLVMTypeOf(vector))) / WORD * lanes;
    if (!words || LLVMIsConstant(picks))
        return ir_permute(ir, vector, picks);
    if (words > lanes) {
        Type longs = LLVMVectorType(ir->i64, lanes);
        picks =
            ir_add(ir, ir_mul(ir, ir_zext(ir, picks, longs), ir_const(longs, 0x200000002)), ir_const(longs, 1LL << 32));
    }
    Type all = LLVMVectorType(ir->i32, words);
    Value registers[2 * MAX_LANES];
    FOR(i, howmany(words, width))
        registers[i] = register_of(ir, ir_reinterpret(ir, vector, all), i * width, width);
    Value picked = pick_words(ir, target, registers, howmany(words, width), ir_reinterpret(ir, picks, all));
    return ir_reinterpret(ir, picked, LLVMTypeOf(vector));
}
