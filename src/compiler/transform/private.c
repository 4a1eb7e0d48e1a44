/* Moves the private variables that did not become registers off the stack, into the frame of the tile's row.
 * Where all accesses of a variable can be seen, the work-items' copies are interleaved, element by element: the
 * same index in each lane is then one contiguous access.
 * Takes:  the optimized item function and its tile.
 * Leaves: no alloca. */
#include "compiler/transform/transform.h"

#include <sys/param.h>

struct variable {
    const struct item *item;
    const struct ir *ir;
    Value alloca;
    struct list pointers, accesses, comparisons;
    unsigned element_size; /* that of its widest access */
    struct map offsets;    /* a pointer -> its offset in the variable, as an i32 */
};

uint64_t reserve_private(struct frame *frame, uint64_t size, unsigned alignment)
{
    uint64_t offset = roundup(frame->item_size, alignment);
    frame->item_size = offset + size;
    return offset * frame->columns;
}

static bool note_access(struct variable *v, Value inst, Value pointer)
{
    Type type = ir_access_type(inst);
    uint64_t size = ir_size(v->ir, type);
    bool stores_pointer = ir_opcode(inst) == LLVMStore && ir_operand(inst, 0) == pointer;
    if (stores_pointer || !ir_is_scalar(type) || LLVMGetAlignment(inst) < size)
        return false;
    v->element_size = size > v->element_size ? size : v->element_size;
    list_add(v->ir->arena, &v->accesses, inst);
    return true;
}

static bool note_user(struct variable *v, Value user, Value pointer)
{
    const struct ir *ir = v->ir;
    switch (ir_opcode(user)) {
    case LLVMLoad:
    case LLVMStore: return note_access(v, user, pointer);
    case LLVMICmp:
        if (!list_has(&v->comparisons, user))
            list_add(ir->arena, &v->comparisons, user);
        return ir_root(ir, ir_operand(user, 0)) == v->alloca && ir_root(ir, ir_operand(user, 1)) == v->alloca;
    case LLVMPHI:
    case LLVMSelect:
        if (list_has(&v->pointers, user))
            return true;
        list_add(ir->arena, &v->pointers, user);
        return ir_root(ir, user) == v->alloca;
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast: list_add(ir->arena, &v->pointers, user); return !ir_is_vector(LLVMTypeOf(user));
    default:                return false;
    }
}

static bool find_all_accesses(struct variable *v)
{
    list_add(v->ir->arena, &v->pointers, v->alloca);
    FOR_EACH(Value, pointer, v->pointers)
        FOR_USES(use, pointer)
            if (!note_user(v, LLVMGetUser(use), pointer))
                return false;
    return v->element_size;
}

static Value offset_of(struct variable *v, Value pointer);

static Value offset_of_step(struct variable *v, Value pointer)
{
    const struct ir *ir = v->ir;
    if (ir_opcode(pointer) == LLVMSelect) {
        Value yes = offset_of(v, ir_operand(pointer, 1)), no = offset_of(v, ir_operand(pointer, 2));
        ir_before(ir, pointer);
        return ir_select(ir, ir_operand(pointer, 0), yes, no);
    }
    struct address step = address_of(v->item, pointer, 1);
    Value offset = offset_of(v, step.base);
    ir_before(ir, pointer);
    return ir_add(ir, offset, build_offset(ir, &step, ir->i32));
}

static Value offset_of(struct variable *v, Value pointer)
{
    const struct ir *ir = v->ir;
    Value offset = pointer == v->alloca || LLVMIsAConstant(pointer) ? ir_i32(ir, 0) : map_get(&v->offsets, pointer);
    if (offset)
        return offset;
    bool is_phi = ir_opcode(pointer) == LLVMPHI;
    ir_before(ir, pointer);
    offset = is_phi ? LLVMBuildPhi(ir->b, ir->i32, "") : offset_of_step(v, pointer);
    map_put(ir->arena, &v->offsets, pointer, offset);
    for (unsigned i = 0; is_phi && i < LLVMCountIncoming(pointer); i++)
        LLVMAddIncoming(offset, &(Value){ offset_of(v, LLVMGetIncomingValue(pointer, i)) },
                        &(Block){ LLVMGetIncomingBlock(pointer, i) }, 1);
    return offset;
}

