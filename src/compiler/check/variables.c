/* A private variable is unset from the start of its life. One whose address is never taken goes to a register, and
 * starts as a blank. Any other stays in memory, and has a twin for its unset bits and for whether it is alive. */
#include "compiler/check/checking.h"

#include <sys/param.h>

#define BIRTH_MARK "charcl.check.birth" /* (variable) */
#define DEATH_MARK "charcl.check.death" /* (variable) */

static bool is_named_alone(const struct ir *ir, Value variable)
{
    Type type = LLVMGetAllocatedType(variable);
    FOR_USES(use, variable) {
        Value user = LLVMGetUser(use);
        bool is_whole = ir_is_plain_access(user) && !LLVMGetVolatile(user) && ir_access_type(user) == type &&
                        (ir_opcode(user) == LLVMLoad || ir_operand(user, 0) != variable);
        if (!is_whole && !ir_calls(user, "llvm.lifetime."))
            return false;
    }
    return alloca_size(ir, variable) == ir_size(ir, type);
}

static void mark_birth(struct checking *c, Value variable, bool is_register)
{
    const struct ir *ir = c->ir;
    if (!is_register) {
        call_mark(ir, BIRTH_MARK, VALUES(variable));
        return;
    }
    Value blank = LLVMBuildFreeze(ir->b, LLVMConstNull(LLVMGetAllocatedType(variable)), ir_name(variable));
    list_add(ir->arena, &c->blanks, blank);
    ir_set(ir, variable, blank);
}

static void mark_life(struct checking *c, Value variable, Value start)
{
    const struct ir *ir = c->ir;
    bool is_register = is_named_alone(ir, variable), is_born = false;
    struct list users = ir_users(ir, variable);
    FOR_EACH(Value, user, users) {
        if (!ir_calls(user, "llvm.lifetime."))
            continue;
        ir_before(ir, user);
        if (ir_calls(user, "llvm.lifetime.start")) {
            mark_birth(c, variable, is_register);
            is_born = true;
        } else if (!is_register) {
            call_mark(ir, DEATH_MARK, VALUES(variable));
        }
        LLVMInstructionEraseFromParent(user);
    }
    ir_before(ir, start);
    if (!is_born)
        mark_birth(c, variable, is_register);
}

static bool names_variable(Value pointer)
{
    while (ir_opcode(pointer) == LLVMGetElementPtr || ir_opcode(pointer) == LLVMAddrSpaceCast)
        pointer = ir_operand(pointer, 0);
    return LLVMIsAAllocaInst(pointer);
}

void prepare_variables(struct checking *c, Value function)
{
    const struct ir *ir = c->ir;
    struct list variables = { 0 };
    FOR_ALL_INSTS(inst, function) {
        bool is_direct = ir_address(inst) && names_variable(ir_address(inst));
        if (ir_opcode(inst) == LLVMAlloca)
            list_add(ir->arena, &variables, inst);
        else if (!is_direct && (ir_address(inst) || ir_calls(inst, "llvm.mem")))
            map_put(ir->arena, &c->is_indirect, inst, inst);
    }
    ir_before(ir, ir_after_allocas(function));
    Value start = call_mark(ir, BIRTH_MARK, NULL, 0); /* a place that outlasts LLVM's own marks */
    FOR_EACH(Value, variable, variables)
        mark_life(c, variable, start);
    LLVMInstructionEraseFromParent(start);
    ir_optimize(ir, function, "mem2reg");
}

Value twin_of(struct checking *c, Value variable)
{
    const struct ir *ir = c->ir;
    Value twin = map_get(&c->twins, variable);
    if (!twin) {
        twin = ir_variable(ir, LLVMArrayType2(ir->i8, alloca_size(ir, variable) + 1));
        LLVMSetAlignment(twin, MAX(LLVMGetAlignment(variable), VARIABLE_ALIGNMENT));
        map_put(ir->arena, &c->twins, variable, twin);
    }
    return twin;
}

Value twin_address(struct checking *c, Value pointer)
{
    int64_t offset = 0;
    Value variable = ir_strip_offsets(c->ir, pointer, &offset);
    return LLVMIsAAllocaInst(variable) ? ir_advance(c->ir, twin_of(c, variable), offset) : NULL;
}

static Value life_of(struct checking *c, Value variable)
{
    return ir_advance(c->ir, twin_of(c, variable), alloca_size(c->ir, variable));
}

void check_alive(struct checking *c, Value inst, Value pointer)
{
    const struct ir *ir = c->ir;
    int64_t offset = 0;
    Value variable = ir_strip_offsets(ir, pointer, &offset);
    if (!LLVMIsAAllocaInst(variable) || !map_get(&c->is_indirect, inst))
        return;
    Value has_ended = ir_equals(ir, ir_load(ir, ir->i8, life_of(c, variable), 1), 0);
    only_if(c, has_ended, CALL(c, misuse, add_site(c, inst, (struct check_site){ .misuse = MISUSE_ENDED }, variable)));
}

void follow_lives(struct checking *c, Value function)
{
    const struct ir *ir = c->ir;
    FOR_ALL_INSTS(inst, function) {
        bool is_birth = ir_calls(inst, BIRTH_MARK);
        if (!is_birth && !ir_calls(inst, DEATH_MARK))
            continue;
        Value variable = ir_operand(inst, 0);
        ir_before(ir, inst);
        if (is_birth)
            LLVMBuildMemSet(ir->b, twin_of(c, variable), ir_const(ir->i8, -1), ir_i64(ir, alloca_size(ir, variable)),
                            1);
        ir_store(ir, ir_const(ir->i8, is_birth), life_of(c, variable), 1);
        LLVMInstructionEraseFromParent(inst);
    }
}
