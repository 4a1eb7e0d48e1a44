/* A table that fills a few vectors, such as a tone curve or a cipher's S-box, is loaded whole and permuted. That is
 * several times faster than a gather, above all of bytes. */
#include "compiler/emit/widen.h"

#include <sys/param.h>

enum { MOST_VECTORS = 4, WORD = 4, SMALLEST_PAGE = 4096 };

/* The index is below this. */
static uint64_t bound_of(Value index)
{
    int64_t constant;
    unsigned bits = ir_bits(LLVMTypeOf(index));
    if (ir_opcode(index) == LLVMZExt)
        return bound_of(ir_operand(index, 0));
    if (ir_opcode(index) == LLVMAnd && ir_constant(ir_operand(index, 1), &constant) && constant >= 0)
        return (uint64_t)constant + 1;
    if (ir_opcode(index) == LLVMLShr && ir_constant(ir_operand(index, 1), &constant) && constant > 0 && constant < bits)
        bits -= constant;
    return 1ull << MIN(bits, 32);
}

static Value index_of(Value load)
{
    return ir_operand(ir_address(load), ir_operand_count(ir_address(load)) - 1);
}

/* LLVM takes a load that is larger than a variable to miss it, and so to miss the stores to it. */
static bool may_be_overread(const struct ir *ir, Value start)
{
    Value root = ir_root(ir, start);
    return root && !LLVMIsAAllocaInst(root) && (!LLVMIsAGlobalVariable(root) || LLVMIsGlobalConstant(root));
}

/* The bytes that a load may reach from a uniform address; zero if it has no such form. */
static uint64_t table_size(const struct analysis *a, Value load)
{
    Value address = ir_address(load);
    if (ir_opcode(address) != LLVMGetElementPtr || ir_operand_count(address) != 2)
        return 0;
    Value start = ir_operand(address, 0);
    int64_t scale;
    ir_gep_step(a->ir, address, 1, &scale);
    if (scale != (int64_t)ir_size(a->ir, ir_access_type(load)) || ir_bits(LLVMTypeOf(index_of(load))) < 32 ||
        !is_uniform(shape_of(a, start)) || !may_be_overread(a->ir, start))
        return 0;
    uint64_t size = bound_of(index_of(load)) * scale;
    return LLVMIsAGlobalVariable(start) ? MIN(size, ir_size(a->ir, LLVMGlobalGetValueType(start))) : size;
}

unsigned vectors_in_table(const struct analysis *a, Value inst)
{
    const struct target *target = a->lowering->target;
    unsigned vector_size = WORD * a->tile.lanes;
    if (!a->lowering->recipe->tuned || !target->has_masked_memory || 8 * vector_size != target->vector_bits ||
        ir_opcode(inst) != LLVMLoad || !ir_is_plain_access(inst) || LLVMGetVolatile(inst))
        return 0;
    Type type = LLVMTypeOf(inst);
    if (!ir_is_scalar(type) || ir_bits(type) != 8 * ir_size(a->ir, type) || ir_size(a->ir, type) > WORD ||
        shape_of(a, ir_address(inst)).kind != VARYING)
        return 0;
    uint64_t size = table_size(a, inst);
    return size <= MOST_VECTORS * vector_size ? howmany(size, vector_size) : 0;
}

static Value start_of(const struct widener *w, Value load)
{
    return base_of(w, ir_operand(ir_address(load), 0), 0);
}

/* The table may be shorter than its index allows, but what an active lane reads shows that its page is there. */
Value table_is_readable(const struct widener *w, Value load, Value mask)
{
    const struct ir *ir = w->ir;
    Value in_page = ir_and(ir, ir_reinterpret(ir, start_of(w, load), ir->i64), ir_i64(ir, SMALLEST_PAGE - 1));
    Value last_start = ir_i64(ir, SMALLEST_PAGE - vectors_in_table(w->analysis, load) * WORD * w->tile.lanes);
    Value fits = ir_compare(ir, LLVMIntULE, in_page, last_start);
    return mask ? ir_select(ir, any_lane(w, &mask, 1), fits, ir_const(ir->i1, false)) : fits;
}

Value look_up(const struct widener *w, Value load, unsigned copy)
{
    const struct ir *ir = w->ir;
    unsigned lanes = w->tile.lanes, size = ir_size(ir, ir_access_type(load));
    Type words = wide_type(w, ir->i32);
    Value index = LLVMBuildFreeze(ir->b, ir_zext(ir, vector_of(w, index_of(load), copy), words), "");
    Value byte = ir_mul(ir, index, ir_const(words, size)), found = NULL;
    Value lane = ir_and(ir, ir_udiv(ir, byte, ir_const(words, WORD)), ir_const(words, lanes - 1));
    lane = LLVMBuildFreeze(ir->b, lane, "");
    FOR(v, vectors_in_table(w->analysis, load)) {
        Value part = ir_load(ir, words, ir_advance(ir, start_of(w, load), v * WORD * lanes), 1);
        ir_copy_aliasing(ir, part, load);
        part = ir_permute(ir, LLVMBuildFreeze(ir->b, part, ""), lane);
        found =
            v ? ir_select(ir, ir_compare(ir, LLVMIntUGE, byte, ir_const(words, v * WORD * lanes)), part, found) : part;
    }
    found = ir_lshr(ir, found, ir_shl(ir, ir_and(ir, byte, ir_const(words, WORD - 1)), ir_const(words, 3)));
    found = ir_zext(ir, found, wide_type(w, LLVMIntTypeInContext(ir->context, 8 * size)));
    return ir_reinterpret(ir, found, wide_type(w, ir_access_type(load)));
}
