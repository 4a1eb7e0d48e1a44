/* Addresses, loads, stores and copies. */
#include "compiler/frontend/spirv/reader.h"

#include <sys/param.h>

enum {
    MOST_USEFUL_ALIGNMENT = 1 << 16,
    MOST_SCALARS_STORED = 16, /* a larger constant is copied from memory */
};

/* Of what a pointer points to. As in GNU C, a pointer to void counts bytes. */
static Type step_of(const struct instruction *in, const struct type *pointer)
{
    return type_of_id(in, pointer->pointee)->kind == SpvOpTypeVoid ? in->ir->i8 : pointee_of(in, pointer)->llvm;
}

static Value access_chain(struct instruction *in)
{
    const struct ir *ir = in->ir;
    const struct type *type = type_of_id(in, in->types[0]->pointee);
    struct list indices = { 0 };
    list_add(ir->arena, &indices, in->count == 2 ? in->x[1] : ir_i64(ir, 0));
    while (has_more(in)) {
        uint64_t member = type->kind == SpvOpTypeStruct ? take_constant(in) : 0;
        Value index = type->kind == SpvOpTypeStruct ? ir_i32(ir, member) : take_operand(in, 'I').value;
        type = type->kind == SpvOpTypeArray ? type->element : part_of(in, type, member);
        list_add(ir->arena, &indices, index);
    }
    Value address = LLVMBuildGEPWithNoWrapFlags(ir->b, step_of(in, in->types[0]), in->x[0], (Value *)indices.items,
                                                indices.count, "", in->operation->detail);
    return fit(in, address, in->llvm);
}

static Value size_of_pointee(struct instruction *in)
{
    return ir_const(in->llvm, ir_size(in->ir, step_of(in, in->types[0])));
}

static Value pointer_difference(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Value bytes = ir_sub(ir, ir_reinterpret(ir, in->x[0], ir->i64), ir_reinterpret(ir, in->x[1], ir->i64));
    Value step = ir_i64(ir, MAX(ir_size(ir, step_of(in, in->types[0])), 1));
    return ir_sext(ir, LLVMBuildSDiv(ir->b, bytes, step, ""), in->llvm);
}

static Value semantics_of_pointer(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Value is_local = LLVMBuildIsNotNull(ir->b, call_symbol(in, "__to_local", in->x, 1), "");
    return ir_select(ir, is_local, ir_const(in->llvm, SpvMemorySemanticsWorkgroupMemoryMask),
                     ir_const(in->llvm, SpvMemorySemanticsCrossWorkgroupMemoryMask));
}

static const struct operation addresses[] = {
    { SpvOpAccessChain, "p:p", access_chain },
    { SpvOpInBoundsAccessChain, "p:p", access_chain, LLVMGEPFlagInBounds },
    { SpvOpPtrAccessChain, "p:pI", access_chain },
    { SpvOpInBoundsPtrAccessChain, "p:pI", access_chain, LLVMGEPFlagInBounds },
    { SpvOpSizeOf, "I:p", size_of_pointee },
    { SpvOpPtrDiff, "I:p^", pointer_difference },
    { SpvOpGenericPtrMemSemantics, "I:p", semantics_of_pointer },
};
FAMILY(spirv_addresses, EXPRESSION, addresses);

unsigned checked_alignment(const struct instruction *in, uint64_t alignment, unsigned otherwise)
{
    DEMAND(in, powerof2(alignment), "the alignment %ju is not a power of two", (uintmax_t)alignment);
    return alignment ? MIN(alignment, MOST_USEFUL_ALIGNMENT) : otherwise;
}

struct access {
    bool is_volatile;
    unsigned alignment;
};

static struct access take_access(struct instruction *in, struct access otherwise)
{
    enum { WITH_AN_ID = SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask };
    if (!has_more(in))
        return otherwise;
    uint32_t mask = take_word(in), alignment = mask & SpvMemoryAccessAlignedMask ? take_word(in) : 0;
    FOR(i, (unsigned)__builtin_popcount(mask & WITH_AN_ID))
        take_word(in);
    return (struct access){ mask & SpvMemoryAccessVolatileMask, checked_alignment(in, alignment, otherwise.alignment) };
}

