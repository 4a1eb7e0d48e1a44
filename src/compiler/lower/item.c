/* Makes the item function (item.h).
 * Takes:  the kernel and its callees.
 * Leaves: one function that loads the arguments, or has them as constants, and holds all the code. */
#include "compiler/lower/lower.h"

#include <stdio.h>
#include <string.h>

void describe_pointer(const struct ir *ir, Value function, enum item_param param, uint64_t readable)
{
    ir_add_attribute(ir, function, param + 1, "noalias", 0);
    if (readable)
        ir_add_attribute(ir, function, param + 1, "dereferenceable", readable);
}

static void describe_range(const struct ir *ir, Value function, enum item_param param, uint64_t end)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("range", strlen("range"));
    LLVMAddAttributeAtIndex(function, param + 1,
                            LLVMCreateConstantRangeAttribute(ir->context, kind, 32, &(uint64_t){ 0 }, &end));
}

static void describe_ids(const struct item *item)
{
    FOR(d, item->linear ? 0 : 3) {
        unsigned size = known_box_size(item, d), most = item->ignores_groups ? 1 << 30 : MAX_WORK_GROUP_SIZE;
        uint64_t offset, count;
        bool is_known = known_box_field(item, offsetof(struct ndrange, offset[d]), &offset) &&
                        known_box_field(item, offsetof(struct ndrange, global_size[d]), &count);
        describe_range(item->ir, item->function, ITEM_X + d, size ? size : most);
        if (!item->recipe->geometry.large_ids)
            describe_range(item->ir, item->function, ITEM_GLOBAL_X + d, is_known ? offset + count : INT32_MAX);
    }
}

static Value define_item_function(const struct item *item)
{
    const struct ir *ir = item->ir;
    Type params[ITEM_PARAMS], global_id = item->recipe->geometry.large_ids ? ir->i64 : ir->i32;
    FOR(i, ITEM_PARAMS)
        params[i] = i <= ITEM_FRAME ? ir->ptr : i >= ITEM_GLOBAL_X ? global_id : ir->i32;
    Value function = ir_define(ir, "charcl.item", LLVMFunctionType(ir->none, params, ITEM_PARAMS, false));
    LLVMSetLinkage(function, LLVMExternalLinkage);
    set_target_attributes(ir, function);
    describe_pointer(ir, function, ITEM_ARGS, item->kernel->args_size);
    describe_pointer(ir, function, ITEM_BOX, sizeof(struct box));
    describe_pointer(ir, function, ITEM_KEEP, 0);
    describe_range(ir, function, ITEM_LANE, 1 << 10);
    return function;
}

Value define_like(const struct ir *ir, Value model, const char *name, Type result, Type *extra, unsigned count)
{
    Type params[ITEM_PARAMS + count];
    FOR(i, ITEM_PARAMS + count)
        params[i] = i < ITEM_PARAMS ? LLVMTypeOf(LLVMGetParam(model, i)) : extra[i - ITEM_PARAMS];
    Value function = ir_define(ir, name, LLVMFunctionType(result, params, ITEM_PARAMS + count, false));
    set_target_attributes(ir, function);
    FOR(i, ITEM_PARAMS)
        ir_copy_attributes(function, model, i + 1);
    return function;
}

static bool known_range_word(const struct recipe *recipe, size_t offset, uint64_t *value)
{
    if (offset >= sizeof recipe->range || !(recipe->known_range >> offset / sizeof *value & 1))
        return false;
    memcpy(value, (const char *)&recipe->range + offset, sizeof *value);
    return true;
}

unsigned known_box_size(const struct item *item, unsigned dim)
{
    uint64_t size;
    bool is_group = item->recipe->uniform_groups && !item->ignores_groups;
    if (is_group && known_range_word(item->recipe, offsetof(struct ndrange, local_size[dim]), &size))
        return size;
    /* The device never cuts a row that is shorter than a tile. */
    bool is_row =
        item->ignores_groups && known_range_word(item->recipe, offsetof(struct ndrange, global_size[dim]), &size);
    return is_row && (size == 1 || (dim == 0 && item->linear)) ? size : 0;
}

/* The device cuts a launch into legs of whole groups, across the last dimension that has several, and those into tiles.
 */
uint64_t box_multiple(const struct item *item, unsigned dim)
{
    const struct recipe *recipe = item->recipe;
    uint64_t size = known_box_size(item, dim), count;
    if (size || !item->ignores_groups || item->linear)
        return size;
    for (unsigned d = dim + 1; d < 3; d++)
        if (known_range_word(recipe, offsetof(struct ndrange, group_count[d]), &count) && count > 1 &&
            known_range_word(recipe, offsetof(struct ndrange, global_size[dim]), &size))
            return size;
    return recipe->uniform_groups && known_range_word(recipe, offsetof(struct ndrange, local_size[dim]), &size) ? size
                                                                                                                : 0;
}

bool known_box_field(const struct item *item, size_t offset, uint64_t *value)
{
    FOR(d, 3)
        if (offset == offsetof(struct box, size[d]))
            return (*value = known_box_size(item, d));
    return offset % sizeof *value == 0 && known_range_word(item->recipe, offset, value);
}

Value box_field(const struct item *item, Value box, Type type, size_t offset)
{
    uint64_t value;
    return known_box_field(item, offset, &value) ? ir_const(type, value) : ir_load_fixed(item->ir, type, box, offset);
}

