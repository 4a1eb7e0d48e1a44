/* Calls of routines. A routine gets a version in vector code for each set of shapes that its arguments have:
 *
 *   results version(item's parameters, the caller's last one, the parts of each argument's struct wide)
 *
 * It runs the caller's tile, and never bets. The caller's mask is the argument ROUTINE_ACTIVE, on which the routine
 * branches as on any other condition. */
#include "compiler/emit/widen.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

enum { MOST_VERSIONS = 6 }; /* of a routine, besides the one that takes any shapes */

/* Adds the addresses of the parts that a value of this shape has. */
static void list_parts(const struct widener *w, struct shape shape, struct wide *wide, struct list *parts)
{
    unsigned rows = shape.per_row ? w->tile.rows : 1;
    FOR(row, shape.kind == VARYING ? 0 : rows)
        list_add(w->ir->arena, parts, &wide->base[row]);
    FOR(row, shape.kind == PROBABLE ? rows : 0)
        list_add(w->ir->arena, parts, &wide->valid[row]);
    FOR(copy, shape.kind == AFFINE ? 0 : rows * w->tile.vectors)
        list_add(w->ir->arena, parts, &wide->vector[copy]);
}

void receive_arguments(struct widener *w)
{
    struct list parts = { 0 };
    for (unsigned i = ITEM_PARAMS; i < LLVMCountParams(w->analysis->function); i++) {
        Value param = LLVMGetParam(w->analysis->function, i);
        list_parts(w, shape_of(w->analysis, param), define_wide(w, param), &parts);
    }
    FOR(i, parts.count)
        *(Value *)parts.items[i] = LLVMGetParam(w->function, ITEM_PARAMS + 1 + i);
}

void keep_results(struct widener *w, Value value)
{
    FOR(copy, LLVMIsUndef(value) ? 0 : w->copies) {
        Value all = ir_get(w->ir, w->results);
        Value mine = blend(w, w->mask[copy], vector_of(w, value, copy), ir_part(w->ir, all, copy));
        ir_set(w->ir, w->results, ir_with_part(w->ir, all, copy, mine));
    }
}

static struct wide *wide_argument(const struct widener *w, Value value, struct shape shape)
{
    struct wide *wide = NEW(w->ir->arena, struct wide, 1);
    unsigned rows = shape.per_row ? w->tile.rows : 1;
    FOR(row, shape.kind == VARYING ? 0 : rows) {
        wide->base[row] = base_of(w, value, row);
        wide->valid[row] = valid_of(w, value, row) ? valid_of(w, value, row) : ir_const(w->ir->i1, true);
    }
    FOR(copy, shape.kind == AFFINE ? 0 : rows * w->tile.vectors)
        wide->vector[copy] = vector_of(w, value, copy);
    return wide;
}

static struct list wide_arguments(const struct widener *w, Value call, const struct shape *shapes)
{
    struct list args = { 0 }, parts = { 0 };
    FOR(i, ITEM_PARAMS + 1)
        list_add(w->ir->arena, &args, LLVMGetParam(w->function, i));
    for (unsigned i = ITEM_PARAMS; i < LLVMGetNumArgOperands(call); i++) {
        struct wide *wide = wide_argument(w, ir_operand(call, i), shapes[i]);
        if (i == ROUTINE_ACTIVE && w->mask[0])
            memcpy(wide->vector, w->mask, sizeof w->mask);
        list_parts(w, shapes[i], wide, &parts);
    }
    FOR_EACH(Value *, part, parts)
        list_add(w->ir->arena, &args, *part);
    return args;
}

/* With no shapes, what the names of all its versions start with. */
static const char *version_name(const struct widener *w, Value routine, const struct shape *shapes)
{
    enum { LONGEST_SHAPE = 24 };
    char *name = NEW(w->ir->arena, char, strlen(ir_name(routine)) + LONGEST_SHAPE * LLVMCountParams(routine));
    char *end = name + sprintf(name, "%s.%s(", scope_name(w->analysis->scope), ir_name(routine));
    for (unsigned i = ITEM_PARAMS; shapes && i < LLVMCountParams(routine); i++)
        end += sprintf(end, "%c%" PRId64, (shapes[i].per_row ? "?APV" : "?apv")[shapes[i].kind], shapes[i].stride);
    return name;
}

static bool may_have_version(const struct widener *w, Value routine, const struct shape *shapes)
{
    if (LLVMGetNamedFunction(w->ir->module, version_name(w, routine, shapes)))
        return true;
    const char *prefix = version_name(w, routine, NULL);
    unsigned count = 0;
    FOR_FUNCTIONS(function, w->ir->module)
        count += ir_name_starts(function, prefix);
    return count < MOST_VERSIONS;
}

static const struct shape *choose_shapes(const struct widener *w, Value call)
{
    const struct shape any = { VARYING, w->tile.rows > 1 };
    unsigned count = LLVMGetNumArgOperands(call);
    struct shape *shapes = NEW(w->ir->arena, struct shape, count);
    for (unsigned i = ITEM_PARAMS; i < count; i++) {
        struct shape shape = i == ROUTINE_ACTIVE && w->mask[0] ? any : shape_of(w->analysis, ir_operand(call, i));
        shapes[i] = (struct shape){ shape.kind, shape.per_row, .exact = is_scalar(shape), .stride = shape.stride };
    }
    if (!may_have_version(w, ir_callee(call), shapes))
        for (unsigned i = ITEM_PARAMS; i < count; i++)
            shapes[i] = any;
    return shapes;
}

static Value make_version(const struct widener *w, Value call, const struct shape *shapes, struct list args)
{
    const struct ir *ir = w->ir;
    Value routine = ir_callee(call);
    Block place = ir_here(ir);
    unsigned count = args.count - ITEM_PARAMS;
    Type *extra = NEW(ir->arena, Type, count), result = LLVMTypeOf(call);
    FOR(i, count)
        extra[i] = LLVMTypeOf(args.items[ITEM_PARAMS + i]);
    if (result != ir->none)
        result = LLVMArrayType2(wide_type(w, result), w->copies);

    struct analysis analysis = analyse_routine(w->analysis, routine, shapes);
    Value version = define_like(ir, routine, version_name(w, routine, shapes), result, extra, count);
    ir_add_attribute(ir, version, LLVMAttributeFunctionIndex, "noinline", 0);
    widen_routine(&analysis, w->plan, version);
    ir_at_end(ir, place);
    LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(call));
    return version;
}

void call_routine(const struct widener *w, Value call, struct wide *results)
{
    const struct shape *shapes = choose_shapes(w, call);
    struct list args = wide_arguments(w, call, shapes);
    Value version = LLVMGetNamedFunction(w->ir->module, version_name(w, ir_callee(call), shapes));
    Value all =
        ir_call(w->ir, version ? version : make_version(w, call, shapes, args), (Value *)args.items, args.count);
    FOR(copy, LLVMTypeOf(call) == w->ir->none ? 0 : w->copies)
        results->vector[copy] = ir_part(w->ir, all, copy);
}
