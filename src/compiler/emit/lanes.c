/* Sub-group operations are vector code, which built-ins cannot spell because they know no width.
 * Takes:  declarations of `__charcl_lanes_NAME.vN`, as the vectorizer calls them (builtins/lanes.h lists the names).
 * Leaves: an internal, always inlined body for each. Folds take log N steps, with the identity in inactive lanes. */
#include "compiler/emit/emit.h"

#include <math.h>
#include <string.h>

enum number_kind { SIGNED, UNSIGNED, FLOATING, NUMBER_KINDS };
enum identity { ZERO, ONE, ALL_ONES, LOWEST, HIGHEST };

typedef Value instruction_builder(LLVMBuilderRef, Value, Value, const char *);

/* An associative operation: an instruction, or else an intrinsic. */
struct fold {
    const char *name;
    enum identity identity;
    instruction_builder *on_integers, *on_floats;
    const char *intrinsics[NUMBER_KINDS];
};

static const struct fold folds[] = {
    { "add", ZERO, LLVMBuildAdd, LLVMBuildFAdd },
    { "mul", ONE, LLVMBuildMul, LLVMBuildFMul },
    { "and", ALL_ONES, LLVMBuildAnd },
    { "or", ZERO, LLVMBuildOr },
    { "xor", ZERO, LLVMBuildXor },
    { "min", HIGHEST, .intrinsics = { "llvm.smin", "llvm.umin", "llvm.minnum" } },
    { "max", LOWEST, .intrinsics = { "llvm.smax", "llvm.umax", "llvm.maxnum" } },
};

/* The function that is being defined. */
struct lanes {
    const struct ir *ir;
    unsigned count;
    Value x, second, active; /* its parameters */
    const struct fold *fold;
    enum number_kind kind;
};

static Value float_constant(const struct lanes *l, double number)
{
    return ir_splat(l->ir, LLVMConstReal(LLVMGetElementType(LLVMTypeOf(l->x)), number), l->count);
}

static Value identity(const struct lanes *l)
{
    static const double floats[] = { [ZERO] = 0, [ONE] = 1, [LOWEST] = -INFINITY, [HIGHEST] = INFINITY };
    if (l->kind == FLOATING)
        return float_constant(l, floats[l->fold->identity]);
    Type type = LLVMTypeOf(l->x);
    int64_t lowest = l->kind == SIGNED ? (int64_t)(UINT64_MAX << (ir_bits(LLVMGetElementType(type)) - 1)) : 0;
    const int64_t integers[] = { [ZERO] = 0, [ONE] = 1, [ALL_ONES] = -1, [LOWEST] = lowest, [HIGHEST] = ~lowest };
    return ir_const(type, integers[l->fold->identity]);
}

static Value combine(const struct lanes *l, Value x, Value y)
{
    const char *intrinsic = l->fold->intrinsics[l->kind];
    if (intrinsic)
        return ir_intrinsic(l->ir, intrinsic, TYPES(LLVMTypeOf(x)), VALUES(x, y));
    return (l->kind == FLOATING ? l->fold->on_floats : l->fold->on_integers)(l->ir->b, x, y, "");
}

static Value active_values(const struct lanes *l)
{
    return ir_select(l->ir, l->active, l->x, identity(l));
}

/* Lane i gets lane i - distance, or the identity. */
static Value shift_up(const struct lanes *l, Value x, unsigned distance)
{
    int picks[MAX_LANES];
    FOR(i, l->count)
        picks[i] = i < distance ? l->count + i : i - distance;
    return ir_shuffle(l->ir, x, identity(l), picks, l->count);
}

/* Lane i gets lane i ^ distance. */
static Value swap_across(const struct lanes *l, Value x, unsigned distance)
{
    int picks[MAX_LANES];
    FOR(i, l->count)
        picks[i] = i ^ distance;
    return ir_shuffle(l->ir, x, NULL, picks, l->count);
}

/* Reading an inactive lane gives an unspecified value, which must not be poison. */
static Value frozen(const struct lanes *l, Value x)
{
    return LLVMBuildFreeze(l->ir->b, x, "");
}

static Value wrapped(const struct lanes *l, Value lane)
{
    return ir_and(l->ir, lane, ir_const(LLVMTypeOf(lane), l->count - 1));
}

static Value extract(const struct lanes *l, Value x, Value lane)
{
    return LLVMBuildExtractElement(l->ir->b, x, lane, "");
}

static Value number(const struct lanes *l)
{
    return ir_ramp(l->ir->i32, l->count, 0, 1);
}

