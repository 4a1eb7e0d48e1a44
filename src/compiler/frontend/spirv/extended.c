/* The extended instructions of OpenCL.std. Most are the built-in of the same name, less a prefix for the sign. */
#include "compiler/frontend/spirv/reader.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

struct extended {
    uint32_t number;
    Value (*read)(struct instruction *in, const struct extended *row);
    const char *name;  /* of the built-in, if that is not the instruction's */
    const char *signs; /* as call_with_signs takes them */
    bool has_rounding;
};

static void take_operands(struct instruction *in, unsigned keep_words)
{
    while (in->end - in->next > keep_words && in->count < MOST_OPERANDS) {
        struct operand operand = take_operand(in, 'a');
        in->x[in->count] = operand.value;
        in->types[in->count++] = operand.type;
    }
}

static Value take_pointer(struct instruction *in)
{
    return take_operand(in, 'p').value;
}

static Value take_offset(struct instruction *in)
{
    return fit(in, take_operand(in, 'I').value, in->ir->i64);
}

/* Only floats have quick forms. For other types, the exact function does as well. */
static const char *without_speed(const struct instruction *in, const char *name)
{
    bool is_quick = strncmp(name, "native_", strlen("native_")) == 0 || strncmp(name, "half_", strlen("half_")) == 0;
    return is_quick && !ir_is_kind(ir_scalar_type(in->llvm), LLVMFloatTypeKind) ? strchr(name, '_') + 1 : name;
}

static Value call_plainly(struct instruction *in, const struct extended *row)
{
    const char *name = without_speed(in, row->name);
    take_operands(in, 0);
    return with_allowed_math(in, call_with_signs(in, name, row->signs, in->x, in->count));
}

static Value divide(struct instruction *in, const struct extended *row)
{
    if (without_speed(in, row->name) == row->name || !is_of_class(in->type, 'f'))
        return call_plainly(in, row);
    Value x = take_operand(in, '=').value;
    if (has_more(in))
        return LLVMBuildFDiv(in->ir->b, x, take_operand(in, '=').value, "");
    Value one = LLVMBuildUIToFP(in->ir->b, ir_const(with_lanes(in->ir->i8, lanes_of(in->llvm)), 1), in->llvm, "");
    return LLVMBuildFDiv(in->ir->b, one, x, "");
}

/* A function that stores a second result: ints if the row's sign is j, else one of the first's type. */
static Value call_with_pointer(struct instruction *in, const struct extended *row)
{
    struct argument args[MOST_OPERANDS + 1];
    Type second = *row->signs == 'j' ? with_lanes(in->ir->i32, lanes_of(in->llvm)) : in->llvm;
    take_operands(in, 1);
    FOR(i, in->count)
        args[i] = (struct argument){ in->x[i] };
    args[in->count] = (struct argument){ take_pointer(in), .pointee = second };
    return call_overload(in, row->name, args, in->count + 1);
}

/* Such as vstorea_half4_rtz. */
static const char *name_of_move(struct instruction *in, const struct extended *row, Type moved)
{
    return job_format(in->module->job, "%s%.0u%s", row->name, ir_is_vector(moved) ? lanes_of(moved) : 0,
                      row->has_rounding ? rounding_suffix(in, take_word(in)) : "");
}

static Type type_in_memory(const struct instruction *in, const struct extended *row, Type moved)
{
    return strstr(row->name, "half") ? LLVMHalfTypeInContext(in->ir->context) : ir_scalar_type(moved);
}

static Value load_vector(struct instruction *in, const struct extended *row)
{
    struct argument offset = { take_offset(in), .is_unsigned = true };
    struct argument from = { take_pointer(in), .is_const = true, .pointee = type_in_memory(in, row, in->llvm) };
    DEMAND(in, !has_more(in) || take_word(in) == lanes_of(in->llvm), "the result has another number of components");
    return call_overload(in, name_of_move(in, row, in->llvm), ARGUMENTS(offset, from));
}

static Value store_vector(struct instruction *in, const struct extended *row)
{
    struct argument x = { take_operand(in, 'a').value }, offset = { take_offset(in), .is_unsigned = true };
    struct argument to = { take_pointer(in), .pointee = type_in_memory(in, row, LLVMTypeOf(x.value)) };
    return call_overload(in, name_of_move(in, row, LLVMTypeOf(x.value)), ARGUMENTS(x, offset, to));
}

