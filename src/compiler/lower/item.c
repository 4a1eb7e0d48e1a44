/* Makes the item function (item.h).
 * Takes:  the kernel and its callees.
 * Leaves: one function that loads the arguments, or has them as constants, and holds all the code. */
#include "compiler/lower/item.h"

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

static void describe_ids(const struct lowering *lowering, Value function)
{
    FOR(d, 3) {
        unsigned size = known_box_size(lowering, d),
                 most = lowering->layout.ignores_groups ? 1 << 30 : MAX_WORK_GROUP_SIZE;
        uint64_t offset, count;
        bool is_known = known_box_field(lowering, offsetof(struct ndrange, offset[axis(lowering, d)]), &offset) &&
                        known_box_field(lowering, offsetof(struct ndrange, global_size[axis(lowering, d)]), &count);
        if (!lowering->linear)
            describe_range(lowering->ir, function, ITEM_X + d, size ? size : most);
        if (!lowering->linear && !lowering->recipe->geometry.large_ids)
            describe_range(lowering->ir, function, ITEM_GLOBAL_X + d, is_known ? offset + count : INT32_MAX);
    }
}

Value define_item_function(const struct lowering *lowering, const char *name, Type result, Type *extra, unsigned count)
{
    const struct ir *ir = lowering->ir;
    bool large_ids = lowering->recipe->geometry.large_ids;
    Type params[ITEM_PARAMS + count];
    FOR(i, ITEM_PARAMS + count)
        params[i] = i >= ITEM_PARAMS                  ? extra[i - ITEM_PARAMS]
                    : i <= ITEM_FRAME                 ? ir->ptr
                    : i >= ITEM_GLOBAL_X && large_ids ? ir->i64
                                                      : ir->i32;
    Value function = ir_define(ir, name, LLVMFunctionType(result, params, ITEM_PARAMS + count, false));
    set_target_attributes(lowering, function);

    describe_pointer(ir, function, ITEM_ARGS, lowering->kernel->args_size);
    describe_pointer(ir, function, ITEM_BOX, sizeof(struct box));
    describe_pointer(ir, function, ITEM_KEPT, lowering->uniform_size);
    describe_pointer(ir, function, ITEM_KEEP, 0);
    if (!lowering->private_escapes)
        describe_pointer(ir, function, ITEM_FRAME, 0);
    describe_range(ir, function, ITEM_LANE, 1 << 10);
    describe_ids(lowering, function);
    return function;
}

void swap_axes(struct lowering *lowering, unsigned dim)
{
    ir_at_start(lowering->ir, LLVMGetEntryBasicBlock(lowering->item));
    for (unsigned first = ITEM_X; first <= ITEM_GLOBAL_X; first += 3) {
        Value x = LLVMGetParam(lowering->item, first), y = LLVMGetParam(lowering->item, first + dim);
        Value spare = LLVMBuildFreeze(lowering->ir->b, LLVMGetPoison(LLVMTypeOf(x)), "");
        LLVMReplaceAllUsesWith(x, spare);
        LLVMReplaceAllUsesWith(y, x);
        ir_replace(spare, y);
    }
    lowering->lane_axis ^= dim;
    describe_ids(lowering, lowering->item);
}

static bool known_range_word(const struct recipe *recipe, size_t offset, uint64_t *value)
{
    if (offset >= sizeof recipe->range || !(recipe->known_range >> offset / sizeof *value & 1))
        return false;
    memcpy(value, (const char *)&recipe->range + offset, sizeof *value);
    return true;
}

unsigned known_box_size(const struct lowering *lowering, unsigned dim)
{
    uint64_t size;
    dim = axis(lowering, dim);
    bool is_group = lowering->recipe->uniform_groups && !lowering->layout.ignores_groups;
    if (is_group && known_range_word(lowering->recipe, offsetof(struct ndrange, local_size[dim]), &size))
        return size;
    /* The device never cuts a row that is shorter than a tile. */
    bool is_row = lowering->layout.ignores_groups &&
                  known_range_word(lowering->recipe, offsetof(struct ndrange, global_size[dim]), &size);
    return is_row && (size == 1 || (dim == 0 && lowering->linear)) ? size : 0;
}

bool fills_rows_with(const struct lowering *lowering, unsigned columns)
{
    uint64_t size = known_box_size(lowering, 0);
    if (lowering->linear)
        size *= (uint64_t)known_box_size(lowering, 1) * known_box_size(lowering, 2);
    return columns == 1 || (size && size % columns == 0);
}

bool known_box_field(const struct lowering *lowering, size_t offset, uint64_t *value)
{
    FOR(d, 3)
        if (offset == offsetof(struct box, size[d]))
            return (*value = known_box_size(lowering, axis(lowering, d)));
    return offset % sizeof *value == 0 && known_range_word(lowering->recipe, offset, value);
}

Value box_field(const struct lowering *lowering, Value box, Type type, size_t offset)
{
    uint64_t value;
    return known_box_field(lowering, offset, &value) ? ir_const(type, value)
                                                     : ir_load_fixed(lowering->ir, type, box, offset);
}

Value box_size(const struct lowering *lowering, Value box, unsigned dim)
{
    return box_field(lowering, box, lowering->ir->i32, offsetof(struct box, size[axis(lowering, dim)]));
}

