/* Makes the function that the device calls for a box: for each region in turn, loops over the box's tiles.
 * Takes:  the regions and their vector code.
 * Leaves: KERNEL_ENTRY_NAME, the only function that is not internal, and the layout of its memory. */
#include "compiler/emit/emit.h"

struct entry {
    const struct item *item;
    const struct ir *ir;
    struct tile tile;
    unsigned band_rows;
    const struct code_layout *layout;
    Value args, box, kept, keep, private_begin;
    Value size[3], origin[3]; /* by enum way, as a place's ids are */
    Value row_step;           /* from the frame of one row to that of the next */
};

/* A work-item, as the first of a tile or of a vector. */
struct place {
    Value id[3], frame, lane;
};

static Value call_at(const struct entry *e, Value function, struct place at, Value extra)
{
    const struct ir *ir = e->ir;
    Value args[ITEM_PARAMS + 1] = { e->args, e->box, e->kept, e->keep, at.frame, at.lane, [ITEM_PARAMS] = extra };
    FOR(way, 3) {
        unsigned dim = dimension_of(e->tile, way);
        Value offset = ir_zext(ir, at.id[way], LLVMTypeOf(e->origin[way]));
        args[ITEM_X + dim] = at.id[way];
        args[ITEM_GLOBAL_X + dim] = e->item->linear ? offset : LLVMBuildNUWAdd(ir->b, e->origin[way], offset, "");
    }
    return ir_call(ir, function, args, LLVMCountParams(function));
}

static Value left_from(const struct entry *e, const struct place *at, unsigned dim)
{
    return LLVMBuildNUWSub(e->ir->b, e->size[dim], at->id[dim], "");
}

/* How much of a tile that is `extent` long lies inside the box. */
static Value inside(const struct entry *e, const struct place *at, unsigned dim, unsigned extent)
{
    int64_t size;
    Value whole = ir_i32(e->ir, extent);
    if (extent == 1 || (ir_constant(e->size[dim], &size) && size % extent == 0))
        return whole;
    return ir_intrinsic(e->ir, "llvm.umin", TYPES(e->ir->i32), VALUES(left_from(e, at, dim), whole));
}

static void run_by_vectors(const struct entry *e, const struct region_code *code, struct place tile, Value columns,
                           Value rows)
{
    const struct ir *ir = e->ir;
    struct tile shape = e->tile;
    if (shape.vectors * shape.rows == 1) {
        call_at(e, code->one_vector, tile, columns);
        return;
    }
    struct place at = tile;
    struct ir_loop row = ir_for(ir, ir_i32(ir, 0), rows, 1);
    at.id[1] = ir_add(ir, tile.id[1], row.index);
    at.frame = ir_offset(ir, tile.frame, ir_mul(ir, ir_zext(ir, row.index, ir->i64), e->row_step));
    struct ir_loop vector = ir_for(ir, ir_i32(ir, 0), columns, shape.lanes);
    at.id[0] = ir_add(ir, tile.id[0], vector.index);
    at.lane = vector.index;
    call_at(e, code->one_vector, at, ir_sub(ir, columns, vector.index));
    ir_end_for(ir, &vector);
    ir_end_for(ir, &row);
}

static void run_tile(const struct entry *e, const struct region_code *code, struct place at)
{
    const struct ir *ir = e->ir;
    struct tile tile = e->tile;
    Value columns = inside(e, &at, 0, tile_columns(tile)), rows = inside(e, &at, 1, tile.rows);
    if (!code->one_vector && !code->whole_tile) {
        call_at(e, code->region->function, at, NULL);
    } else if (!code->whole_tile) {
        run_by_vectors(e, code, at, columns, rows);
    } else if (!code->one_vector) {
        call_at(e, code->whole_tile, at, e->row_step);
    } else {
        struct ir_if whole =
            ir_if(ir, ir_and(ir, ir_equals(ir, columns, tile_columns(tile)), ir_equals(ir, rows, tile.rows)), LIKELY);
        ir_else(ir, &whole, call_at(e, code->whole_tile, at, e->row_step));
        struct ir_if failed = ir_if(ir, ir_not(ir, ir_end_if(ir, &whole, ir_const(ir->i1, false))), UNLIKELY);
        run_by_vectors(e, code, at, columns, rows);
        ir_end_if(ir, &failed, NULL);
    }
}

static Value frame_of(const struct entry *e, const Value id[3])
{
    const struct ir *ir = e->ir;
    if (!e->layout->keeps_items)
        return e->private_begin;
    Value row = ir_zext(ir, ir_add(ir, ir_mul(ir, id[2], e->size[1]), id[1]), ir->i64);
    Value column = ir_mul(ir, ir_zext(ir, id[0], ir->i64), ir_i64(ir, e->layout->item_size));
    return ir_offset(ir, e->private_begin, ir_add(ir, ir_mul(ir, row, e->row_step), column));
}

static unsigned band_height(const struct entry *e)
{
    return e->band_rows ? e->band_rows : e->tile.rows;
}

/* The tiles of one band that lie below `at`. */
static void run_column(const struct entry *e, const struct region_code *code, struct place at)
{
    const struct ir *ir = e->ir;
    unsigned band_rows = e->band_rows;
    struct ir_loop y;
    if (band_rows) {
        y = ir_for(ir, at.id[1], LLVMBuildNUWAdd(ir->b, at.id[1], inside(e, &at, 1, band_rows), ""), e->tile.rows);
        at.id[1] = y.index;
    }
    at.frame = frame_of(e, at.id);
    run_tile(e, code, at);
    if (band_rows)
        ir_end_for(ir, &y);
}

