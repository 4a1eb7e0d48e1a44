/* Variables, the headings of functions, and the names under which both are linked. */
#include "compiler/builtins/library.h"
#include "compiler/frontend/portable.h"
#include "compiler/frontend/spirv/reader.h"

#include <string.h>
#include <sys/param.h>

enum { INTERNAL = -1, MAX_VARIABLE_ALIGNMENT = 1 << 16 };

struct linkage {
    const char *name;
    int kind; /* SpvLinkageType, or INTERNAL */
};

static struct linkage linkage_of(const struct instruction *in)
{
    const uint32_t *operands = decoration_of(in->result, SpvDecorationLinkageAttributes);
    if (!operands)
        return (struct linkage){ in->result->name ? in->result->name : "", INTERNAL };
    size_t length = strlen((const char *)operands);
    uint32_t kind = operands[length / sizeof *operands + 1];
    spend(in, length);
    DEMAND(in, length && kind <= SpvLinkageTypeLinkOnceODR, "its linkage is ill-formed");
    return (struct linkage){ (const char *)operands, kind };
}

/* Whether a definition of this name would be taken for something else. */
static bool is_taken(const struct instruction *in, const char *name)
{
    return is_reserved_name(name) || builtins_define(name) || map_get(&in->module->kernel_names, intern(in, name)) ||
           LLVMGetNamedFunction(in->ir->module, name) || LLVMGetNamedGlobal(in->ir->module, name);
}

bool is_reserved_name(const char *name)
{
    static const char *const prefixes[] = { "llvm.", "charcl.", "__charcl_", "sleef_", "Sleef_" };
    FOR(i, COUNT(prefixes))
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return strcmp(name, "printf") == 0;
}

/* Its number keeps it from every name that may be wanted later. */
static const char *internal_name(const struct instruction *in, const char *name)
{
    if (in->result->kernel_name)
        return job_format(in->module->job, KERNEL_BODY_PREFIX "%s", in->result->kernel_name);
    const char *numbered = job_format(in->module->job, "%s.%u", name, in->result->number);
    return is_reserved_name(numbered) ? numbered + strlen(name) : numbered;
}

static void name_definition(const struct instruction *in, Value symbol, struct linkage linkage)
{
    bool is_internal = linkage.kind == INTERNAL || is_taken(in, linkage.name);
    const char *name = is_internal ? internal_name(in, linkage.name) : linkage.name;
    if (is_internal || linkage.kind != SpvLinkageTypeExport)
        LLVMSetLinkage(symbol, is_internal ? LLVMInternalLinkage : LLVMWeakODRLinkage);
    LLVMSetValueName2(symbol, name, strlen(name));
}

static void check_import(const struct instruction *in, const char *name)
{
    DEMAND(in, *name, "it has no body and no name");
    DEMAND(in, !is_reserved_name(name) || strcmp(name, "printf") == 0, "it imports '%s', which this device lacks",
           name);
    DEMAND(in, !map_get(&in->module->kernel_names, intern(in, name)), "it imports '%s', which is a kernel here", name);
}

static unsigned alignment_of_variable(struct instruction *in, const struct type *type)
{
    uint64_t wanted = number_decorating(in, in->result, SpvDecorationAlignment, SpvDecorationAlignmentId);
    DEMAND(in, wanted <= MAX_VARIABLE_ALIGNMENT, "its alignment is more than the limit of %d", MAX_VARIABLE_ALIGNMENT);
    return MAX(checked_alignment(in, wanted, 1),
               LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(in->ir->module), type->llvm));
}

static struct operand take_initializer(struct instruction *in, const struct type *type)
{
    struct operand value = take_operand(in, 'a');
    DEMAND(in, value.type->llvm == type->llvm, "the initializer has the wrong type");
    return value;
}

static Value make_private_variable(struct instruction *in, const struct type *type)
{
    DEMAND(in, in->module->label && in->llvm == in->ir->ptr, "it is not a Function variable in a block");
    Value variable = ir_variable(in->ir, type->llvm);
    LLVMSetAlignment(variable, alignment_of_variable(in, type));
    if (in->result->name)
        LLVMSetValueName2(variable, in->result->name, strlen(in->result->name));
    if (has_more(in))
        store_operand(in, take_initializer(in, type), variable, LLVMGetAlignment(variable));
    return variable;
}

/* The host may write to such a variable, whatever kernels may do. */
static void give_host_name(const struct instruction *in, Value variable)
{
    const uint32_t *access = decoration_of(in->result, HOST_ACCESS);
    if (!access && !(access = decoration_of(in->result, EARLY_HOST_ACCESS)))
        return;
    const char *name = (const char *)(access + 1);
    spend(in, strlen(name));
    ir_set_global_metadata(in->ir, variable, HOST_NAME_METADATA, VALUES(ir_text(in->ir, name)));
    LLVMSetGlobalConstant(variable, LLVMGetPointerAddressSpace(in->llvm) == SPACE_CONSTANT);
}

