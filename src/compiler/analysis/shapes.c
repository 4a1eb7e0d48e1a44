/* Finds the shape of each value. */
#include "compiler/analysis/waiting.h"

static const struct shape uniform = { AFFINE, .exact = true };

struct shape shape_of(const struct analysis *a, Value value)
{
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return (struct shape){ AFFINE, .exact = true, .from_local = true };
    const struct shape *shape = map_get(&a->shapes, value);
    return shape ? *shape : (struct shape){ UNSEEN };
}

static struct shape operand_shape(const struct analysis *a, Value inst, unsigned index)
{
    return shape_of(a, ir_operand(inst, index));
}

static struct shape varying(bool per_row)
{
    return (struct shape){ VARYING, per_row };
}

/* The best shape that allows for both, with the stride of `x`. */
static struct shape weaker(struct shape x, struct shape y)
{
    if (x.kind == UNSEEN || y.kind == UNSEEN)
        return x.kind == UNSEEN ? y : x;
    x.kind = x.kind > y.kind ? x.kind : y.kind;
    x.per_row |= y.per_row;
    x.exact &= y.exact;
    x.from_local &= y.from_local;
    return x;
}

static struct shape either(struct shape x, struct shape y)
{
    struct shape both = weaker(x, y);
    return both.kind == VARYING || (x.kind && y.kind && x.stride != y.stride) ? varying(both.per_row) : both;
}

static bool gep_stride(const struct analysis *a, Value gep, uint64_t *stride)
{
    *stride = operand_shape(a, gep, 0).stride;
    for (unsigned i = 1; i < ir_operand_count(gep); i++) {
        int64_t scale, step = operand_shape(a, gep, i).stride;
        if (step && LLVMTypeOf(ir_operand(gep, i)) != a->ir->i64)
            return false;
        ir_gep_step(a->ir, gep, i, &scale);
        *stride += (uint64_t)step * scale;
    }
    return true;
}

static bool is_signed_extension(Value inst)
{
    return ir_opcode(inst) == LLVMSExt || LLVMGetNNeg(inst) || LLVMIsAArgument(ir_operand(inst, 0));
}

/* A row's first lane may be idle, but it is near an active one. */
static bool stays_small(const struct analysis *a, Value extension)
{
    int64_t reach = SMALL_OBJECT / 2 / MAX_WORK_GROUP_SIZE, stride = operand_shape(a, extension, 0).stride;
    if (a->scope != WHOLE_GROUP)
        reach = SMALL_OBJECT / 2 / tile_columns(a->tile);
    return stride < reach && stride > -reach && is_small_index(a->item, extension);
}

/* The stride of an operation that always keeps one. Clears `*exact` unless it cannot wrap. */
static bool certain_stride(const struct analysis *a, Value inst, uint64_t *stride, bool *exact)
{
    LLVMOpcode opcode = ir_opcode(inst);
    uint64_t x = operand_shape(a, inst, 0).stride,
             y = ir_operand_count(inst) > 1 ? operand_shape(a, inst, 1).stride : 0;
    int64_t factor = 0;
    bool by_constant = ir_operand_count(inst) == 2 && ir_constant(ir_operand(inst, 1), &factor);
    bool operands_exact = *exact;
    bool is_arithmetic = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
    *exact &= is_arithmetic ? LLVMGetNSW(inst) : opcode == LLVMOr;

    switch (opcode) {
    case LLVMAdd:           *stride = x + y; return true;
    case LLVMOr:            *stride = x + y; return LLVMGetIsDisjoint(inst);
    case LLVMSub:           *stride = x - y; return true;
    case LLVMXor:           *stride = -x; return by_constant && factor == -1;
    case LLVMMul:           *stride = x * factor; return by_constant;
    case LLVMShl:           *stride = x << (factor & 63); return by_constant && factor >= 0 && factor < 64;
    case LLVMSExt:
    case LLVMZExt:          *stride = x; return (operands_exact && is_signed_extension(inst)) || stays_small(a, inst);
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMAddrSpaceCast: *stride = x; return true;
    case LLVMPtrToInt:      *stride = x; return ir_bits(LLVMTypeOf(inst)) <= 64;
    case LLVMIntToPtr:      *stride = x; return LLVMTypeOf(ir_operand(inst, 0)) == a->ir->i64;
    case LLVMSelect:        *stride = y; return !x && (int64_t)y == operand_shape(a, inst, 2).stride;
    case LLVMGetElementPtr: return gep_stride(a, inst, stride);
    default:                return false;
    }
}

static int64_t wrapped(uint64_t stride, unsigned bits)
{
    return (int64_t)(stride << (64 - bits)) >> (64 - bits);
}

