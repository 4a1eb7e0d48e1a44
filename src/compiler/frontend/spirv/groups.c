/* What the work-items of a work-group or a sub-group do together. Vectors go component by component. */
#include "compiler/frontend/spirv/reader.h"

/* The scope is the first operand of the row's form. */
static bool is_for_sub_group(const struct instruction *in)
{
    int64_t scope;
    DEMAND(in, ir_constant(in->x[0], &scope) && (scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup),
           "its scope is not Workgroup or Subgroup");
    return scope == SpvScopeSubgroup;
}

const char *group_of(const struct instruction *in)
{
    return is_for_sub_group(in) ? "sub_group" : "work_group";
}

static void demand_sub_group(const struct instruction *in)
{
    DEMAND(in, is_for_sub_group(in), "its scope is not Subgroup");
}

/* The first `spread` arguments are taken apart, and the others go to every call. */
static Value by_components(const struct instruction *in, const char *name, const char *signs, Type result,
                           unsigned spread, const Value *args, unsigned count)
{
    Value whole = LLVMConstNull(result), parts[MOST_OPERANDS];
    FOR(c, lanes_of(result)) {
        FOR(i, count)
            parts[i] = i < spread ? component_of(in->ir, args[i], c) : args[i];
        Value part = call_with_signs(in, name, signs, parts, count);
        whole = with_component(in->ir, whole, c, fit(in, part, ir_scalar_type(result)));
    }
    return whole;
}

static Value vote(struct instruction *in)
{
    const char *name = job_format(in->module->job, "%s_%s", group_of(in), in->operation->name);
    return fit(in, call_with_signs(in, name, "s", &in->x[1], 1), in->llvm);
}

static Value call_in_sub_group(struct instruction *in)
{
    demand_sub_group(in);
    return fit(in, call_with_signs(in, in->operation->name, in->operation->signs, &in->x[1], in->count - 1), in->llvm);
}

static Value move(struct instruction *in)
{
    demand_sub_group(in);
    return by_components(in, in->operation->name, "sj", in->llvm, 1, &in->x[1], in->count - 1);
}

static Value rotate(struct instruction *in)
{
    demand_sub_group(in);
    Value args[] = { in->x[1], fit(in, in->x[2], in->ir->i32), has_more(in) ? take_operand(in, 'I').value : NULL };
    const char *name = args[2] ? "sub_group_clustered_rotate" : "sub_group_rotate";
    return by_components(in, name, "ssj", in->llvm, 1, args, args[2] ? 3 : 2);
}

static Value broadcast(struct instruction *in)
{
    Value args[4] = { in->x[1] };
    unsigned dims = lanes_of(in->types[2]->llvm);
    DEMAND(in, dims <= 3, "the local id has the wrong type");
    FOR(d, dims)
        args[1 + d] = component_of(in->ir, in->x[2], d);
    if (is_for_sub_group(in))
        return by_components(in, "sub_group_broadcast", "sj", in->llvm, 1, args, 2);
    return by_components(in, "work_group_broadcast", "sm", in->llvm, 1, args, 1 + dims);
}

static Value all_equal(struct instruction *in)
{
    demand_sub_group(in);
    Type votes = with_lanes(in->llvm, lanes_of(in->types[1]->llvm));
    return fold_components(in->ir, LLVMAnd, by_components(in, in->operation->name, "s", votes, 1, &in->x[1], 1));
}

/* A boolean is folded as an int of 0 or 1, whose lowest bit is right even in an identity. */
static Value fold(struct instruction *in)
{
    static const char *const kinds[] = { "reduce", "scan_inclusive", "scan_exclusive", "clustered_reduce" };
    uint32_t kind = take_word(in);
    DEMAND(in, kind < COUNT(kinds), "there is no group operation %u", kind);
    bool is_clustered = kind == SpvGroupOperationClusteredReduce;
    Value args[] = { take_operand(in, '=').value, is_clustered ? take_operand(in, 'I').value : NULL };
    const char *name =
        job_format(in->module->job, "%s_%s%s_%s", group_of(in),
                   is_for_sub_group(in) && !is_clustered ? "non_uniform_" : "", kinds[kind], in->operation->name);
    return by_components(in, name, in->operation->signs, in->llvm, 1, args, 1 + is_clustered);
}

static Value count_ballot(struct instruction *in)
{
    static const char *const names[] = { "sub_group_ballot_bit_count", "sub_group_ballot_inclusive_scan",
                                         "sub_group_ballot_exclusive_scan" };
    demand_sub_group(in);
    uint32_t kind = take_word(in);
    DEMAND(in, kind < COUNT(names), "there is no group operation %u", kind);
    return fit(in, call_with_signs(in, names[kind], "u", VALUES(take_operand(in, 'V').value)), in->llvm);
}

