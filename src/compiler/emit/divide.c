/* No CPU divides vectors of integers, so floating point or a reciprocal does it, exactly. Nor does one multiply them
 * into 128 bits. */
#include "compiler/emit/widen.h"

#include <sys/param.h>

/* A float with room for every bit gives the exact quotient. So does a shared divisor's reciprocal, if it is high by
 * more than roundings can take away, and by too little to reach the next whole number. */
static Value narrow_quotient(const struct widener *w, Value inst, Value x, Value y, unsigned copy)
{
    const struct ir *ir = w->ir;
    bool is_signed = ir_opcode(inst) == LLVMSDiv || ir_opcode(inst) == LLVMSRem;
    bool fits_float = ir_bits(LLVMTypeOf(inst)) <= 16;
    Type real = (fits_float ? LLVMFloatTypeInContext : LLVMDoubleTypeInContext)(ir->context),
         reals = wide_type(w, real);
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    Value ratio = LLVMBuildCast(ir->b, to_real, x, reals, ""), divisor = ir_operand(inst, 1);
    if (is_scalar(shape_of(w->analysis, divisor))) {
        Value shared = LLVMBuildCast(ir->b, to_real, base_of(w, divisor, row_of(w, copy)), real, "");
        Value inverse = LLVMBuildFDiv(ir->b, LLVMConstReal(real, fits_float ? 1 + 0x1p-20 : 1 + 0x1p-40), shared, "");
        ratio = LLVMBuildFMul(ir->b, ratio, broadcast(w, inverse), "");
    } else {
        ratio = LLVMBuildFDiv(ir->b, ratio, LLVMBuildCast(ir->b, to_real, y, reals, ""), "");
    }
    return LLVMBuildCast(ir->b, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, LLVMTypeOf(x), "");
}

/* floor(x * factor), which must be under 2^52. Adding that leaves it in the low bits, where AVX2 has no conversion. */
static Value scaled(const struct ir *ir, Value x, Value factor)
{
    Type type = LLVMTypeOf(x), reals = LLVMTypeOf(factor);
    Value product = LLVMBuildFMul(ir->b, LLVMBuildUIToFP(ir->b, x, reals, ""), factor, "");
    Value whole = ir_intrinsic(ir, "llvm.floor", TYPES(reals), VALUES(product));
    Value sum = LLVMBuildFAdd(ir->b, whole, LLVMConstReal(reals, 0x1p52), "");
    return ir_and(ir, ir_reinterpret(ir, sum, type), ir_const(type, (1LL << 52) - 1));
}

struct division {
    Value quotient, remainder;
};

static struct division take_away(const struct ir *ir, struct division d, Value times, Value y)
{
    return (struct division){ ir_add(ir, d.quotient, times), ir_sub(ir, d.remainder, ir_mul(ir, times, y)) };
}

/* Long division, in two digits of 32 bits. The reciprocal is low by more than all roundings can add, so no digit is too
 * large, and the second makes up for the first. */
static struct division estimate(const struct widener *w, struct division d, Value y)
{
    const struct ir *ir = w->ir;
    Type reals = wide_type(w, LLVMDoubleTypeInContext(ir->context));
    Value inverse = LLVMBuildFDiv(ir->b, LLVMConstReal(reals, 1 - 0x1p-49), LLVMBuildUIToFP(ir->b, y, reals, ""), "");
    Value high = scaled(ir, d.remainder, LLVMBuildFMul(ir->b, inverse, LLVMConstReal(reals, 0x1p-32), ""));
    d = take_away(ir, d, ir_shl(ir, high, ir_const(LLVMTypeOf(y), 32)), y);
    return take_away(ir, d, scaled(ir, d.remainder, inverse), y);
}

/* The upper half of a 128-bit product, from the 64-bit products that vector units have. */
static Value high_product(const struct ir *ir, Value x, Value y)
{
    Value half = ir_const(LLVMTypeOf(x), 32), low = ir_const(LLVMTypeOf(x), UINT32_MAX);
    Value x0 = ir_and(ir, x, low), x1 = ir_lshr(ir, x, half), y0 = ir_and(ir, y, low), y1 = ir_lshr(ir, y, half);
    Value middle = ir_add(ir, ir_mul(ir, x1, y0), ir_lshr(ir, ir_mul(ir, x0, y0), half));
    Value other = ir_add(ir, ir_mul(ir, x0, y1), ir_and(ir, middle, low));
    return ir_add(ir, ir_add(ir, ir_mul(ir, x1, y1), ir_lshr(ir, middle, half)), ir_lshr(ir, other, half));
}

static Value long_factor(const struct widener *w, Value factor, LLVMOpcode extension, unsigned copy)
{
    if (ir_opcode(factor) == extension && LLVMTypeOf(ir_operand(factor, 0)) == w->ir->i64)
        return vector_of(w, ir_operand(factor, 0), copy);
    if (!LLVMIsAConstantInt(factor))
        return NULL;
    Value low = ir_zext(w->ir, factor, w->ir->i64);
    bool fits = (extension == LLVMSExt ? ir_sext : ir_zext)(w->ir, low, LLVMTypeOf(factor)) == factor;
    return fits ? broadcast(w, low) : NULL;
}

