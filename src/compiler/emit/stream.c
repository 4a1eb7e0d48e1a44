/* Whole cache lines of a large output go straight to memory, which saves reading them first. The atomic operation that
 * ends a thread's share of a launch orders these stores. */
#include "base/cache_line.h"
#include "compiler/emit/widen.h"

#include <sys/param.h>

static Value store_vector(const struct widener *w, Value store, unsigned copy, unsigned alignment)
{
    Value vector =
        ir_store(w->ir, vector_of(w, ir_operand(store, 0), copy), first_of(w, ir_address(store), copy), alignment);
    ir_copy_aliasing(w->ir, vector, store);
    return vector;
}

void stream(const struct widener *w, Value store)
{
    const struct ir *ir = w->ir;
    unsigned alignment = MIN(ir_size(ir, ir_access_type(store)) * w->tile.lanes, CACHE_LINE);
    FOR(row, w->tile.rows) {
        Value start = ir_reinterpret(ir, base_of(w, ir_address(store), row), ir->i64);
        struct ir_if aligned = ir_if(ir, ir_equals(ir, ir_and(ir, start, ir_i64(ir, CACHE_LINE - 1)), 0), LIKELY);
        FOR(v, w->tile.vectors)
            ir_mark_with(ir, store_vector(w, store, row * w->tile.vectors + v, alignment), "nontemporal",
                         ir_i32(ir, 1));
        ir_else(ir, &aligned, NULL);
        FOR(v, w->tile.vectors) /* volatile, or LLVM merges the two */
            LLVMSetVolatile(store_vector(w, store, row * w->tile.vectors + v, 1), true);
        ir_end_if(ir, &aligned, NULL);
    }
}
