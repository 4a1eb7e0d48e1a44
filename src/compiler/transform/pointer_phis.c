/* Modules that another compiler has optimized, for one thread, hold phis of pointers that would be gathers here.
 * Takes:  the item function.
 * Leaves: selects among values for a phi among private variables, and a fixed base with a uniform offset for a pointer
 *         that steps across barriers. */
#include "compiler/transform/transform.h"

enum { MOST_VARIABLES = 16 };

static bool is_choice_of_variables(const struct ir *ir, Value phi)
{
    if (ir_opcode(phi) != LLVMPHI || ir_operand_count(phi) > MOST_VARIABLES || !LLVMIsAAllocaInst(ir_operand(phi, 0)))
        return false;
    Type type = LLVMGetAllocatedType(ir_operand(phi, 0));
    FOR(i, ir_operand_count(phi))
        if (!LLVMIsAAllocaInst(ir_operand(phi, i)) || LLVMGetAllocatedType(ir_operand(phi, i)) != type)
            return false;
    struct list users = ir_users(ir, phi);
    FOR_EACH(Value, user, users)
        if (!ir_is_plain_access(user) || LLVMGetVolatile(user) || ir_access_type(user) != type)
            return false;
    return ir_is_scalar(type) && type != LLVMTypeOf(phi);
}

/* Every variable is read, and a store writes all but the chosen one back. */
static void access_each(const struct ir *ir, Value access, Value phi, Value chosen)
{
    Value found = NULL;
    ir_before(ir, access);
    FOR(i, ir_operand_count(phi)) {
        Value variable = ir_operand(phi, i), old = ir_get(ir, variable), is_meant = ir_equals(ir, chosen, i);
        if (ir_opcode(access) == LLVMLoad)
            found = found ? ir_select(ir, is_meant, old, found) : old;
        else
            ir_set(ir, variable, ir_select(ir, is_meant, ir_operand(access, 0), old));
    }
    ir_replace(access, found);
}

bool select_among_variables(const struct item *item)
{
    const struct ir *ir = item->ir;
    struct list phis = { 0 };
    FOR_ALL_INSTS(inst, item->function)
        if (is_choice_of_variables(ir, inst))
            list_add(ir->arena, &phis, inst);
    FOR_EACH(Value, phi, phis) {
        ir_before(ir, phi);
        Value chosen = LLVMBuildPhi(ir->b, ir->i32, "");
        FOR(i, ir_operand_count(phi)) {
            Block from = LLVMGetIncomingBlock(phi, i);
            Value earlier = ir_incoming(chosen, from); /* a switch may have several edges here */
            LLVMAddIncoming(chosen, &(Value){ earlier ? earlier : ir_i32(ir, i) }, &from, 1);
        }
        struct list accesses = ir_users(ir, phi);
        FOR_EACH(Value, access, accesses)
            access_each(ir, access, phi, chosen);
        LLVMInstructionEraseFromParent(phi);
    }
    return phis.count;
}

/* Of a header's two edges, the one that comes from within its loop. */
static unsigned back_edge(const struct analysis *a, const struct loop *loop, Value phi)
{
    return loop_contains(loop, cfg_node(&a->cfg, LLVMGetIncomingBlock(phi, 1)));
}

static bool steps_uniformly(const struct analysis *a, const struct loop *loop, Value phi)
{
    Value next = ir_operand(phi, back_edge(a, loop, phi));
    return !is_uniform(shape_of(a, phi)) && ir_opcode(next) == LLVMGetElementPtr && ir_operand_count(next) == 2 &&
           ir_operand(next, 0) == phi && is_uniform(shape_of(a, ir_operand(next, 1)));
}

static void split_off_offset(const struct ir *ir, Value phi, unsigned back)
{
    int64_t scale;
    Value next = ir_operand(phi, back);
    ir_gep_step(ir, next, 1, &scale);
    ir_before(ir, phi);
    Value offset = LLVMBuildPhi(ir->b, ir->i64, "");
    ir_before(ir, next);
    Value step = ir_mul(ir, ir_sext(ir, ir_operand(next, 1), ir->i64), ir_i64(ir, scale));
    LLVMAddIncoming(offset, (Value[]){ ir_add(ir, offset, step), ir_i64(ir, 0) },
                    (Block[]){ LLVMGetIncomingBlock(phi, back), LLVMGetIncomingBlock(phi, !back) }, 2);
    ir_after(ir, phi);
    ir_replace(phi, ir_offset(ir, ir_operand(phi, !back), offset));
}

bool split_stepping_pointers(const struct analysis *a)
{
    struct list barriers = ir_calls_of(a->ir, BARRIER_NAME), phis = { 0 };
    struct map seen = { 0 };
    FOR_EACH(Value, barrier, barriers) {
        const struct node *node = cfg_node_of(&a->cfg, barrier);
        for (const struct loop *loop = node ? node->loop : NULL; loop && !map_get(&seen, loop); loop = loop->parent) {
            map_put(a->ir->arena, &seen, loop, barrier);
            FOR_PHIS(phi, loop->header->block)
                if (ir_operand_count(phi) == 2 && steps_uniformly(a, loop, phi))
                    list_add(a->ir->arena, &phis, phi);
        }
    }
    FOR_EACH(Value, phi, phis)
        split_off_offset(a->ir, phi, back_edge(a, cfg_node_of(&a->cfg, phi)->loop, phi));
    return phis.count;
}
