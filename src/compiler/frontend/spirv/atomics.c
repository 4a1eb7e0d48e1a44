/* Atomic operations, fences and barriers. The processor's atomics reach all of memory, so their scope is not read. */
#include "compiler/frontend/spirv/reader.h"

enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_IMAGE = 4 }; /* cl_mem_fence_flags */
enum { SCOPE_WORK_GROUP = 1, SCOPE_DEVICE = 2 };             /* memory_scope */
enum { ORDER_ACQUIRE_RELEASE = 4, ORDER_SEQUENTIAL };        /* memory_order */
enum {
    ORDERING = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask |
               SpvMemorySemanticsSequentiallyConsistentMask
};

/* Unoptimized modules give the semantics in a variable, for which the strongest order stands. */
static LLVMAtomicOrdering order_of(Value semantics, LLVMAtomicOrdering one_way)
{
    int64_t bits;
    if (!ir_constant(semantics, &bits) || bits & SpvMemorySemanticsSequentiallyConsistentMask)
        return LLVMAtomicOrderingSequentiallyConsistent;
    return bits & ORDERING ? one_way : LLVMAtomicOrderingMonotonic;
}

/* The integer in which a value is moved. */
static Type atomic_bits(const struct instruction *in, Type type)
{
    unsigned bits = ir_bits(type);
    DEMAND(in, bits == 8 || bits == 16 || bits == 32 || bits == 64, "there are no atomics of that type");
    check_access(in, in->types[0], type);
    if (OPCODE(in->at) != SpvOpAtomicLoad)
        check_writable(in, in->x[0]);
    return LLVMIntTypeInContext(in->ir->context, bits);
}

static Value bits_of(const struct instruction *in, Value x)
{
    return ir_reinterpret(in->ir, x, atomic_bits(in, LLVMTypeOf(x)));
}

static Value load(struct instruction *in)
{
    Type bits = atomic_bits(in, in->llvm);
    Value value = ir_load(in->ir, bits, in->x[0], ir_bits(bits) / 8);
    LLVMSetOrdering(value, order_of(in->x[2], LLVMAtomicOrderingAcquire));
    return ir_reinterpret(in->ir, value, in->llvm);
}

static Value store(struct instruction *in)
{
    Value x = bits_of(in, in->count == 4 ? in->x[3] : ir_i32(in->ir, 0));
    Value inst = ir_store(in->ir, x, in->x[0], ir_bits(LLVMTypeOf(x)) / 8);
    LLVMSetOrdering(inst, order_of(in->x[2], LLVMAtomicOrderingRelease));
    return NULL;
}

/* OpenCL C 1.x's atomics arrive as relaxed, but kernels build locks from them. On x86 an order costs nothing here. */
static Value apply(const struct instruction *in, Value x)
{
    LLVMAtomicOrdering order = order_of(in->x[2], LLVMAtomicOrderingAcquireRelease);
    if (order == LLVMAtomicOrderingMonotonic)
        order = LLVMAtomicOrderingAcquireRelease;
    return LLVMBuildAtomicRMW(in->ir->b, in->operation->detail, in->x[0], x, order, false);
}

static Value update(struct instruction *in)
{
    atomic_bits(in, in->llvm);
    return apply(in, in->count == 4 ? in->x[3] : ir_const(in->llvm, 1));
}

static Value exchange(struct instruction *in)
{
    return ir_reinterpret(in->ir, apply(in, bits_of(in, in->x[3])), in->llvm);
}

static Value test_and_set(struct instruction *in)
{
    return LLVMBuildIsNotNull(in->ir->b, apply(in, bits_of(in, ir_i32(in->ir, 1))), "");
}

static Value compare_exchange(struct instruction *in)
{
    LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
    Value both =
        LLVMBuildAtomicCmpXchg(in->ir->b, in->x[0], bits_of(in, in->x[5]), bits_of(in, in->x[4]), order, order, false);
    return ir_reinterpret(in->ir, ir_part(in->ir, both, 0), in->llvm);
}

static Value number_if(const struct instruction *in, Value semantics, uint32_t mask, Value yes, Value no)
{
    const struct ir *ir = in->ir;
    return ir_select(ir, ir_equals(ir, ir_and(ir, fit(in, semantics, ir->i32), ir_i32(ir, mask)), 0), no, yes);
}

