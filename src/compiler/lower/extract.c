#include "compiler/lower/extract.h"
#include "compiler/frontend/portable.h"
#include "compiler/support/build.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <string.h>
#include <sys/param.h>

enum { KERNELS_IN_A_PART = 256, PARTS_IN_A_STEP = 8 };

struct shared_variables {
    struct list list;
    struct map seen;
};

/* Constant data that a variable points to is shared with it, so that both have one address in all kernels. */
static void share(struct job *job, struct shared_variables *shared, Value value)
{
    if (!LLVMIsAConstant(value) || LLVMIsAFunction(value) || !ir_operand_count(value) || map_get(&shared->seen, value))
        return;
    map_put(&job->arena, &shared->seen, value, value);
    if (LLVMIsAGlobalVariable(value))
        list_add(&job->arena, &shared->list, value);
    FOR(i, ir_operand_count(value))
        share(job, shared, ir_operand(value, i));
}

static struct list shared_variables(struct job *job, LLVMModuleRef module)
{
    struct shared_variables shared = { 0 };
    FOR_GLOBALS(variable, module) {
        if (ir_name_starts(variable, "llvm.")) /* lists of symbols, which would keep them all */
            LLVMDeleteGlobal(variable);
        else if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SPACE_GLOBAL && !LLVMIsGlobalConstant(variable))
            share(job, &shared, variable);
    }
    return shared.list;
}

static void make_internal(Value symbol)
{
    if (!LLVMIsDeclaration(symbol)) {
        LLVMSetLinkage(symbol, LLVMInternalLinkage);
        LLVMSetComdat(symbol, NULL);
    }
}

/* The linker copies what is external and what that reaches, and never reads the bodies of other functions. */
static LLVMModuleRef keep_only(struct job *job, LLVMModuleRef whole, Value *roots, unsigned count)
{
    FOR_FUNCTIONS(function, whole)
        make_internal(function);
    FOR_GLOBALS(variable, whole)
        make_internal(variable);
    FOR(i, count)
        LLVMSetLinkage(roots[i], LLVMExternalLinkage);
    LLVMModuleRef part = LLVMModuleCreateWithNameInContext("", job_context(job));
    return LLVMLinkModules2(part, whole) ? NULL : part;
}

/* No function is called through its address, though blocks hold one. That of a block's kernel becomes its index. */
static void replace_address(struct job *job, Value function, const struct interface *interface)
{
    struct list calls = { 0 };
    bool is_taken = false;
    FOR_USES(use, function) {
        Value user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) && use == LLVMGetOperandUse(user, ir_operand_count(user) - 1))
            list_add(&job->arena, &calls, user);
        else
            is_taken = true;
    }
    if (!is_taken)
        return;

    uint32_t index = 0;
    FOR(i, interface ? interface->block_count : 0)
        if (strcmp(interface->kernels[interface->kernel_count + i].name, ir_name(function)) == 0)
            index = interface->kernel_count + i;
    Value number = LLVMConstInt(LLVMInt64TypeInContext(job_context(job)), index, false);
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(number, LLVMTypeOf(function)));
    FOR_EACH(Value, call, calls)
        LLVMSetOperand(call, ir_operand_count(call) - 1, function);
}

static LLVMModuleRef extract_kernels(struct job *job, struct bytes binary, const struct kernel_description *kernels,
                                     unsigned count)
{
    LLVMModuleRef whole = portable_open(job, binary);
    if (!whole)
        return NULL;
    struct list variables = shared_variables(job, whole);
    FOR(i, variables.count) {
        Value variable = variables.items[i];
        Value declaration = LLVMAddGlobalInAddressSpace(whole, LLVMGlobalGetValueType(variable),
                                                        job_format(job, VARIABLE_PREFIX "%u.%s", i, ir_name(variable)),
                                                        LLVMGetPointerAddressSpace(LLVMTypeOf(variable)));
        LLVMSetAlignment(declaration, LLVMGetAlignment(variable));
        LLVMReplaceAllUsesWith(variable, declaration);
    }
    Value *roots = NEW(&job->arena, Value, count);
    FOR(i, count)
        roots[i] = LLVMGetNamedFunction(whole, kernels[i].name);
    return keep_only(job, whole, roots, count);
}

