/* Fails each allocation that libcharcl.so makes for a thread, in turn. Every call must then succeed or give an error
 * code, results must be right, and nothing may leak. The compiler's own allocations are left alone. */
#include "support/commands.h"
#include "support/host.h"
#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>

enum { ITEMS = 256, MAX_BLOCKS = 512 };

static _Thread_local bool is_watched;
static long allocations_left; /* the one that takes it from 0 to -1 fails */
static void *_Atomic live_blocks[MAX_BLOCKS];

/* Sanitizers bring an allocator of their own. */
#if !IS_SANITIZED
#define INTERPOSED __attribute__((visibility("default")))
#define BY_DRIVER is_driver(__builtin_return_address(0))
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t),
    *__libc_memalign(size_t, size_t);
void __libc_free(void *);

static bool is_driver(const void *caller)
{
    Dl_info info;
    return is_watched && dladdr(caller, &info) && strstr(info.dli_fname, "libcharcl.so");
}

static void replace_block(void *old, void *new)
{
    FOR(i, MAX_BLOCKS)
        if (live_blocks[i] == old && atomic_compare_exchange_strong(&live_blocks[i], &(void *){ old }, new))
            return;
    EXPECT(old);
}

static void *track(void *block)
{
    replace_block(NULL, block);
    return block;
}

#define ALLOCATE(call) (!BY_DRIVER ? (call) : allocations_left-- == 0 ? (errno = ENOMEM, NULL) : track(call))

INTERPOSED void *malloc(size_t size)
{
    return ALLOCATE(__libc_malloc(size));
}

INTERPOSED void *calloc(size_t count, size_t size)
{
    return ALLOCATE(__libc_calloc(count, size));
}

INTERPOSED void *reallocarray(void *old, size_t count, size_t size)
{
    void *block = ALLOCATE(__libc_realloc(old, count * size));
    if (block && old)
        replace_block(old, NULL);
    return block;
}

INTERPOSED int posix_memalign(void **block, size_t alignment, size_t size)
{
    return (*block = ALLOCATE(__libc_memalign(alignment, size))) ? 0 : ENOMEM;
}

INTERPOSED char *strdup(const char *string)
{
    size_t size = strlen(string) + 1;
    char *copy = ALLOCATE(__libc_malloc(size));
    return copy ? memcpy(copy, string, size) : NULL;
}

INTERPOSED void free(void *block)
{
    if (block)
        replace_block(block, NULL);
    __libc_free(block);
}

INTERPOSED void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    if (BY_DRIVER && allocations_left-- == 0)
        return errno = ENOMEM, MAP_FAILED;
    return mmap64(address, size, protection, flags, file, offset);
}
#endif

