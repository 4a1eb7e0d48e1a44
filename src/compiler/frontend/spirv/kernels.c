/* Makes a kernel of each entry point: a stub that calls the function, with the metadata that Clang would give it. */
#include "compiler/builtins/library.h"
#include "compiler/frontend/portable.h"
#include "compiler/frontend/spirv/reader.h"

#include <string.h>

enum { MOST_POINTER_LEVELS = 8, LONGEST_TYPE_NAME = 1024 };

const void *intern(const struct instruction *in, const char *text)
{
    return LLVMMDStringInContext2(in->ir->context, text, strlen(text));
}

/* SPIR-V has no typedefs and no signs, so compilers keep the types of a kernel's arguments in a string such as
 * "kernel_arg_type.NAME.uint*,float,", and their qualifiers likewise. */
void note_string(const struct instruction *in, const char *text)
{
    const char *dot = strncmp(text, "kernel_arg_", strlen("kernel_arg_")) == 0 ? strchr(text, '.') : NULL;
    const char *list = dot ? strchr(dot + 1, '.') : NULL;
    if (list)
        map_put(in->ir->arena, &in->module->argument_lists, LLVMMDStringInContext2(in->ir->context, text, list - text),
                (void *)(list + 1));
}

/* Up to the next comma outside a template's arguments. */
static size_t item_length(const char *list)
{
    size_t length = 0;
    for (int depth = 0; list[length] && (list[length] != ',' || depth); length++)
        depth += (list[length] == '<') - (list[length] == '>');
    return length;
}

static const char *type_name(const struct instruction *in, const struct type *type, bool is_unsigned, unsigned level)
{
    struct job *job = in->module->job;
    if (is_of_class(type, 'n'))
        return type->kind == SpvOpTypeBool ? "bool" : number_type_name(in, type->llvm, is_unsigned);
    if (is_of_class(type, 'p') && level < MOST_POINTER_LEVELS)
        return job_format(job, "%s*", type_name(in, type_of_id(in, type->pointee), false, level + 1));
    if (!type->name)
        return type->kind == SpvOpTypeStruct ? "struct" : "void";
    if (is_of_class(type, 'h'))
        return job_format(job, "%s_t", type->name);
    char *name = job_format(job, "%.*s", LONGEST_TYPE_NAME, type->name), *dot = strchr(name, '.');
    if (dot) /* as in "struct.point" */
        *dot = ' ';
    return name;
}

static const char *base_type_of(const struct instruction *in, const struct id *parameter)
{
    const struct type *type = parameter->type;
    if (decoration_of(parameter, PARAMETER_ATTRIBUTE(ByVal)))
        type = pointee_of(in, type);
    return type_name(in, type, decoration_of(parameter, PARAMETER_ATTRIBUTE(Zext)), 0);
}

static const char *name_of(const struct instruction *in, const struct id *parameter)
{
    (void)in;
    return parameter->name ? parameter->name : "";
}

static const char *access_of(const struct instruction *in, const struct id *parameter)
{
    static const char *const names[] = { "read_only", "write_only", "read_write" };
    (void)in;
    SpvOp kind = parameter->type->kind;
    return kind == SpvOpTypeImage || kind == SpvOpTypePipe ? names[parameter->type->access] : "none";
}

static const char *qualifiers_of(const struct instruction *in, const struct id *parameter)
{
    if (!is_of_class(parameter->type, 'p'))
        return parameter->type->kind == SpvOpTypePipe ? "pipe" : "";
    bool is_const = decoration_of(parameter, PARAMETER_ATTRIBUTE(NoWrite)) ||
                    LLVMGetPointerAddressSpace(parameter->type->llvm) == SPACE_CONSTANT;
    bool is_restrict =
        decoration_of(parameter, PARAMETER_ATTRIBUTE(NoAlias)) || decoration_of(parameter, SpvDecorationRestrict);
    return job_format(in->module->job, "%s%s%s", is_const ? "const " : "", is_restrict ? "restrict " : "",
                      decoration_of(parameter, SpvDecorationVolatile) ? "volatile" : "");
}

