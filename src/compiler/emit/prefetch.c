/* Asks early for the lines that a processor would not foresee: those of a loop that takes long steps; those of a
 * group's next patch of an image or a matrix, which touches a little of more rows than the processor follows; and those
 * of later tiles, where gathers take so many instructions that the processor cannot look that far ahead. */
#include "base/cache_line.h"
#include "compiler/emit/widen.h"

#include <sys/param.h>

enum { FEWEST_ROWS = 8, LONG_STEP = 2048, LINES_AHEAD = 8, MOST_LINES = 16, PAST_GATHERS = 1024 };

static bool is_in_buffer(Value address)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == SPACE_GLOBAL;
}

bool gathers_from_buffers(const struct analysis *a)
{
    FOR_ALL_INSTS(inst, a->function)
        if (ir_opcode(inst) == LLVMLoad && is_in_buffer(ir_address(inst)) &&
            shape_of(a, ir_address(inst)).kind == VARYING && !vectors_in_table(a, inst))
            return true;
    return false;
}

static int64_t distance_in_patches(const struct widener *w, Value address)
{
    const struct item *item = w->item;
    bool has_patches =
        !item->ignores_groups && !w->tile.axis && !item->linear && known_box_size(item, 1) >= FEWEST_ROWS;
    int64_t step = has_patches ? growth_per_group(w->analysis, address) : 0;
    return step > 0 && step < INT32_MAX ? roundup(CACHE_LINE, step) : 0;
}

static int64_t distance_in_loop(const struct widener *w, const struct loop *loop, Value address, int64_t lines)
{
    int64_t step = growth_per_pass(w->analysis, loop, address);
    return step >= LONG_STEP && step < INT32_MAX ? step * howmany(LINES_AHEAD, lines) : 0;
}

static void prefetch(const struct ir *ir, Value address)
{
    enum { TO_READ = 0, SECOND_LEVEL = 2, DATA = 1 };
    ir_intrinsic(ir, "llvm.prefetch", TYPES(LLVMTypeOf(address)),
                 VALUES(address, ir_i32(ir, TO_READ), ir_i32(ir, SECOND_LEVEL), ir_i32(ir, DATA)));
}

static void prefetch_by_lanes(const struct widener *w, Value address, int64_t distance)
{
    FOR(copy, rows_of(w, address) * w->tile.vectors)
        FOR(lane, w->tile.lanes)
            prefetch(w->ir, ir_advance(w->ir, lane_of(w, address, copy, ir_i32(w->ir, lane)), distance));
}

static void prefetch_rows(const struct widener *w, Value access, struct shape shape, int64_t distance)
{
    Value address = ir_address(access);
    int64_t lines = howmany(shape.stride * tile_columns(w->tile), CACHE_LINE);
    const struct loop *loop = cfg_node_of(&w->analysis->cfg, access)->loop;
    if (!distance)
        distance = loop ? distance_in_loop(w, loop, address, lines) : distance_in_patches(w, address);
    if (!distance && w->has_gathers && ir_opcode(access) == LLVMLoad)
        distance = PAST_GATHERS;
    if (!distance)
        return;
    FOR(row, shape.per_row ? w->tile.rows : 1)
        FOR(line, lines)
            prefetch(w->ir, ir_advance(w->ir, base_of(w, address, row), distance + line * CACHE_LINE));
}

void prefetch_ahead_of(const struct widener *w, Value access)
{
    Value address = ir_address(access), plan = ir_metadata(w->ir, access, AHEAD_METADATA);
    struct shape shape = shape_of(w->analysis, address);
    if (w->analysis->scope != WHOLE_TILE || !is_in_buffer(address) || is_scalar(shape))
        return;
    int64_t planned = plan ? LLVMConstIntGetSExtValue(ir_operand(plan, 0)) : 0;
    if (shape.kind != VARYING && shape.stride > 0 && shape.stride <= MOST_LINES * CACHE_LINE / tile_columns(w->tile))
        prefetch_rows(w, access, shape, planned);
    else if (planned)
        prefetch_by_lanes(w, address, planned);
}
