#include "compiler/driver/generate.h"
#include "compiler/frontend/portable.h"
#include "compiler/lower/extract.h"
#include "compiler/support/llvm_gaps.h"
#include "compiler/store/record.h"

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

static LLVMCodeGenOptLevel code_level(const struct lowering *lowering)
{
    if (lowering->is_debugged || lowering->layout.is_draft)
        return LLVMCodeGenLevelNone;
    return lowering->recipe->tuned || lowering->layout.is_final ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelLess;
}

struct bytes generate_kernel(struct job *job, struct generation *generation)
{
    struct bytes code = { 0 };
    struct lowering lowering = {
        .module = extract_kernel(job, generation->binary, generation->interface, generation->kernel),
        .kernel = &generation->interface->kernels[generation->kernel],
        .recipe = generation->recipe,
        .target = target_get(),
        .remarks = generation->remarks,
        .hook = generation->hook,
    };
    if (!lowering.module)
        return code;
    struct recipe simplest = { generation->recipe->geometry, .choices.lanes = 1, .checked = generation->recipe->checked };
    if ((lowering.is_debugged = LLVMGetNamedMetadata(lowering.module, DEBUGGED_METADATA, strlen(DEBUGGED_METADATA))))
        lowering.recipe = &simplest;
    LLVMCodeGenOptLevel level = code_level(&lowering);
    lowering.machine = target_take_machine(level);
    bool is_lowered = lower_kernel(&lowering);
    target_return_machine(lowering.machine, level);
    if (is_lowered) {
        const char *symbol = entry_symbol(job, lowering.kernel);
        LLVMSetValueName2(LLVMGetNamedFunction(lowering.module, KERNEL_ENTRY_NAME), symbol, strlen(symbol));
        generation->layout = lowering.layout;
        generation->proposals = lowering.proposals;
        code = emit(job, code_level(&lowering), lowering.module, generation->product);
    } else {
        job_error(job, "kernel '%s': %s", lowering.kernel->name, lowering.error);
    }
    LLVMDisposeModule(lowering.module);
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