/* Ends the scenario, which has then met its failure. */
#define TRY(call)                                                                               \
    do {                                                                                        \
        cl_int error_ = (call);                                                                 \
        if (error_) {                                                                           \
            EXPECT_THAT(allocations_left < 0 && is_shortage(error_), #call " gave %d", error_); \
            return false;                                                                       \
        }                                                                                       \
    } while (0)
#define TRY_MAKE(release, function, ...)                     \
    ({                                                       \
        cl_int status_;                                      \
        __auto_type made_ = function(__VA_ARGS__, &status_); \
        TRY(status_);                                        \
        (__typeof__(made_))defer(t, release, made_);         \
    })

static bool is_shortage(cl_int error)
{
    return error == CL_OUT_OF_HOST_MEMORY || error == CL_OUT_OF_RESOURCES ||
           error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

static void ignore_event(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

static void ignore(void *block)
{
    (void)block;
}

static void open_and_release(void *gate)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
    release_event(gate);
}

static bool open_queue(struct fixture *t)
{
    cl_device_id parts[2];
    TRY(clCreateSubDevices(t->device, (cl_device_partition_property[]){ CL_DEVICE_PARTITION_EQUALLY, 1, 0 }, 2, parts,
                           NULL));
    FOR(i, 2)
        OWN(t, parts[i]);
    cl_context_properties platform[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)t->platform, 0 };
    t->context = TRY_MAKE(release_context, clCreateContext, platform, 1, &t->device, NULL, NULL);
    t->queue =
        TRY_MAKE(release_queue, clCreateCommandQueueWithProperties, t->context, t->device, (cl_properties[]){ 0 });
    return true;
}

static bool use_memory(struct fixture *t, cl_mem x)
{
    TRY_MAKE(release_mem, clCreateSubBuffer, x, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ 0, 4 });
    TRY_MAKE(release_mem, clCreateBufferWithProperties, t->context, (cl_properties[]){ 0 }, 0, 1 << 26, NULL);
    TRY_MAKE(release_mem, clCreateImage2D, t->context, 0, &(cl_image_format){ CL_R, CL_FLOAT }, 4, 4, 0, NULL);
    TRY_MAKE(release_mem, clCreatePipe, t->context, 0, 4, 4, NULL);
    TRY_MAKE(release_sampler, clCreateSamplerWithProperties, t->context, (cl_properties[]){ 0 });
    cl_int error;
    void *mapped = clEnqueueMapBuffer(t->queue, x, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL, &error);
    TRY(error);
    TRY(clEnqueueUnmapMemObject(t->queue, x, mapped, 0, NULL, NULL));
    void *shared = clSVMAlloc(t->context, 0, 64, 0);
    TRY(shared ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
    TRY(clEnqueueSVMFree(t->queue, 1, &shared, NULL, NULL, 0, NULL, NULL));
    return true;
}

/* Adds 1 and then 10. */
static bool use_events(struct fixture *t, cl_kernel kernel)
{
    cl_event gate = TRY_MAKE(open_and_release, clCreateUserEvent, t->context), events[2];
    cl_event waits[] = { gate, gate, gate, gate, gate };
    cl_semaphore_khr semaphore = TRY_MAKE(release_semaphore, EXTENSION(clCreateSemaphoreWithPropertiesKHR), t->context,
                                          (cl_properties[]){ CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0 });
    TRY(clSetEventCallback(gate, CL_COMPLETE, ignore_event, NULL));
    FOR(i, 2) {
        TRY(clSetKernelArg(kernel, 1, 4, &(cl_int){ i ? 10 : 1 }));
        TRY(clEnqueueNDRangeKernel(t->queue, kernel, 1, NULL, &(size_t){ ITEMS }, NULL, COUNT(waits), waits,
                                   &events[i]));
        OWN(t, events[i]);
    }
    TRY(clEnqueueNativeKernel(t->queue, ignore, waits, sizeof waits, 0, NULL, NULL, 0, NULL, NULL));
    TRY(EXTENSION(clEnqueueSignalSemaphoresKHR)(t->queue, 1, &semaphore, NULL, 0, NULL, NULL));
    TRY(EXTENSION(clEnqueueWaitSemaphoresKHR)(t->queue, 1, &semaphore, NULL, 0, NULL, NULL));
    TRY(clSetUserEventStatus(gate, CL_COMPLETE));
    TRY(clWaitForEvents(2, events));
    return true;
}

/* Adds 10 and then 100. */
static bool use_command_buffer(struct fixture *t, cl_kernel kernel)
{
    cl_command_buffer_khr commands =
        TRY_MAKE(release_command_buffer, EXTENSION(clCreateCommandBufferKHR), 1, &t->queue,
                 (cl_properties[]){ CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0 });
    cl_mutable_dispatch_config_khr config = { .num_args = 1,
                                              .arg_list = &(cl_mutable_dispatch_arg_khr){ 1, 4, &(cl_int){ 100 } } };
    cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
    cl_event gate = TRY_MAKE(open_and_release, clCreateUserEvent, t->context), events[2];
    TRY(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, (cl_properties[]){ 0 }, kernel, 1, NULL,
                                             &(size_t){ ITEMS }, NULL, 0, NULL, NULL, &config.command));
    TRY(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    FOR(i, 2) {
        TRY(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 1, &gate, &events[i]));
        OWN(t, events[i]);
        TRY(EXTENSION(clUpdateMutableCommandsKHR)(commands, 1, &type, (const void *[]){ &config }));
    }
    TRY(clSetUserEventStatus(gate, CL_COMPLETE));
    TRY(clWaitForEvents(2, events));
    return true;
}

static bool use_kernels(struct fixture *t)
{
    const char *source =
        "kernel void k(global int *x, int add, local int *through)"
        "{ through[get_local_id(0)] = add; barrier(CLK_LOCAL_MEM_FENCE); x[get_global_id(0)] += *through; }";
    cl_int words[ITEMS] = { 0 };
    cl_mem x = TRY_MAKE(release_mem, clCreateBuffer, t->context, CL_MEM_COPY_HOST_PTR, sizeof words, words);
    cl_program program = TRY_MAKE(release_program, clCreateProgramWithSource, t->context, 1, &source, NULL);
    TRY(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel original = TRY_MAKE(release_kernel, clCreateKernel, program, "k");
    TRY(clSetKernelArg(original, 0, sizeof x, &x));
    TRY(clSetKernelArg(original, 2, sizeof words, NULL));
    cl_kernel kernel = TRY_MAKE(release_kernel, clCloneKernel, original);
    if (!use_memory(t, x) || !use_events(t, kernel) || !use_command_buffer(t, kernel))
        return false;
    TRY(clEnqueueReadBuffer(t->queue, x, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
    EXPECT_EACH(words, ITEMS, 121);
    return true;
}

/* On a thread of its own, so that what the driver keeps for a thread is made and freed each time. */
static void *run_scenario(void *outer)
{
    struct fixture *t = fixture_create();
    t->platform = ((struct fixture *)outer)->platform;
    t->device = ((struct fixture *)outer)->device;
    is_watched = true;
    if (open_queue(t))
        use_kernels(t);
    is_watched = false;
    t->queue = NULL; /* it may be waiting for a gate */
    fixture_destroy(t);
    return NULL;
}

static bool all_blocks_are_freed(void)
{
    FOR(i, MAX_BLOCKS)
        if (live_blocks[i])
            return false;
    return true;
}

PROCESS_TEST(each_allocation_may_fail)
{
    SKIP_IF_SANITIZED();
    setenv("CHARCL_THREADS", "2", 1);
    open_device(t);
    build(t, "kernel void k(void) {}"); /* loads the compiler */
    long failing = 0;
    do {
        trying("failing allocation %ld", failing);
        allocations_left = failing++;
        on_thread(8 << 20, run_scenario, t);
        EXPECT(EVENTUALLY(all_blocks_are_freed()));
    } while (allocations_left < 0);
    EXPECT_THAT(failing > 40, "only %ld allocations were seen", failing);
}
