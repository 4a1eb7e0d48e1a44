#include "compiler/frontend/describe.h"
#include "compiler/frontend/modes.h"
#include "compiler/frontend/portable.h"
#include "compiler/frontend/usage.h"
#include "compiler/language.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum role { ROLE_KERNEL, ROLE_BLOCK, ROLE_CONSTRUCTOR, ROLE_COUNT };

/* What the front ends say of a kernel, in metadata. */
struct kernel_metadata {
    struct list names, types, base_types, qualifiers, accesses;
    struct list required_size, size_hint, type_hint, sub_group_size;
    struct list from_spirv, sub_group_count, max_sizes;
};

static struct kernel_metadata read_metadata(const struct ir *ir, Value kernel)
{
    return (struct kernel_metadata){ .names = ir_global_metadata(ir, kernel, "kernel_arg_name"),
                                     .types = ir_global_metadata(ir, kernel, "kernel_arg_type"),
                                     .base_types = ir_global_metadata(ir, kernel, "kernel_arg_base_type"),
                                     .qualifiers = ir_global_metadata(ir, kernel, "kernel_arg_type_qual"),
                                     .accesses = ir_global_metadata(ir, kernel, "kernel_arg_access_qual"),
                                     .required_size = ir_global_metadata(ir, kernel, "reqd_work_group_size"),
                                     .size_hint = ir_global_metadata(ir, kernel, "work_group_size_hint"),
                                     .type_hint = ir_global_metadata(ir, kernel, "vec_type_hint"),
                                     .sub_group_size = ir_global_metadata(ir, kernel, "intel_reqd_sub_group_size"),
                                     .from_spirv = ir_global_metadata(ir, kernel, FROM_SPIRV_METADATA),
                                     .sub_group_count = ir_global_metadata(ir, kernel, SUB_GROUP_COUNT_METADATA),
                                     .max_sizes = ir_global_metadata(ir, kernel, MAX_SIZES_METADATA) };
}

static const char *text_at(struct job *job, struct list node, unsigned index)
{
    unsigned length = 0;
    const char *text = index < node.count && node.items[index] ? LLVMGetMDString(node.items[index], &length) : NULL;
    return job_format(job, "%.*s", length, text ? text : "");
}

static uint32_t number_at(struct list node, unsigned index)
{
    int64_t number;
    return index < node.count && node.items[index] && ir_constant(node.items[index], &number) ? number : 1;
}

static enum arg_access access_named(const char *name)
{
    static const char *const names[] = { [ACCESS_READ_ONLY] = "read_only",
                                         [ACCESS_WRITE_ONLY] = "write_only",
                                         [ACCESS_READ_WRITE] = "read_write" };
    FOR(i, COUNT(names))
        if (names[i] && strcmp(name, names[i]) == 0)
            return i;
    return ACCESS_NONE;
}

static enum arg_kind pointer_kind(Type type, const char *base_type, const char *qualifiers, enum arg_access access)
{
    if (strstr(qualifiers, "pipe"))
        return ARG_PIPE;
    if (access != ACCESS_NONE)
        return ARG_IMAGE;
    if (strcmp(base_type, "sampler_t") == 0)
        return ARG_SAMPLER;
    if (strcmp(base_type, "queue_t") == 0 || strcmp(base_type, "opencl.queue_t") == 0)
        return ARG_QUEUE;
    switch (LLVMGetPointerAddressSpace(type)) {
    case SPACE_CONSTANT: return ARG_CONSTANT;
    case SPACE_LOCAL:    return ARG_LOCAL;
    default:             return ARG_GLOBAL;
    }
}

static void describe_image(struct kernel_arg *arg, const char *base_type)
{
    static const struct {
        const char *prefix;
        enum image_shape shape;
    } shapes[] = { { "image1d", IMAGE_1D }, { "image1d_array", IMAGE_1D_ARRAY }, { "image1d_buffer", IMAGE_1D_BUFFER },
                   { "image2d", IMAGE_2D }, { "image2d_array", IMAGE_2D_ARRAY }, { "image3d", IMAGE_3D } };
    FOR(i, COUNT(shapes))
        if (strncmp(base_type, shapes[i].prefix, strlen(shapes[i].prefix)) == 0)
            arg->image_shape = shapes[i].shape;
    arg->is_depth = arg->image_shape && strstr(base_type, "depth");
}

