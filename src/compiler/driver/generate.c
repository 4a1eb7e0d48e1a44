#include "compiler/driver/generate.h"
#include "compiler/frontend/portable.h"
#include "compiler/lower/extract.h"
#include "compiler/store/record.h"
#include "compiler/support/llvm_gaps.h"

#include <llvm-c/Core.h>
#include <string.h>

/* The prefix keeps a kernel named `memcpy` or `sinf` apart from the functions that its code calls. */
const char *entry_symbol(struct job *job, const struct kernel_description *kernel)
{
    return job_format(job, "kernel.%s", kernel->name);
}

static struct bytes emit(struct job *job, LLVMCodeGenOptLevel level, LLVMModuleRef module, enum product product)
{
    if (product == PRODUCT_NONE)
        return (struct bytes){ "", 0 };
    char *message;
    LLVMMemoryBufferRef buffer;
    LLVMTargetMachineRef machine = target_take_machine(level);
    bool has_failed = LLVMTargetMachineEmitToMemoryBuffer(
        machine, module, product == PRODUCT_ASSEMBLY ? LLVMAssemblyFile : LLVMObjectFile, &message, &buffer);
    target_return_machine(machine, level);
    if (has_failed) {
        job_error(job, "%s", message);
        LLVMDisposeMessage(message);
        return (struct bytes){ 0 };
    }
    struct bytes code =
        copy_bytes(&job->arena, (struct bytes){ LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer) });
    LLVMDisposeMemoryBuffer(buffer);
    return job->has_failed ? (struct bytes){ 0 } : code;
}

static LLVMCodeGenOptLevel code_level(const struct kernel_source *source, const struct code_layout *layout)
{
    if (source->is_debugged || layout->is_draft)
        return LLVMCodeGenLevelNone;
    return source->recipe->tuned || layout->is_final ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelLess;
}

struct bytes generate_kernel(struct job *job, struct generation *generation)
{
    struct bytes code = { 0 };
    struct remarks remarks = generation->remarks ? *generation->remarks : (struct remarks){ 0 };
    remarks.is_detailed = generation->is_detailed;
    remarks.kernel = generation->interface->kernels[generation->kernel].name;
    struct kernel_source source = {
        .module = extract_kernel(job, generation->binary, generation->interface, generation->kernel),
        .kernel = &generation->interface->kernels[generation->kernel],
        .recipe = generation->recipe,
        .target = generation->target ? generation->target : target_get(),
        .remarks = generation->remarks ? &remarks : NULL,
        .hook = generation->hook,
    };
    if (!source.module)
        return code;
    struct recipe simplest = { generation->recipe->geometry, .choices.lanes = 1,
                               .checked = generation->recipe->checked };
    if ((source.is_debugged = LLVMGetNamedMetadata(source.module, DEBUGGED_METADATA, strlen(DEBUGGED_METADATA))))
        source.recipe = &simplest;
    LLVMCodeGenOptLevel level = code_level(&source, &(struct code_layout){ 0 });
    source.machine = target_take_machine(level);
    struct lowered lowered = lower_kernel(&source);
    target_return_machine(source.machine, level);
    if (!*lowered.error) {
        const char *symbol = entry_symbol(job, source.kernel);
        LLVMSetValueName2(LLVMGetNamedFunction(source.module, KERNEL_ENTRY_NAME), symbol, strlen(symbol));
        generation->layout = lowered.layout;
        generation->proposals = lowered.proposals;
        code = emit(job, code_level(&source, &lowered.layout), source.module, generation->product);
    } else {
        job_error(job, "kernel '%s': %s", source.kernel->name, lowered.error);
    }
    LLVMDisposeModule(source.module);
    return code;
}

struct bytes generate_variables(struct job *job, struct bytes binary)
{
    LLVMModuleRef module = extract_variables(job, binary);
    if (!module)
        return (struct bytes){ 0 };
    LLVMTargetMachineRef machine = target_take_machine(LLVMCodeGenLevelNone);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    target_return_machine(machine, LLVMCodeGenLevelNone);
    LLVMSetTarget(module, target_get()->triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    llvm_drop_address_classes(module);
    struct bytes object = emit(job, LLVMCodeGenLevelNone, module, PRODUCT_OBJECT);
    LLVMDisposeModule(module);
    return object;
}