LLVMModuleRef extract_kernel(struct job *job, struct bytes binary, const struct interface *interface, uint32_t index)
{
    LLVMModuleRef part =
        extract_kernels(job, interface->parts ? interface->parts[index] : binary, &interface->kernels[index], 1);
    if (part)
        FOR_FUNCTIONS(function, part)
            replace_address(job, function, interface);
    return part;
}

static Value constant_text(const struct ir *ir, const char *text, size_t length)
{
    Value bytes = LLVMConstStringInContext2(ir->context, text, length, false);
    Value global = LLVMAddGlobal(ir->module, LLVMTypeOf(bytes), "");
    LLVMSetInitializer(global, bytes);
    return global;
}

/* Constant data is nameless there, so that the host cannot write to it. */
static Value table_row(const struct ir *ir, Value variable)
{
    unsigned length = 0;
    struct list host = ir_global_metadata(ir, variable, HOST_NAME_METADATA);
    bool is_constant = LLVMIsGlobalConstant(variable);
    const char *name = is_constant ? "" : ir_name(variable);
    const char *host_name = host.count && !is_constant ? LLVMGetMDString(host.items[0], &length) : "";
    return LLVMConstStructInContext(ir->context,
                                    VALUES(LLVMConstPointerCast(variable, ir->ptr),
                                           ir_i64(ir, ir_size(ir, LLVMGlobalGetValueType(variable))),
                                           constant_text(ir, name, strlen(name)), constant_text(ir, host_name, length)),
                                    false);
}

LLVMModuleRef extract_variables(struct job *job, struct bytes binary)
{
    LLVMModuleRef whole = portable_open(job, binary);
    if (!whole)
        return NULL;
    FOR_FUNCTIONS(function, whole)
        replace_address(job, function, NULL);
    struct list variables = shared_variables(job, whole);
    struct ir ir;
    ir_open(&ir, whole, &job->arena);
    Type row = LLVMStructTypeInContext(ir.context, TYPES(ir.ptr, ir.i64, ir.ptr, ir.ptr), false);
    Value *rows = NEW(&job->arena, Value, variables.count + 1);
    FOR(i, variables.count)
        rows[i] = table_row(&ir, variables.items[i]);
    rows[variables.count] = LLVMConstNull(row);
    Value table = LLVMAddGlobal(whole, LLVMArrayType2(row, variables.count + 1), VARIABLES_TABLE);
    LLVMSetInitializer(table, LLVMConstArray2(row, rows, variables.count + 1));
    ir_close(&ir);
    return keep_only(job, whole, &table, 1);
}

/* Goes in steps, since each cut reads the names of all that it is cut from. Stops where kernels share most of that. */
static void divide(struct job *job, struct bytes binary, struct interface *interface, unsigned first, unsigned end)
{
    unsigned step = (end - first - 1) / PARTS_IN_A_STEP + 1;
    for (unsigned at = first; at < end; at++)
        interface->parts[at] = binary;
    for (unsigned at = first; at < end && end - first > KERNELS_IN_A_PART; at += step) {
        unsigned count = MIN(step, end - at);
        LLVMModuleRef module = extract_kernels(job, binary, &interface->kernels[at], count);
        if (!module)
            return;
        struct bytes part = portable_write(job, module, MODULE_EXECUTABLE);
        LLVMDisposeModule(module);
        if (part.size > binary.size / 2)
            return;
        divide(job, part, interface, at, at + count);
    }
}

void divide_program(struct job *job, struct bytes binary, struct interface *interface)
{
    if (interface_total(interface) <= KERNELS_IN_A_PART)
        return;
    interface->parts = NEW(&job->arena, struct bytes, interface_total(interface));
    divide(job, binary, interface, 0, interface_total(interface));
}
