/* What a module says of itself and of its ids: extensions, entry points, names and decorations.
 *
 * Capabilities are not looked at. Compilers declare some that they make no use of, and whatever this device lacks is
 * refused where it is used. */
#include "compiler/frontend/spirv/reader.h"

#include <string.h>

struct decoration {
    uint32_t kind;
    const uint32_t *operands;
    struct decoration *next;
};

static Value check_extension(struct instruction *in)
{
    // clang-format off
    static const char *const known[] = {
        SPIRV_EXTENSIONS,
        /* These are hints, or are implemented as far as compilers use them for a CPU. */
        "SPV_KHR_float_controls", "SPV_KHR_float_controls2", "SPV_KHR_fma", "SPV_KHR_relaxed_extended_instruction",
        "SPV_EXT_optnone", "SPV_EXT_arithmetic_fence",
        "SPV_EXT_relaxed_printf_string_address_space", "SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1",
        "SPV_GOOGLE_user_type", "SPV_INTEL_arithmetic_fence",
        "SPV_INTEL_arbitrary_precision_integers", "SPV_ALTERA_arbitrary_precision_integers",
        "SPV_INTEL_bfloat16_conversion", "SPV_INTEL_cache_controls", "SPV_INTEL_debug_module",
        "SPV_INTEL_fp_fast_math_mode", "SPV_INTEL_fp_max_error", "SPV_INTEL_function_pointers",
        "SPV_INTEL_global_variable_decorations", "SPV_INTEL_global_variable_host_access", "SPV_INTEL_kernel_attributes",
        "SPV_INTEL_long_composites", "SPV_INTEL_long_constant_composite", "SPV_INTEL_loop_fuse",
        "SPV_INTEL_maximum_registers", "SPV_INTEL_runtime_aligned", "SPV_INTEL_unstructured_loop_controls",
        "SPV_INTEL_usm_storage_classes", "SPV_INTEL_vector_compute",
    };
    // clang-format on
    const char *name = take_string(in);
    FOR(i, COUNT(known))
        if (strcmp(name, known[i]) == 0)
            return NULL;
    DEMAND(in, strstr(name, "_fpga_"), "this device does not have the extension %s", name); /* those are hints */
    return NULL;
}

static Value keep_string(struct instruction *in)
{
    note_string(in, in->result->name = take_string(in));
    return NULL;
}

static Value name_id(struct instruction *in)
{
    struct id *id = take_id(in);
    const char *name = take_string(in);
    if (!id->name)
        id->name = name;
    return NULL;
}

static Value note_entry_point(struct instruction *in)
{
    DEMAND(in, take_word(in) == SpvExecutionModelKernel, "the execution model is not Kernel");
    struct id *id = take_id(in);
    id->kernel_name = take_string(in);
    map_put(in->ir->arena, &in->module->kernel_names, intern(in, id->kernel_name), id);
    list_add(in->ir->arena, &in->module->entry_points, (void *)in->at);
    return NULL;
}

static Value note_execution_mode(struct instruction *in)
{
    list_add(in->ir->arena, &take_id(in)->modes, (void *)in->at);
    in->module->forbids_contraction |= take_word(in) == SpvExecutionModeContractionOff;
    return NULL;
}

const uint32_t *decoration_of(const struct id *id, uint32_t decoration)
{
    for (const struct decoration *each = id->decorations; each; each = each->next)
        if (each->kind == decoration)
            return each->operands;
    return NULL;
}

uint64_t number_decorating(struct instruction *in, const struct id *id, SpvDecoration literal, SpvDecoration by_id)
{
    const uint32_t *number = decoration_of(id, literal), *constant = decoration_of(id, by_id);
    return number ? *number : constant ? constant_of_id(in, id_numbered(in, *constant)) : 0;
}

/* An id has each kind once, so its list is short. */
static void add_decoration(const struct instruction *in, struct id *id, uint32_t kind, const uint32_t *operands)
{
    if (decoration_of(id, kind))
        return;
    struct decoration *decoration = NEW(in->ir->arena, struct decoration, 1);
    *decoration = (struct decoration){ kind, operands, id->decorations };
    id->decorations = decoration;
}

