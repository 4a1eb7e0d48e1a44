/* Joins a work-item's accesses to neighbouring memory, such as the fields of a struct or the components of a
 * float4, where work-items' addresses are not contiguous anyway: one access of a record replaces several gathers.
 * Takes:  a region with scalar accesses, and its shapes, which are stale afterwards.
 * Leaves: accesses of integers of up to 4 bytes, and of vectors of up to 16. */
#include "compiler/transform/transform.h"

#include <stdlib.h>

enum { WINDOW = 96 };

struct site {
    Value inst;
    struct address address;
    int64_t offset, size; /* size is 0 for an instruction that may touch anything */
    int64_t widest;       /* the record that it may join, in bytes; 0 if none */
    int64_t stride;       /* between work-items; 0 if there is none */
};

static bool are_neighbours(const struct site *x, const struct site *y)
{
    return x->size && y->size && differ_by_constant(&x->address, &y->address);
}

static bool conflict(const struct ir *ir, const struct site *x, const struct site *y)
{
    if (x->size && y->size && ir_opcode(x->inst) == LLVMLoad && ir_opcode(y->inst) == LLVMLoad)
        return false;
    if (are_neighbours(x, y))
        return x->offset < y->offset + y->size && y->offset < x->offset + x->size;
    return !x->size || !y->size || !are_in_different_objects(ir, x->inst, y->inst);
}

static int64_t widest_record(const struct analysis *a, Value inst, int64_t size)
{
    const struct shape *known = map_get(&a->shapes, ir_address(inst));
    Type type = ir_access_type(inst);
    if (!known || is_scalar(*known) || ir_bits(type) != 8 * size || LLVMGetVolatile(inst))
        return 0;
    int64_t widest = a->tile.lanes < 4 ? 4 : WIDEST_RECORD;
    while (known->kind != VARYING && widest > llabs(known->stride))
        widest /= 2;
    return widest > size ? widest : 0;
}

static struct list sites_of(const struct analysis *a, Block block)
{
    struct list sites = { 0 };
    FOR_INSTS(inst, block) {
        if (!ir_address(inst) && !ir_has_effect(inst))
            continue;
        struct site *site = NEW(a->ir->arena, struct site, 1);
        site->inst = inst;
        if (ir_is_plain_access(inst)) {
            site->size = ir_size(a->ir, ir_access_type(inst));
            site->widest = widest_record(a, inst, site->size);
            site->stride = shape_of(a, ir_address(inst)).stride;
            site->address = address_in_detail(a->item, ir_address(inst));
            site->offset = site->address.offset;
        }
        list_add(a->ir->arena, &sites, site);
    }
    return sites;
}

static bool conflicts_with_any(const struct ir *ir, const struct site *site, void *const *others, unsigned count)
{
    FOR(i, count)
        if (conflict(ir, site, others[i]))
            return true;
    return false;
}

/* The accesses that can move to one place: loads up to the first, stores down to the last. */
static struct list group_from(const struct ir *ir, const struct list *sites, unsigned first)
{
    struct list group = { 0 };
    struct site *leader = sites->items[first];
    for (unsigned i = first; i < sites->count && i < first + WINDOW; i++) {
        struct site *site = sites->items[i];
        bool loads = ir_opcode(leader->inst) == LLVMLoad;
        if (!loads && conflicts_with_any(ir, site, group.items, group.count))
            break;
        if (site->widest && site->size == leader->size && ir_opcode(site->inst) == ir_opcode(leader->inst) &&
            are_neighbours(site, leader) && !(loads && conflicts_with_any(ir, site, sites->items + first, i - first)))
            list_add(ir->arena, &group, site);
    }
    return group;
}

static int by_offset(const void *x, const void *y)
{
    int64_t first = (*(struct site *const *)x)->offset, second = (*(struct site *const *)y)->offset;
    return (first > second) - (first < second);
}

struct record {
    struct site **fields;
    unsigned count;
    Type unit, type; /* small fields are packed into units */
};

static struct record record_of(const struct ir *ir, struct site **fields, unsigned count)
{
    unsigned size = fields[0]->size, bytes = count * size,
             unit = size >= 4 || count == 3 ? size
                    : bytes < 4             ? bytes
                                            : 4;
    Type type = LLVMIntTypeInContext(ir->context, 8 * unit);
    return (struct record){ fields, count, type, bytes == unit ? type : LLVMVectorType(type, bytes / unit) };
}

