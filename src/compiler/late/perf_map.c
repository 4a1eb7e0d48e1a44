#include "compiler/late/perf_map.h"
#include "base/setting.h"
#include "compiler/support/job.h"

#include <fcntl.h>
#include <inttypes.h>
#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <string.h>
#include <unistd.h>

static void write_line(uintptr_t address, uint64_t size, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file >= 0) {
        dprintf(file, "%" PRIxPTR " %" PRIx64 " %.*s\n", address, size, (int)strcspn(name, "\n"), name);
        close(file);
    }
}

void perf_map_add(struct bytes object, const char *entry_symbol, const void *entry)
{
    if (!setting_is_on("CHARCL_PERF") && !setting_is_on("PERF_BUILDID_DIR")) /* which perf sets for its children */
        return;
    char *error = NULL;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(object.data, object.size, "", false);
    LLVMBinaryRef file = LLVMCreateBinary(buffer, NULL, &error);
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(file);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(file);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(file, symbol); LLVMMoveToNextSymbol(symbol)) {
        if (strcmp(LLVMGetSymbolName(symbol), entry_symbol) == 0) { /* its whole section, for what was not inlined */
            LLVMMoveToContainingSection(section, symbol);
            write_line((uintptr_t)entry - LLVMGetSymbolAddress(symbol), LLVMGetSectionSize(section), entry_symbol);
        }
    }
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(file);
    LLVMDisposeMemoryBuffer(buffer);
}
