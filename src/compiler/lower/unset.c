/* LLVM takes a variable that is read before it is set to be undefined, and removes the code that depends on it. Zeroing
 * each variable would cost too much where it is a large array. So all are filled with a byte that LLVM cannot see; in
 * the end that is zero for what has become registers, and the fills of what is left in memory go. */
#include "compiler/lower/lower.h"

#define UNSET_BYTE "charcl.unset"

static void fill(const struct ir *ir, Value variable)
{
    Value source = ir_declare(ir, UNSET_BYTE, ir->i8, NULL, 0);
    static const char *const harmless[] = { "memory", "nounwind", "willreturn", "speculatable" };
    FOR(i, COUNT(harmless))
        ir_add_attribute(ir, source, LLVMAttributeFunctionIndex, harmless[i], 0);
    LLVMBuildMemSet(ir->b, variable, ir_call(ir, source, NULL, 0), ir_i64(ir, (int64_t)alloca_size(ir, variable)),
                    LLVMGetAlignment(variable));
}

void fill_variables(const struct ir *ir, Value function)
{
    FOR_INSTS(variable, LLVMGetEntryBasicBlock(function)) {
        if (ir_opcode(variable) != LLVMAlloca)
            continue;
        struct list users = ir_users(ir, variable), births = { 0 };
        FOR_EACH(Value, user, users)
            if (ir_calls(user, "llvm.lifetime.start"))
                list_add(ir->arena, &births, user);
        if (!births.count)
            list_add(ir->arena, &births, variable);
        FOR_EACH(Value, birth, births) {
            Value next = LLVMGetNextInstruction(birth);
            while (ir_opcode(next) == LLVMAlloca)
                next = LLVMGetNextInstruction(next);
            ir_before(ir, next);
            fill(ir, variable);
        }
    }
}

bool fills_unset_variable(Value inst)
{
    return ir_calls(inst, "llvm.memset") && ir_calls(ir_operand(inst, 1), UNSET_BYTE);
}

bool settle_unset_variables(const struct ir *ir)
{
    bool has_readers = false;
    struct list bytes = ir_calls_of(ir, UNSET_BYTE);
    FOR_EACH(Value, byte, bytes) {
        struct list users = ir_users(ir, byte);
        FOR_EACH(Value, user, users)
            if (fills_unset_variable(user))
                LLVMInstructionEraseFromParent(user);
        has_readers |= LLVMGetFirstUse(byte) != NULL;
        ir_replace(byte, ir_const(ir->i8, 0));
    }
    return has_readers;
}
