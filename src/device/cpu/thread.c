#include "device/cpu/thread.h"
#include "core/device.h"
#include "core/thread_slot.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    STACK_FOR_KERNELS = 3 << 19, /* generated code may spill about 1 MiB */
    ARENA_STEP = 1 << 21,        /* pages cost nothing until they are touched */
    LARGE_ARENA = 1 << 26,       /* not kept for a kernel that needs far less */
    MARGIN = 1 << 13,
};

struct thread {
    uintptr_t stack_begin, stack_end;
    char *arena;
    size_t arena_size;
};

static struct thread_slot own;

static void unmap_arena(struct thread *thread)
{
    if (thread->arena)
        munmap(thread->arena, thread->arena_size);
    thread->arena = NULL;
    thread->arena_size = 0;
}

static void forget_thread(void *thread)
{
    unmap_arena(thread);
    free(thread);
}

__attribute__((constructor)) static void set_up(void)
{
    thread_slot_create(&own, forget_thread);
}

static struct thread *this_thread(void)
{
    struct thread *thread = thread_slot_get(&own);
    if (thread || !(thread = calloc(1, sizeof *thread)))
        return thread;
    pthread_attr_t attributes;
    if (!pthread_getattr_np(pthread_self(), &attributes)) {
        void *stack;
        size_t size;
        pthread_attr_getstack(&attributes, &stack, &size);
        pthread_attr_destroy(&attributes);
        thread->stack_begin = (uintptr_t)stack;
        thread->stack_end = (uintptr_t)stack + size;
    }
    if (thread_slot_set(&own, thread))
        return thread;
    free(thread);
    return NULL;
}

bool device_accepts_help(cl_device_id device)
{
    if (device->parent)
        return false; /* a sub-device's commands stay on its own cores */
    /* On a coroutine's stack, whose size we cannot know, the position is outside the thread's. */
    struct thread *thread = this_thread();
    uintptr_t position = (uintptr_t)__builtin_frame_address(0);
    return thread && position > thread->stack_begin + STACK_FOR_KERNELS && position < thread->stack_end;
}

static bool map_arena(struct thread *thread, size_t size)
{
    char *arena = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (arena == MAP_FAILED)
        return false;
    madvise(arena, ARENA_STEP, MADV_NOHUGEPAGE); /* most kernels touch only a few pages */
    thread->arena = memset(arena, 0, MARGIN);
    thread->arena_size = size;
    return true;
}

/* A masked access takes hundreds of cycles if an idle lane points to a page that is absent, as those of a scan's
 * `scratch[id - distance]` would. So the pages at both ends are touched. */
char *thread_arena(size_t size)
{
    struct thread *thread = this_thread();
    if (!thread)
        return NULL;
    size_t last = MARGIN + size;
    if (last >= thread->arena_size || (thread->arena_size >= LARGE_ARENA && last <= thread->arena_size / 16)) {
        unmap_arena(thread);
        if (!map_arena(thread, roundup(last + 1, ARENA_STEP)))
            return NULL;
    }
    thread->arena[last] = 0;
    return thread->arena + MARGIN;
}
