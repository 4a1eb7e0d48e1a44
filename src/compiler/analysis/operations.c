/* What single instructions are, as far as vectors of work-items care. */
#include "compiler/analysis/analysis.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* llvm.fptosi.sat.i32.f32 becomes llvm.fptosi.sat.v8i32.v8f32. False if the name has no such types. */
bool vector_intrinsic_name(const char *name, unsigned lanes, char wide[LONGEST_NAME])
{
    bool has_type = false;
    if (strlen(name) > LONGEST_NAME / 2)
        return false;
    for (; *name; name++) {
        *wide++ = *name;
        if (name[0] == '.' && (name[1] == 'i' || name[1] == 'f') && isdigit((unsigned char)name[2])) {
            wide += sprintf(wide, "v%u", lanes);
            has_type = true;
        }
    }
    *wide = 0;
    return has_type;
}

static bool has_scalar_operands(Value inst)
{
    FOR(i, ir_operand_count(inst))
        if (!ir_is_scalar(LLVMTypeOf(ir_operand(inst, i))))
            return false;
    return true;
}

bool has_vector_form(Value inst)
{
    char name[LONGEST_NAME];
    switch (ir_opcode(inst)) {
    case LLVMSelect:         return !ir_is_vector(LLVMTypeOf(ir_operand(inst, 0)));
    case LLVMFreeze:         return true;
    case LLVMExtractValue:
    case LLVMInsertValue:    return LLVMGetNumIndices(inst) == 1;
    case LLVMExtractElement:
    case LLVMInsertElement:  return LLVMIsAConstantInt(ir_operand(inst, ir_operand_count(inst) - 1));
    case LLVMCall:
        if (ir_calls(inst, SLEEF_PREFIX) || ir_calls(inst, RSQRT_ESTIMATE_NAME) || ir_calls(inst, LANES_PREFIX))
            return true;
        return ir_calls(inst, "llvm.") && !ir_calls(inst, "llvm.powi") && ir_is_pure_call(inst) &&
               has_scalar_operands(inst) && vector_intrinsic_name(ir_name(ir_callee(inst)), 1, name);
    default: return !ir_has_effect(inst) && ir_is_scalar(LLVMTypeOf(inst)) && has_scalar_operands(inst);
    }
}

bool is_address_step(Value value)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast)
        return true;
    if (!ir_is_kind(LLVMTypeOf(value), LLVMIntegerTypeKind) || ir_bits(LLVMTypeOf(value)) != 64)
        return false;
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        return ir_bits(LLVMTypeOf(ir_operand(value, 0))) >= 8;
    return (opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMShl) && LLVMIsAConstantInt(ir_operand(value, 1));
}

const char *fold_of(Value inst)
{
    switch (LLVMGetAtomicRMWBinOp(inst)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpSub:  return "add_i";
    case LLVMAtomicRMWBinOpAnd:  return "and_i";
    case LLVMAtomicRMWBinOpOr:   return "or_i";
    case LLVMAtomicRMWBinOpXor:  return "xor_i";
    case LLVMAtomicRMWBinOpMin:  return "min_i";
    case LLVMAtomicRMWBinOpMax:  return "max_i";
    case LLVMAtomicRMWBinOpUMin: return "min_u";
    case LLVMAtomicRMWBinOpUMax: return "max_u";
    default:                     return NULL;
    }
}

static bool is_sum(Value inst)
{
    return LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpAdd || LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpSub;
}

bool is_foldable_atomic(const struct analysis *a, Value inst)
{
    return ir_opcode(inst) == LLVMAtomicRMW && fold_of(inst) && is_scalar(shape_of(a, ir_address(inst))) &&
           (is_sum(inst) || !LLVMGetFirstUse(inst));
}

uint32_t argument_bit(const struct item *item, Value access)
{
    Value root = ir_root(item->ir, ir_address(access));
    int arg = root ? loaded_argument(item, root) : -1;
    return arg >= 0 && arg < MAX_SPECIALIZED_ARGS ? 1u << arg : 0;
}

enum { MOST_VECTORS = 4, WORD = 4 };

/* The index is below this. */
static uint64_t bound_of(Value index)
{
    int64_t constant;
    unsigned bits = ir_bits(LLVMTypeOf(index));
    if (ir_opcode(index) == LLVMZExt)
        return bound_of(ir_operand(index, 0));
    if (ir_opcode(index) == LLVMAnd && ir_constant(ir_operand(index, 1), &constant) && constant >= 0)
        return (uint64_t)constant + 1;
    if (ir_opcode(index) == LLVMLShr && ir_constant(ir_operand(index, 1), &constant) && constant > 0 && constant < bits)
        bits -= constant;
    return 1ull << MIN(bits, 32);
}

static Value index_of(Value load)
{
    return ir_operand(ir_address(load), ir_operand_count(ir_address(load)) - 1);
}

