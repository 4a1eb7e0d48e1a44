/* Makes the item function ask the device before each access that may be wrong, and tell it of barriers and faults.
 * Takes:  the item function, inlined but with every access that its author wrote, and the marks of checking.h.
 * Leaves: calls of the services of abi.h, and no marks. */
#include "compiler/check/checking.h"

#include <sys/param.h>

static void note_escape(struct checking *c, Value inst)
{
    Value pointer = ir_operand(inst, 0);
    if (LLVMIsAConstantExpr(pointer) && ir_any_opcode(pointer) == LLVMPtrToInt)
        pointer = ir_operand(pointer, 0);
    if (!ir_is_kind(LLVMTypeOf(pointer), LLVMPointerTypeKind) || is_drivers(c, pointer))
        return;
    Value origin = origin_of(c, pointer);
    ir_before(c->ir, inst);
    CALL(c, escape, origin, pointer);
}

static Value bare_site(struct checking *c, Value inst)
{
    return add_site(c, inst, (struct check_site){ 0 }, NULL);
}

static void check_pixel(struct checking *c, Value mark)
{
    const struct ir *ir = c->ir;
    Value position = ir_operand(mark, 2), at[3];
    Type type = LLVMTypeOf(position);
    FOR(i, COUNT(at))
        at[i] = ir_reinterpret(
            ir, ir_is_vector(type) ? ir_part(ir, position, MIN(i, ir_part_count(type) - 1)) : position, ir->i32);
    struct check_site site = { .size = !ir_is_kind(ir_scalar_type(type), LLVMIntegerTypeKind),
                               .access = LLVMConstIntGetZExtValue(ir_operand(mark, 3)) };
    if (!ir_is_vector(type) || ir_part_count(type) == 2) /* the fourth of four is ignored */
        demand_set(c, mark, position, MISUSE_ADDRESS);
    CALL(c, pixel, add_site(c, mark, site, NULL), ir_operand(mark, 0), ir_operand(mark, 1), at[0], at[1], at[2]);
}

static void replace_mark(struct checking *c, Value mark)
{
    if (ir_calls(mark, DEPART_MARK))
        CALL(c, depart);
    else if (ir_calls(mark, ARRIVE_MARK))
        CALL(c, arrive, bare_site(c, mark), ir_operand(mark, 0));
    else if (ir_calls(mark, SUB_GROUP_MARK))
        CALL(c, sub_group_barrier, bare_site(c, mark), ir_operand(mark, 0), ir_operand(mark, 1));
    else if (ir_calls(mark, DIVISION_MARK))
        check_division(c, mark);
    else if (ir_calls(mark, PIXEL_MARK))
        check_pixel(c, mark);
    else if (ir_calls(mark, USE_MARK))
        demand_set(c, mark, ir_operand(mark, 0), LLVMConstIntGetZExtValue(ir_operand(mark, 1)));
    else
        return;
    LLVMInstructionEraseFromParent(mark);
}

/* A service that is given the place for an event fills it, out of our sight. */
static void trust_service(struct checking *c, Value call)
{
    const struct ir *ir = c->ir;
    FOR(i, LLVMGetNumArgOperands(call)) {
        Value pointer = ir_operand(call, i);
        Value variable = ir_is_kind(LLVMTypeOf(pointer), LLVMPointerTypeKind) ? ir_root(ir, pointer) : NULL;
        if (variable && LLVMIsAAllocaInst(variable))
            LLVMBuildMemSet(ir->b, twin_of(c, variable), ir_const(ir->i8, 0), ir_i64(ir, alloca_size(ir, variable)), 1);
    }
}

static void instrument(struct checking *c, Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    ir_before(c->ir, inst);
    if (opcode == LLVMStore || opcode == LLVMPtrToInt)
        note_escape(c, inst);
    if (ir_address(inst))
        instrument_access(c, inst);
    else if (opcode == LLVMGetElementPtr)
        ir_drop_poison_flags(inst); /* an address out of bounds must still be an address */
    else if (opcode == LLVMFence && releases(c, inst))
        CALL(c, fence);
    else if (LLVMIsATerminatorInst(inst) && LLVMGetNumSuccessors(inst) > 1 && ir_metadata(c->ir, inst, BRANCH_MARK))
        demand_set(c, inst, ir_operand(inst, 0), MISUSE_BRANCH);
    else if (is_copy(inst))
        instrument_copy(c, inst);
    else if (ir_calls(inst, "llvm.memset"))
        instrument_fill(c, inst);
    else if (ir_calls(inst, "__charcl_service_enqueue"))
        trust_service(c, inst);
    else
        replace_mark(c, inst);
}

static void declare_variables(struct checking *c)
{
    FOR_GLOBALS(global, c->ir->module) /* so that all of local memory is known, however the code reaches it */
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL)
            origin_of(c, global);
    unsigned object = FIRST_ARGUMENT_OBJECT + c->kernel->arg_count;
    ir_after(c->ir, c->item);
    FOR_EACH(Value, variable, c->variables) {
        if (LLVMIsAAllocaInst(variable) || !LLVMIsDeclaration(variable))
            LLVMSetAlignment(variable, MAX(LLVMGetAlignment(variable), VARIABLE_ALIGNMENT));
        CALL(c, declare, describe_variable(c, variable, object++), variable,
             LLVMIsAAllocaInst(variable) ? twin_of(c, variable) : NULL);
    }
    c->layout->checked_objects = object;
}

static void read_box(struct checking *c, Value function)
{
    const struct ir *ir = c->ir;
    ir_before(ir, ir_after_allocas(function));
    c->checker = ir_load_fixed(ir, ir->ptr, LLVMGetParam(function, ITEM_BOX), offsetof(struct box, services));
    c->item = ir_call(ir, ir_declare(ir, "__charcl_local_linear_id", ir->i32, NULL, 0), NULL, 0);
}

void add_checks(struct checking *c, const struct item *item, struct code_layout *layout)
{
    const struct ir *ir = c->ir;
    c->layout = layout;
    ir_optimize(ir, item->function, "unreachableblockelim,lower-constant-intrinsics");
    prepare_variables(c, item->function);
    FOR_GLOBALS(global, ir->module)
        if (list_has(&c->constants, global))
            LLVMSetGlobalConstant(global, true);
    settle_divisions(ir);
    find_overruns(c, item->function);

    struct list insts = { 0 };
    FOR_ALL_INSTS(inst, item->function)
        list_add(ir->arena, &insts, inst);
    read_box(c, item->function);
    find_unset(c, &insts);
    compute_unset(c, &insts);
    FOR_EACH(Value, inst, insts)
        survey_access(c, inst);
    check_overruns(c);
    FOR_EACH(Value, inst, insts)
        instrument(c, inst);
    follow_lives(c, item->function);
    declare_variables(c);
    guard_calls(c);
    drop_stand_ins(c);
    finish_sites(c);

    FOR_ALL_INSTS(inst, item->function)
        if (ir_calls(inst, ARGUMENT_MARK))
            ir_replace(inst, ir_operand(inst, 0));
    FOR_EACH(Value, blank, c->blanks)
        ir_replace(blank, ir_operand(blank, 0));
    ir_optimize(ir, NULL, "globaldce,function(sroa,dce)");
}