/* The row's detail counts the operands that are moved. */
static Value shuffle_as_intel(struct instruction *in)
{
    unsigned spread = in->operation->detail;
    return by_components(in, in->operation->name, spread == 1 ? "sj" : "ssj", in->llvm, spread, in->x, in->count);
}

/* Component c of lane l is element c * size + l of the block. */
static Value address_in_block(const struct instruction *in, Type element, unsigned component)
{
    const struct ir *ir = in->ir;
    Value lane = call_overload(in, "get_sub_group_local_id", NULL, 0);
    Value size = call_overload(in, "get_max_sub_group_size", NULL, 0);
    Value index = ir_zext(ir, ir_add(ir, lane, ir_mul(ir, size, ir_i32(ir, component))), ir->i64);
    return LLVMBuildGEP2(ir->b, element, in->x[0], &index, 1, "");
}

static Value read_block(struct instruction *in)
{
    Type element = ir_scalar_type(in->llvm);
    Value whole = LLVMConstNull(in->llvm);
    FOR(c, lanes_of(in->llvm))
        whole =
            with_component(in->ir, whole, c, LLVMBuildLoad2(in->ir->b, element, address_in_block(in, element, c), ""));
    return whole;
}

static Value write_block(struct instruction *in)
{
    Type type = in->types[1]->llvm;
    DEMAND(in, is_of_class(in->types[1], 'n'), "the data has the wrong type");
    check_writable(in, in->x[0]);
    FOR(c, lanes_of(type))
        LLVMBuildStore(in->ir->b, component_of(in->ir, in->x[1], c), address_in_block(in, ir_scalar_type(type), c));
    return NULL;
}

static Value copy_asynchronously(struct instruction *in)
{
    const struct ir *ir = in->ir;
    int64_t stride;
    DEMAND(in, !is_for_sub_group(in), "its scope is not Workgroup");
    Type element = pointee_of(in, in->types[1])->llvm;
    struct argument to = { in->x[1], .pointee = element }, from = { in->x[2], .is_const = true, .pointee = element };
    struct argument count = { fit(in, in->x[3], ir->i64), true }, step = { fit(in, in->x[4], ir->i64), true };
    struct argument event = { in->x[5], .type_name = "ocl_event" };
    Value done = ir_constant(step.value, &stride) && stride == 1
                     ? call_overload(in, "async_work_group_copy", ARGUMENTS(to, from, count, event))
                     : call_overload(in, "async_work_group_strided_copy", ARGUMENTS(to, from, count, step, event));
    return fit(in, done, in->llvm);
}

static Value wait_for_copies(struct instruction *in)
{
    DEMAND(in, !is_for_sub_group(in), "its scope is not Workgroup");
    return call_symbol(in, "_Z17wait_group_eventsiPU3AS49ocl_event", &in->x[1], 2);
}

/* One clock serves every scope. */
static Value read_clock(struct instruction *in)
{
    return call_overload(in, ir_is_vector(in->llvm) ? "clock_read_hilo_device" : "clock_read_device", NULL, 0);
}

