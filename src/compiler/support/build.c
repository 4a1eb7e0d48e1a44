#include "compiler/support/build.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void ir_before(const struct ir *ir, Value inst)
{
    LLVMPositionBuilderBefore(ir->b, inst);
    LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(inst));
}

void ir_after(const struct ir *ir, Value inst)
{
    do
        inst = LLVMGetNextInstruction(inst);
    while (ir_opcode(inst) == LLVMPHI);
    ir_before(ir, inst);
}

void ir_at_end(const struct ir *ir, Block block)
{
    LLVMPositionBuilderAtEnd(ir->b, block);
}

void ir_at_start(const struct ir *ir, Block block)
{
    Value first = LLVMGetFirstInstruction(block);
    (ir_opcode(first) == LLVMPHI ? ir_after : ir_before)(ir, first);
}

Block ir_here(const struct ir *ir)
{
    return LLVMGetInsertBlock(ir->b);
}

Block ir_new_block(const struct ir *ir, const char *name)
{
    Block block = LLVMCreateBasicBlockInContext(ir->context, name);
    LLVMInsertExistingBasicBlockAfterInsertBlock(ir->b, block);
    return block;
}

void ir_replace(Value inst, Value with)
{
    if (LLVMGetFirstUse(inst))
        LLVMReplaceAllUsesWith(inst, with);
    LLVMInstructionEraseFromParent(inst);
}

void ir_rewrite(const struct ir *ir, Value function, ir_rewriter *rewrite, void *context)
{
    struct list insts = { 0 }; /* listed first, since a rewrite may split blocks */
    FOR_ALL_INSTS(inst, function)
        list_add(ir->arena, &insts, inst);
    FOR_EACH(Value, inst, insts) {
        ir_before(ir, inst);
        Value replacement = rewrite(ir, inst, context);
        if (replacement && replacement != inst)
            ir_replace(inst, replacement);
    }
}

/* LLVM-C cannot edit a phi's blocks. So the old block keeps its terminator, which successors' phis name, and
 * what precedes `inst` moves out to a new first half, which takes over the incoming edges. */
Block ir_split_before(const struct ir *ir, Value inst)
{
    Block tail = LLVMGetInstructionParent(inst), head = LLVMInsertBasicBlockInContext(ir->context, tail, "");
    Value tail_label = LLVMBasicBlockAsValue(tail);
    struct list jumps = ir_users(ir, tail_label);
    FOR_EACH(Value, jump, jumps)
        FOR(i, LLVMGetNumSuccessors(jump))
            if (LLVMGetSuccessor(jump, i) == tail)
                LLVMSetSuccessor(jump, i, head);

    ir_at_end(ir, head);
    LLVMSetCurrentDebugLocation2(ir->b, NULL);
    for (Value moved; (moved = LLVMGetFirstInstruction(tail)) != inst;) {
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(ir->b, moved);
    }
    LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(inst));
    return tail;
}

Value ir_const(Type type, int64_t number)
{
    if (ir_is_vector(type))
        return ir_ramp(LLVMGetElementType(type), LLVMGetVectorSize(type), number, 0);
    unsigned bits = ir_bits(type);
    return LLVMConstInt(type, bits < 64 ? (uint64_t)number & ~(UINT64_MAX << bits) : (uint64_t)number, bits >= 64);
}

Value ir_ramp(Type element, unsigned lanes, int64_t first, int64_t step)
{
    Value elements[lanes];
    FOR(i, lanes)
        elements[i] = ir_const(element, (int64_t)(first + (uint64_t)step * i));
    return LLVMConstVector(elements, lanes);
}

Value ir_compare(const struct ir *ir, LLVMIntPredicate predicate, Value x, Value y)
{
    return LLVMBuildICmp(ir->b, predicate, x, y, "");
}

Value ir_equals(const struct ir *ir, Value x, int64_t number)
{
    return ir_compare(ir, LLVMIntEQ, x, ir_const(LLVMTypeOf(x), number));
}

Value ir_select(const struct ir *ir, Value condition, Value yes, Value no)
{
    return LLVMBuildSelect(ir->b, condition, yes, no, "");
}

Value ir_not(const struct ir *ir, Value x)
{
    return LLVMBuildNot(ir->b, x, "");
}

Value ir_both(const struct ir *ir, Value x, Value y)
{
    if (!x || !y)
        return x ? x : y;
    return ir_select(ir, x, y, LLVMConstNull(LLVMTypeOf(y)));
}

Value ir_zext(const struct ir *ir, Value x, Type type)
{
    return LLVMBuildIntCast2(ir->b, x, type, false, "");
}

Value ir_sext(const struct ir *ir, Value x, Type type)
{
    return LLVMBuildIntCast2(ir->b, x, type, true, "");
}

static bool holds_pointers(Type type)
{
    return ir_is_kind(ir_scalar_type(type), LLVMPointerTypeKind);
}

static Type address_bits(const struct ir *ir, Type pointers)
{
    return ir_is_vector(pointers) ? LLVMVectorType(ir->i64, LLVMGetVectorSize(pointers)) : ir->i64;
}