static struct shape shape_of_pure(const struct analysis *a, Value inst, enum past past)
{
    struct shape shape = { UNSEEN };
    bool strided = false;
    FOR(i, ir_operand_count(inst)) {
        shape = weaker(shape, operand_shape(a, inst, i));
        strided |= operand_shape(a, inst, i).stride != 0;
    }
    shape.guessed = false;
    shape.stride = 0;
    unsigned bits = ir_bits(LLVMTypeOf(inst));
    bool steers = map_get(&a->steering, inst);
    bool bets = steers && shape.kind == AFFINE && a->scope == WHOLE_TILE && is_worth_a_bet(a, inst, past);
    bool rows_agree = bets && ir_opcode(inst) == LLVMICmp && bits == 1;
    if (shape.kind == AFFINE && !strided)
        return (struct shape){ AFFINE, shape.per_row && !rows_agree, true, shape.from_local,
                               shape.per_row && rows_agree };
    bool is_number =
        ir_is_kind(LLVMTypeOf(inst), LLVMIntegerTypeKind) || ir_is_kind(LLVMTypeOf(inst), LLVMPointerTypeKind);
    if (shape.kind == VARYING || !is_number || bits > 64 ||
        (shape.kind == PROBABLE && (!steers || !has_vector_form(inst))))
        return varying(shape.per_row);
    if (!strided) {
        shape.exact = false;
        return shape;
    }

    uint64_t stride;
    if (certain_stride(a, inst, &stride, &shape.exact) && bits > 1) {
        shape.stride = wrapped(stride, bits);
        shape.exact &= shape.stride == (int64_t)stride && shape.stride && shape.kind == AFFINE;
        return shape;
    }
    if (!steers || !guess_stride(a, inst, &shape.stride))
        return varying(shape.per_row);
    shape.guessed = true;
    shape.exact = false;
    shape.per_row &= !rows_agree;
    shape.kind = bets ? AFFINE : PROBABLE;
    return shape;
}

static struct shape shape_of_phi(const struct analysis *a, Value phi, const struct node *node)
{
    if (a->plans[node->index].merges)
        return varying(true);
    struct shape shape = { UNSEEN };
    FOR(i, ir_operand_count(phi))
        if (!LLVMIsUndef(ir_operand(phi, i)))
            shape = either(shape, operand_shape(a, phi, i));
    if (shape.kind == UNSEEN)
        return uniform;
    return (struct shape){ shape.kind, shape.per_row, .exact = is_scalar(shape), .stride = shape.stride };
}

static struct shape shape_of_load(const struct analysis *a, Value load, const struct node *node)
{
    struct shape address = operand_shape(a, load, 0);
    Value stride = ir_metadata(a->ir, load, STRIDE_METADATA);
    if (node->index >= a->first_wait && !ir_metadata(a->ir, load, "invariant.load"))
        return varying(true);
    if (is_scalar(address))
        return (struct shape){ AFFINE, address.per_row, .exact = true };
    if (stride && address.kind == AFFINE)
        return (struct shape){ AFFINE, address.per_row, .stride = LLVMConstIntGetSExtValue(ir_operand(stride, 0)) };
    return varying(address.per_row || !is_converged(a, node)); /* rows with different masks load different lanes */
}

static struct shape shape_of_routine(const struct analysis *a, Value call)
{
    bool is_same = routine_of(a->item, call)->is_uniform;
    for (unsigned i = ROUTINE_PARAMS; i < LLVMGetNumArgOperands(call); i++)
        is_same &= is_uniform(operand_shape(a, call, i));
    return is_same ? uniform : varying(true);
}

static struct shape shape_of_inst(const struct analysis *a, Value inst, const struct node *node, enum past past)
{
    if (ir_opcode(inst) == LLVMPHI)
        return shape_of_phi(a, inst, node);
    if (ir_opcode(inst) == LLVMLoad && ir_is_plain_access(inst))
        return shape_of_load(a, inst, node);
    if (ir_calls(inst, LANES_PREFIX)) {
        bool one_sub_group = a->scope != WHOLE_GROUP && a->tile.vectors * a->tile.rows == 1;
        return one_sub_group && ir_calls(inst, LANES_PREFIX "uniform_") ? uniform : varying(true);
    }
    if (routine_of(a->item, inst))
        return shape_of_routine(a, inst);
    if (ir_has_effect(inst) || ir_opcode(inst) == LLVMAlloca)
        return varying(true);
    struct shape shape = shape_of_pure(a, inst, past);
    shape.per_row |= shape.kind == VARYING && !is_converged(a, node) && !has_vector_form(inst);
    return shape;
}