static const struct operation groups[] = {
    { SpvOpGroupAll, "B:IB", vote, 0, "all" },
    { SpvOpGroupAny, "B:IB", vote, 0, "any" },
    { SpvOpGroupBroadcast, "n:I=a", broadcast },
    { SpvOpGroupAsyncCopy, "h:IppIIh", copy_asynchronously },
    { SpvOpGroupWaitEvents, "-:IIh", wait_for_copies },
    { SpvOpReadClockKHR, "i:I", read_clock },

    { SpvOpGroupIAdd, "i:I", fold, 0, "add", "uj" },
    { SpvOpGroupFAdd, "f:I", fold, 0, "add", "sj" },
    { SpvOpGroupIMulKHR, "i:I", fold, 0, "mul", "uj" },
    { SpvOpGroupFMulKHR, "f:I", fold, 0, "mul", "sj" },
    { SpvOpGroupSMin, "i:I", fold, 0, "min", "sj" },
    { SpvOpGroupUMin, "i:I", fold, 0, "min", "uj" },
    { SpvOpGroupFMin, "f:I", fold, 0, "min", "sj" },
    { SpvOpGroupSMax, "i:I", fold, 0, "max", "sj" },
    { SpvOpGroupUMax, "i:I", fold, 0, "max", "uj" },
    { SpvOpGroupFMax, "f:I", fold, 0, "max", "sj" },
    { SpvOpGroupBitwiseAndKHR, "i:I", fold, 0, "and", "uj" },
    { SpvOpGroupBitwiseOrKHR, "i:I", fold, 0, "or", "uj" },
    { SpvOpGroupBitwiseXorKHR, "i:I", fold, 0, "xor", "uj" },
    { SpvOpGroupLogicalAndKHR, "b:I", fold, 0, "and", "uj" },
    { SpvOpGroupLogicalOrKHR, "b:I", fold, 0, "or", "uj" },
    { SpvOpGroupLogicalXorKHR, "b:I", fold, 0, "xor", "uj" },

    { SpvOpGroupNonUniformIAdd, "i:I", fold, 0, "add", "uj" },
    { SpvOpGroupNonUniformFAdd, "f:I", fold, 0, "add", "sj" },
    { SpvOpGroupNonUniformIMul, "i:I", fold, 0, "mul", "uj" },
    { SpvOpGroupNonUniformFMul, "f:I", fold, 0, "mul", "sj" },
    { SpvOpGroupNonUniformSMin, "i:I", fold, 0, "min", "sj" },
    { SpvOpGroupNonUniformUMin, "i:I", fold, 0, "min", "uj" },
    { SpvOpGroupNonUniformFMin, "f:I", fold, 0, "min", "sj" },
    { SpvOpGroupNonUniformSMax, "i:I", fold, 0, "max", "sj" },
    { SpvOpGroupNonUniformUMax, "i:I", fold, 0, "max", "uj" },
    { SpvOpGroupNonUniformFMax, "f:I", fold, 0, "max", "sj" },
    { SpvOpGroupNonUniformBitwiseAnd, "i:I", fold, 0, "and", "uj" },
    { SpvOpGroupNonUniformBitwiseOr, "i:I", fold, 0, "or", "uj" },
    { SpvOpGroupNonUniformBitwiseXor, "i:I", fold, 0, "xor", "uj" },
    { SpvOpGroupNonUniformLogicalAnd, "b:I", fold, 0, "and", "uj" },
    { SpvOpGroupNonUniformLogicalOr, "b:I", fold, 0, "or", "uj" },
    { SpvOpGroupNonUniformLogicalXor, "b:I", fold, 0, "xor", "uj" },

    { SpvOpGroupNonUniformAll, "B:IB", vote, 0, "all" },
    { SpvOpGroupNonUniformAny, "B:IB", vote, 0, "any" },
    { SpvOpGroupNonUniformAllEqual, "B:Ia", all_equal, 0, "sub_group_non_uniform_all_equal" },
    { SpvOpGroupNonUniformElect, "B:I", call_in_sub_group, 0, "sub_group_elect", "s" },
    { SpvOpGroupNonUniformBallot, "i:IB", call_in_sub_group, 0, "sub_group_ballot", "s" },
    { SpvOpGroupNonUniformInverseBallot, "B:IV", call_in_sub_group, 0, "sub_group_inverse_ballot", "u" },
    { SpvOpGroupNonUniformBallotBitExtract, "B:IVI", call_in_sub_group, 0, "sub_group_ballot_bit_extract", "uj" },
    { SpvOpGroupNonUniformBallotFindLSB, "I:IV", call_in_sub_group, 0, "sub_group_ballot_find_lsb", "u" },
    { SpvOpGroupNonUniformBallotFindMSB, "I:IV", call_in_sub_group, 0, "sub_group_ballot_find_msb", "u" },
    { SpvOpGroupNonUniformBallotBitCount, "I:I", count_ballot },
    { SpvOpGroupNonUniformBroadcast, "n:I=I", move, 0, "sub_group_broadcast" },
    { SpvOpGroupNonUniformBroadcastFirst, "n:I=", move, 0, "sub_group_broadcast_first" },
    { SpvOpGroupNonUniformShuffle, "n:I=I", move, 0, "sub_group_shuffle" },
    { SpvOpGroupNonUniformShuffleXor, "n:I=I", move, 0, "sub_group_shuffle_xor" },
    { SpvOpGroupNonUniformShuffleUp, "n:I=I", move, 0, "sub_group_shuffle_up" },
    { SpvOpGroupNonUniformShuffleDown, "n:I=I", move, 0, "sub_group_shuffle_down" },
    { SpvOpGroupNonUniformRotateKHR, "n:I=I", rotate },

    { SpvOpSubgroupShuffleINTEL, "n:=I", shuffle_as_intel, 1, "sub_group_shuffle" },
    { SpvOpSubgroupShuffleXorINTEL, "n:=I", shuffle_as_intel, 1, "sub_group_shuffle_xor" },
    { SpvOpSubgroupShuffleDownINTEL, "n:==I", shuffle_as_intel, 2, "intel_sub_group_shuffle_down" },
    { SpvOpSubgroupShuffleUpINTEL, "n:==I", shuffle_as_intel, 2, "intel_sub_group_shuffle_up" },
    { SpvOpSubgroupBlockReadINTEL, "n:p", read_block },
    { SpvOpSubgroupBlockWriteINTEL, "-:pa", write_block },
};
FAMILY(spirv_groups, STATEMENT, groups);