static void run_box(const struct entry *e, const struct region_code *code)
{
    const struct ir *ir = e->ir;
    Value zero = ir_i32(ir, 0);
    if (code->runs_once) {
        call_at(e, code->region->function, (struct place){ { zero, zero, zero }, e->private_begin, zero }, NULL);
        return;
    }
    struct ir_loop z = ir_for(ir, zero, e->size[2], 1);
    struct ir_loop y = ir_for(ir, zero, e->size[1], band_height(e));
    struct ir_loop x = ir_for(ir, zero, e->size[0], tile_columns(e->tile));
    run_column(e, code, (struct place){ { x.index, y.index, z.index }, .lane = zero });
    ir_end_for(ir, &x);
    ir_end_for(ir, &y);
    ir_end_for(ir, &z);
}

static void run_region(const struct entry *e, const struct region_code *code, const Block *starts)
{
    const struct ir *ir = e->ir;
    const struct set *successors = &code->region->successors;
    if (successors->count > 1)
        ir_store(ir, ir_i32(ir, 0), e->keep, 4);
    run_box(e, code);

    /* Every work-item had to see the old values, so only now do the new ones replace them. */
    FOR_EACH(struct kept_value *, kept, code->region->kept) {
        Value value = ir_load(ir, kept->type, ir_advance(ir, e->keep, kept->offset), 1);
        ir_store(ir, value, ir_advance(ir, e->kept, kept->offset), 1);
    }
    if (successors->count <= 1) {
        LLVMBuildBr(ir->b, starts[successors->count ? successors->items[0] : 0]);
        return;
    }
    Value choice = LLVMBuildSwitch(ir->b, ir_load(ir, ir->i32, e->keep, 4), starts[0], successors->count);
    FOR(i, successors->count)
        LLVMAddCase(choice, ir_i32(ir, successors->items[i]), starts[successors->items[i]]);
}

static void read_box(struct entry *e)
{
    const struct item *item = e->item;
    const struct ir *ir = e->ir;
    e->private_begin = ir_load_fixed(ir, ir->ptr, e->box, offsetof(struct box, private_begin));
    FOR(d, 3) {
        e->size[d] = box_size(item, e->box, dimension_of(e->tile, d));
        e->origin[d] = ir_load_fixed(ir, item->recipe->geometry.large_ids ? ir->i64 : ir->i32, e->box,
                                     offsetof(struct box, origin[dimension_of(e->tile, d)]));
    }
    if (item->linear) {
        e->size[0] = ir_mul(ir, ir_mul(ir, e->size[0], e->size[1]), e->size[2]);
        e->size[1] = e->size[2] = ir_i32(ir, 1);
    }
    int64_t columns = tile_columns(e->tile);
    Value padded = e->layout->keeps_items ? ir_and(ir, ir_advance(ir, e->size[0], columns - 1), ir_i32(ir, -columns))
                                          : ir_i32(ir, columns);
    e->row_step = ir_mul(ir, ir_zext(ir, padded, ir->i64), ir_i64(ir, e->layout->item_size));
}

static void describe_layout(const struct entry *e, const struct regions *regions, struct code_layout *layout)
{
    const struct item *item = e->item;
    struct frame frame = regions->frame;
    reserve_private(&frame, 0, frame.columns < ABI_ALIGNMENT ? ABI_ALIGNMENT / frame.columns : 1); /* aligns each */
    layout->axis = e->tile.axis;
    layout->item_size = frame.item_size;
    layout->keeps_items = regions->all.count > 1;
    layout->ignores_groups = item->ignores_groups;
    layout->tile[dimension_of(e->tile, ALONG)] = frame.columns;
    layout->tile[dimension_of(e->tile, DOWN)] = band_height(e);
    layout->tile[dimension_of(e->tile, DEEP)] = 1;
    if (item->linear && item->ignores_groups && frame.columns < item->kernel->sub_group_size)
        layout->tile[0] = item->kernel->sub_group_size; /* keeps short rows whole */
}

void make_entry(const struct item *item, const struct plan *plan, const struct regions *regions,
                const struct region_code *code, struct code_layout *layout)
{
    const struct ir *ir = item->ir;
    Value function = ir_define(ir, KERNEL_ENTRY_NAME, LLVMFunctionType(ir->none, TYPES(ir->ptr, ir->ptr), false));
    LLVMSetLinkage(function, LLVMExternalLinkage);
    set_target_attributes(ir, function);
    describe_pointer(ir, function, ITEM_ARGS, item->kernel->args_size);
    describe_pointer(ir, function, ITEM_BOX, sizeof(struct box));

    struct entry e = { item,
                       ir,
                       plan->tile,
                       plan->band_rows,
                       layout,
                       LLVMGetParam(function, ITEM_ARGS),
                       LLVMGetParam(function, ITEM_BOX) };
    describe_layout(&e, regions, layout);
    Type kept_type = LLVMArrayType2(ir->i64, regions->kept_size / 8);
    /* What no call sees stays in registers. */
    Value keep = ir_variable(ir, kept_type), keep_for_calls = ir_variable(ir, kept_type);
    e.kept = ir_variable(ir, kept_type);
    read_box(&e);

    Block *starts = NEW(ir->arena, Block, regions->all.count + 1);
    FOR(i, regions->all.count + 1)
        starts[i] = LLVMAppendBasicBlockInContext(ir->context, function, i ? "region" : "end");
    LLVMBuildBr(ir->b, starts[1]);
    FOR(i, regions->all.count) {
        ir_at_end(ir, starts[i + 1]);
        e.keep = code[i].has_call ? keep_for_calls : keep;
        run_region(&e, &code[i], starts);
    }
    ir_at_end(ir, starts[0]);
    LLVMBuildRetVoid(ir->b);
}
