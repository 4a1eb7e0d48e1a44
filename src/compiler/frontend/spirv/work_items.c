/* The built-in variables, which are OpenCL C's work-item functions. */
#include "compiler/frontend/spirv/reader.h"

static const struct built_in {
    SpvBuiltIn which;
    const char *function;
    bool has_dimensions;
} built_ins[] = {
    { SpvBuiltInGlobalInvocationId, "get_global_id", true },
    { SpvBuiltInLocalInvocationId, "get_local_id", true },
    { SpvBuiltInWorkgroupId, "get_group_id", true },
    { SpvBuiltInGlobalSize, "get_global_size", true },
    { SpvBuiltInGlobalOffset, "get_global_offset", true },
    { SpvBuiltInWorkgroupSize, "get_local_size", true },
    { SpvBuiltInEnqueuedWorkgroupSize, "get_enqueued_local_size", true },
    { SpvBuiltInNumWorkgroups, "get_num_groups", true },
    { SpvBuiltInWorkDim, "get_work_dim" },
    { SpvBuiltInGlobalLinearId, "get_global_linear_id" },
    { SpvBuiltInLocalInvocationIndex, "get_local_linear_id" },
    { SpvBuiltInSubgroupId, "get_sub_group_id" },
    { SpvBuiltInSubgroupLocalInvocationId, "get_sub_group_local_id" },
    { SpvBuiltInSubgroupSize, "get_sub_group_size" },
    { SpvBuiltInSubgroupMaxSize, "get_max_sub_group_size" },
    { SpvBuiltInNumSubgroups, "get_num_sub_groups" },
    { SpvBuiltInNumEnqueuedSubgroups, "get_enqueued_num_sub_groups" },
    { SpvBuiltInSubgroupEqMask, "get_sub_group_eq_mask" },
    { SpvBuiltInSubgroupGeMask, "get_sub_group_ge_mask" },
    { SpvBuiltInSubgroupGtMask, "get_sub_group_gt_mask" },
    { SpvBuiltInSubgroupLeMask, "get_sub_group_le_mask" },
    { SpvBuiltInSubgroupLtMask, "get_sub_group_lt_mask" },
};

static Value value_of_built_in(const struct instruction *in, const struct built_in *built_in, Type type)
{
    const struct ir *ir = in->ir;
    if (!built_in->has_dimensions)
        return fit(in, call_overload(in, built_in->function, NULL, 0), type);
    DEMAND(in, lanes_of(type) == 3, "the built-in has the wrong type");
    Value vector = LLVMConstNull(type);
    FOR(d, 3) {
        Value part = call_with_signs(in, built_in->function, "u", VALUES(ir_i32(ir, d)));
        vector = ir_with_part(ir, vector, d, fit(in, part, ir_scalar_type(type)));
    }
    return vector;
}

/* Compilers cast and offset these variables as they do any other. So each use gets a real one, which SROA removes. */
Value read_built_in_variable(struct instruction *in, SpvBuiltIn which)
{
    const struct ir *ir = in->ir;
    FOR(i, COUNT(built_ins)) {
        if (built_ins[i].which != which)
            continue;
        Type type = pointee_of(in, in->type)->llvm;
        Value value = value_of_built_in(in, &built_ins[i], type), variable = ir_variable(ir, type);
        ir_set(ir, variable, value);
        return ir_reinterpret(ir, variable, in->llvm);
    }
    reject(in, "OpenCL has no built-in %u", which);
}
