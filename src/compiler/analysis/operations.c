/* What single instructions are, as far as vectors of work-items care. */
#include "compiler/analysis/analysis.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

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

bool shares_registers(const struct analysis *a, Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    Type type = LLVMTypeOf(inst);
    if (!ir_is_kind(type, LLVMFloatTypeKind) || a->tile.lanes == 1 ||
        2 * ir_bits(type) * a->tile.lanes > a->item->target->vector_bits || shape_of(a, inst).kind != VARYING)
        return false;
    const struct node *node = cfg_node_of(&a->cfg, inst);
    if (opcode == LLVMPHI)
        return node_is_header(node) && !a->plans[node->index].merges && is_converged(a, node);
    return is_converged(a, node) &&
           (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || ir_calls(inst, "llvm.fma."));
}

bool runs_by_lanes(const struct analysis *a, Value inst)
{
    return ir_has_effect(inst) && !ir_calls(inst, BARRIER_NAME) && !ir_calls(inst, LANES_PREFIX) &&
           ir_opcode(inst) != LLVMFence && !is_foldable_atomic(a, inst) && !routine_of(a->item, inst);
}
