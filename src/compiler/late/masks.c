/* Without mask registers, LLVM packs a vector of booleans into narrow elements at the end of each block, and
 * unpacks it in the next. Comparisons and blends work on 32-bit lanes, so masks should stay that wide.
 * Takes:  optimized vector code; no pass that combines instructions may follow.
 * Leaves: no vector of booleans alive across blocks. */
#include "compiler/late/late.h"

struct widener {
    const struct ir *ir;
    struct map wide; /* a mask -> the same with all ones or all zeros in each 32-bit lane */
};

static bool is_mask(const struct ir *ir, Value value)
{
    return ir_is_vector(LLVMTypeOf(value)) && LLVMGetElementType(LLVMTypeOf(value)) == ir->i1;
}

static Type wide_type(const struct ir *ir, Value mask)
{
    return LLVMVectorType(ir->i32, LLVMGetVectorSize(LLVMTypeOf(mask)));
}

static Value widened(struct widener *w, Value mask);

static Value widen_phi(struct widener *w, Value phi)
{
    ir_before(w->ir, phi);
    Value wide = LLVMBuildPhi(w->ir->b, wide_type(w->ir, phi), "");
    map_put(w->ir->arena, &w->wide, phi, wide);
    FOR(i, LLVMCountIncoming(phi))
        LLVMAddIncoming(wide, &(Value){ widened(w, LLVMGetIncomingValue(phi, i)) },
                        &(Block){ LLVMGetIncomingBlock(phi, i) }, 1);
    return wide;
}

/* Logic on masks becomes the same logic on wide ones. */
static Value widen_logic(struct widener *w, Value mask)
{
    const struct ir *ir = w->ir;
    LLVMOpcode opcode = ir_opcode(mask);
    unsigned count = opcode == LLVMSelect ? 3 : 2;
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor &&
        !(opcode == LLVMSelect && is_mask(ir, ir_operand(mask, 0)))) {
        if (LLVMIsAArgument(mask))
            ir_at_start(ir, LLVMGetEntryBasicBlock(LLVMGetParamParent(mask)));
        else
            ir_after(ir, mask);
        return ir_sext(ir, mask, wide_type(ir, mask));
    }
    Value x[3];
    FOR(i, count)
        x[i] = widened(w, ir_operand(mask, i));
    ir_after(ir, mask);
    if (opcode != LLVMSelect)
        return LLVMBuildBinOp(ir->b, opcode, x[0], x[1], "");
    return ir_or(ir, ir_and(ir, x[0], x[1]), ir_and(ir, ir_not(ir, x[0]), x[2]));
}

static Value widened(struct widener *w, Value mask)
{
    if (LLVMIsAConstant(mask))
        return ir_sext(w->ir, LLVMIsUndef(mask) ? LLVMConstNull(LLVMTypeOf(mask)) : mask, wide_type(w->ir, mask));
    Value wide = map_get(&w->wide, mask);
    if (!wide) {
        wide = ir_opcode(mask) == LLVMPHI ? widen_phi(w, mask) : widen_logic(w, mask);
        map_put(w->ir->arena, &w->wide, mask, wide);
    }
    return wide;
}

void widen_masks(const struct ir *ir, Value function)
{
    struct widener w = { ir };
    struct list masks = { 0 };
    FOR_ALL_INSTS(inst, function)
        if (is_mask(ir, inst))
            list_add(ir->arena, &masks, inst);
    FOR_EACH(Value, mask, masks)
        widened(&w, mask);

    FOR_EACH(Value, mask, masks) {
        Value wide = widened(&w, mask);
        struct list users = ir_users(ir, mask);
        FOR_EACH(Value, user, users) {
            bool is_source =
                ir_opcode(wide) == LLVMSExt && LLVMGetInstructionParent(user) == LLVMGetInstructionParent(mask);
            if (is_source || ir_opcode(user) == LLVMPHI)
                continue;
            ir_before(ir, user);
            Value narrow = ir_compare(ir, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)));
            FOR(i, ir_operand_count(user))
                if (ir_operand(user, i) == mask)
                    LLVMSetOperand(user, i, narrow);
        }
    }
    ir_optimize(ir, function, "adce");
}
