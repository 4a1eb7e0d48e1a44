/* Gives the built-ins' primitives (builtins/primitives.h) and the kernel's local variables their meaning.
 * Takes:  the item function, just inlined.
 * Leaves: calls of barriers, lane operations, SLEEF and services; what the recipe knows is constant. */
#include "base/cache_line.h"
#include "compiler/lower/lower.h"

#include <string.h>
#include <sys/param.h>

struct resolver {
    const struct item *item;
    Value box, local_id[3], global_id[3], linear_id;
    struct map locals; /* a local variable, or the scratch primitive -> its address */
    uint64_t local_size;
};

static Value add_exactly(const struct ir *ir, Value x, Value y)
{
    Value sum = ir_add(ir, x, y);
    if (ir_opcode(sum) == LLVMAdd) {
        LLVMSetNUW(sum, true);
        LLVMSetNSW(sum, LLVMTypeOf(sum) == ir->i32);
    }
    return sum;
}

static void compute_ids(struct resolver *r)
{
    const struct item *item = r->item;
    const struct ir *ir = item->ir;
    Value rest = r->linear_id = LLVMGetParam(item->function, ITEM_X);
    FOR(d, 3) {
        Value local = LLVMGetParam(item->function, ITEM_X + d),
              global = LLVMGetParam(item->function, ITEM_GLOBAL_X + d);
        if (item->linear) {
            Value size = box_size(item, r->box, d), type_of = global;
            Value origin = ir_load_fixed(ir, ir->i64, r->box, offsetof(struct box, origin[d]));
            local = d < 2 ? ir_urem(ir, rest, size) : rest;
            rest = ir_udiv(ir, rest, size);
            global = add_exactly(ir, ir_zext(ir, origin, LLVMTypeOf(type_of)), ir_zext(ir, local, LLVMTypeOf(type_of)));
        }
        r->local_id[d] = local;
        r->global_id[d] = ir_zext(ir, global, ir->i64);
    }
    if (!item->linear) {
        Value row = ir_add(ir, ir_mul(ir, r->local_id[2], box_size(item, r->box, 1)), r->local_id[1]);
        r->linear_id = add_exactly(ir, ir_mul(ir, row, box_size(item, r->box, 0)), r->local_id[0]);
    }
}

static Value pick_dimension(const struct ir *ir, const Value ids[3], Value dim)
{
    int64_t known;
    Value id = LLVMConstNull(LLVMTypeOf(ids[0]));
    if (ir_constant(dim, &known))
        return known >= 0 && known < 3 ? ids[known] : id;
    FOR(d, 3)
        id = ir_select(ir, ir_equals(ir, dim, d), ids[d], id);
    return id;
}

static Value reserve_local(struct resolver *r, uint64_t size, unsigned alignment)
{
    const struct ir *ir = r->item->ir;
    uint64_t offset = roundup(r->local_size, MIN(alignment, ABI_ALIGNMENT));
    r->local_size = offset + size + slack_for(alignment);
    /* A load for each variable, so that each has a root of its own for separate_objects. */
    Type pointer = LLVMPointerTypeInContext(ir->context, SPACE_LOCAL);
    Value begin = ir_load_fixed(ir, pointer, r->box, offsetof(struct box, local_begin));
    return align_in_arena(ir, ir_advance(ir, begin, offset), alignment);
}

static void place_local_variables(struct resolver *r)
{
    const struct ir *ir = r->item->ir;
    FOR_GLOBALS(global, ir->module) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != SPACE_LOCAL)
            continue;
        uint64_t size = ir_size(ir, LLVMGlobalGetValueType(global));
        unsigned alignment = LLVMGetAlignment(global) ? LLVMGetAlignment(global) : ABI_ALIGNMENT;
        if (size >= CACHE_LINE && alignment < CACHE_LINE)
            alignment = CACHE_LINE;
        map_put(ir->arena, &r->locals, global, reserve_local(r, size, alignment));
    }
    Value scratch = LLVMGetNamedFunction(ir->module, "__charcl_scratch");
    if (scratch)
        map_put(ir->arena, &r->locals, scratch, reserve_local(r, SCRATCH_SIZE, ABI_ALIGNMENT));
}

