/* A buffer that a kernel only adds to, such as a histogram, need not be locked or fought over for each addition. The
 * device may give each thread a tally of its own, and add that to the buffer later.
 * Takes:  the optimized item function.
 * Leaves: such additions on the box's tallies, which are local memory, wherever those are large enough. */
#include "compiler/transform/transform.h"

struct counters {
    struct list additions;
    uint64_t word_size;
};

static bool note_addition(const struct ir *ir, struct counters *counters, Value inst)
{
    if (ir_opcode(inst) != LLVMAtomicRMW || LLVMGetFirstUse(inst))
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(inst);
    uint64_t size = ir_size(ir, LLVMTypeOf(inst));
    if ((operation != LLVMAtomicRMWBinOpAdd && operation != LLVMAtomicRMWBinOpSub) || size < sizeof(uint32_t) ||
        (counters->word_size && size != counters->word_size))
        return false;
    counters->word_size = size;
    list_add(ir->arena, &counters->additions, inst);
    return true;
}

static bool is_only_added_to(const struct item *item, unsigned arg, struct counters *counters)
{
    const struct ir *ir = item->ir;
    struct list pointers = { 0 };
    FOR_ALL_INSTS(inst, item->function)
        if (loaded_argument(item, inst) == (int)arg)
            list_add(ir->arena, &pointers, inst);
    if (pointers.count != 1)
        return false;
    FOR_EACH(Value, pointer, pointers)
        FOR_USES(use, pointer) {
            Value user = LLVMGetUser(use);
            if (ir_opcode(user) == LLVMGetElementPtr || ir_opcode(user) == LLVMAddrSpaceCast)
                list_add(ir->arena, &pointers, user);
            else if (!note_addition(ir, counters, user))
                return false;
        }
    return counters->additions.count;
}

static void add_to_tally(const struct item *item, Value addition, Value sums, Value size)
{
    const struct ir *ir = item->ir;
    Block rest = ir_split_before(ir, addition);
    Value address = ir_address(addition), amount = ir_operand(addition, 1);
    struct address parts = address_of(item, address, ALL_STEPS);
    Value offset = build_offset(ir, &parts, ir->i64);
    struct ir_if fits = ir_if(ir, ir_compare(ir, LLVMIntULT, offset, size), LIKELY);
    ir_copy(ir, addition, (Value[]){ ir_offset(ir, sums, offset), amount });
    ir_else(ir, &fits, NULL);
    ir_copy(ir, addition, (Value[]){ address, amount });
    ir_end_if(ir, &fits, NULL);
    LLVMBuildBr(ir->b, rest);
    LLVMInstructionEraseFromParent(addition);
}

static bool has_atomic_operations(Value function)
{
    FOR_ALL_INSTS(inst, function)
        if (ir_opcode(inst) == LLVMAtomicRMW)
            return true;
    return false;
}

void use_tallies(const struct item *item, struct code_layout *layout)
{
    const struct ir *ir = item->ir;
    if (!item->recipe->disjoint || !has_atomic_operations(item->function))
        return;
    for (unsigned arg = 0; arg < item->kernel->arg_count && layout->tally_count < MAX_TALLIES; arg++) {
        struct counters counters = { 0 };
        if (item->kernel->args[arg].kind != ARG_GLOBAL || !is_only_added_to(item, arg, &counters))
            continue;
        size_t tally = offsetof(struct box, tallies) + layout->tally_count * sizeof(struct tally);
        layout->tallied[layout->tally_count++] = (struct tallied){ arg, counters.word_size };
        ir_before(ir, ir_after_allocas(item->function));
        Value box = LLVMGetParam(item->function, ITEM_BOX);
        Value sums = box_field(item, box, LLVMPointerTypeInContext(ir->context, SPACE_LOCAL),
                               tally + offsetof(struct tally, sums));
        Value size = box_field(item, box, ir->i64, tally + offsetof(struct tally, size));
        FOR_EACH(Value, addition, counters.additions)
            add_to_tally(item, addition, sums, size);
    }
}
