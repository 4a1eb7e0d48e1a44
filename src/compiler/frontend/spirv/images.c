/* Images. The operands that may follow an access are hints, or name the one level that an image has. */
#include "compiler/frontend/spirv/reader.h"

enum { FIRST_CHANNEL_ORDER = 0x10b0, FIRST_CHANNEL_TYPE = 0x10d0 }; /* SPIR-V counts both from zero */

static struct argument image_argument(const struct instruction *in, const struct type *type, Value image)
{
    static const char *const accesses[] = { "ro", "wo", "rw" };
    return (struct argument){ image, .type_name =
                                         job_format(in->module->job, "ocl_%s_%s", type->name, accesses[type->access]) };
}

/* The second operand, with as many components as OpenCL C has for the image. */
static struct argument coordinates(const struct instruction *in, const struct type *image)
{
    unsigned needed = image->image.dims + image->image.is_layered, lanes = needed == 3 ? 4 : needed;
    DEMAND(in, is_of_class(in->types[1], 'n') && lanes_of(in->types[1]->llvm) >= needed,
           "the coordinates have the wrong type");
    Value at = resize_vector(in->ir, in->x[1], lanes);
    return (struct argument){ holds_integers(LLVMTypeOf(at)) ? ir_sext(in->ir, at, with_lanes(in->ir->i32, lanes))
                                                             : at };
}

/* SPIR-V's integers have no sign, so for those the image's format decides. */
static const char *access_name(const struct instruction *in, const char *verb, Type color)
{
    bool is_half = ir_is_kind(ir_scalar_type(color), LLVMHalfTypeKind);
    return holds_integers(color) ? job_format(in->module->job, "__spirv_%s_integers", verb)
                                 : job_format(in->module->job, "%s_image%c", verb, is_half ? 'h' : 'f');
}

static Value read_with(const struct instruction *in, const struct argument *args, unsigned count)
{
    Value color = call_overload(in, access_name(in, "read", in->llvm), args, count);
    return fit(in, resize_vector(in->ir, color, lanes_of(in->llvm)), in->llvm);
}

static Value read_pixel(struct instruction *in)
{
    return read_with(in, ARGUMENTS(image_argument(in, in->types[0], in->x[0]), coordinates(in, in->types[0])));
}

static const struct type *sampled_type(const struct instruction *in, const struct type *type)
{
    DEMAND(in, type->kind == SpvOpTypeSampledImage, "it needs a sampled image");
    return type->element;
}

static Value sample(struct instruction *in)
{
    const struct type *image = sampled_type(in, in->types[0]);
    struct argument from = image_argument(in, image, ir_part(in->ir, in->x[0], 0));
    struct argument sampler = { ir_part(in->ir, in->x[0], 1), .type_name = "ocl_sampler" };
    return read_with(in, ARGUMENTS(from, sampler, coordinates(in, image)));
}

static Value write_pixel(struct instruction *in)
{
    const struct type *image = in->types[0];
    DEMAND(in, is_of_class(in->types[2], 'n'), "the texel has the wrong type");
    struct argument color = { resize_vector(in->ir, in->x[2], image->image.is_depth ? 1 : 4) };
    return call_overload(in, access_name(in, "write", in->types[2]->llvm),
                         ARGUMENTS(image_argument(in, image, in->x[0]), coordinates(in, image), color));
}

static Value join_sampler(struct instruction *in)
{
    sampled_type(in, in->type);
    DEMAND(in, in->types[1]->kind == SpvOpTypeSampler, "it needs a sampler");
    return ir_with_part(in->ir, ir_with_part(in->ir, LLVMConstNull(in->llvm), 0, in->x[0]), 1, in->x[1]);
}

static Value drop_sampler(struct instruction *in)
{
    sampled_type(in, in->types[0]);
    return ir_part(in->ir, in->x[0], 0);
}

static Value ask(const struct instruction *in, const char *query)
{
    Value answer = call_overload(in, query, ARGUMENTS(image_argument(in, in->types[0], in->x[0])));
    return fit(in, answer, ir_scalar_type(in->llvm));
}

static Value query_format(struct instruction *in)
{
    return ir_sub(in->ir, ask(in, in->operation->name), ir_const(in->llvm, in->operation->detail));
}

static Value query_size(struct instruction *in)
{
    static const char *const queries[] = { "get_image_width", "get_image_height", "get_image_depth" };
    const struct type *image = in->types[0];
    unsigned dims = image->image.dims;
    Value sizes = LLVMConstNull(in->llvm);
    FOR(i, lanes_of(in->llvm))
        if (i < dims + image->image.is_layered)
            sizes = with_component(in->ir, sizes, i, ask(in, i < dims ? queries[i] : "get_image_array_size"));
    return sizes;
}

/* Such as intel_sub_group_block_read_us4. */
static const char *block_access_name(const struct instruction *in, const char *verb, Type data)
{
    static const char *const suffixes[] = { "_uc", "_us", "", "_ul" };
    return job_format(in->module->job, "intel_sub_group_block_%s%s%.0u", verb,
                      suffixes[__builtin_ctz(ir_size(in->ir, ir_scalar_type(data)) | 8)],
                      ir_is_vector(data) ? lanes_of(data) : 0);
}

static Value read_block(struct instruction *in)
{
    return call_overload(in, block_access_name(in, "read", in->llvm),
                         ARGUMENTS(image_argument(in, in->types[0], in->x[0]), coordinates(in, in->types[0])));
}

static Value write_block(struct instruction *in)
{
    return call_overload(
        in, block_access_name(in, "write", in->types[2]->llvm),
        ARGUMENTS(image_argument(in, in->types[0], in->x[0]), coordinates(in, in->types[0]), { in->x[2], true }));
}

static const struct operation images[] = {
    { SpvOpSampledImage, "a:ga", join_sampler },
    { SpvOpImage, "g:a", drop_sampler },
    { SpvOpImageSampleExplicitLod, "n:aa*", sample },
    { SpvOpImageRead, "n:ga*", read_pixel },
    { SpvOpImageFetch, "n:ga*", read_pixel },
    { SpvOpImageWrite, "-:gaa*", write_pixel },
    { SpvOpImageQueryFormat, "I:g", query_format, FIRST_CHANNEL_TYPE, "get_image_channel_data_type" },
    { SpvOpImageQueryOrder, "I:g", query_format, FIRST_CHANNEL_ORDER, "get_image_channel_order" },
    { SpvOpImageQuerySize, "i:g", query_size },
    { SpvOpImageQuerySizeLod, "i:gI", query_size },
    { SpvOpSubgroupImageBlockReadINTEL, "i:gV", read_block },
    { SpvOpSubgroupImageBlockWriteINTEL, "-:gVa", write_block },
};
FAMILY(spirv_images, STATEMENT, images);