static Value print(struct instruction *in, const struct extended *row)
{
    const struct ir *ir = in->ir;
    Type text = LLVMPointerTypeInContext(ir->context, SPACE_CONSTANT), type = LLVMFunctionType(ir->i32, &text, 1, true);
    struct list args = { 0 };
    list_add(ir->arena, &args, fit(in, take_pointer(in), text));
    while (has_more(in))
        list_add(ir->arena, &args, take_operand(in, 'a').value);
    Value function = LLVMGetOrInsertFunction(ir->module, row->name, strlen(row->name), type);
    return LLVMBuildCall2(ir->b, type, function, (Value *)args.items, args.count, "");
}

static Value ignore(struct instruction *in, const struct extended *row)
{
    (void)row;
    in->next = in->end;
    return NULL;
}

static const struct extended exceptions[] = {
    { OpenCLstd_FClamp, call_plainly, "clamp" },
    { OpenCLstd_FMax_common, call_plainly, "max" },
    { OpenCLstd_FMin_common, call_plainly, "min" },
    { OpenCLstd_Nan, call_plainly, .signs = "u" },
    { OpenCLstd_S_Upsample, call_plainly, .signs = "su" },
    { OpenCLstd_Shuffle, call_plainly, .signs = "su" },
    { OpenCLstd_Shuffle2, call_plainly, .signs = "ssu" },
    { OpenCLstd_Native_divide, divide },
    { OpenCLstd_Native_recip, divide },
    { OpenCLstd_Half_divide, divide },
    { OpenCLstd_Half_recip, divide },
    { OpenCLstd_Fract, call_with_pointer },
    { OpenCLstd_Modf, call_with_pointer },
    { OpenCLstd_Sincos, call_with_pointer },
    { OpenCLstd_Frexp, call_with_pointer, .signs = "j" },
    { OpenCLstd_Lgamma_r, call_with_pointer, .signs = "j" },
    { OpenCLstd_Remquo, call_with_pointer, .signs = "j" },
    { OpenCLstd_Vloadn, load_vector, "vload" },
    { OpenCLstd_Vload_half, load_vector, "vload_half" },
    { OpenCLstd_Vload_halfn, load_vector, "vload_half" },
    { OpenCLstd_Vloada_halfn, load_vector, "vloada_half" },
    { OpenCLstd_Vstoren, store_vector, "vstore" },
    { OpenCLstd_Vstore_half, store_vector, "vstore_half" },
    { OpenCLstd_Vstore_halfn, store_vector, "vstore_half" },
    { OpenCLstd_Vstorea_halfn, store_vector, "vstorea_half" },
    { OpenCLstd_Vstore_half_r, store_vector, "vstore_half", .has_rounding = true },
    { OpenCLstd_Vstore_halfn_r, store_vector, "vstore_half", .has_rounding = true },
    { OpenCLstd_Vstorea_halfn_r, store_vector, "vstorea_half", .has_rounding = true },
    { OpenCLstd_Printf, print },
    { OpenCLstd_Prefetch, ignore },
};

static Value read_standard(struct instruction *in)
{
    struct extended row = { take_word(in), call_plainly };
    const char *name = extended_name(row.number);
    DEMAND(in, name, "OpenCL.std has no instruction %u", row.number);
    DEMAND(in, in->result->owner && in->module->label, "it stands outside a block");
    FOR(i, COUNT(exceptions))
        if (exceptions[i].number == row.number)
            row = exceptions[i];
    bool has_sign = name[1] == '_';
    row.name = row.name ? row.name : has_sign ? name + 2 : name;
    row.signs = row.signs ? row.signs : has_sign && *name == 'u' ? "u" : "s";
    return row.read(in, &row);
}

static bool is_without_meaning(const char *set)
{
    return strncmp(set, "NonSemantic.", strlen("NonSemantic.")) == 0 || strcmp(set, "OpenCL.DebugInfo.100") == 0 ||
           strcmp(set, "DebugInfo") == 0 || strcmp(set, "SPIRV.debug") == 0;
}

static Value read_extended(struct instruction *in)
{
    const struct id *set = take_id(in);
    DEMAND(in, set->definition && OPCODE(set->definition) == SpvOpExtInstImport, "%%%u is not an instruction set",
           set->number);
    if (strcmp(set->name, "OpenCL.std") == 0)
        return read_standard(in);
    DEMAND(in, is_without_meaning(set->name), "this device does not have the instruction set %s", set->name);
    read_debug_instruction(in);
    in->next = in->end;
    return NULL;
}

static const struct operation extended[] = {
    { SpvOpExtInst, "v", read_extended },
    { OP_EXT_INST_WITH_FORWARD_REFS, "v", read_extended },
};
FAMILY(spirv_extended, DECLARATION, extended);
