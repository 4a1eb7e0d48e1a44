/* Notes for checked code what inlining would hide: which pointers are arguments, what barriers order, which
 * pixels are meant, and which globals, branches, divisions and copies are the author's.
 * Takes:  the kernel and its callees, before the built-ins are linked.
 * Leaves: the marks of checking.h. */
#include "compiler/check/checking.h"

#include <string.h>

static void mark_argument(const struct checking *c, Value kernel, unsigned index)
{
    const struct ir *ir = c->ir;
    enum arg_kind kind = c->kernel->args[index].kind;
    Value param = LLVMGetParam(kernel, index);
    Type type = LLVMTypeOf(param);
    if (kind == ARG_VALUE || !ir_is_kind(type, LLVMPointerTypeKind))
        return;
    bool is_memory = kind == ARG_GLOBAL || kind == ARG_CONSTANT || kind == ARG_LOCAL;
    ir_at_start(ir, LLVMGetEntryBasicBlock(kernel));
    Value mark = ir_call(ir, declare_pointer_mark(ir, ARGUMENT_MARK, type, ir->i32),
                         VALUES(param, ir_i32(ir, is_memory ? FIRST_ARGUMENT_OBJECT + index : TRUSTED_OBJECT)));
    LLVMReplaceAllUsesWith(param, mark);
    LLVMSetOperand(mark, 0, param);
}

