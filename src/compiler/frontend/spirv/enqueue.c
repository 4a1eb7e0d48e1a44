/* Enqueuing from a kernel. The function that is enqueued gets a kernel and a literal like those of Clang's blocks. */
#include "compiler/frontend/spirv/reader.h"

#include <sys/param.h>

/* A literal starts with its size. The function's parameter follows, at the strictest alignment. */
enum { PARAMETER_OFFSET = ABI_ALIGNMENT, MAX_PARAMETER_SIZE = 1 << 20 };

static Type ndrange_type(const struct ir *ir)
{
    Type sizes = LLVMArrayType2(ir->i64, 3);
    return LLVMStructTypeInContext(ir->context, TYPES(ir->i32, sizes, sizes, sizes), false);
}

static Value build_ndrange(struct instruction *in)
{
    static const unsigned members[] = { 2, 3, 1 }; /* of the global size, the local size and the offset */
    const struct ir *ir = in->ir;
    bool is_array = in->types[0]->kind == SpvOpTypeArray;
    unsigned dims = is_array ? in->types[0]->count : 1;
    DEMAND(in, dims >= 1 && dims <= 3, "a range has one to three dimensions");
    Value range = ir_with_part(ir, LLVMConstNull(ndrange_type(ir)), 0, ir_i32(ir, dims));
    FOR(i, COUNT(members)) {
        Value sizes = ir_part(ir, range, members[i]);
        FOR(d, dims)
            sizes = ir_with_part(ir, sizes, d, fit(in, is_array ? ir_part(ir, in->x[i], d) : in->x[i], ir->i64));
        range = ir_with_part(ir, range, members[i], sizes);
    }
    return range;
}

/* The specification has a range passed as a value, and compilers pass its address. */
static Value address_of_range(const struct instruction *in, Value range)
{
    if (ir_is_kind(LLVMTypeOf(range), LLVMPointerTypeKind))
        return range;
    Value variable = ir_variable(in->ir, ndrange_type(in->ir));
    ir_set(in->ir, variable, fit(in, range, ndrange_type(in->ir)));
    return variable;
}

static Value make_block_kernel(const struct instruction *in, const struct function *function)
{
    const struct ir *ir = in->ir;
    const struct type *type = function->type;
    DEMAND(in, type->element->kind == SpvOpTypeVoid && type->count, "the function cannot be enqueued");
    FOR(i, type->count)
        DEMAND(in,
               is_of_class(type->members[i], 'p') &&
                   (!i || LLVMGetPointerAddressSpace(type->members[i]->llvm) == SPACE_LOCAL),
               "the function cannot be enqueued");
    Block here = ir_here(ir);
    LLVMMetadataRef line = LLVMGetCurrentDebugLocation2(ir->b);
    Value kernel =
        ir_define(ir, job_format(in->module->job, "__spirv_block_invoke.%u", function->id->number), type->llvm);
    Value *args = NEW(ir->arena, Value, type->count);
    set_up_function(ir, kernel, LLVMSPIRKERNELCallConv);
    LLVMGetParams(kernel, args);
    args[0] = ir_advance(ir, args[0], PARAMETER_OFFSET);
    call_function(in, function->llvm, args, type->count);
    LLVMBuildRetVoid(ir->b);
    ir_at_end(ir, here);
    LLVMSetCurrentDebugLocation2(ir->b, line);
    return kernel;
}

static Value take_block_kernel(struct instruction *in, unsigned *local_count)
{
    struct function *function = take_function(in);
    if (!function->block_kernel)
        function->block_kernel = make_block_kernel(in, function);
    *local_count = function->type->count - 1;
    return function->block_kernel;
}

static Value take_literal(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Value parameter = take_operand(in, 'p').value;
    uint64_t size = take_constant(in);
    take_operand(in, 'I'); /* its alignment */
    DEMAND(in, size <= MAX_PARAMETER_SIZE, "the parameter is larger than the limit of %d bytes", MAX_PARAMETER_SIZE);
    Value literal = ir_variable(ir, LLVMArrayType2(ir->i64, howmany(PARAMETER_OFFSET + size, sizeof(uint64_t))));
    ir_store(ir, ir_i32(ir, PARAMETER_OFFSET + size), literal, sizeof(uint32_t));
    LLVMBuildMemCpy(ir->b, ir_advance(ir, literal, PARAMETER_OFFSET), 1, parameter, 1, ir_i64(ir, size));
    return literal;
}

