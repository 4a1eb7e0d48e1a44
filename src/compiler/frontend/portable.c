#include "compiler/frontend/portable.h"
#include "compiler/store/container.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>

static LLVMMemoryBufferRef buffer_over(struct bytes bytes)
{
    return LLVMCreateMemoryBufferWithMemoryRange(bytes.data, bytes.size, "", false);
}

struct bytes portable_write(struct job *job, LLVMModuleRef module, enum module_kind kind)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    struct bytes bitcode = { LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer) };
    struct bytes binary = container_wrap(&job->arena, kind, bitcode);
    LLVMDisposeMemoryBuffer(buffer);
    return binary;
}

bool portable_verify(struct job *job, LLVMModuleRef module)
{
    char *message;
    bool failed = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    if (failed)
        job_error(job, "the program is ill-formed: %s", message);
    LLVMDisposeMessage(message);
    return !failed;
}

LLVMModuleRef portable_parse(struct job *job, struct bytes bitcode)
{
    LLVMModuleRef module;
    LLVMMemoryBufferRef buffer = buffer_over(bitcode);
    bool failed = LLVMParseBitcodeInContext2(job_context(job), buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    return !failed && portable_verify(job, module) ? module : NULL;
}

LLVMModuleRef portable_open(struct job *job, struct bytes binary)
{
    LLVMModuleRef module;
    bool failed = LLVMGetBitcodeModuleInContext2(job_context(job), buffer_over(container_bitcode(binary)), &module);
    return failed ? NULL : module;
}

LLVMModuleRef portable_link(struct job *job, const struct bytes *binaries, size_t count)
{
    LLVMModuleRef whole = NULL;
    FOR(i, count) {
        LLVMModuleRef part = portable_parse(job, container_bitcode(binaries[i]));
        if (!part || (whole && LLVMLinkModules2(whole, part)))
            return NULL;
        whole = whole ? whole : part;
    }
    return whole;
}
