/* Makes routines (item.h) of the functions that were not inlined.
 * Takes:  the item function, just inlined.
 * Leaves: calls of routines in place of all other calls of functions that have a body. */
#include "compiler/lower/lower.h"

#include <stdio.h>
#include <sys/param.h>

static Value called_definition(Value inst)
{
    Value callee = ir_callee(inst);
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

/* Callees come before their callers. */
static void list_callees(const struct ir *ir, Value function, struct map *seen, struct list *callees)
{
    FOR_ALL_INSTS(inst, function) {
        Value callee = called_definition(inst);
        if (!callee || map_get(seen, callee))
            continue;
        map_put(ir->arena, seen, callee, callee);
        list_callees(ir, callee, seen, callees);
        list_add(ir->arena, callees, callee);
    }
}

static bool passes_the_same(const struct item *item, Value x, Value y)
{
    if (LLVMIsConstant(x))
        return x == y;
    return loaded_argument(item, x) >= 0 && loaded_argument(item, x) == loaded_argument(item, y);
}

/* What all calls agree on, be it a constant or one of the kernel's arguments, is as well known as in the kernel. */
static Value parameter_value(const struct item *item, Value routine, struct list calls, unsigned index)
{
    Value param = LLVMGetParam(routine, ROUTINE_PARAMS + index), first = ir_operand(calls.items[0], index);
    FOR_EACH(Value, call, calls)
        if (!passes_the_same(item, first, ir_operand(call, index)))
            return param;
    if (LLVMIsConstant(first))
        return first;
    return ir_load_fixed(item->ir, LLVMTypeOf(param), LLVMGetParam(routine, ITEM_ARGS),
                         item->kernel->args[loaded_argument(item, first)].offset);
}

static Value copy_if_by_value(const struct ir *ir, Value function, unsigned index, Value value)
{
    LLVMAttributeRef by_value = ir_attribute(function, index + 1, "byval");
    if (!by_value)
        return value;
    LLVMAttributeRef aligned = ir_attribute(function, index + 1, "align");
    Type type = LLVMGetTypeAttributeValue(by_value);
    Value copy = ir_variable(ir, type);
    unsigned alignment = aligned ? LLVMGetEnumAttributeValue(aligned) : 1;
    LLVMSetAlignment(copy, MAX(LLVMGetAlignment(copy), alignment));
    LLVMBuildMemCpy(ir->b, copy, alignment, value, alignment, ir_i64(ir, (int64_t)ir_size(ir, type)));
    return ir_reinterpret(ir, copy, LLVMTypeOf(value));
}

static void move_body(const struct item *item, Value function, Value routine, struct list calls)
{
    const struct ir *ir = item->ir;
    Block body = LLVMGetEntryBasicBlock(function), idle = ir_new_block(ir, "idle"), start = ir_new_block(ir, "active");
    FOR_INSTS(inst, body) {
        if (ir_opcode(inst) == LLVMAlloca) {
            LLVMInstructionRemoveFromParent(inst);
            LLVMInsertIntoBuilder(ir->b, inst);
        }
    }
    ir_branch(ir, LLVMGetParam(routine, ROUTINE_ACTIVE), start, idle, EVEN);
    ir_at_end(ir, idle);
    Type result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBuildRet(ir->b, result == ir->none ? NULL : LLVMGetPoison(result));

    ir_at_end(ir, start);
    FOR(i, LLVMCountParams(function))
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i),
                               copy_if_by_value(ir, function, i, parameter_value(item, routine, calls, i)));
    LLVMBuildBr(ir->b, body);
    FOR_BLOCKS(block, function) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(routine, block);
    }
}

static void redirect(const struct ir *ir, Value call, Value routine)
{
    unsigned count = LLVMCountParams(routine);
    Value caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)), *args = NEW(ir->arena, Value, count);
    FOR(i, count)
        args[i] = i < ITEM_PARAMS       ? LLVMGetParam(caller, i)
                  : i == ROUTINE_ACTIVE ? ir_const(ir->i1, true)
                                        : ir_operand(call, i - ROUTINE_PARAMS);
    ir_before(ir, call);
    ir_replace(call, ir_call(ir, routine, args, count));
}

/* Its callers are routines already. */
static Value make_routine(const struct item *item, Value function)
{
    const struct ir *ir = item->ir;
    unsigned count = LLVMCountParams(function);
    Type type = LLVMGlobalGetValueType(function), *extra = NEW(ir->arena, Type, count + 1);
    extra[0] = ir->i1;
    LLVMGetParamTypes(type, extra + 1);
    char name[64];
    snprintf(name, sizeof name, ROUTINE_PREFIX "%s", ir_name(function));
    Value routine = define_like(ir, item->function, name, LLVMGetReturnType(type), extra, count + 1);
    ir_add_attribute(ir, routine, LLVMAttributeFunctionIndex, "noinline", 0);

    struct list calls = ir_users(ir, function);
    move_body(item, function, routine, calls);
    FOR_EACH(Value, call, calls)
        redirect(ir, call, routine);
    LLVMDeleteFunction(function);
    ir_optimize(ir, routine, "sroa,lower-constant-intrinsics,dce");
    return routine;
}

void make_routines(struct item *item)
{
    const struct ir *ir = item->ir;
    struct list callees = { 0 };
    ir_optimize(ir, NULL, "globaldce"); /* the item function may have lost calls whose results it did not use */
    list_callees(ir, item->function, &(struct map){ 0 }, &callees);
    struct routine *routines = NEW(ir->arena, struct routine, callees.count);
    for (unsigned i = callees.count; i--;) {
        if (!LLVMGetFirstUse(callees.items[i])) { /* its results were not used */
            LLVMDeleteFunction(callees.items[i]);
            continue;
        }
        routines[i].item.function = make_routine(item, callees.items[i]);
        map_put(ir->arena, &item->routines, routines[i].item.function, &routines[i]);
    }
    for (unsigned i = callees.count; i--;) {
        Value function = routines[i].item.function;
        if (!function)
            continue;
        routines[i].item = *item;
        routines[i].item.function = function;
        item->next = &routines[i].item;
    }
}

static bool uses_own_ids(const struct item *item)
{
    for (unsigned i = ITEM_FRAME; i < ITEM_PARAMS; i++)
        FOR_USES(use, LLVMGetParam(item->function, i))
            if (!routine_of(item, LLVMGetUser(use)))
                return true;
    return false;
}

void describe_routines(const struct item *item)
{
    FOR_BODIES(body, item->next) {
        struct routine *routine = map_get(&item->routines, body->function);
        routine->is_uniform = !uses_own_ids(body);
        FOR_ALL_INSTS(inst, body->function) {
            const struct routine *callee = routine_of(item, inst);
            routine->size = MIN(routine->size + (callee ? callee->size : 1), UINT32_MAX);
            routine->is_uniform &= callee ? callee->is_uniform : !ir_has_effect(inst) && ir_opcode(inst) != LLVMAlloca;
            routine->may_wait |= callee ? callee->may_wait : is_synchronizing(inst) && LLVMGetFirstUse(inst);
        }
    }
}