/* Here too, compilers pass addresses. */
static Value take_local_sizes(struct instruction *in, unsigned count)
{
    const struct ir *ir = in->ir;
    Value sizes = ir_variable(ir, LLVMArrayType2(ir->i64, count));
    FOR(i, count) {
        struct operand size = take_operand(in, 'a');
        if (is_of_class(size.type, 'p'))
            size.value = ir_load(ir, ir->i64, size.value, 1);
        ir_store(ir, fit(in, size.value, ir->i64), ir_advance(ir, sizes, i * sizeof(uint64_t)), sizeof(uint64_t));
    }
    return sizes;
}

static Value enqueue(struct instruction *in)
{
    unsigned local_count;
    Value range = address_of_range(in, in->x[2]), kernel = take_block_kernel(in, &local_count);
    Value literal = take_literal(in), sizes = take_local_sizes(in, local_count);
    return call_symbol(in, "__enqueue_kernel_events_varargs",
                       VALUES(in->x[0], in->x[1], range, in->x[3], in->x[4], in->x[5], kernel, literal,
                              ir_i32(in->ir, local_count), sizes));
}

/* No answer depends on the literal. */
static Value query(struct instruction *in)
{
    Value args[3], *next = args;
    if (in->count)
        *next++ = in->operation->detail ? address_of_range(in, in->x[0]) : in->x[0];
    *next++ = take_block_kernel(in, &(unsigned){ 0 });
    *next++ = LLVMConstNull(in->ir->ptr);
    return fit(in, call_symbol(in, in->operation->name, args, next - args), in->llvm);
}

static const struct operation enqueuing[] = {
    { SpvOpBuildNDRange, "a:a^^", build_ndrange },
    { SpvOpEnqueueKernel, "I:hIaIhh", enqueue },
    { SpvOpGetKernelWorkGroupSize, "I*", query, false, "__get_kernel_work_group_size_impl" },
    { SpvOpGetKernelPreferredWorkGroupSizeMultiple, "I*", query, false,
      "__get_kernel_preferred_work_group_size_multiple_impl" },
    { SpvOpGetKernelNDrangeMaxSubGroupSize, "I:a*", query, true, "__get_kernel_max_sub_group_size_for_ndrange_impl" },
    { SpvOpGetKernelNDrangeSubGroupCount, "I:a*", query, true, "__get_kernel_sub_group_count_for_ndrange_impl" },
    { SpvOpGetKernelMaxNumSubgroups, "I*", query, false, "__spirv_max_sub_groups" },
    { SpvOpGetKernelLocalSizeForSubgroupCount, "I:I*", query, false, "__spirv_local_size_for_sub_groups" },
    { SpvOpGetDefaultQueue, "h", call_named, 0, "_Z17get_default_queuev" },
    { SpvOpEnqueueMarker, "I:hIhh", call_named, 0, "_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_" },
    { SpvOpCreateUserEvent, "h", call_named, 0, "_Z17create_user_eventv" },
    { SpvOpRetainEvent, "-:h", call_named, 0, "_Z12retain_event12ocl_clkevent" },
    { SpvOpReleaseEvent, "-:h", call_named, 0, "_Z13release_event12ocl_clkevent" },
    { SpvOpIsValidEvent, "B:h", call_named, 0, "_Z14is_valid_event12ocl_clkevent" },
    { SpvOpSetUserEventStatus, "-:hI", call_named, 0, "_Z21set_user_event_status12ocl_clkeventi" },
    { SpvOpCaptureEventProfilingInfo, "-:hIp", call_named, 0,
      "_Z28capture_event_profiling_info12ocl_clkeventiPU3AS1v" },
};
FAMILY(spirv_enqueuing, STATEMENT, enqueuing);