static bool calls_builtin(Value call, const char *prefix)
{
    const char *name = ir_name(ir_callee(call));
    name += strspn(name, "_Z0123456789");
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static void mark_barrier(const struct ir *ir, Value call, Value fences)
{
    ir_call(ir, ir_declare(ir, ARRIVE_MARK, ir->none, TYPES(ir->i32)), VALUES(fences));
    ir_after(ir, call);
    ir_call(ir, ir_declare(ir, DEPART_MARK, ir->none, NULL, 0), NULL, 0);
}

static void mark_sub_group_barrier(const struct ir *ir, Value fences)
{
    Value ballot = ir_declare(ir, LANES_PREFIX "uniform_ballot", ir->i64, TYPES(ir->i32));
    ir_add_attribute(ir, ballot, LLVMAttributeFunctionIndex, "convergent", 0);
    ir_add_attribute(ir, ballot, LLVMAttributeFunctionIndex, "memory", 0);
    Value lanes = ir_call(ir, ballot, VALUES(ir_i32(ir, 1)));
    ir_call(ir, ir_declare(ir, SUB_GROUP_MARK, ir->none, TYPES(ir->i32, ir->i64)), VALUES(fences, lanes));
}

static void mark_pixel(const struct ir *ir, Value call, unsigned access)
{
    bool is_sampled = ir_is_kind(LLVMTypeOf(ir_operand(call, 1)), LLVMPointerTypeKind);
    Value sampler = is_sampled ? ir_operand(call, 1) : LLVMConstNull(ir->ptr);
    call_mark(ir, PIXEL_MARK,
              VALUES(ir_operand(call, 0), sampler, ir_operand(call, 1 + is_sampled), ir_i32(ir, access)));
}

static void mark_call(struct checking *c, Value call)
{
    const struct ir *ir = c->ir;
    if (!ir_callee(call) || !LLVMIsDeclaration(ir_callee(call)))
        return;
    if (calls_builtin(call, "work_group_reduce") || calls_builtin(call, "sub_group_reduce"))
        call_mark(ir, USE_MARK, VALUES(ir_operand(call, 0), ir_i32(ir, MISUSE_REDUCTION)));
    if (calls_builtin(call, "barrier") || calls_builtin(call, "work_group_barrier"))
        mark_barrier(ir, call, ir_operand(call, 0));
    else if (calls_builtin(call, "work_group_") || calls_builtin(call, "wait_group_events"))
        mark_barrier(ir, call, ir_i32(ir, FENCE_LOCAL | FENCE_GLOBAL));
    else if (calls_builtin(call, "sub_group_barrier"))
        mark_sub_group_barrier(ir, ir_operand(call, 0));
    else if (ir_calls(call, LANES_BARRIER_NAME))
        mark_sub_group_barrier(ir, ir_i32(ir, FENCE_LOCAL | FENCE_GLOBAL | FENCE_STEP));
    else if (calls_builtin(call, "atomic_") && strstr(ir_name(ir_callee(call)), "_explicit"))
        c->names_memory_orders = true;
    else if (calls_builtin(call, "read_image") || calls_builtin(call, "write_image"))
        mark_pixel(ir, call, calls_builtin(call, "write_image") ? CHECK_WRITE : CHECK_READ);
    else if (ir_calls(call, "llvm.memcpy"))
        ir_mark(ir, call, WHOLE_COPY_MARK);
    else if (ir_calls(call, "printf"))
        FOR(i, LLVMGetNumArgOperands(call))
            call_mark(ir, USE_MARK, VALUES(ir_operand(call, i), ir_i32(ir, MISUSE_PRINT)));
}

static Value mark_instruction(const struct ir *ir, Value inst, void *context)
{
    struct checking *c = context;
    switch (ir_opcode(inst)) {
    case LLVMCall:      mark_call(c, inst); break;
    case LLVMAtomicRMW: c->names_memory_orders = true; break; /* from SPIR-V */
    case LLVMBr:
    case LLVMSwitch:    ir_mark(ir, inst, BRANCH_MARK); break;
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:      mark_division(ir, inst); break;
    default:            break;
    }
    return NULL;
}

static bool is_array_of_scalars(Type type)
{
    return ir_is_kind(type, LLVMArrayTypeKind) &&
           (ir_is_scalar(LLVMGetElementType(type)) || is_array_of_scalars(LLVMGetElementType(type)));
}

/* In `*(int *)(bytes + 1)`, Clang assumes only the alignment of the array, though the language demands the type's. */
static void demand_alignment(const struct ir *ir, Value access)
{
    Value base = ir_address(access);
    while (ir_any_opcode(base) == LLVMAddrSpaceCast ||
           (ir_any_opcode(base) == LLVMGetElementPtr &&
            !ir_is_kind(LLVMGetGEPSourceElementType(base), LLVMStructTypeKind)))
        base = ir_operand(base, 0);
    Type type = ir_access_type(access);
    if ((LLVMIsAAllocaInst(base) || LLVMIsAGlobalVariable(base)) && is_array_of_scalars(variable_type(base)) &&
        ir_is_scalar(ir_scalar_type(type)))
        LLVMSetAlignment(access, ir_size(ir, type));
}

struct checking *mark_for_checks(const struct ir *ir, const struct kernel_description *kernel)
{
    struct checking *c = NEW(ir->arena, struct checking, 1);
    *c = (struct checking){ kernel, ir };
    FOR_GLOBALS(global, ir->module) {
        map_put(ir->arena, &c->is_authors, global, global);
        if (LLVMIsGlobalConstant(global))
            list_add(ir->arena, &c->constants, global);
        LLVMSetGlobalConstant(global, false); /* or the inliner would fold a read past its end */
    }
    Value entry = LLVMGetNamedFunction(ir->module, kernel->name);
    FOR(i, kernel->arg_count)
        mark_argument(c, entry, i);
    FOR_ALL_INSTS(inst, entry)
        c->has_stub |= ir_calls(inst, "__") && !LLVMIsDeclaration(ir_callee(inst));
    FOR_FUNCTIONS(function, ir->module) {
        FOR_ALL_INSTS(inst, function)
            if (ir_is_plain_access(inst))
                demand_alignment(ir, inst);
        narrow_to_components(ir, function, true);
        mark_subscripts(ir, function);
        ir_rewrite(ir, function, mark_instruction, c);
    }
    return c;
}