Value ir_reinterpret(const struct ir *ir, Value x, Type type)
{
    Type from = LLVMTypeOf(x);
    if (from == type)
        return x;
    if (holds_pointers(from) && holds_pointers(type))
        return LLVMBuildAddrSpaceCast(ir->b, x, type, "");
    if (holds_pointers(from))
        x = LLVMBuildPtrToInt(ir->b, x, address_bits(ir, from), "");
    if (holds_pointers(type))
        return LLVMBuildIntToPtr(ir->b, LLVMBuildBitCast(ir->b, x, address_bits(ir, type), ""), type, "");
    return LLVMBuildBitCast(ir->b, x, type, "");
}

Value ir_advance(const struct ir *ir, Value x, int64_t amount)
{
    if (!amount)
        return x;
    Type type = LLVMTypeOf(x);
    return holds_pointers(type) ? ir_offset(ir, x, ir_i64(ir, amount)) : ir_add(ir, x, ir_const(type, amount));
}

Value ir_hide(const struct ir *ir, Value x)
{
    static const char in_place[] = "=r,0";
    Type type = LLVMTypeOf(x), signature = LLVMFunctionType(type, &type, 1, false);
    Value nothing =
        LLVMGetInlineAsm(signature, "", 0, in_place, strlen(in_place), false, false, LLVMInlineAsmDialectATT, false);
    Value hidden = LLVMBuildCall2(ir->b, signature, nothing, &x, 1, "");
    ir_add_attribute(ir, hidden, LLVMAttributeFunctionIndex, "memory", 0);
    return hidden;
}

Value ir_splat(const struct ir *ir, Value scalar, unsigned lanes)
{
    Value first = ir_with_part(ir, LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes)), 0, scalar);
    return ir_shuffle(ir, first, NULL, (int[MAX_LANES]){ 0 }, lanes);
}

Value ir_shuffle(const struct ir *ir, Value x, Value y, const int *picks, unsigned count)
{
    Value mask[count];
    FOR(i, count)
        mask[i] = picks[i] < 0 ? LLVMGetPoison(ir->i32) : ir_i32(ir, picks[i]);
    return LLVMBuildShuffleVector(ir->b, x, y ? y : LLVMGetPoison(LLVMTypeOf(x)), LLVMConstVector(mask, count), "");
}

/* The code generator makes one instruction of this. */
Value ir_permute(const struct ir *ir, Value x, Value picks)
{
    Value result = x;
    FOR(i, LLVMGetVectorSize(LLVMTypeOf(x)))
        result = ir_with_part(ir, result, i, LLVMBuildExtractElement(ir->b, x, ir_part(ir, picks, i), ""));
    return result;
}

Value ir_slice(const struct ir *ir, Value vector, unsigned first, unsigned count)
{
    Value none = LLVMGetPoison(LLVMTypeOf(vector));
    return LLVMBuildShuffleVector(ir->b, vector, none, ir_ramp(ir->i32, count, first, 1), "");
}

Value ir_concat(const struct ir *ir, const Value *vectors, unsigned count)
{
    if (count == 1)
        return vectors[0];
    Value low = ir_concat(ir, vectors, count / 2), high = ir_concat(ir, vectors + count / 2, count / 2);
    return LLVMBuildShuffleVector(ir->b, low, high, ir_ramp(ir->i32, 2 * LLVMGetVectorSize(LLVMTypeOf(low)), 0, 1), "");
}

Value ir_mask_bits(const struct ir *ir, Value mask)
{
    Type type = LLVMTypeOf(mask);
    return ir_is_vector(type) ? ir_reinterpret(ir, mask, LLVMIntTypeInContext(ir->context, LLVMGetVectorSize(type)))
                              : mask;
}

Value ir_part(const struct ir *ir, Value whole, unsigned index)
{
    if (ir_is_vector(LLVMTypeOf(whole)))
        return LLVMBuildExtractElement(ir->b, whole, ir_i64(ir, index), "");
    return LLVMBuildExtractValue(ir->b, whole, index, "");
}

Value ir_with_part(const struct ir *ir, Value whole, unsigned index, Value part)
{
    if (ir_is_vector(LLVMTypeOf(whole)))
        return LLVMBuildInsertElement(ir->b, whole, part, ir_i64(ir, index), "");
    return LLVMBuildInsertValue(ir->b, whole, part, index, "");
}

Value ir_offset(const struct ir *ir, Value pointer, Value bytes)
{
    return LLVMBuildGEP2(ir->b, ir->i8, pointer, &bytes, 1, "");
}