/* A constant with each local variable in it replaced by its address, which makes it an instruction. */
static Value with_locals_placed(struct resolver *r, Value constant)
{
    const struct ir *ir = r->item->ir;
    if (LLVMIsAGlobalVariable(constant))
        return map_get(&r->locals, constant) ? map_get(&r->locals, constant) : constant;
    if (!LLVMIsAConstantExpr(constant) && !LLVMIsAConstantVector(constant))
        return constant;

    unsigned count = ir_operand_count(constant);
    Value operands[count];
    bool changed = false;
    FOR(i, count)
        changed |= (operands[i] = with_locals_placed(r, ir_operand(constant, i))) != ir_operand(constant, i);
    if (!changed)
        return constant;
    if (LLVMIsAConstantVector(constant)) {
        Value vector = LLVMGetPoison(LLVMTypeOf(constant));
        FOR(i, count)
            vector = ir_with_part(ir, vector, i, operands[i]);
        return vector;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(ir->b, LLVMGetGEPSourceElementType(constant), operands[0], operands + 1, count - 1, "");
    return count == 1 ? LLVMBuildCast(ir->b, opcode, operands[0], LLVMTypeOf(constant), "")
                      : LLVMBuildBinOp(ir->b, opcode, operands[0], operands[1], "");
}

static Value call_service(const struct resolver *r, Value call, const char *name)
{
    static const char *const names[] = {
#define X(result, service, ...) #service,
        KERNEL_SERVICES(X)
#undef X
    };
    const struct ir *ir = r->item->ir;
    unsigned index = 0, count = LLVMGetNumArgOperands(call) + 1;
    while (index < COUNT(names) && strcmp(names[index], name) != 0)
        index++;
    if (index == COUNT(names))
        return NULL;

    Value args[count];
    Type types[count];
    FOR(i, count)
        types[i] = LLVMTypeOf(args[i] = i ? ir_operand(call, i - 1) : r->box);
    Value table = ir_load_fixed(ir, ir->ptr, r->box, offsetof(struct box, services));
    Value service = ir_load_fixed(ir, ir->ptr, table, index * sizeof(void *));
    return LLVMBuildCall2(ir->b, LLVMFunctionType(LLVMTypeOf(call), types, count, false), service, args, count, "");
}

static Value resolve_call(const struct ir *ir, Value call, void *context)
{
    struct resolver *r = context;
    const struct item *item = r->item;
    if (!ir_calls(call, "__charcl_"))
        return NULL;
    const char *name = ir_name(ir_callee(call)) + strlen("__charcl_");
    Type type = LLVMTypeOf(call);
#define IS(primitive) !strcmp(name, primitive)
    if (IS("box") || IS("group"))
        return ir_reinterpret(ir, r->box, type);
    if (IS("local_id") || IS("global_id"))
        return pick_dimension(ir, IS("local_id") ? r->local_id : r->global_id, ir_operand(call, 0));
    if (IS("local_linear_id"))
        return r->linear_id;
    if (IS("sub_group_lane"))
        return LLVMGetParam(item->function, ITEM_LANE); /* the tile is one sub-group */
    if (IS("sub_group_size"))
        return ir_const(type, item->kernel->sub_group_size);
    if (IS("large_ids"))
        return ir_const(type, item->recipe->geometry.large_ids);
    if (IS("has_fma"))
        return ir_const(type, item->target->has_fma);
    if (IS("flushes_denormals"))
        return ir_const(type, item->kernel->flushes_denormals);
    if (IS("has_fine_rsqrt"))
        return ir_const(type, item->target->has_fine_rsqrt);
    if (IS("scratch"))
        return map_get(&r->locals, ir_callee(call));
#undef IS
    return ir_calls(call, "__charcl_service_") ? call_service(r, call, name + strlen("service_")) : NULL;
}

static Value known_format_field(const struct recipe *recipe, unsigned arg, int64_t offset, Type type)
{
    int64_t field = (offset - (int64_t)offsetof(struct image_descriptor, channel_order)) / (int64_t)sizeof(abi_u32);
    if (arg >= MAX_SPECIALIZED_ARGS || !(recipe->known_args >> arg & 1) || ir_bits(type) != 32 ||
        offset < (int64_t)offsetof(struct image_descriptor, channel_order) || field >= 3)
        return NULL;
    return ir_const(type, recipe->args[arg] >> 16 * field & 0xffff);
}

/* With this, a test of bounds that every group passes goes away. */
static void bound_group_id(const struct item *item, Value load, int64_t offset)
{
    const struct ir *ir = item->ir;
    uint64_t count;
    FOR(d, LLVMTypeOf(load) == ir->i64 ? 3 : 0)
        if (offset == (int64_t)offsetof(struct box, group_id[d]) &&
            known_box_field(item, offsetof(struct ndrange, group_count[d]), &count) && count) {
            LLVMMetadataRef ends[] = { LLVMValueAsMetadata(ir_i64(ir, 0)),
                                       LLVMValueAsMetadata(ir_i64(ir, (int64_t)count)) };
            ir_set_metadata(ir, load, "range",
                            LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, ends, 2)));
        }
}

