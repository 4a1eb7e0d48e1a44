/* A table that fills a few vectors, such as a tone curve or a cipher's S-box, is loaded whole and permuted. That is
 * several times faster than a gather, above all of bytes. */
#include "compiler/emit/widen.h"

#include <sys/param.h>

enum { WORD = 4, SMALLEST_PAGE = 4096 };

static Value index_of(Value load)
{
    return ir_operand(ir_address(load), ir_operand_count(ir_address(load)) - 1);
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