static void load_record(const struct ir *ir, struct record r, Value address, struct map *loaded)
{
    Value whole = ir_load(ir, r.type, address, 1);
    ir_copy_aliasing(ir, whole, r.fields[0]->inst);
    ir_set_metadata(ir, whole, AHEAD_METADATA, ir_metadata(ir, r.fields[0]->inst, AHEAD_METADATA));
    unsigned bits = 8 * r.fields[0]->size, unit_bits = ir_bits(r.unit);
    FOR(i, r.count) {
        Value field = r.type == r.unit ? whole : ir_part(ir, whole, i * bits / unit_bits);
        if (bits < unit_bits)
            field = ir_zext(ir, ir_lshr(ir, field, ir_const(r.unit, i * bits % unit_bits)),
                            LLVMIntTypeInContext(ir->context, bits));
        map_put(ir->arena, loaded, r.fields[i], ir_reinterpret(ir, field, LLVMTypeOf(r.fields[i]->inst)));
    }
}

static void store_record(const struct ir *ir, struct record r, Value address, struct map *stored)
{
    unsigned bits = 8 * r.fields[0]->size, unit_bits = ir_bits(r.unit);
    Value whole = LLVMGetPoison(r.type), unit = NULL;
    FOR(i, r.count) {
        Value field = ir_reinterpret(ir, ir_operand(r.fields[i]->inst, 0), LLVMIntTypeInContext(ir->context, bits));
        if (bits < unit_bits)
            field = ir_shl(ir, ir_zext(ir, LLVMBuildFreeze(ir->b, field, ""), r.unit),
                           ir_const(r.unit, i * bits % unit_bits));
        unit = i * bits % unit_bits ? ir_or(ir, unit, field) : field;
        if ((i + 1) * bits % unit_bits == 0)
            whole = r.type == r.unit ? unit : ir_with_part(ir, whole, i * bits / unit_bits, unit);
        map_put(ir->arena, stored, r.fields[i], r.fields[i]->inst);
    }
    ir_copy_aliasing(ir, ir_store(ir, whole, address, 1), r.fields[0]->inst);
}

/* Covers a run of adjacent fields with records. The last may overlap the one before it, if that saves one. */
static void join_run(const struct ir *ir, struct site **run, unsigned length, const struct site *anchor,
                     struct map *done)
{
    bool are_triples =
        (length % 3 == 0 && anchor->stride == 3 * anchor->size) || (length == 3 && anchor->stride == 4 * anchor->size);
    unsigned most = are_triples ? 3 : anchor->widest / anchor->size; /* those fill a window */
    for (unsigned at = 0, count; length - at > 1; at += count) {
        for (count = most; count > length || count / 2 >= length - at;)
            count /= 2;
        at = at + count > length ? length - count : at;
        Value address = ir_advance(ir, ir_address(anchor->inst), run[at]->offset - anchor->offset);
        if (ir_opcode(anchor->inst) == LLVMLoad)
            load_record(ir, record_of(ir, run + at, count), address, done);
        else
            store_record(ir, record_of(ir, run + at, count), address, done);
    }
}

static void join_group(const struct ir *ir, struct list group, struct map *done)
{
    struct site **sites = (struct site **)group.items;
    const struct site *anchor = sites[ir_opcode(sites[0]->inst) == LLVMLoad ? 0 : group.count - 1];
    ir_before(ir, anchor->inst);
    qsort(sites, group.count, sizeof *sites, by_offset);
    for (unsigned first = 0, end; first < group.count; first = end) {
        for (end = first + 1; end < group.count && sites[end]->offset == sites[end - 1]->offset + anchor->size;)
            end++;
        join_run(ir, sites + first, end - first, anchor, done);
    }
    FOR(i, group.count)
        sites[i]->widest = 0;
}

/* Groups of one kind at a time, so that a load that moves up never passes a store that has moved down. */
static void coalesce_block(const struct analysis *a, Block block, LLVMOpcode opcode)
{
    struct list sites = sites_of(a, block);
    struct map done = { 0 }; /* a site -> what replaces it */
    FOR(i, sites.count) {
        const struct site *site = sites.items[i];
        if (site->widest && ir_opcode(site->inst) == opcode)
            join_group(a->ir, group_from(a->ir, &sites, i), &done);
    }
    FOR_EACH(struct site *, site, sites)
        if (map_get(&done, site))
            ir_replace(site->inst, map_get(&done, site));
}

void coalesce_function(const struct item *item, struct tile tile, Value function)
{
    struct analysis a = analyse(item, function, tile, ONE_VECTOR);
    FOR_BLOCKS(block, function)
        coalesce_block(&a, block, LLVMLoad);
    FOR_BLOCKS(block, function)
        coalesce_block(&a, block, LLVMStore);
}

void coalesce_accesses(const struct item *item, struct tile tile, const struct regions *regions)
{
    FOR_EACH(struct region *, region, regions->all)
        coalesce_function(item, tile, region->function);
    FOR_BODIES(routine, item->next)
        coalesce_function(item, tile, routine->function);
}