/* A member of a packed struct may come with no word of its alignment, and only vector moves would mind that. */
static struct access plain_access(const struct instruction *in, Type type)
{
    Type scalar = ir_scalar_type(type);
    unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(in->ir->module), scalar);
    return (struct access){ false, MIN(natural, sizeof(uint64_t)) };
}

/* Compilers access memory through a pointer to its first part, or to bytes. Other differences in size are mistakes. */
void check_access(const struct instruction *in, const struct type *pointer, Type type)
{
    Type pointee = step_of(in, pointer);
    DEMAND(in, pointee == in->ir->i8 || ir_size(in->ir, type) <= ir_size(in->ir, pointee),
           "the value is larger than what the pointer points to");
}

static Value load(struct instruction *in)
{
    check_access(in, in->types[0], in->llvm);
    struct access access = take_access(in, plain_access(in, in->llvm));
    Value value = ir_load(in->ir, in->llvm, in->x[0], access.alignment);
    LLVMSetVolatile(value, access.is_volatile);
    return value;
}

Value store_operand(const struct instruction *in, struct operand x, Value pointer, unsigned alignment)
{
    const struct ir *ir = in->ir;
    if (!LLVMIsAConstant(x.value) || x.type->scalars <= MOST_SCALARS_STORED)
        return ir_store(ir, x.value, pointer, alignment);
    Value size = ir_i64(ir, ir_size(ir, x.type->llvm));
    if (LLVMIsNull(x.value))
        return LLVMBuildMemSet(ir->b, pointer, ir_const(ir->i8, 0), size, alignment);
    Value copy = LLVMAddGlobalInAddressSpace(ir->module, x.type->llvm, "", SPACE_CONSTANT);
    LLVMSetInitializer(copy, x.value);
    LLVMSetGlobalConstant(copy, true);
    LLVMSetLinkage(copy, LLVMPrivateLinkage);
    LLVMSetAlignment(copy, alignment);
    return LLVMBuildMemCpy(ir->b, pointer, alignment, copy, alignment, size);
}

void check_writable(const struct instruction *in, Value pointer)
{
    DEMAND(in, LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) != SPACE_CONSTANT, "it writes to constant memory");
}

static Value store(struct instruction *in)
{
    check_access(in, in->types[0], in->types[1]->llvm);
    check_writable(in, in->x[0]);
    struct access access = take_access(in, plain_access(in, in->types[1]->llvm));
    Value inst = store_operand(in, (struct operand){ in->x[1], in->types[1] }, in->x[0], access.alignment);
    if (LLVMIsAStoreInst(inst))
        LLVMSetVolatile(inst, access.is_volatile);
    return NULL;
}

static Value copy_memory(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Type type = in->count == 3 ? ir->i8 : pointee_of(in, in->types[0])->llvm;
    if (in->count == 2)
        check_access(in, in->types[1], type);
    check_writable(in, in->x[0]);
    struct access to = take_access(in, plain_access(in, type)), from = take_access(in, to);
    Value size = in->count == 3 ? ir_zext(ir, in->x[2], ir->i64) : ir_i64(ir, ir_size(ir, type));
    LLVMBuildMemCpy(ir->b, in->x[0], to.alignment, in->x[1], from.alignment, size);
    return NULL;
}

static const struct operation memory[] = {
    { SpvOpLoad, "a:p", load },
    { SpvOpStore, "-:pa", store },
    { SpvOpCopyMemory, "-:pp", copy_memory },
    { SpvOpCopyMemorySized, "-:ppI", copy_memory },
    { SpvOpLifetimeStart, "-*" },
    { SpvOpLifetimeStop, "-*" },
};
FAMILY(spirv_memory, STATEMENT, memory);