/* The box, the arguments and images' descriptors never change. */
static Value resolve_load(const struct ir *ir, Value load, void *context)
{
    const struct resolver *r = context;
    const struct item *item = r->item;
    if (ir_opcode(load) != LLVMLoad)
        return NULL;
    int64_t offset = 0;
    uint64_t known;
    Value base = ir_strip_offsets(ir, ir_address(load), &offset);
    int arg = loaded_argument(item, base);
    bool of_image = arg >= 0 && item->kernel->args[arg].kind == ARG_IMAGE;
    if (!of_image && base != r->box)
        return NULL;

    if (!ir_is_kind(LLVMTypeOf(load), LLVMIntegerTypeKind))
        ;
    else if (base == r->box && known_box_field(item, offset, &known))
        return ir_const(LLVMTypeOf(load), known);
    else if (of_image && known_format_field(item->recipe, arg, offset, LLVMTypeOf(load)))
        return known_format_field(item->recipe, arg, offset, LLVMTypeOf(load));
    LLVMSetOperand(load, 0, ir_advance(ir, base, offset)); /* without casts, so that it is known to be readable */
    ir_mark(ir, load, "invariant.load");
    if (base == r->box)
        bound_group_id(item, load, offset);
    return NULL;
}

uint64_t resolve_primitives(const struct item *item)
{
    const struct ir *ir = item->ir;
    struct resolver r = { item, LLVMGetParam(item->function, ITEM_BOX) };
    ir_before(ir, ir_after_allocas(item->function));
    compute_ids(&r);
    place_local_variables(&r);
    FOR_ALL_INSTS(inst, item->function)
        for (unsigned i = 0; r.locals.count && i < ir_operand_count(inst); i++)
            LLVMSetOperand(inst, i, with_locals_placed(&r, ir_operand(inst, i)));

    ir_rewrite(ir, item->function, resolve_call, &r);
    ir_rewrite(ir, item->function, resolve_load, &r);

    /* A copy of a barrier would be a different barrier. */
    Value barrier = LLVMGetNamedFunction(ir->module, BARRIER_NAME);
    if (barrier)
        ir_add_attribute(ir, barrier, LLVMAttributeFunctionIndex, "noduplicate", 0);
    return roundup(r.local_size, ABI_ALIGNMENT);
}