/* Where `value` is loaded from in what a parameter points to, or -1. */
static int64_t loaded_offset(const struct lowering *lowering, Value value, enum item_param param)
{
    if (ir_opcode(value) != LLVMLoad)
        return -1;
    int64_t offset = 0;
    Value function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
    return ir_strip_offsets(lowering->ir, ir_address(value), &offset) == LLVMGetParam(function, param) ? offset : -1;
}

bool loads_box_field(const struct lowering *lowering, Value value, size_t offset)
{
    return loaded_offset(lowering, value, ITEM_BOX) == (int64_t)offset;
}

int loaded_argument(const struct lowering *lowering, Value value)
{
    int64_t offset = loaded_offset(lowering, value, ITEM_ARGS);
    for (unsigned i = 0; offset >= 0 && i < lowering->kernel->arg_count; i++)
        if (lowering->kernel->args[i].offset == offset)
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

static bool uses_local_memory(const struct lowering *lowering)
{
    FOR(i, lowering->kernel->arg_count)
        if (lowering->kernel->args[i].kind == ARG_LOCAL)
            return true;
    FOR_GLOBALS(global, lowering->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL)
            return true;
    return false;
}

/* Whether a group's rows fill narrower vectors. Those keep accesses contiguous, which is worth more than lanes. */
static bool has_narrow_vectors(const struct lowering *lowering)
{
    unsigned width = lowering->layout.ignores_groups ? 0 : known_box_size(lowering, 0);
    return !lowering->recipe->choices.lanes && (width == 4 || width == 8);
}

/* How work-items map to lanes depends on what the kernel can observe. */
static void choose_layout(struct lowering *lowering)
{
    const struct ir *ir = lowering->ir;
    const struct geometry *geometry = &lowering->recipe->geometry;
    static const char *const of_groups[] = { "__charcl_group", "__charcl_local_", "__charcl_scratch", BARRIER_NAME };
    lowering->uses_sub_groups = is_used(ir, LANES_PREFIX) || is_used(ir, "__charcl_sub_group");
    bool sees_groups = lowering->uses_sub_groups || lowering->checking || uses_local_memory(lowering);
    FOR(i, COUNT(of_groups))
        sees_groups |= is_used(ir, of_groups[i]);
    lowering->layout.ignores_groups = !sees_groups;
    lowering->rows = sees_groups ? geometry->of_groups : geometry->of_range;
    if (lowering->uses_sub_groups)
        lowering->linear = lowering->rows != LONG_ROWS;
    else
        lowering->linear = lowering->rows == SHORT_ROWS && !has_narrow_vectors(lowering);
}

static Value argument(const struct lowering *lowering, Value kernel, unsigned index)
{
    const struct ir *ir = lowering->ir;
    const struct kernel_arg *arg = &lowering->kernel->args[index];
    Value args = LLVMGetParam(lowering->item, ITEM_ARGS);
    Type type = LLVMTypeOf(LLVMGetParam(kernel, index));

    if (index < MAX_SPECIALIZED_ARGS && lowering->recipe->known_args >> index & 1 && arg->kind != ARG_IMAGE) {
        Type bits = arg->is_integer ? type : ir->i64;
        return ir_reinterpret(ir, ir_const(bits, lowering->recipe->args[index]), type);
    }
    if (arg->kind == ARG_LOCAL) {
        Value base = ir_load_fixed(ir, type, LLVMGetParam(lowering->item, ITEM_BOX), offsetof(struct box, local_args));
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

/* Kernels declare an integer volatile to save a GPU's registers. Nothing can observe that, and it hides strides. */
static void forget_volatile_integers(const struct ir *ir)
{
    FOR_FUNCTIONS(function, ir->module)
        FOR_ALL_INSTS(inst, function)
            if (ir_is_plain_access(inst) && ir_opcode(ir_address(inst)) == LLVMAlloca &&
                ir_is_kind(ir_access_type(inst), LLVMIntegerTypeKind))
                LLVMSetVolatile(inst, false);
}

void make_item_function(struct lowering *lowering)
{
    const struct ir *ir = lowering->ir;
    Value kernel = LLVMGetNamedFunction(ir->module, lowering->kernel->name);
    unsigned count = lowering->kernel->arg_count;
    lowering->linear = true; /* which promises nothing of the ids */
    lowering->item = define_item_function(lowering, "charcl.item", ir->none, NULL, 0);
    LLVMSetLinkage(lowering->item, LLVMExternalLinkage);
    ir_remove_attribute(lowering->item, ITEM_FRAME + 1, "noalias"); /* not known yet */
    Value *args = NEW(ir->arena, Value, count);
    FOR(i, count)
        args[i] = argument(lowering, kernel, i);
    Value call = ir_call(ir, kernel, args, count);
    FOR(i, count) {
        LLVMAttributeRef by_value = ir_attribute(kernel, i + 1, "byval");
        if (by_value)
            LLVMAddCallSiteAttribute(call, i + 1, by_value);
    }
    LLVMBuildRetVoid(ir->b);

    forget_volatile_integers(ir);
    /* No pass here may assume that a divisor is valid. SROA would hide accesses from checks, and variables from gdb. */
    run_llvm(lowering,
             lowering->checking || lowering->debugging
                 ? "function(lower-expect),always-inline,globaldce"
                 : "function(sroa,lower-expect),always-inline,globaldce,function(sroa,lower-constant-intrinsics,dce)");
    choose_layout(lowering);
    describe_ids(lowering, lowering->item);
}