static struct argument fence_flags(const struct instruction *in, Value semantics)
{
    static const uint32_t kinds[][2] = { { SpvMemorySemanticsWorkgroupMemoryMask, FENCE_LOCAL },
                                         { SpvMemorySemanticsCrossWorkgroupMemoryMask, FENCE_GLOBAL },
                                         { SpvMemorySemanticsImageMemoryMask, FENCE_IMAGE } };
    const struct ir *ir = in->ir;
    Value flags = ir_i32(ir, 0);
    FOR(i, COUNT(kinds))
        flags = number_if(in, semantics, kinds[i][0], ir_or(ir, flags, ir_i32(ir, kinds[i][1])), flags);
    return (struct argument){ flags, .is_unsigned = true };
}

/* One thread runs a work-group, so all narrower scopes are the same as that. */
static struct argument fence_scope(const struct instruction *in, Value scope)
{
    const struct ir *ir = in->ir;
    Value is_wide = ir_compare(ir, LLVMIntULE, fit(in, scope, ir->i32), ir_i32(ir, SpvScopeDevice));
    return (struct argument){ ir_select(ir, is_wide, ir_i32(ir, SCOPE_DEVICE), ir_i32(ir, SCOPE_WORK_GROUP)),
                              .type_name = "memory_scope" };
}

static Value fence(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Value order = number_if(in, in->x[1], SpvMemorySemanticsSequentiallyConsistentMask, ir_i32(ir, ORDER_SEQUENTIAL),
                            ir_i32(ir, ORDER_ACQUIRE_RELEASE));
    call_overload(
        in, "atomic_work_item_fence",
        ARGUMENTS(fence_flags(in, in->x[1]), { order, .type_name = "memory_order" }, fence_scope(in, in->x[0])));
    return NULL;
}

static Value barrier(struct instruction *in)
{
    const char *name = job_format(in->module->job, "%s_barrier", group_of(in));
    call_overload(in, name, ARGUMENTS(fence_flags(in, in->x[2]), fence_scope(in, in->x[1])));
    return NULL;
}

static const struct operation atomics[] = {
    { SpvOpAtomicLoad, "a:pII", load },
    { SpvOpAtomicStore, "-:pIIa", store },
    { SpvOpAtomicExchange, "a:pII=", exchange, LLVMAtomicRMWBinOpXchg },
    { SpvOpAtomicCompareExchange, "a:pIII==", compare_exchange },
    { SpvOpAtomicCompareExchangeWeak, "a:pIII==", compare_exchange },
    { SpvOpAtomicIIncrement, "I:pII", update, LLVMAtomicRMWBinOpAdd },
    { SpvOpAtomicIDecrement, "I:pII", update, LLVMAtomicRMWBinOpSub },
    { SpvOpAtomicIAdd, "I:pII=", update, LLVMAtomicRMWBinOpAdd },
    { SpvOpAtomicISub, "I:pII=", update, LLVMAtomicRMWBinOpSub },
    { SpvOpAtomicSMin, "I:pII=", update, LLVMAtomicRMWBinOpMin },
    { SpvOpAtomicUMin, "I:pII=", update, LLVMAtomicRMWBinOpUMin },
    { SpvOpAtomicSMax, "I:pII=", update, LLVMAtomicRMWBinOpMax },
    { SpvOpAtomicUMax, "I:pII=", update, LLVMAtomicRMWBinOpUMax },
    { SpvOpAtomicAnd, "I:pII=", update, LLVMAtomicRMWBinOpAnd },
    { SpvOpAtomicOr, "I:pII=", update, LLVMAtomicRMWBinOpOr },
    { SpvOpAtomicXor, "I:pII=", update, LLVMAtomicRMWBinOpXor },
    { SpvOpAtomicFAddEXT, "f:pII=", update, LLVMAtomicRMWBinOpFAdd },
    { SpvOpAtomicFMinEXT, "f:pII=", update, LLVMAtomicRMWBinOpFMin },
    { SpvOpAtomicFMaxEXT, "f:pII=", update, LLVMAtomicRMWBinOpFMax },
    { SpvOpAtomicFlagTestAndSet, "B:pII", test_and_set, LLVMAtomicRMWBinOpXchg },
    { SpvOpAtomicFlagClear, "-:pII", store },
    { SpvOpMemoryBarrier, "-:II", fence },
    { SpvOpControlBarrier, "-:III", barrier },
};
FAMILY(spirv_atomics, STATEMENT, atomics);
