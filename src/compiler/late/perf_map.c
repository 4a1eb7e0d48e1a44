#include "compiler/late/perf_map.h"
#include "base/setting.h"
#include "compiler/support/job.h"
#include "compiler/support/llvm_gaps.h"

#include <fcntl.h>
#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Object.h>
#include <string.h>
#include <unistd.h>

bool perf_wants_lines(void)
{
    return setting_is("CHARCL_PERF", "lines");
}

LLVMMetadataRef lines_for_perf(const struct ir *ir, const char *kernel)
{
    return perf_wants_lines() ? LLVMGetSubprogram(LLVMGetNamedFunction(ir->module, kernel)) : NULL;
}

/* A run of code whose end is not yet known. */
struct stretch {
    FILE *map;
    const char *symbol;
    uintptr_t section, start;
    char place[256]; /* its source line, or nothing */
};

static void end_stretch(const struct stretch *stretch, uint64_t offset)
{
    if (offset > stretch->start)
        fprintf(stretch->map, "%" PRIxPTR " %" PRIx64 " %.*s%.*s\n", stretch->section + stretch->start,
                offset - stretch->start, (int)strcspn(stretch->symbol, "\n"), stretch->symbol,
                (int)strcspn(stretch->place, "\n"), stretch->place);
}

static void begin_line(void *context, uint64_t offset, const char *file, unsigned line)
{
    struct stretch *stretch = context;
    char place[sizeof stretch->place] = "";
    if (line)
        snprintf(place, sizeof place, " %s:%u", basename(file), line);
    if (strcmp(place, stretch->place) == 0)
        return;
    end_stretch(stretch, offset);
    stretch->start = offset;
    memcpy(stretch->place, place, sizeof place);
}

static void write_section(LLVMBinaryRef file, const char *symbol, uintptr_t address, uint64_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return;
    struct stretch stretch = { fdopen(descriptor, "a"), symbol, address };
    if (!stretch.map) {
        close(descriptor);
        return;
    }
    setlinebuf(stretch.map); /* other threads append too */
    if (perf_wants_lines())
        llvm_visit_lines(file, symbol, begin_line, &stretch);
    end_stretch(&stretch, size);
    fclose(stretch.map);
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
            write_section(file, entry_symbol, (uintptr_t)entry - LLVMGetSymbolAddress(symbol),
                          LLVMGetSectionSize(section));
        }
    }
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(file);
    LLVMDisposeMemoryBuffer(buffer);
}
