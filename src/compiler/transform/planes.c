/* A local array of records, such as a tile of float4 pixels, becomes an array for each field. Neighbouring work-items'
 * fields are then one vector, which no access has to transpose.
 * Takes:  the item function with scalar accesses, each in the alias scope of its variable, and its shapes.
 * Leaves: such arrays in further local memory. */
#include "compiler/transform/transform.h"

#include <stdlib.h>
#include <sys/param.h>

enum { LARGEST_RECORD = 64, WORD = 4 };

struct array {
    struct list accesses;
    int64_t record, field; /* in bytes; `record` divides every variable step of an address */
    bool is_irregular;
};

struct splitter {
    const struct item *item;
    const struct ir *ir;
    struct list arrays;
    struct map of_scope;
};

static int64_t gcd(int64_t x, int64_t y)
{
    return y ? gcd(y, x % y) : llabs(x);
}

/* Returns the constant part of an address in local memory, and adds the steps of the rest to `*record`. */
static int64_t constant_offset(const struct item *item, Value pointer, int64_t *record)
{
    struct address address = address_of(item, pointer, ALL_STEPS);
    FOR_EACH(struct term *, term, address.terms)
        *record = gcd(*record, term->scale);
    return address.offset;
}

static bool note_access(struct splitter *s, Value access, Value pointer)
{
    const struct ir *ir = s->ir;
    Value scope = ir_metadata(ir, access, "alias.scope");
    if (!scope || ir_operand_count(scope) != 1 || (ir_opcode(access) == LLVMStore && ir_operand(access, 0) == pointer))
        return false;
    int64_t size = ir_size(ir, ir_access_type(access));
    struct array *array = map_get(&s->of_scope, scope);
    if (!array) {
        *(array = NEW(ir->arena, struct array, 1)) = (struct array){ .field = size };
        map_put(ir->arena, &s->of_scope, scope, array);
        list_add(ir->arena, &s->arrays, array);
    }
    list_add(ir->arena, &array->accesses, access);
    array->is_irregular |= !size || constant_offset(s->item, pointer, &array->record) % size || size != array->field;
    return true;
}

/* False if anything but a plain access of a known variable may reach local variables. */
static bool find_arrays(struct splitter *s, const struct item *item)
{
    struct list pointers = { 0 };
    FOR_ALL_INSTS(inst, item->function)
        if (loads_box_field(item, inst, offsetof(struct box, local_begin)))
            list_add(s->ir->arena, &pointers, inst);
    FOR_EACH(Value, pointer, pointers)
        FOR_USES(use, pointer) {
            Value user = LLVMGetUser(use);
            if (ir_opcode(user) == LLVMGetElementPtr && !ir_is_vector(LLVMTypeOf(user)))
                list_add(s->ir->arena, &pointers, user);
            else if (!ir_is_plain_access(user) || !note_access(s, user, pointer))
                return false;
        }
    return true;
}

static int64_t place_in_record(const struct array *array, int64_t offset)
{
    return (offset % array->record + array->record) % array->record;
}

static struct shape shape_in_lanes(const struct analysis *a, Value access, bool along_loops)
{
    const struct loop *loop = cfg_node_of(&a->cfg, access)->loop;
    if (!along_loops)
        return shape_of(a, ir_address(access));
    return (struct shape){ AFFINE, .stride = loop ? growth_per_pass(a, loop, ir_address(access)) : 0 };
}

/* A record is better whole where it is gathered, or where its fields fill one word. */
static bool is_worth_splitting(const struct analysis *a, const struct array *array, bool along_loops)
{
    if (array->is_irregular || array->record <= array->field || array->record > LARGEST_RECORD ||
        array->record % array->field)
        return false;
    uint64_t fields = 0;
    int64_t contiguous_loads = 0;
    FOR_EACH(Value, access, array->accesses) {
        struct shape shape = shape_in_lanes(a, access, along_loops);
        if (shape.kind == VARYING || (shape.stride && shape.stride != array->record))
            return false;
        contiguous_loads += shape.stride && ir_opcode(access) == LLVMLoad;
        fields |= 1ull << place_in_record(array, constant_offset(a->item, ir_address(access), &(int64_t){ 0 }));
    }
    return contiguous_loads && (array->record > WORD || __builtin_popcountll(fields) * array->field < array->record);
}

static Value address_in_planes(const struct item *item, const struct array *array, Value pointer, int64_t first,
                               int64_t plane_size)
{
    const struct ir *ir = item->ir;
    struct address old = address_of(item, pointer, ALL_STEPS);
    int64_t within = place_in_record(array, old.offset);
    Value address =
        ir_advance(ir, old.base,
                   first + within / array->field * plane_size + (old.offset - within) / array->record * array->field);
    FOR_EACH(struct term *, term, old.terms) {
        Type step = LLVMArrayType2(ir->i8, term->scale / array->record * array->field);
        Value index = extend_term(ir, term, term->value, ir->i64);
        address = (term->is_small ? LLVMBuildInBoundsGEP2 : LLVMBuildGEP2)(ir->b, step, address, &index, 1, "");
    }
    return address;
}

/* Nothing says any more where an array lies, so its planes have room for all variables. The rest stays untouched. */
static void split(const struct item *item, const struct array *array, int64_t all_variables, uint64_t *local_size)
{
    const struct ir *ir = item->ir;
    int64_t first = *local_size;
    int64_t plane_size = roundup(howmany(all_variables, array->record) * array->field, ABI_ALIGNMENT);
    *local_size += array->record / array->field * plane_size;
    FOR_EACH(Value, access, array->accesses) {
        ir_before(ir, access);
        LLVMSetOperand(access, ir_opcode(access) == LLVMStore,
                       address_in_planes(item, array, ir_address(access), first, plane_size));
        LLVMSetAlignment(access, 1);
    }
}

bool split_local_records(const struct analysis *analysis, bool along_loops, uint64_t *local_size)
{
    const struct item *item = analysis->item;
    struct splitter s = { item, item->ir };
    uint64_t all_variables = *local_size;
    if (!all_variables || !find_arrays(&s, item))
        return false;
    FOR_EACH(struct array *, array, s.arrays)
        if (is_worth_splitting(analysis, array, along_loops))
            split(item, array, all_variables, local_size);
    return *local_size > all_variables;
}
