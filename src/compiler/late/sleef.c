/* Built-ins name SLEEF's functions without a width or an instruction set: `sleef_logf_u10`, and once vectorized,
 * `sleef_logf_u10.v32`.
 * Takes:  calls of those, on scalars or on a power of two of lanes.
 * Leaves: calls of SLEEF's entry points for the target's vectors, such as `Sleef_finz_logf8_u10avx2`. All widths share
 *         one entry point, of the family whose lanes do not affect each other, so all widths give the same bits.
 * The estimate of 1 / sqrt(x) goes the same way, to the target's instruction. */
#include "compiler/late/late.h"

#include <stdio.h>
#include <string.h>

enum { MAX_OPERANDS = 3 };

static Value declare_entry_point(const struct ir *ir, const struct processor *target, Value placeholder)
{
    const char *function = ir_name(placeholder) + strlen(SLEEF_PREFIX), *accuracy = strchr(function, '_');
    Type element = ir_scalar_type(LLVMGetReturnType(LLVMGlobalGetValueType(placeholder)));
    unsigned lanes = target->vector_bits / ir_bits(element);

    char name[96];
    snprintf(name, sizeof name, "Sleef_%s_%.*s%u%.*s%s", target->has_fma ? "finz" : "cinz", (int)(accuracy - function),
             function, lanes, (int)strcspn(accuracy, "."), accuracy, target->sleef_isa);
    Type vector = LLVMVectorType(element, lanes);
    Value entry = ir_declare(ir, name, vector, (Type[]){ vector, vector }, LLVMCountParams(placeholder));
    ir_add_attribute(ir, entry, LLVMAttributeFunctionIndex, "nounwind", 0);
    return entry;
}

static unsigned lanes_of(Type type)
{
    return ir_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

/* `count` lanes from `first` on. A short operand is repeated, so that no stray value takes a slow path. */
static Value take_lanes(const struct ir *ir, Value operand, unsigned first, unsigned count)
{
    if (!ir_is_vector(LLVMTypeOf(operand)))
        return ir_splat(ir, operand, count);
    int picks[MAX_LANES];
    FOR(i, count)
        picks[i] = (first + i) % lanes_of(LLVMTypeOf(operand));
    return ir_shuffle(ir, operand, NULL, picks, count);
}

static Value call_in_pieces(const struct ir *ir, Value call, Value entry)
{
    unsigned lanes = lanes_of(LLVMTypeOf(call)), operand_count = LLVMCountParams(entry);
    unsigned piece_lanes = lanes_of(LLVMTypeOf(LLVMGetParam(entry, 0)));
    unsigned piece_count = (lanes + piece_lanes - 1) / piece_lanes;

    Value pieces[MAX_LANES], operands[MAX_OPERANDS];
    FOR(piece, piece_count) {
        FOR(i, operand_count) /* an intrinsic may take a mask besides */
            operands[i] = i < LLVMGetNumArgOperands(call)
                              ? take_lanes(ir, ir_operand(call, i), piece * piece_lanes, piece_lanes)
                              : LLVMConstAllOnes(LLVMTypeOf(LLVMGetParam(entry, i)));
        pieces[piece] = ir_call(ir, entry, operands, operand_count);
    }
    Value whole = ir_concat(ir, pieces, piece_count);
    return ir_is_vector(LLVMTypeOf(call)) ? ir_slice(ir, whole, 0, lanes) : ir_part(ir, whole, 0);
}

static Value estimate_rsqrt(const struct ir *ir, const struct processor *target, Value call)
{
    const char *name = target->rsqrt_estimate;
    if (name)
        return call_in_pieces(
            ir, call, LLVMGetIntrinsicDeclaration(ir->module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0));
    Type type = LLVMTypeOf(call);
    Value root = ir_intrinsic(ir, "llvm.sqrt", TYPES(type), VALUES(ir_operand(call, 0)));
    return LLVMBuildFDiv(ir->b, LLVMConstReal(type, 1), root, "");
}

void lower_sleef_calls(const struct ir *ir, const struct processor *target)
{
    FOR_FUNCTIONS(function, ir->module) {
        bool is_estimate = ir_name_starts(function, RSQRT_ESTIMATE_NAME);
        if (!LLVMIsDeclaration(function) || !(is_estimate || ir_name_starts(function, SLEEF_PREFIX)))
            continue;
        struct list calls = ir_users(ir, function);
        FOR_EACH(Value, call, calls) {
            ir_before(ir, call);
            ir_replace(call, is_estimate ? estimate_rsqrt(ir, target, call)
                                         : call_in_pieces(ir, call, declare_entry_point(ir, target, function)));
        }
        LLVMDeleteFunction(function);
    }
}