/* Describes an argument, and places it at the end of the block. */
static struct kernel_arg describe_arg(struct job *job, const struct ir *ir, Value kernel, unsigned index,
                                      const struct kernel_metadata *metadata, uint64_t *block_size)
{
    const char *qualifiers = text_at(job, metadata->qualifiers, index);
    struct kernel_arg arg = { .name = text_at(job, metadata->names, index),
                              .type_name = text_at(job, metadata->types, index),
                              .access = access_named(text_at(job, metadata->accesses, index)),
                              .is_const = strstr(qualifiers, "const"),
                              .is_restrict = strstr(qualifiers, "restrict"),
                              .is_volatile = strstr(qualifiers, "volatile") };
    Type type = LLVMTypeOf(LLVMGetParam(kernel, index));
    LLVMAttributeRef by_value = ir_attribute(kernel, index + 1, "byval");
    LLVMAttributeRef aligned = by_value ? ir_attribute(kernel, index + 1, "align") : NULL;
    if (by_value)
        type = LLVMGetTypeAttributeValue(by_value);
    else if (ir_is_kind(type, LLVMPointerTypeKind))
        arg.kind = pointer_kind(type, text_at(job, metadata->base_types, index), qualifiers, arg.access);
    else
        arg.is_integer = ir_is_kind(type, LLVMIntegerTypeKind) && ir_bits(type) <= 64;
    arg.is_mode = arg.is_integer && is_mode(LLVMGetParam(kernel, index));

    if (arg.kind == ARG_IMAGE)
        describe_image(&arg, text_at(job, metadata->base_types, index));
    if (metadata->max_sizes.count)
        arg.max_size = number_at(metadata->max_sizes, index);

    uint64_t alignment = MAX(LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(ir->module), type),
                             aligned ? LLVMGetEnumAttributeValue(aligned) : 1);
    arg.offset = *block_size = roundup(*block_size, MIN(alignment, ABI_ALIGNMENT));
    arg.size = MIN(ir_size(ir, type), UINT32_MAX);
    *block_size += arg.size;
    return arg;
}

static const char *size_attribute(struct job *job, const char *name, struct list size)
{
    if (!size.count)
        return "";
    return job_format(job, " %s(%u,%u,%u)", name, number_at(size, 0), number_at(size, 1), number_at(size, 2));
}

static const char *type_attribute(struct job *job, const struct ir *ir, struct list hint)
{
    static const char *const names[2][4] = { { "char", "short", "int", "long" }, { "", "half", "float", "double" } };
    if (!hint.count || !hint.items[0] || !LLVMIsAConstant(hint.items[0]))
        return "";
    Type type = LLVMTypeOf(hint.items[0]), scalar = ir_scalar_type(type);
    bool is_float = !ir_is_kind(scalar, LLVMIntegerTypeKind);
    return job_format(job, " vec_type_hint(%s%s%.0u)", is_float || number_at(hint, 1) ? "" : "u",
                      names[is_float][__builtin_ctz(ir_size(ir, scalar) | 8)],
                      ir_is_vector(type) ? ir_part_count(type) : 0);
}

static void describe_attributes(struct job *job, const struct ir *ir, const struct kernel_metadata *metadata,
                                struct kernel_description *kernel)
{
    const char *sub_group = "";
    if (metadata->required_size.count)
        FOR(i, 3)
            kernel->required_size[i] = number_at(metadata->required_size, i);
    if (metadata->sub_group_size.count) {
        kernel->required_sub_group_size = number_at(metadata->sub_group_size, 0);
        sub_group = job_format(job, " intel_reqd_sub_group_size(%u)", kernel->required_sub_group_size);
    }
    const char *all = job_format(job, "%s%s%s%s", size_attribute(job, "reqd_work_group_size", metadata->required_size),
                                 size_attribute(job, "work_group_size_hint", metadata->size_hint),
                                 type_attribute(job, ir, metadata->type_hint), sub_group);
    kernel->attributes = metadata->from_spirv.count ? "" : all + (*all == ' '); /* they are those of the source */
    kernel->required_sub_groups = metadata->sub_group_count.count ? number_at(metadata->sub_group_count, 0) : 0;
}

static bool has_property(Value function, const char *name)
{
    unsigned length;
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    return attribute && strncmp(LLVMGetStringAttributeValue(attribute, &length), "false", 5) != 0;
}

static bool within(struct job *job, Value symbol, uint64_t amount, uint64_t limit, const char *unit)
{
    return amount <= limit ||
           job_error(job, "'%s' needs %" PRIu64 " %s, but the limit is %" PRIu64, ir_name(symbol), amount, unit, limit);
}

static bool check_sub_group_size(struct job *job, const struct kernel_description *kernel)
{
    static const uint32_t sizes[] = { 0, REQUIRABLE_SUB_GROUP_SIZES };
    FOR(i, COUNT(sizes))
        if (kernel->required_sub_group_size == sizes[i])
            return true;
    return job_error(job, "'%s' requires sub-groups of %u, which is not in CL_DEVICE_SUB_GROUP_SIZES_INTEL",
                     kernel->name, kernel->required_sub_group_size);
}