/* Shapes only ever get worse, which ends the search. */
static void lower_to(struct analysis *a, Value value, struct shape found)
{
    struct shape *shape = map_get(&a->shapes, value);
    if (!shape)
        map_put(a->ir->arena, &a->shapes, value, shape = NEW(a->ir->arena, struct shape, 1));
    struct shape old = *shape;
    *shape = either(found, old);
    shape->per_row &= a->tile.rows > 1;
    a->changed |= shape->kind != old.kind || shape->per_row != old.per_row || shape->exact != old.exact ||
                  shape->from_local != old.from_local;
}

static void shape_parameters(struct analysis *a)
{
    bool rows = !a->item->linear, slices = rows && a->scope == WHOLE_GROUP;
    struct shape shapes[ITEM_PARAMS] = {
        [ITEM_FRAME] = { .per_row = true },
        [ITEM_LANE] = { .stride = 1, .per_row = a->scope == WHOLE_GROUP, .from_local = true },
    };
    const struct shape of_ids[] = { [ALONG] = { .stride = 1 },
                                    [DOWN] = { .per_row = rows },
                                    [DEEP] = { .per_row = slices } };
    FOR(way, COUNT(of_ids)) {
        unsigned dim = dimension_of(a->tile, way);
        shapes[ITEM_X + dim] = shapes[ITEM_GLOBAL_X + dim] = of_ids[way];
        shapes[ITEM_X + dim].from_local = way != DEEP;
    }
    FOR(i, ITEM_PARAMS) {
        shapes[i].kind = AFFINE;
        shapes[i].exact = true;
        lower_to(a, LLVMGetParam(a->function, i), shapes[i]);
    }
}

static void mark_steering(struct analysis *a, Value value)
{
    if (!LLVMIsAInstruction(value) || ir_address(value) || map_get(&a->steering, value))
        return;
    map_put(a->ir->arena, &a->steering, value, value);
    FOR(i, ir_operand_count(value))
        mark_steering(a, ir_operand(value, i));
}

static struct analysis analyse_with(const struct item *item, Value function, struct tile tile, enum scope scope,
                                    const struct shape *arguments)
{
    const struct ir *ir = item->ir;
    struct analysis a = { item, ir, function, scope, tile, cfg_build(ir, function) };
    if (scope == ONE_VECTOR)
        a.tile.vectors = a.tile.rows = 1;
    if (scope == WHOLE_GROUP)
        a.tile.rows = MAX_ROWS;
    a.first_wait = scope == WHOLE_GROUP ? first_wait(item, &a.cfg) : a.cfg.count;
    a.plans = NEW(ir->arena, struct block_plan, a.cfg.count);
    shape_parameters(&a);
    if (is_whole_group(item, tile)) /* there would be no other code to run it */
        a.plans[0].past = AFTER_EFFECT;
    for (unsigned i = ITEM_PARAMS; i < LLVMCountParams(function); i++) {
        lower_to(&a, LLVMGetParam(function, i),
                 arguments                                 ? arguments[i]
                 : ir_name_starts(function, PASSES_PREFIX) ? uniform
                                                           : varying(true));
        a.plans[0].past = AFTER_EFFECT; /* of the caller's, perhaps */
    }
    FOR_ALL_INSTS(inst, function) {
        FOR(i, routine_of(item, inst) ? LLVMGetNumArgOperands(inst) : 0)
            mark_steering(&a, ir_operand(inst, i));
        if (ir_address(inst))
            mark_steering(&a, ir_address(inst));
        else if (ir_opcode(inst) == LLVMBr && LLVMIsConditional(inst) && scope == WHOLE_TILE)
            mark_steering(&a, LLVMGetCondition(inst));
    }

    do {
        a.changed = false;
        FOR(i, a.cfg.count - 1) {
            const struct node *node = a.cfg.nodes[i];
            enum past past = a.plans[i].past;
            FOR_INSTS(inst, node->block) {
                if (LLVMTypeOf(inst) != ir->none)
                    lower_to(&a, inst, shape_of_inst(&a, inst, node, past));
                if (ir_has_effect(inst))
                    past = AFTER_EFFECT;
            }
            plan_jumps(&a, node, past);
        }
    } while (a.changed);
    return a;
}

struct analysis analyse(const struct item *item, Value function, struct tile tile, enum scope scope)
{
    return analyse_with(item, function, tile, scope, NULL);
}

struct analysis analyse_routine(const struct analysis *caller, Value function, const struct shape *shapes)
{
    return analyse_with(caller->item, function, caller->tile, caller->scope, shapes);
}