/* The operands of each decoration that has an effect: w is a word, and s a string. The others are hints. */
static const char *operands_of(uint32_t kind)
{
    switch (kind) {
    case SpvDecorationCPacked:
    case SpvDecorationConstant:
    case SpvDecorationVolatile:
    case SpvDecorationRestrict:
    case SpvDecorationNoContraction:
    case SpvDecorationSaturatedConversion:
    case PARAMETER_ATTRIBUTE(ByVal):
    case PARAMETER_ATTRIBUTE(Zext):
    case PARAMETER_ATTRIBUTE(NoAlias):
    case PARAMETER_ATTRIBUTE(NoWrite):     return "";
    case SpvDecorationSpecId:
    case SpvDecorationBuiltIn:
    case SpvDecorationAlignment:
    case SpvDecorationAlignmentId:
    case SpvDecorationMaxByteOffset:
    case SpvDecorationMaxByteOffsetId:
    case SpvDecorationFPRoundingMode:
    case SpvDecorationFPFastMathMode:      return "w";
    case HOST_ACCESS:
    case EARLY_HOST_ACCESS:                return "ws";
    case SpvDecorationLinkageAttributes:   return "sw";
    default:                               return NULL;
    }
}

static Value decorate(struct instruction *in)
{
    struct id *id = take_id(in);
    uint32_t kind = take_word(in);
    if (kind == SpvDecorationFuncParamAttr)
        kind = PARAMETER_ATTRIBUTE(Zext) + take_word(in);
    const char *operands = operands_of(kind);
    if (operands)
        add_decoration(in, id, kind, in->next);
    for (; operands && *operands; operands++)
        *operands == 's' ? (void)take_string(in) : (void)take_word(in);
    return NULL;
}

static Value decorate_by_group(struct instruction *in)
{
    const struct id *group = take_id(in);
    while (has_more(in)) {
        struct id *id = take_id(in);
        for (const struct decoration *each = group->decorations; each; each = each->next)
            add_decoration(in, id, each->kind, each->operands);
    }
    return NULL;
}

static const struct operation annotations[] = {
    { SpvOpExtension, "-*", check_extension },
    { SpvOpExtInstImport, "#*", keep_string },
    { SpvOpString, "#*", keep_string },
    { SpvOpName, "-*", name_id },
    { SpvOpEntryPoint, "-*", note_entry_point },
    { SpvOpExecutionMode, "-*", note_execution_mode },
    { SpvOpExecutionModeId, "-*", note_execution_mode },
    { SpvOpDecorate, "-*", decorate },
    { SpvOpDecorateId, "-*", decorate },
    { SpvOpDecorateString, "-*", decorate },
    { SpvOpGroupDecorate, "-", decorate_by_group },
    { SpvOpDecorationGroup, "#" },

    { SpvOpNop, "-*" },
    { SpvOpCapability, "-*" },
    { SpvOpMemoryModel, "-*" },
    { SpvOpSource, "-*" },
    { SpvOpSourceContinued, "-*" },
    { SpvOpSourceExtension, "-*" },
    { SpvOpModuleProcessed, "-*" },
    { SpvOpMemberName, "-*" },
    { SpvOpMemberDecorate, "-*" },
    { SpvOpMemberDecorateString, "-*" },
    { SpvOpGroupMemberDecorate, "-*" },
    { SpvOpTypeForwardPointer, "-*" },
    { SpvOpAliasDomainDeclINTEL, "#*" },
    { SpvOpAliasScopeDeclINTEL, "#*" },
    { SpvOpAliasScopeListDeclINTEL, "#*" },

    /* These are read with the instruction that they continue. */
    { SpvOpTypeStructContinuedINTEL, "-*" },
    { SpvOpConstantCompositeContinuedINTEL, "-*" },
    { SpvOpSpecConstantCompositeContinuedINTEL, "-*" },
    { OP_COMPOSITE_CONSTRUCT_CONTINUED, "-*" },
};
FAMILY(spirv_annotations, ANNOTATION, annotations);
