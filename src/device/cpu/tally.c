#include "device/cpu/tally.h"
#include "core/memory.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>

enum { LARGEST_TALLY = 1 << 20, BYTES_FOR_EACH_ITEM = 16, FEWEST_ITEMS = 64 };

/* NULL where the host, or a pointer kept in memory, may see the additions while the kernel runs. */
static cl_mem unwatched_buffer(const struct arguments *arguments, struct tallied tallied)
{
    cl_mem mem = (cl_mem)arguments->slots[tallied.arg].object;
    if (!object_is(mem, OBJECT_MEMORY))
        return NULL;
    cl_mem whole = mem->parent ? mem->parent : mem;
    return whole->has_device_address || whole->flags & CL_MEM_USE_HOST_PTR ? NULL : mem;
}

size_t tallies_plan(struct box *box, const struct code_layout *layout, const struct arguments *arguments,
                    uint64_t items)
{
    size_t total = 0;
    for (unsigned i = 0; i < layout->tally_count && items >= FEWEST_ITEMS; i++) {
        cl_mem mem = unwatched_buffer(arguments, layout->tallied[i]);
        if (mem && mem->size <= LARGEST_TALLY && mem->size / BYTES_FOR_EACH_ITEM <= items)
            box->tallies[i].size = mem->size - mem->size % layout->tallied[i].word_size;
        total += roundup(box->tallies[i].size, ABI_ALIGNMENT);
    }
    return total;
}

void tallies_open(struct box *box, const struct code_layout *layout, char *memory)
{
    for (struct tally *tally = box->tallies; tally < box->tallies + layout->tally_count; tally++) {
        tally->sums = memset(memory, 0, tally->size);
        memory += roundup(tally->size, ABI_ALIGNMENT);
    }
}

#define ADD_UP(word, counters, tally)                           \
    for (size_t at = 0; at < (tally).size / sizeof(word); at++) \
        if (((word *)(tally).sums)[at])                         \
            atomic_fetch_add((_Atomic word *)(counters) + at, ((word *)(tally).sums)[at]);

void tallies_close(const struct box *box, const struct code_layout *layout, const struct arguments *arguments)
{
    for (unsigned i = 0; i < layout->tally_count; i++) {
        struct tallied tallied = layout->tallied[i];
        void *counters = (void *)arguments->extents[tallied.arg].begin;
        if (tallied.word_size == sizeof(uint32_t)) {
            ADD_UP(uint32_t, counters, box->tallies[i])
        } else {
            ADD_UP(uint64_t, counters, box->tallies[i])
        }
    }
}
