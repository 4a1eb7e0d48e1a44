/* In a sorting network or an FFT, work-item i reaches element i ^ distance. If the distance is short, a vector's lanes
 * reach the elements of one vector in another order, which a permutation undoes. */
#include "compiler/emit/widen.h"

static bool flips_bits_of_id(const struct analysis *a, Value value, unsigned depth)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMXor) {
        struct shape x = shape_of(a, ir_operand(value, 0)), y = shape_of(a, ir_operand(value, 1));
        return x.kind != VARYING && y.kind != VARYING && !x.stride != !y.stride && x.stride + y.stride == 1;
    }
    if (!depth || (opcode != LLVMGetElementPtr && opcode != LLVMAdd && !LLVMIsACastInst(value)))
        return false;
    FOR(i, ir_operand_count(value))
        if (flips_bits_of_id(a, ir_operand(value, i), depth - 1))
            return true;
    return false;
}

bool may_be_butterfly(const struct widener *w, Value access)
{
    enum { DEEPEST = 4 };
    return w->item->recipe->tuned && flips_bits_of_id(w->analysis, ir_address(access), DEEPEST);
}

struct butterfly find_butterfly(const struct widener *w, Value access, unsigned copy)
{
    const struct ir *ir = w->ir;
    unsigned lanes = w->tile.lanes;
    int64_t size = ir_size(ir, ir_access_type(access));
    Value pointers = LLVMBuildFreeze(ir->b, vector_of(w, ir_address(access), copy), "");
    Value addresses = LLVMBuildPtrToInt(ir->b, pointers, wide_type(w, ir->i64), "");
    Value skipped = ir_and(ir, ir_part(ir, addresses, 0), ir_i64(ir, (lanes - 1) * size));
    Value start = ir_sub(ir, ir_part(ir, addresses, 0), skipped);
    Value offsets = ir_xor(ir, ir_ramp(ir->i64, lanes, 0, size), broadcast(w, skipped));
    Value distance = ir_zext(ir, ir_udiv(ir, skipped, ir_i64(ir, size)), ir->i32);
    return (struct butterfly){
        .holds = all_lanes(w, ir_compare(ir, LLVMIntEQ, addresses, ir_add(ir, broadcast(w, start), offsets))),
        .first = ir_offset(ir, ir_part(ir, pointers, 0), LLVMBuildNeg(ir->b, skipped, "")),
        .order = ir_xor(ir, ir_ramp(ir->i32, lanes, 0, 1), broadcast(w, distance)),
    };
}

Value access_butterfly(const struct widener *w, Value access, unsigned copy, Value mask, struct butterfly butterfly)
{
    const struct ir *ir = w->ir;
    Type type = wide_type(w, ir_access_type(access)), words = wide_type(w, ir->i32);
    Value active = mask ? ir_permute(ir, ir_sext(ir, mask, words), butterfly.order) : ir_const(words, -1);
    active = ir_compare(ir, LLVMIntSLT, active, ir_const(words, 0));
    bool stores = ir_opcode(access) == LLVMStore;
    Value result;
    if (stores) {
        Value stored = ir_permute(ir, vector_of(w, ir_operand(access, 0), copy), butterfly.order);
        result = ir_intrinsic(ir, "llvm.masked.store", TYPES(type, LLVMTypeOf(butterfly.first)),
                              VALUES(stored, butterfly.first, active));
    } else {
        result = ir_intrinsic(ir, "llvm.masked.load", TYPES(type, LLVMTypeOf(butterfly.first)),
                              VALUES(butterfly.first, active, LLVMConstNull(type)));
    }
    ir_copy_aliasing(ir, result, access);
    return stores ? NULL : ir_permute(ir, result, butterfly.order);
}
