/* Writes the prefetches that plan/hints.c chose. */
#include "base/cache_line.h"
#include "compiler/emit/widen.h"

void prefetch(const struct ir *ir, Value address)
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

static void prefetch_rows(const struct widener *w, Value address, struct prefetch plan)
{
    FOR(row, rows_of(w, address))
        FOR(line, plan.lines)
            prefetch(w->ir, ir_advance(w->ir, base_of(w, address, row), plan.distance + line * CACHE_LINE));
}

void prefetch_ahead_of(const struct widener *w, Value access)
{
    struct prefetch plan = plan_prefetch(w->analysis, access, w->has_gathers);
    if (plan.lines)
        prefetch_rows(w, ir_address(access), plan);
    else if (plan.distance)
        prefetch_by_lanes(w, ir_address(access), plan.distance);
}
