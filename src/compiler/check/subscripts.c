/* Holds an access to the array that it is meant for, where that is a struct's member or another array's row. It is
 * meant for an array if it subscripts that, or if its pointer is what the array decayed to. The address of an element,
 * a cast of the whole, and the first row decaying are all common ways to walk the whole object, and bind nothing.
 * Clang's names for its instructions tell these apart. */
#include "compiler/check/checking.h"

#include <llvm-c/DebugInfo.h>
#include <sys/param.h>

struct overrun {
    Value inst;
    unsigned operand;
    Value subscript; /* a getelementptr; or NULL, and then: */
    Value array;
    uint64_t size;
};

static bool is_step(Value value, const char *name)
{
    return ir_opcode(value) == LLVMGetElementPtr && ir_name_starts(value, name);
}

static Value last_index(Value step)
{
    return ir_operand(step, ir_operand_count(step) - 1);
}

static bool is_member_or_later_row(Value array)
{
    if (is_step(array, "arrayidx"))
        return !LLVMIsNull(last_index(array));
    return is_step(array, "") && ir_is_kind(LLVMGetGEPSourceElementType(array), LLVMStructTypeKind);
}

static void mark_decay(const struct ir *ir, Value decay, Type array)
{
    Type type = LLVMTypeOf(decay);
    ir_after(ir, decay);
    Value mark =
        ir_call(ir, declare_pointer_mark(ir, ARRAY_MARK, type, ir->i64), VALUES(decay, ir_i64(ir, ir_size(ir, array))));
    LLVMReplaceAllUsesWith(decay, mark);
    LLVMSetOperand(mark, 0, decay);
}

void mark_subscripts(const struct ir *ir, Value function)
{
    FOR_ALL_INSTS(inst, function) {
        /* Without a line, the code may have been optimized, and the types in its addresses then mean nothing. */
        if (!is_step(inst, "array") || ir_operand_count(inst) != 3 || !LLVMInstructionGetDebugLoc(inst))
            continue;
        Type array = LLVMGetGEPSourceElementType(inst);
        if (!ir_is_kind(array, LLVMArrayTypeKind) || ir_part_count(array) <= 1 ||
            !ir_size(ir, array)) /* it may stand for a flexible one */
            continue;
        if (is_step(inst, "arrayidx"))
            ir_mark(ir, inst, SUBSCRIPT_MARK);
        else if (is_step(inst, "arraydecay") && is_member_or_later_row(ir_operand(inst, 0)))
            mark_decay(ir, inst, array);
    }
}

static void add_overrun(struct checking *c, struct overrun overrun)
{
    struct overrun *kept = NEW(c->ir->arena, struct overrun, 1);
    *kept = overrun;
    list_add(c->ir->arena, &c->overruns, kept);
}

static bool may_overrun(const struct ir *ir, Value subscript)
{
    Value base = ir_operand(subscript, 0);
    Type array = LLVMGetGEPSourceElementType(subscript);
    int64_t index;
    if (ir_constant(last_index(subscript), &index) && index >= 0 && index < ir_part_count(array))
        return false;
    return !(LLVMIsAAllocaInst(base) || LLVMIsAGlobalVariable(base)) || variable_size(ir, base) != ir_size(ir, array);
}

/* The author's arithmetic on a pointer may lead back into the array. Steps without a name are ours or a built-in's. */
static bool stays_in_element(Value pointer)
{
    return ir_opcode(pointer) == LLVMAddrSpaceCast ||
           (is_step(pointer, "") && (LLVMIsNull(ir_operand(pointer, 1)) || !*ir_name(pointer)));
}

static void find_in_operand(struct checking *c, Value inst, unsigned operand)
{
    const struct ir *ir = c->ir;
    Value pointer = ir_operand(inst, operand), root = ir_root(ir, pointer);
    if (root && ir_calls(root, ARRAY_MARK))
        add_overrun(c, (struct overrun){ inst, operand, NULL, ir_operand(root, 0),
                                         LLVMConstIntGetZExtValue(ir_operand(root, 1)) });
    for (; stays_in_element(pointer); pointer = ir_operand(pointer, 0))
        if (ir_metadata(ir, pointer, SUBSCRIPT_MARK) && may_overrun(ir, pointer))
            add_overrun(c, (struct overrun){ inst, operand, pointer });
}

void find_overruns(struct checking *c, Value function)
{
    FOR_ALL_INSTS(inst, function) {
        if (ir_address(inst) || ir_calls(inst, "llvm.mem"))
            find_in_operand(c, inst, ir_opcode(inst) == LLVMStore);
        if (is_copy(inst))
            find_in_operand(c, inst, 1);
    }
    FOR_EACH(struct overrun *, overrun, c->overruns)
        while (overrun->array && ir_calls(overrun->array, ARRAY_MARK))
            overrun->array = ir_operand(overrun->array, 0);
    FOR_ALL_INSTS(inst, function)
        if (ir_calls(inst, ARRAY_MARK))
            ir_replace(inst, ir_operand(inst, 0));
}

static void check_overrun(struct checking *c, const struct overrun *overrun)
{
    const struct ir *ir = c->ir;
    Value inst = overrun->inst, pointer = ir_operand(inst, overrun->operand), offset, is_outside;
    struct check_site site = describe_operand(c, inst, overrun->operand);
    uint64_t size = overrun->size;
    ir_before(ir, inst);
    if (overrun->subscript) {
        Type array = LLVMGetGEPSourceElementType(overrun->subscript);
        Value index = ir_sext(ir, last_index(overrun->subscript), ir->i64);
        size = ir_size(ir, array);
        offset = ir_mul(ir, index, ir_i64(ir, size / ir_part_count(array)));
        int64_t step = 0;
        bool starts_there = ir_strip_offsets(ir, pointer, &step) == overrun->subscript && !step;
        uint64_t taken = starts_there ? MAX(site.size / (size / ir_part_count(array)), 1) : 1; /* by a vector */
        uint64_t last = ir_part_count(array) - MIN(taken, ir_part_count(array));
        is_outside = ir_compare(ir, LLVMIntUGT, index, ir_i64(ir, last));
    } else {
        int64_t steps[2] = { 0 };
        Value length = ir_address(inst) ? ir_i64(ir, site.size) : ir_zext(ir, ir_operand(inst, 2), ir->i64);
        offset = ir_strip_offsets(ir, pointer, &steps[0]) == ir_strip_offsets(ir, overrun->array, &steps[1])
                     ? ir_i64(ir, steps[0] - steps[1]) /* so that a variable can still go to registers */
                     : ir_sub(ir, ir_reinterpret(ir, pointer, ir->i64), ir_reinterpret(ir, overrun->array, ir->i64));
        is_outside = ir_or(ir, ir_compare(ir, LLVMIntUGT, offset, ir_i64(ir, size)),
                           ir_compare(ir, LLVMIntUGT, ir_add(ir, offset, length), ir_i64(ir, size)));
    }
    if (LLVMIsNull(is_outside))
        return;
    Value origin = origin_of(c, pointer);
    ir_before(ir, inst);
    only_if(c, is_outside, CALL(c, overrun, add_site(c, inst, site, NULL), origin, pointer, offset, ir_i64(ir, size)));
}

void check_overruns(struct checking *c)
{
    FOR_EACH(struct overrun *, overrun, c->overruns)
        check_overrun(c, overrun);
}
