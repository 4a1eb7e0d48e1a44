#include "device/cpu/thread.h"
#include "core/device.h"
#include "core/thread_slot.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    STACK_FOR_KERNELS = 3 << 19, /* generated code may spill about 1 MiB */
    ARENA_STEP = 1 << 21,        /* pages cost nothing until they are touched */
    LARGE_ARENA = 1 << 26,       /* not kept for a kernel that needs far less */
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

char *thread_arena(size_t size)
{
    struct thread *thread = this_thread();
    if (!thread)
        return NULL;
    if (size < thread->arena_size && (thread->arena_size < LARGE_ARENA || size > thread->arena_size / 16))
        return thread->arena;
    unmap_arena(thread);
    size = roundup(size + 1, ARENA_STEP);
    char *arena = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (arena == MAP_FAILED)
        return NULL;
    madvise(arena, ARENA_STEP, MADV_NOHUGEPAGE); /* most kernels touch only a few pages */
    thread->arena_size = size;
    return thread->arena = arena;
}