Value widen_high_product(const struct widener *w, Value inst, unsigned copy)
{
    const struct ir *ir = w->ir;
    Value product = ir_operand(inst, 0);
    if (ir_bits(LLVMTypeOf(inst)) != 128 || ir_operand(inst, 1) != ir_const(LLVMTypeOf(inst), 64) ||
        ir_opcode(product) != LLVMMul)
        return NULL;
    LLVMOpcode extension = ir_opcode(ir_operand(product, 0)) == LLVMSExt ? LLVMSExt : LLVMZExt;
    Value x = long_factor(w, ir_operand(product, 0), extension, copy),
          y = long_factor(w, ir_operand(product, 1), extension, copy);
    if (!x || !y)
        return NULL;
    Value high = high_product(ir, x, y), sign = ir_const(LLVMTypeOf(x), 63);
    if (extension == LLVMSExt) {
        high = ir_sub(ir, high, ir_and(ir, LLVMBuildAShr(ir->b, x, sign, ""), y));
        high = ir_sub(ir, high, ir_and(ir, LLVMBuildAShr(ir->b, y, sign, ""), x));
    }
    return ir_zext(ir, high, wide_type(w, LLVMTypeOf(inst)));
}

/* Either way, the quotient comes out short by one at most. */
static struct division divide_unsigned(const struct widener *w, Value x, Value y)
{
    const struct ir *ir = w->ir;
    Type type = LLVMTypeOf(x);
    struct division d = { ir_const(type, 0), x };
    d = LLVMIsAConstant(y) ? take_away(ir, d, high_product(ir, x, ir_udiv(ir, ir_const(type, -1), y)), y)
                           : estimate(w, d, y);
    Value is_short = ir_compare(ir, LLVMIntUGE, d.remainder, y);
    return (struct division){ ir_select(ir, is_short, ir_add(ir, d.quotient, ir_const(type, 1)), d.quotient),
                              ir_select(ir, is_short, ir_sub(ir, d.remainder, y), d.remainder) };
}

static Value times_sign_of(const struct ir *ir, Value x, Value sign)
{
    Value zero = ir_const(LLVMTypeOf(x), 0);
    return ir_select(ir, ir_compare(ir, LLVMIntSLT, sign, zero), ir_sub(ir, zero, x), x);
}

static struct division divide_signed(const struct widener *w, Value x, Value y)
{
    const struct ir *ir = w->ir;
    struct division d = divide_unsigned(w, times_sign_of(ir, x, x), times_sign_of(ir, y, y));
    return (struct division){ times_sign_of(ir, d.quotient, ir_xor(ir, x, y)), times_sign_of(ir, d.remainder, x) };
}

/* By a constant, LLVM shifts or multiplies; but it multiplies 64 bits only lane by lane. */
static bool is_left_to_llvm(const struct widener *w, Value divisor)
{
    unsigned bits = ir_bits(LLVMTypeOf(divisor));
    if (bits <= 32)
        return LLVMIsAConstant(divisor);
    return bits != 64 || w->tile.lanes < 4 ||
           (LLVMIsAConstantInt(divisor) && powerof2(LLVMConstIntGetZExtValue(divisor)));
}

Value widen_division(const struct widener *w, Value inst, unsigned copy)
{
    const struct ir *ir = w->ir;
    LLVMOpcode opcode = ir_opcode(inst);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem, is_quotient = opcode == LLVMSDiv || opcode == LLVMUDiv;
    Value x = vector_of(w, ir_operand(inst, 0), copy), y = vector_of(w, ir_operand(inst, 1), copy);
    if (is_left_to_llvm(w, ir_operand(inst, 1)))
        return LLVMBuildBinOp(ir->b, opcode, x, y, "");
    if (LLVMTypeOf(inst) != ir->i64) {
        Value quotient = narrow_quotient(w, inst, x, y, copy);
        return is_quotient ? quotient : ir_sub(ir, x, ir_mul(ir, quotient, y));
    }
    struct division d = (is_signed ? divide_signed : divide_unsigned)(w, x, y);
    return is_quotient ? d.quotient : d.remainder;
}

static Value guard_division(const struct ir *ir, Value inst, void *context)
{
    (void)context;
    LLVMOpcode opcode = ir_opcode(inst);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    if ((!is_signed && opcode != LLVMUDiv && opcode != LLVMURem) || LLVMIsAConstant(ir_operand(inst, 1)))
        return NULL;
    Value y = LLVMBuildFreeze(ir->b, ir_operand(inst, 1), ""), one = ir_const(LLVMTypeOf(y), 1);
    Value traps = ir_equals(ir, y, 0);
    if (is_signed) {
        Value x = LLVMBuildFreeze(ir->b, ir_operand(inst, 0), "");
        Value least = ir_shl(ir, one, ir_const(LLVMTypeOf(y), ir_bits(ir_scalar_type(LLVMTypeOf(y))) - 1));
        traps = ir_or(ir, traps, ir_and(ir, ir_equals(ir, y, -1), ir_compare(ir, LLVMIntEQ, x, least)));
        LLVMSetOperand(inst, 0, x);
    }
    LLVMSetOperand(inst, 1, ir_select(ir, traps, one, y));
    return NULL;
}

/* LLVM drops a division's own guard where a branch makes it needless, but idle lanes have not taken that branch. */
void guard_divisions(const struct ir *ir, Value function)
{
    ir_rewrite(ir, function, guard_division, NULL);
}