Value ir_load(const struct ir *ir, Type type, Value pointer, unsigned alignment)
{
    Value load = LLVMBuildLoad2(ir->b, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

Value ir_store(const struct ir *ir, Value value, Value pointer, unsigned alignment)
{
    Value store = LLVMBuildStore(ir->b, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

Value ir_load_fixed(const struct ir *ir, Type type, Value base, int64_t offset)
{
    Value load = ir_load(ir, type, ir_advance(ir, base, offset), 1);
    ir_mark(ir, load, "invariant.load");
    return load;
}

Value ir_variable(const struct ir *ir, Type type)
{
    Block entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(ir_here(ir)));
    LLVMBuilderRef b = LLVMCreateBuilderInContext(ir->context);
    LLVMPositionBuilder(b, entry, LLVMGetFirstInstruction(entry));
    Value variable = LLVMBuildAlloca(b, type, "");
    LLVMDisposeBuilder(b);
    return variable;
}

Value ir_get(const struct ir *ir, Value variable)
{
    return LLVMBuildLoad2(ir->b, LLVMGetAllocatedType(variable), variable, "");
}

void ir_set(const struct ir *ir, Value variable, Value value)
{
    LLVMBuildStore(ir->b, value, variable);
}

Value ir_declare(const struct ir *ir, const char *name, Type result, Type *params, unsigned count)
{
    Value function = LLVMGetNamedFunction(ir->module, name);
    return function ? function : LLVMAddFunction(ir->module, name, LLVMFunctionType(result, params, count, false));
}

Value ir_define(const struct ir *ir, const char *name, Type type)
{
    Value function = LLVMAddFunction(ir->module, name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(ir, function, LLVMAttributeFunctionIndex, "nounwind", 0);
    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, "entry"));
    LLVMSetCurrentDebugLocation2(ir->b, NULL);
    return function;
}

Value ir_call(const struct ir *ir, Value function, Value *args, unsigned count)
{
    return LLVMBuildCall2(ir->b, LLVMGlobalGetValueType(function), function, args, count, "");
}

Value ir_intrinsic(const struct ir *ir, const char *name, Type *overloads, unsigned overload_count, Value *args,
                   unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return ir_call(ir, LLVMGetIntrinsicDeclaration(ir->module, id, overloads, overload_count), args, count);
}

Value ir_copy(const struct ir *ir, Value inst, const Value *operands)
{
    Value copy = LLVMInstructionClone(inst);
    FOR(i, ir_operand_count(inst))
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(ir->b, copy);
    LLVMInstructionSetDebugLoc(copy, LLVMGetCurrentDebugLocation2(ir->b));
    return copy;
}

void ir_branch(const struct ir *ir, Value condition, Block yes, Block no, enum likelihood likelihood)
{
    Value branch = LLVMBuildCondBr(ir->b, condition, yes, no);
    if (likelihood == EVEN)
        return;
    static const char kind[] = "branch_weights";
    LLVMMetadataRef often = LLVMValueAsMetadata(ir_i32(ir, 1000)), seldom = LLVMValueAsMetadata(ir_i32(ir, 1));
    LLVMMetadataRef weights[] = { LLVMMDStringInContext2(ir->context, kind, sizeof kind - 1),
                                  likelihood == LIKELY ? often : seldom, likelihood == LIKELY ? seldom : often };
    ir_set_metadata(ir, branch, "prof",
                    LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, weights, 3)));
}

struct ir_if ir_if(const struct ir *ir, Value condition, enum likelihood likelihood)
{
    Block join = ir_new_block(ir, "join"), otherwise = ir_new_block(ir, "else"), then = ir_new_block(ir, "then");
    ir_branch(ir, condition, then, otherwise, likelihood);
    ir_at_end(ir, then);
    return (struct ir_if){ .otherwise = otherwise, .join = join };
}

void ir_else(const struct ir *ir, struct ir_if *branch, Value then_value)
{
    branch->then_value = then_value;
    branch->then_end = ir_here(ir);
    LLVMBuildBr(ir->b, branch->join);
    ir_at_end(ir, branch->otherwise);
}

Value ir_end_if(const struct ir *ir, struct ir_if *branch, Value else_value)
{
    if (!branch->then_end)
        ir_else(ir, branch, NULL);
    Block else_end = ir_here(ir);
    LLVMBuildBr(ir->b, branch->join);
    ir_at_end(ir, branch->join);
    if (!branch->then_value)
        return NULL;
    Value phi = LLVMBuildPhi(ir->b, LLVMTypeOf(else_value), "");
    LLVMAddIncoming(phi, (Value[]){ branch->then_value, else_value }, (Block[]){ branch->then_end, else_end }, 2);
    return phi;
}

struct ir_loop ir_for(const struct ir *ir, Value first, Value end, int64_t step)
{
    Block before = ir_here(ir), exit = ir_new_block(ir, "done"), body = ir_new_block(ir, "loop");
    LLVMBuildCondBr(ir->b, ir_compare(ir, LLVMIntULT, first, end), body, exit);
    ir_at_end(ir, body);
    Value index = LLVMBuildPhi(ir->b, LLVMTypeOf(first), "");
    LLVMAddIncoming(index, &first, &before, 1);
    return (struct ir_loop){ index, ir_const(LLVMTypeOf(first), step), end, body, exit };
}

void ir_end_for(const struct ir *ir, const struct ir_loop *loop)
{
    Value next = LLVMBuildNUWAdd(ir->b, loop->index, loop->step, "");
    Block latch = ir_here(ir);
    LLVMAddIncoming(loop->index, &next, &latch, 1);
    LLVMBuildCondBr(ir->b, ir_compare(ir, LLVMIntULT, next, loop->end), loop->body, loop->exit);
    ir_at_end(ir, loop->exit);
}