Value box_size(const struct item *item, Value box, unsigned dim)
{
    return box_field(item, box, item->ir->i32, offsetof(struct box, size[dim]));
}

/* Where `value` is loaded from in what a parameter points to, or -1. */
static int64_t loaded_offset(const struct item *item, Value value, enum item_param param)
{
    if (ir_opcode(value) != LLVMLoad)
        return -1;
    int64_t offset = 0;
    Value function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
    return ir_strip_offsets(item->ir, ir_address(value), &offset) == LLVMGetParam(function, param) ? offset : -1;
}

bool loads_box_field(const struct item *item, Value value, size_t offset)
{
    return loaded_offset(item, value, ITEM_BOX) == (int64_t)offset;
}

int loaded_argument(const struct item *item, Value value)
{
    int64_t offset = loaded_offset(item, value, ITEM_ARGS);
    for (unsigned i = 0; offset >= 0 && i < item->kernel->arg_count; i++)
        if (item->kernel->args[i].offset == offset)
            return i;
    return -1;
}

static bool is_used(const struct ir *ir, const char *prefix)
{
    FOR_FUNCTIONS(function, ir->module)
        if (ir_name_starts(function, prefix) && LLVMGetFirstUse(function))
            return true;
    return false;
}

static bool uses_local_memory(const struct item *item)
{
    FOR(i, item->kernel->arg_count)
        if (item->kernel->args[i].kind == ARG_LOCAL)
            return true;
    FOR_GLOBALS(global, item->ir->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL)
            return true;
    return false;
}

/* Whether a group's rows fill narrower vectors. Those keep accesses contiguous, which is worth more than lanes. */
static bool has_narrow_vectors(const struct item *item)
{
    unsigned width = item->ignores_groups ? 0 : known_box_size(item, 0);
    return !item->recipe->choices.lanes && (width == 4 || width == 8);
}

/* How work-items map to lanes depends on what the kernel can observe. */
static void choose_layout(struct item *item)
{
    const struct ir *ir = item->ir;
    const struct geometry *geometry = &item->recipe->geometry;
    static const char *const of_groups[] = { "__charcl_group", "__charcl_local_", "__charcl_scratch", BARRIER_NAME };
    item->uses_sub_groups = is_used(ir, LANES_PREFIX) || is_used(ir, "__charcl_sub_group");
    item->has_barriers = is_used(ir, BARRIER_NAME);
    bool sees_groups = item->uses_sub_groups || item->recipe->checked || uses_local_memory(item);
    FOR(i, COUNT(of_groups))
        sees_groups |= is_used(ir, of_groups[i]);
    item->ignores_groups = !sees_groups;
    item->rows = sees_groups ? geometry->of_groups : geometry->of_range;
    if (item->uses_sub_groups)
        item->linear = item->rows != LONG_ROWS;
    else
        item->linear = item->rows == SHORT_ROWS && !has_narrow_vectors(item);
}

static Value argument(const struct item *item, Value kernel, unsigned index)
{
    const struct ir *ir = item->ir;
    const struct kernel_arg *arg = &item->kernel->args[index];
    Value args = LLVMGetParam(item->function, ITEM_ARGS);
    Type type = LLVMTypeOf(LLVMGetParam(kernel, index));

    if (index < MAX_SPECIALIZED_ARGS && item->recipe->known_args >> index & 1 && arg->kind != ARG_IMAGE) {
        Type bits = arg->is_integer ? type : ir->i64;
        return ir_reinterpret(ir, ir_const(bits, item->recipe->args[index]), type);
    }
    if (arg->kind == ARG_LOCAL) {
        Value base = ir_load_fixed(ir, type, LLVMGetParam(item->function, ITEM_BOX), offsetof(struct box, local_args));
        return ir_offset(ir, base, ir_load_fixed(ir, ir->i64, args, arg->offset));
    }
    if (ir_attribute(kernel, index + 1, "byval")) { /* the inliner makes the copy, and names it after this */
        Value offset = ir_i64(ir, arg->offset);
        char name[64];
        snprintf(name, sizeof name, "%s.", arg->name);
        return ir_reinterpret(ir, LLVMBuildGEP2(ir->b, ir->i8, args, &offset, 1, name), type);
    }
    return ir_load_fixed(ir, type, args, arg->offset);
}

struct item make_item(const struct ir *ir, const struct kernel_description *description, const struct recipe *recipe,
                      const struct processor *target, bool as_written)
{
    struct item item = { ir, description, recipe, target };
    Value kernel = LLVMGetNamedFunction(ir->module, description->name);
    unsigned count = description->arg_count;
    item.function = define_item_function(&item);
    Value *args = NEW(ir->arena, Value, count);
    FOR(i, count)
        args[i] = argument(&item, kernel, i);
    Value call = ir_call(ir, kernel, args, count);
    FOR(i, count) {
        LLVMAttributeRef by_value = ir_attribute(kernel, i + 1, "byval");
        if (by_value)
            LLVMAddCallSiteAttribute(call, i + 1, by_value);
    }
    LLVMBuildRetVoid(ir->b);

    ir_optimize(ir, NULL, "always-inline,globaldce");
    if (!as_written) {
        read_arguments_in_place(&item);
        ir_optimize(ir, item.function, "sroa,lower-constant-intrinsics,dce");
    }
    choose_layout(&item);
    describe_ids(&item);
    return item;
}