static void interleave(const struct item *item, struct frame *frame, struct variable *v, uint64_t size)
{
    const struct ir *ir = v->ir;
    int64_t element = v->element_size;
    uint64_t start = reserve_private(frame, roundup(size, element), element);
    FOR_EACH(Value, access, v->accesses) {
        Value offset = offset_of(v, ir_address(access)), within = ir_i32(ir, 0);
        ir_before(ir, access);
        unsigned access_size = ir_size(ir, ir_access_type(access));
        if (access_size < element) {
            within = ir_and(ir, offset, ir_i32(ir, element - 1));
            offset = ir_and(ir, offset, ir_i32(ir, -element));
        }
        Value row = ir_add(ir, ir_mul(ir, offset, ir_i32(ir, frame->columns)), within);
        Value column = LLVMBuildNSWMul(ir->b, LLVMGetParam(item->function, ITEM_LANE), ir_i32(ir, element), "");
        Value base = ir_advance(ir, LLVMGetParam(item->function, ITEM_FRAME), start);
        Value address = ir_offset(ir, base, ir_sext(ir, LLVMBuildNSWAdd(ir->b, row, column, ""), ir->i64));
        LLVMSetOperand(access, ir_opcode(access) == LLVMStore, address);
        LLVMSetAlignment(access, access_size);
    }
    FOR_EACH(Value, comparison, v->comparisons) {
        Value x = offset_of(v, ir_operand(comparison, 0)), y = offset_of(v, ir_operand(comparison, 1));
        ir_before(ir, comparison); /* biased, since a loop may step to just before the variable */
        ir_replace(comparison, ir_compare(ir, LLVMGetICmpPredicate(comparison), ir_advance(ir, x, 1 << 30),
                                          ir_advance(ir, y, 1 << 30)));
    }
    ir_replace(v->alloca, LLVMGetPoison(LLVMTypeOf(v->alloca)));
}

void place_side_by_side(const struct ir *ir, struct frame *frame, Value alloca)
{
    Value function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(alloca));
    unsigned alignment = LLVMGetAlignment(alloca);
    uint64_t size = roundup(alloca_size(ir, alloca), alignment);
    uint64_t start = reserve_private(frame, size + slack_for(alignment), MIN(alignment, ABI_ALIGNMENT));
    struct list users = ir_users(ir, alloca);
    FOR_EACH(Value, user, users)
        if (ir_calls(user, "llvm.lifetime."))
            LLVMInstructionEraseFromParent(user);

    ir_before(ir, alloca);
    Value lane = ir_zext(ir, LLVMGetParam(function, ITEM_LANE), ir->i64);
    Value base = align_in_arena(ir, ir_advance(ir, LLVMGetParam(function, ITEM_FRAME), start), alignment);
    ir_replace(alloca, ir_offset(ir, base, ir_mul(ir, lane, ir_i64(ir, size))));
}

void place_private_memory(const struct item *item, struct tile tile, struct frame *frame)
{
    const struct ir *ir = item->ir;
    bool may_escape = false;
    struct list allocas = { 0 };
    FOR_ALL_INSTS(inst, item->function)
        if (ir_opcode(inst) == LLVMAlloca)
            list_add(ir->arena, &allocas, inst);

    FOR_EACH(Value, alloca, allocas) {
        struct variable v = { item, ir, alloca };
        uint64_t size = alloca_size(ir, alloca);
        bool is_interleaved = tile.lanes > 1 && find_all_accesses(&v);
        if (is_interleaved)
            interleave(item, frame, &v, size);
        else
            place_side_by_side(ir, frame, alloca);
        may_escape |= !is_interleaved;
    }
    if (!may_escape)
        describe_pointer(ir, item->function, ITEM_FRAME, 0);
    if (allocas.count && tile.lanes > 1)
        ir_optimize(ir, item->function, "adce,early-cse," COMBINE);
}