static void describe_arguments(struct instruction *in, const struct function *function, Value kernel)
{
    static const struct {
        const char *kind, *(*derive)(const struct instruction *, const struct id *);
        bool may_be_listed; /* where that cannot change what kind of argument it is */
    } facts[] = { { "kernel_arg_name", name_of },
                  { "kernel_arg_type", base_type_of, true },
                  { "kernel_arg_base_type", base_type_of },
                  { "kernel_arg_access_qual", access_of },
                  { "kernel_arg_type_qual", qualifiers_of, true } };
    const struct ir *ir = in->ir;
    Value *items = NEW(ir->arena, Value, function->parameters.count);
    FOR(f, COUNT(facts)) {
        const void *key = intern(in, job_format(in->module->job, "%s.%s", facts[f].kind, ir_name(kernel)));
        const char *list = facts[f].may_be_listed ? map_get(&in->module->argument_lists, key) : NULL;
        FOR(i, function->parameters.count) {
            const struct id *parameter = function->parameters.items[i];
            size_t length = list ? item_length(list) : 0;
            const char *listed = length ? job_format(in->module->job, "%.*s", (int)length, list) : NULL;
            bool is_fit = listed && !strstr(listed, "pipe") && parameter->type->kind != SpvOpTypePipe &&
                          parameter->type->kind != SpvOpTypeImage;
            const char *text = is_fit ? listed : facts[f].derive(in, parameter);
            spend(in, 16 + strlen(text));
            items[i] = ir_text(ir, text);
            list = list && list[length] ? list + length + 1 : NULL;
        }
        ir_set_global_metadata(ir, kernel, facts[f].kind, items, function->parameters.count);
    }
    FOR(i, function->parameters.count) {
        uint64_t most = number_decorating(in, function->parameters.items[i], SpvDecorationMaxByteOffset,
                                          SpvDecorationMaxByteOffsetId);
        items[i] = ir_i32(ir, most <= UINT32_MAX ? most : 0);
    }
    ir_set_global_metadata(ir, kernel, MAX_SIZES_METADATA, items, function->parameters.count);
}

static void apply_mode(struct spirv *module, const uint32_t *at, Value kernel)
{
    static const struct {
        SpvExecutionMode literal, by_id;
        const char *metadata;
        unsigned count;
    } sizes[] = {
        { SpvExecutionModeLocalSize, SpvExecutionModeLocalSizeId, "reqd_work_group_size", 3 },
        { SpvExecutionModeSubgroupSize, SpvExecutionModeSubgroupSize, "intel_reqd_sub_group_size", 1 },
        { SpvExecutionModeSubgroupsPerWorkgroup, SpvExecutionModeSubgroupsPerWorkgroupId, SUB_GROUP_COUNT_METADATA, 1 },
    };
    struct instruction in = open_instruction(module, at);
    take_id(&in);
    uint32_t mode = take_word(&in);
    spend(&in, 1);
    DEMAND(&in, mode != SpvExecutionModeRoundingModeRTZ, "this device rounds arithmetic only to nearest");
    DEMAND(&in, mode != SpvExecutionModeDenormFlushToZero, "this device flushes denormals only by a build option");
    FOR(s, COUNT(sizes)) {
        if (mode != sizes[s].literal && mode != sizes[s].by_id)
            continue;
        Value numbers[3];
        FOR(i, sizes[s].count) {
            uint64_t number = mode == sizes[s].literal ? take_word(&in) : take_constant(&in);
            DEMAND(&in, number && number <= INT32_MAX, "%ju is no valid size", (uintmax_t)number);
            numbers[i] = ir_i32(in.ir, number);
        }
        ir_set_global_metadata(in.ir, kernel, sizes[s].metadata, numbers, sizes[s].count);
    }
}

static void call_body(const struct instruction *in, const struct function *function, Value kernel)
{
    static const char *const passing[] = { "byval", "align" };
    unsigned count = function->type->count;
    Value *args = NEW(in->ir->arena, Value, count);
    LLVMGetParams(kernel, args);
    FOR(i, count)
        FOR(a, COUNT(passing)) {
            LLVMAttributeRef attribute = ir_attribute(function->llvm, i + 1, passing[a]);
            spend(in, attribute ? count : 1);
            if (attribute)
                LLVMAddAttributeAtIndex(kernel, i + 1, attribute);
        }
    begin_lines(in->module, kernel, function);
    ensure_line(in->module);
    call_function(in, function->llvm, args, count);
    LLVMBuildRetVoid(in->ir->b);
}

void make_kernel(struct spirv *module, const uint32_t *entry_point)
{
    static const char uniform[] = "uniform-work-group-size";
    const struct ir *ir = module->ir;
    struct instruction in = open_instruction(module, entry_point);
    take_word(&in);
    const struct function *function = take_function(&in);
    const char *name = take_string(&in);
    DEMAND(&in, function->labels.count && function->type->element->kind == SpvOpTypeVoid,
           "the function has no body, or returns a value");
    Value kernel = LLVMAddFunction(ir->module, *name && !is_reserved_name(name) ? name : "", function->type->llvm);
    DEMAND(&in, *name && strcmp(ir_name(kernel), name) == 0 && !builtins_define(name),
           "a kernel cannot have the name '%s'", name);
    set_up_function(ir, kernel, LLVMSPIRKERNELCallConv);
    if (module->options->flags & OPTION_UNIFORM_GROUPS)
        LLVMAddAttributeAtIndex(kernel, LLVMAttributeFunctionIndex,
                                LLVMCreateStringAttribute(ir->context, uniform, strlen(uniform), "true", 4));
    ir_set_global_metadata(ir, kernel, FROM_SPIRV_METADATA, VALUES(ir_i32(ir, 1)));
    describe_arguments(&in, function, kernel);
    FOR_EACH(const uint32_t *, mode, function->id->modes)
        apply_mode(module, mode, kernel);

    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, kernel, ""));
    call_body(&in, function, kernel);
    ir_at_end(ir, module->scratch);
    forget_line(module);
}