static bool describe_kernel(struct usage_walk *walk, Value function, struct kernel_description *kernel)
{
    struct job *job = walk->job;
    const struct usage *usage = usage_of(walk, function);
    if (!usage)
        return false;

    struct kernel_metadata metadata = read_metadata(walk->ir, function);
    struct kernel_arg *args = NEW(&job->arena, struct kernel_arg, LLVMCountParams(function));
    uint64_t args_size = 0;
    FOR(i, LLVMCountParams(function))
        args[i] = describe_arg(job, walk->ir, function, i, &metadata, &args_size);
    *kernel = (struct kernel_description){ .name = ir_name(function),
                                           .args = args,
                                           .arg_count = LLVMCountParams(function),
                                           .args_size = args_size,
                                           .needs_uniform_groups = has_property(function, "uniform-work-group-size"),
                                           .flushes_denormals = has_property(function, FLUSHING_ATTRIBUTE),
                                           .has_loops = usage->has_loops,
                                           .is_brief = usage->inlined_size <= BRIEF_SIZE && !usage->asks_to_unroll,
                                           .private_size = usage->private_size };
    FOR_EACH(Value, variable, usage->local_variables)
        kernel->local_size += MIN(ir_size(walk->ir, LLVMGlobalGetValueType(variable)), UINT32_MAX);
    describe_attributes(job, walk->ir, &metadata, kernel);

    return check_sub_group_size(job, kernel) &&
           within(job, function, usage->inlined_size, MAX_INLINED_SIZE, "instructions once its calls are inlined") &&
           within(job, function, usage_code_size(walk, usage), MAX_CODE_SIZE, "instructions") &&
           within(job, function, kernel->private_size, MAX_PRIVATE_MEMORY, "bytes of private memory") &&
           within(job, function, kernel->local_size, MAX_LOCAL_MEMORY, "bytes of local memory") &&
           within(job, function, args_size, MAX_ARGUMENTS_SIZE, "bytes of arguments") &&
           (args_size <= PROMISED_ARGUMENTS_SIZE ||
            within(job, function, kernel->arg_count, MAX_ARGUMENTS, "arguments"));
}

/* Clang makes kernels of enqueued blocks, and of the constructors of C++ for OpenCL. */
static enum role role_of(Value kernel)
{
    if (ir_name_starts(kernel, "_GLOBAL__sub_I_"))
        return ROLE_CONSTRUCTOR;
    return ir_name_starts(kernel, "__") && strstr(ir_name(kernel), "_block_invoke") ? ROLE_BLOCK : ROLE_KERNEL;
}

static bool describe_kernels(struct usage_walk *walk, struct interface *interface)
{
    struct list kernels[ROLE_COUNT] = { 0 };
    FOR_FUNCTIONS(function, walk->ir->module)
        if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv && !LLVMIsDeclaration(function))
            list_add(&walk->job->arena, &kernels[role_of(function)], function);
    interface->kernel_count = kernels[ROLE_KERNEL].count;
    interface->block_count = kernels[ROLE_BLOCK].count;
    interface->constructor_count = kernels[ROLE_CONSTRUCTOR].count;

    struct kernel_description *next = NEW(&walk->job->arena, struct kernel_description, interface_total(interface));
    interface->kernels = next;
    FOR(role, ROLE_COUNT)
        FOR_EACH(Value, function, kernels[role])
            if (!describe_kernel(walk, function, next++))
                return false;
    FOR_EACH(Value, function, kernels[ROLE_CONSTRUCTOR])
        if (usage_of(walk, function)->prints)
            return job_error(walk->job, "the constructor of a program-scope variable cannot call printf");
    return true;
}

static bool describe_variables(struct usage_walk *walk, struct interface *interface)
{
    interface->variables_size = 0;
    FOR_GLOBALS(variable, walk->ir->module) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
        if (LLVMIsDeclaration(variable) || (space != SPACE_GLOBAL && space != SPACE_CONSTANT))
            continue;
        uint64_t size = ir_size(walk->ir, LLVMGlobalGetValueType(variable));
        if (!within(walk->job, variable, size, MAX_VARIABLE_SIZE, "bytes") || !usage_check_variable(walk, variable))
            return false;
        interface->variables_size += space == SPACE_GLOBAL ? size : 0;
    }
    return true;
}

bool describe_program(struct job *job, LLVMModuleRef module, struct interface *interface, bool *lacks)
{
    size_t assembly_size;
    LLVMGetModuleInlineAsm(module, &assembly_size);
    if (assembly_size)
        return job_error(job, "the program uses inline assembly, which OpenCL C does not have");

    struct ir ir;
    ir_open(&ir, module, &job->arena);
    struct usage_walk walk = { job, &ir, .lacks = lacks };
    bool described = describe_kernels(&walk, interface) && describe_variables(&walk, interface);
    ir_close(&ir);
    return described;
}
