/* Calls of marks, and of the device's services. */
#include "compiler/check/checking.h"

#include <stdio.h>

Value call_mark(const struct ir *ir, const char *name, Value *args, unsigned count)
{
    Value mark = LLVMGetNamedFunction(ir->module, name);
    if (!mark)
        mark = LLVMAddFunction(ir->module, name, LLVMFunctionType(ir->none, NULL, 0, true));
    return ir_call(ir, mark, args, count);
}

Value declare_pointer_mark(const struct ir *ir, const char *name, Type pointer, Type second)
{
    char full_name[64];
    snprintf(full_name, sizeof full_name, "%s.p%u", name, LLVMGetPointerAddressSpace(pointer));
    return ir_declare(ir, full_name, pointer, TYPES(pointer, second));
}

Value call_service(const struct checking *c, size_t offset, Value *args, unsigned count)
{
    const struct ir *ir = c->ir;
    Value all[count + 1];
    Type types[count + 1];
    FOR(i, count + 1) {
        all[i] = !i ? c->checker : args[i - 1] ? args[i - 1] : LLVMConstNull(ir->ptr);
        if (ir_is_kind(LLVMTypeOf(all[i]), LLVMPointerTypeKind))
            all[i] = ir_reinterpret(ir, all[i], ir->ptr);
        types[i] = LLVMTypeOf(all[i]);
    }
    bool admits =
        offset >= offsetof(struct checked_services, admit) && offset < offsetof(struct checked_services, store);
    Type result = admits ? ir->ptr : ir->none;
    Value service = ir_load_fixed(ir, ir->ptr, c->checker, offset);
    return LLVMBuildCall2(ir->b, LLVMFunctionType(result, types, count + 1, false), service, all, count + 1, "");
}

void only_if(struct checking *c, Value condition, Value call)
{
    list_add(c->ir->arena, &c->guarded_calls, call);
    list_add(c->ir->arena, &c->guarded_calls, condition);
}

void guard_calls(const struct checking *c)
{
    const struct ir *ir = c->ir;
    for (unsigned i = 0; i < c->guarded_calls.count; i += 2) {
        Value call = c->guarded_calls.items[i];
        Block rest = ir_split_before(ir, call), then = ir_new_block(ir, "fault");
        ir_branch(ir, c->guarded_calls.items[i + 1], then, rest, UNLIKELY);
        ir_at_end(ir, then);
        LLVMInstructionRemoveFromParent(call);
        LLVMInsertIntoBuilder(ir->b, call);
        LLVMBuildBr(ir->b, rest);
    }
}