static Value make_global_variable(struct instruction *in, const struct type *type)
{
    struct linkage linkage = linkage_of(in);
    unsigned space = LLVMGetPointerAddressSpace(in->llvm);
    bool is_imported = linkage.kind == SpvLinkageTypeImport && !has_more(in) && space != SPACE_LOCAL;
    DEMAND(in, space != SPACE_GENERIC, "a variable cannot be Generic");
    DEMAND(in, space != SPACE_PRIVATE || ir_size(in->ir, type->llvm) <= MAX_PRIVATE_MEMORY,
           "the variable is too large");
    if (is_imported) {
        check_import(in, linkage.name);
        DEMAND(in, !is_taken(in, linkage.name), "'%s' is declared twice", linkage.name);
    }
    Value variable = LLVMAddGlobalInAddressSpace(in->ir->module, type->llvm, is_imported ? linkage.name : "", space);
    LLVMSetAlignment(variable, alignment_of_variable(in, type));
    LLVMSetGlobalConstant(variable, space == SPACE_CONSTANT ||
                                        (space != SPACE_LOCAL && decoration_of(in->result, SpvDecorationConstant)));
    if (!is_imported) {
        name_definition(in, variable, linkage);
        give_host_name(in, variable);
        LLVMSetInitializer(variable, (space == SPACE_LOCAL ? LLVMGetUndef : LLVMConstNull)(type->llvm));
    }
    return variable;
}

static Value make_variable(struct instruction *in)
{
    const uint32_t *built_in = decoration_of(in->result, SpvDecorationBuiltIn);
    take_word(in); /* the storage class, which its type has too */
    if (built_in)
        return read_built_in_variable(in, *built_in);
    return (in->result->owner ? make_private_variable : make_global_variable)(in, pointee_of(in, in->type));
}

/* This comes after the variable is defined, since it may hold its own address. */
void initialize_variable(struct spirv *module, const uint32_t *at)
{
    struct instruction in = open_instruction(module, at);
    Value variable = LLVMIsAGlobalVariable(in.result->value);
    take_word(&in);
    if (!variable || !has_more(&in))
        return;
    Value value = take_initializer(&in, pointee_of(&in, in.result->type)).value;
    DEMAND(&in, LLVMIsAConstant(value), "the initializer cannot be computed before the program runs");
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != SPACE_LOCAL)
        LLVMSetInitializer(variable, value);
    else /* compilers write a null where they mean none */
        DEMAND(&in, LLVMIsNull(value), "a Workgroup variable cannot have an initializer");
}

static Value import_function(const struct instruction *in, const char *name, Type type)
{
    if (strncmp(name, "llvm.", strlen("llvm.")) == 0) /* which only a kernel that calls it is refused for */
        name = job_format(in->module->job, "imported %s", name);
    check_import(in, name);
    Value earlier = LLVMGetNamedFunction(in->ir->module, name);
    Type known = earlier ? LLVMGlobalGetValueType(earlier) : builtins_type(in->ir->context, name);
    DEMAND(in, (!known || known == type) && !LLVMGetNamedGlobal(in->ir->module, name), "'%s' has another type", name);
    return earlier ? earlier : LLVMAddFunction(in->ir->module, name, type);
}

/* A module may bring its own version of a device library's function, for devices that lack it. */
static bool is_stand_in(const struct instruction *in, const char *name, Type type)
{
    return strncmp(name, "__devicelib_", strlen("__devicelib_")) == 0 && builtins_type(in->ir->context, name) == type;
}

static Value make_function(struct instruction *in)
{
    struct function *function = in->result->function;
    struct linkage linkage = linkage_of(in);
    take_word(in); /* its hints */
    function->type = take_type(in);
    DEMAND(in, function->type->kind == SpvOpTypeFunction && function->type->element->llvm == in->llvm,
           "the function has the wrong type");
    spend(in, function->type->count);
    if (is_stand_in(in, linkage.name, function->type->llvm))
        function->labels.count = 0;
    if (function->labels.count)
        name_definition(in, function->llvm = LLVMAddFunction(in->ir->module, "", function->type->llvm), linkage);
    else
        function->llvm = import_function(in, linkage.name, function->type->llvm);
    set_up_function(in->ir, function->llvm, LLVMSPIRFUNCCallConv);
    return NULL;
}

void set_up_function(const struct ir *ir, Value function, LLVMCallConv convention)
{
    LLVMSetFunctionCallConv(function, convention);
    ir_add_attribute(ir, function, LLVMAttributeFunctionIndex, "nounwind", 0);
    ir_add_attribute(ir, function, LLVMAttributeFunctionIndex, "convergent", 0);
}

static void pass_by_value(struct instruction *in, Value function, unsigned index)
{
    DEMAND(in, is_of_class(in->type, 'p'), "it is ByVal, but no pointer");
    const struct type *type = pointee_of(in, in->type);
    DEMAND(in, ir_size(in->ir, type->llvm) <= INT32_MAX, "it is too large to pass by value");
    unsigned kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAddAttributeAtIndex(function, index, LLVMCreateTypeAttribute(in->ir->context, kind, type->llvm));
    ir_add_attribute(in->ir, function, index, "align", alignment_of_variable(in, type));
}

static Value make_parameter(struct instruction *in)
{
    struct function *function = in->result->owner;
    DEMAND(in, function && !in->module->label, "it does not follow OpFunction");
    unsigned index = function->parameters.count;
    DEMAND(in, index < function->type->count, "the function's type has no more parameters");
    list_add(in->ir->arena, &function->parameters, in->result);
    if (decoration_of(in->result, PARAMETER_ATTRIBUTE(ByVal))) {
        spend(in, function->type->count); /* LLVM copies a function's attributes to add one */
        pass_by_value(in, function->llvm, index + 1);
    }
    return LLVMGetParam(function->llvm, index);
}

static const struct operation symbols[] = {
    { SpvOpVariable, "p*", make_variable },
    { SpvOpFunction, "v", make_function },
    { SpvOpFunctionParameter, "a", make_parameter },
    { SpvOpFunctionEnd, "-" },
};
FAMILY(spirv_symbols, DECLARATION, symbols);