/* LLVM takes a load that is larger than a variable to miss it, and so to miss the stores to it. */
static bool may_be_overread(const struct ir *ir, Value start)
{
    Value root = ir_root(ir, start);
    return root && !LLVMIsAAllocaInst(root) && (!LLVMIsAGlobalVariable(root) || LLVMIsGlobalConstant(root));
}

/* The bytes that a load may reach from a uniform address; zero if it has no such form. */
static uint64_t table_size(const struct analysis *a, Value load)
{
    Value address = ir_address(load);
    if (ir_opcode(address) != LLVMGetElementPtr || ir_operand_count(address) != 2)
        return 0;
    Value start = ir_operand(address, 0);
    int64_t scale;
    ir_gep_step(a->ir, address, 1, &scale);
    if (scale != (int64_t)ir_size(a->ir, ir_access_type(load)) || ir_bits(LLVMTypeOf(index_of(load))) < 32 ||
        !is_uniform(shape_of(a, start)) || !may_be_overread(a->ir, start))
        return 0;
    uint64_t size = bound_of(index_of(load)) * scale;
    return LLVMIsAGlobalVariable(start) ? MIN(size, ir_size(a->ir, LLVMGlobalGetValueType(start))) : size;
}

unsigned vectors_in_table(const struct analysis *a, Value inst)
{
    const struct target *target = a->item->target;
    unsigned vector_size = WORD * a->tile.lanes;
    if (!a->item->recipe->tuned || !target->has_masked_memory || 8 * vector_size != target->vector_bits ||
        ir_opcode(inst) != LLVMLoad || !ir_is_plain_access(inst) || LLVMGetVolatile(inst))
        return 0;
    Type type = LLVMTypeOf(inst);
    if (!ir_is_scalar(type) || ir_bits(type) != 8 * ir_size(a->ir, type) || ir_size(a->ir, type) > WORD ||
        shape_of(a, ir_address(inst)).kind != VARYING)
        return 0;
    uint64_t size = table_size(a, inst);
    return size <= MOST_VECTORS * vector_size ? howmany(size, vector_size) : 0;
}

/* Private variables will be interleaved, which makes a uniform index contiguous. */
static bool has_uniform_index(const struct analysis *a, Value pointer)
{
    for (; ir_opcode(pointer) == LLVMGetElementPtr; pointer = ir_operand(pointer, 0))
        for (unsigned i = 1; i < ir_operand_count(pointer); i++)
            if (!is_scalar(shape_of(a, ir_operand(pointer, i))))
                return false;
    return ir_opcode(pointer) == LLVMAlloca || ir_opcode(pointer) == LLVMPHI;
}

bool is_contiguous(const struct analysis *a, Value access)
{
    struct shape shape = shape_of(a, ir_address(access));
    Value root = ir_root(a->ir, ir_address(access));
    if (root && ir_opcode(root) == LLVMAlloca)
        return has_uniform_index(a, ir_address(access));
    enum { WIDEST_RECORD = 16 };
    return shape.kind != VARYING && llabs(shape.stride) <= WIDEST_RECORD;
}

bool runs_by_lanes(const struct analysis *a, Value inst)
{
    if (ir_is_plain_access(inst))
        return !is_contiguous(a, inst) && !vectors_in_table(a, inst);
    return ir_has_effect(inst) && !ir_calls(inst, BARRIER_NAME) && !ir_calls(inst, LANES_PREFIX) &&
           ir_opcode(inst) != LLVMFence && !is_foldable_atomic(a, inst) && !routine_of(a->item, inst);
}

static bool is_in_small_object(const struct item *item, Value pointer)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    if (space == SPACE_LOCAL || space == SPACE_PRIVATE)
        return true;
    Value root = ir_root(item->ir, pointer);
    if (root && LLVMIsAGlobalVariable(root))
        return ir_size(item->ir, LLVMGlobalGetValueType(root)) < SMALL_OBJECT;
    int arg = root ? loaded_argument(item, root) : -1;
    bool is_buffer =
        arg >= 0 && (item->kernel->args[arg].kind == ARG_GLOBAL || item->kernel->args[arg].kind == ARG_CONSTANT);
    return is_buffer && !item->recipe->geometry.large_buffers;
}

bool is_small_index(const struct item *item, Value extension)
{
    LLVMOpcode opcode = ir_opcode(extension);
    if ((opcode != LLVMSExt && opcode != LLVMZExt) || LLVMTypeOf(ir_operand(extension, 0)) != item->ir->i32)
        return false;
    FOR_USES(use, extension) {
        Value user = LLVMGetUser(use);
        if (ir_opcode(user) != LLVMGetElementPtr || !LLVMIsInBounds(user) || !is_in_small_object(item, user))
            return false;
    }
    return true;
}