static Value ballot(const struct lanes *l)
{
    Value holds = ir_select(l->ir, l->active, ir_not(l->ir, ir_equals(l->ir, l->x, 0)), l->active);
    return ir_zext(l->ir, ir_mask_bits(l->ir, holds), l->ir->i64);
}

static Value barrier(const struct lanes *l)
{
    LLVMBuildFence(l->ir->b, LLVMAtomicOrderingAcquireRelease, true, "");
    return NULL;
}

static Value shuffle(const struct lanes *l)
{
    return ir_permute(l->ir, frozen(l, l->x), wrapped(l, frozen(l, l->second)));
}

static Value broadcast(const struct lanes *l)
{
    const struct ir *ir = l->ir;
    Value active = ir_zext(ir, ir_mask_bits(ir, l->active), ir->i64);
    Value first = ir_intrinsic(ir, "llvm.cttz", TYPES(ir->i64), VALUES(active, ir_const(ir->i1, false)));
    Value source = frozen(l, extract(l, l->second, wrapped(l, first)));
    return extract(l, frozen(l, l->x), wrapped(l, source));
}

static Value reduce(const struct lanes *l)
{
    Value x = active_values(l);
    for (unsigned half = l->count / 2; half; half /= 2)
        x = combine(l, ir_slice(l->ir, x, 0, half), ir_slice(l->ir, x, half, half));
    return ir_part(l->ir, x, 0);
}

static Value inclusive(const struct lanes *l)
{
    Value x = active_values(l);
    for (unsigned distance = 1; distance < l->count; distance *= 2)
        x = combine(l, shift_up(l, x, distance), x);
    return x;
}

static Value exclusive(const struct lanes *l)
{
    return shift_up(l, inclusive(l), 1);
}

/* The size is a constant in a valid kernel, so the steps past it fold away. */
static Value clustered(const struct lanes *l)
{
    Value x = active_values(l), size = frozen(l, l->second);
    for (unsigned distance = 1; distance < l->count; distance *= 2) {
        Value inside = ir_compare(l->ir, LLVMIntUGT, size, ir_const(LLVMTypeOf(size), distance));
        x = ir_select(l->ir, inside, combine(l, x, swap_across(l, x, distance)), x);
    }
    return x;
}

/* A name is one of these, then the fold's if it has one, then the type's. */
static const struct operation {
    const char *name;
    Value (*build)(const struct lanes *);
    bool is_fold;
} operations[] = {
    { "number", number },
    { "uniform_ballot", ballot },
    { "uniform_barrier", barrier },
    { "uniform_broadcast_", broadcast },
    { "shuffle_", shuffle },
    { "uniform_reduce_", reduce, true },
    { "inclusive_", inclusive, true },
    { "exclusive_", exclusive, true },
    { "clustered_", clustered, true },
};

static bool take(const char **name, const char *word)
{
    bool found = !strncmp(*name, word, strlen(word));
    *name += found ? strlen(word) : 0;
    return found;
}

static const struct operation *read_name(struct lanes *l, const char *name)
{
    const struct operation *operation = NULL;
    FOR(i, COUNT(operations))
        if (!operation && take(&name, operations[i].name))
            operation = &operations[i];
    if (!operation || !operation->is_fold)
        return operation;
    FOR(i, COUNT(folds))
        if (!l->fold && take(&name, folds[i].name))
            l->fold = &folds[i];
    bool is_integer = ir_is_kind(ir_scalar_type(LLVMTypeOf(l->x)), LLVMIntegerTypeKind);
    l->kind = !is_integer ? FLOATING : take(&name, "_u") ? UNSIGNED : SIGNED;
    return l->fold ? operation : NULL;
}

static void define(const struct ir *ir, Value function, const char *name)
{
    struct lanes l = { ir, .x = LLVMGetFirstParam(function), .active = LLVMGetLastParam(function) };
    l.second = LLVMGetNextParam(l.x);
    l.count = LLVMGetVectorSize(LLVMTypeOf(l.active));
    const struct operation *operation = read_name(&l, name);
    if (!operation)
        return;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(ir, function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, ""));
    Value result = operation->build(&l);
    if (result)
        LLVMBuildRet(ir->b, result);
    else
        LLVMBuildRetVoid(ir->b);
}

void define_lane_operations(const struct ir *ir)
{
    FOR_FUNCTIONS(function, ir->module) {
        const char *name = ir_name(function);
        if (LLVMIsDeclaration(function) && take(&name, LANES_PREFIX) && strstr(name, ".v"))
            define(ir, function, name);
    }
}
