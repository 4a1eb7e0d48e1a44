/* Short wrappers that keep LLVM-C's noise out of the passes: this header reads IR, build.h writes it. */
#pragma once
#include "compiler/support/containers.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef LLVMValueRef Value;
typedef LLVMTypeRef Type;
typedef LLVMBasicBlockRef Block;

enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

/* A module that is being worked on. */
struct ir {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef b;
    struct arena *arena;
    LLVMTargetMachineRef machine; /* whose costs LLVM's passes go by, or NULL */
    Type none, i1, i8, i32, i64, ptr;
};

void ir_open(struct ir *ir, LLVMModuleRef module, struct arena *arena);
void ir_close(struct ir *ir);

/* The body of each of these loops may erase the item that it visits. */
#define IR_WALK(type, item, first, next) \
    for (type item = (first), item##_next; item && (item##_next = next(item), 1); item = item##_next)
#define FOR_FUNCTIONS(function, module) IR_WALK(Value, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_GLOBALS(global, module) IR_WALK(Value, global, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_BLOCKS(block, function) IR_WALK(Block, block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define FOR_INSTS(inst, block) IR_WALK(Value, inst, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_PHIS(phi, block) IR_WALK(Value, phi, LLVMIsAPHINode(LLVMGetFirstInstruction(block)), ir_next_phi)
#define FOR_ALL_INSTS(inst, function)  \
    FOR_BLOCKS(inst##_block, function) \
        FOR_INSTS(inst, inst##_block)
#define FOR_USES(use, value) IR_WALK(LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)

static inline Value ir_next_phi(Value phi)
{
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

static inline Value ir_operand(Value value, unsigned index)
{
    return LLVMGetOperand(value, index);
}

static inline unsigned ir_operand_count(Value value)
{
    return LLVMGetNumOperands(value);
}

/* Zero for a value that is no instruction. */
static inline LLVMOpcode ir_opcode(Value value)
{
    return LLVMGetInstructionOpcode(value);
}

LLVMOpcode ir_any_opcode(Value value); /* of a constant expression too */

static inline bool ir_is_kind(Type type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

static inline bool ir_is_vector(Type type)
{
    return ir_is_kind(type, LLVMVectorTypeKind);
}

static inline Type ir_scalar_type(Type type)
{
    return ir_is_vector(type) ? LLVMGetElementType(type) : type;
}

/* Types */
bool ir_is_scalar(Type type);                     /* an integer, a float or a pointer */
uint64_t ir_size(const struct ir *ir, Type type); /* in bytes, padding included */
unsigned ir_bits(Type type);                      /* of a scalar */
unsigned ir_part_count(Type type);                /* of a vector, an array or a struct */
Type ir_part_type(Type type, unsigned index);

/* Values */
const char *ir_name(Value value);
bool ir_name_starts(Value value, const char *prefix);
bool ir_constant(Value value, int64_t *result);         /* an integer constant of up to 64 bits, sign-extended */
struct list ir_users(const struct ir *ir, Value value); /* a copy, with each user once */
Value ir_only_user(Value value);                        /* NULL unless it has exactly one use */
Value ir_after_allocas(Value function);                 /* its first other instruction */
unsigned ir_length(Value function);                     /* in instructions */
Value ir_incoming(Value phi, Block from);

/* Calls */
Value ir_callee(Value value); /* the function that `value` calls directly, else NULL */
bool ir_calls(Value value, const char *prefix);
bool ir_is_pure_call(Value call); /* touches no memory */
struct list ir_calls_of(const struct ir *ir, const char *name);

/* Memory */
Value ir_address(Value inst);        /* of a load, a store or an atomic operation, else NULL */
Type ir_access_type(Value inst);     /* of a load or a store */
bool ir_is_plain_access(Value inst); /* a load or a store that is not atomic */
bool ir_has_effect(Value inst);      /* writes memory, or may */

/* The bytes by which operand `index` of a getelementptr moves the address: `*scale` times it, plus the result. */
int64_t ir_gep_step(const struct ir *ir, Value gep, unsigned index, int64_t *scale);

/* Strips casts and constant offsets from a pointer, adding the offsets to `*offset`. */
Value ir_strip_offsets(const struct ir *ir, Value pointer, int64_t *offset);

/* The one object that a pointer derives from, through offsets, casts, phis and selects; NULL if there are several. */
Value ir_root(const struct ir *ir, Value pointer);

/* Attributes and metadata. `index` is LLVMAttributeFunctionIndex, or a parameter's number from 1. */
void ir_add_attribute(const struct ir *ir, Value function, LLVMAttributeIndex index, const char *name, uint64_t value);
void ir_set_text_attribute(Value function, const char *key, const char *value);
void ir_remove_attribute(Value function, LLVMAttributeIndex index, const char *name);
void ir_copy_attributes(Value to, Value from, LLVMAttributeIndex index); /* between functions */
LLVMAttributeRef ir_attribute(Value function, LLVMAttributeIndex index, const char *name);
Value ir_metadata(const struct ir *ir, Value inst, const char *kind);
void ir_set_metadata(const struct ir *ir, Value inst, const char *kind, Value node); /* NULL removes it */
void ir_mark(const struct ir *ir, Value inst, const char *kind);                     /* with an empty node */
void ir_mark_with(const struct ir *ir, Value inst, const char *kind, Value constant);
struct list ir_global_metadata(const struct ir *ir, Value global, const char *kind); /* the node's operands */
void ir_set_global_metadata(const struct ir *ir, Value global, const char *kind, const Value *items, unsigned count);
Value ir_text(const struct ir *ir, const char *text); /* as an operand of metadata */
void ir_copy_aliasing(const struct ir *ir, Value to, Value from);
void ir_drop_poison_flags(Value inst);
