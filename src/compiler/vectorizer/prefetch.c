/* A group that covers a patch of an image touches a few lines in each of many rows, which are more streams than a
 * processor follows by itself. So each access asks for what it will touch in the next group. */
#include "base/cache_line.h"
#include "compiler/vectorizer/widen.h"

#include <sys/param.h>

enum { FEWEST_ROWS = 8, DEEPEST = 10, MOST_LINES = 8 };

static uint64_t group_step(const struct widener *w, Value value, unsigned depth);

static uint64_t address_step(const struct widener *w, Value gep, unsigned depth)
{
    uint64_t step = group_step(w, ir_operand(gep, 0), depth);
    for (unsigned i = 1; i < ir_operand_count(gep); i++) {
        int64_t scale;
        ir_gep_step(w->ir, gep, i, &scale);
        step += scale * group_step(w, ir_operand(gep, i), depth);
    }
    return step;
}

/* A guess at how much a value grows from one group to the next. Clamps and reflections are taken to do nothing. */
static uint64_t group_step(const struct widener *w, Value value, unsigned depth)
{
    const struct lowering *lowering = w->lowering;
    if (value == LLVMGetParam(w->analysis->function, ITEM_GLOBAL_X))
        return known_box_size(lowering, 0);
    if (!depth-- || !LLVMIsAInstruction(value) || !ir_operand_count(value))
        return 0;
    Value first = ir_operand(value, 0);
    int64_t constant;
    switch (ir_opcode(value)) {
    case LLVMLoad:          return loads_box_field(lowering, value, offsetof(struct box, group_id[0]));
    case LLVMGetElementPtr: return address_step(w, value, depth);
    case LLVMOr:
    case LLVMAdd:           return group_step(w, first, depth) + group_step(w, ir_operand(value, 1), depth);
    case LLVMSub:           return group_step(w, first, depth) - group_step(w, ir_operand(value, 1), depth);
    case LLVMMul:           return ir_constant(ir_operand(value, 1), &constant) ? group_step(w, first, depth) * constant : 0;
    case LLVMShl:
        return ir_constant(ir_operand(value, 1), &constant) ? group_step(w, first, depth) << (constant & 63) : 0;
    case LLVMSelect: {
        int64_t yes = group_step(w, ir_operand(value, 1), depth), no = group_step(w, ir_operand(value, 2), depth);
        return MAX(yes, no);
    }
    case LLVMCall:
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMSExt:
    case LLVMZExt:   return group_step(w, first, depth);
    default:         return 0;
    }
}

static bool runs_in_patches(const struct lowering *lowering)
{
    return !lowering->layout.ignores_groups && !lowering->swaps_axes && !lowering->linear &&
           known_box_size(lowering, 1) >= FEWEST_ROWS;
}

static void prefetch(const struct ir *ir, Value address)
{
    enum { TO_READ = 0, SECOND_LEVEL = 2, DATA = 1 };
    ir_intrinsic(ir, "llvm.prefetch", TYPES(LLVMTypeOf(address)),
                 VALUES(address, ir_i32(ir, TO_READ), ir_i32(ir, SECOND_LEVEL), ir_i32(ir, DATA)));
}

void prefetch_for_next_group(const struct widener *w, Value access)
{
    Value address = ir_address(access);
    struct shape shape = shape_of(w->analysis, address);
    if (w->analysis->scope != WHOLE_TILE || !runs_in_patches(w->lowering) || shape.kind == VARYING ||
        shape.stride <= 0 || LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != SPACE_GLOBAL ||
        cfg_node_of(&w->analysis->cfg, access)->loop)
        return;
    int64_t step = group_step(w, address, DEEPEST), span = shape.stride * tile_columns(w->tile);
    if (step <= 0 || span > MOST_LINES * CACHE_LINE)
        return;
    int64_t ahead = roundup(CACHE_LINE, step);
    FOR(row, shape.per_row ? w->tile.rows : 1)
        for (int64_t line = 0; line < span; line += CACHE_LINE)
            prefetch(w->ir, ir_advance(w->ir, base_of(w, address, row), ahead + line));
}
