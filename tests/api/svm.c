/* Shared virtual memory, and Intel's unified shared memory. */
#include "support/commands.h"

#define NO_EVENTS 0, NULL, NULL
#define ALLOC_INFO(type, pointer, name) QUERY(type, EXTENSION(clGetMemAllocInfoINTEL), t->context, pointer, name)

/* The context frees it. */
static void *shared(struct fixture *t, size_t size)
{
    void *pointer = clSVMAlloc(t->context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, size, 0);
    EXPECT(pointer);
    return pointer;
}

TEST(allocations_have_the_alignment_asked_for)
{
    FOR(i, 2 * 22) {
        cl_uint alignment = 1U << i / 2;
        size_t size = i % 2 ? 100000 : 1;
        char *pointer = clSVMAlloc(t->context, 0, size, alignment);
        EXPECT(pointer && (uintptr_t)pointer % alignment == 0);
        memset(pointer, 1, size);
        clSVMFree(t->context, pointer);
    }
}

TEST(bad_allocations_give_null)
{
    EXPECT(!clSVMAlloc(t->context, 0, 0, 0));
    EXPECT(!clSVMAlloc(t->context, 0, SIZE_MAX, 0));
    EXPECT(!clSVMAlloc(t->context, 0, 1, 3));
    EXPECT(!clSVMAlloc(t->context, CL_MEM_SVM_ATOMICS, 1, 0));
    EXPECT(!clSVMAlloc(t->context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 1, 0));
    EXPECT(!clSVMAlloc(t->context, CL_MEM_USE_HOST_PTR, 1, 0));
}

TEST(kernel_follows_pointers_through_shared_and_system_memory)
{
    struct node {
        struct node *next;
        cl_int value;
    } on_stack = { NULL, 40 }, *head = shared(t, sizeof *head);
    *head = (struct node){ &on_stack, 2 };
    cl_kernel kernel =
        build(t, SOURCE(
                     struct node {
                         global struct node *next;
                         int value;
                     };
                     kernel void k(global struct node * head) { atomic_add(&head->next->value, head->value); }));
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, head));
    EXPECT_OK(enqueue(t, kernel, RANGE(100), NULL));
    EXPECT_OK(clFinish(t->queue));
    EXPECT_EQ(on_stack.value, 240);
}

TEST(commands_fill_copy_map_and_migrate)
{
    char *data = shared(t, 8), host[8];
    EXPECT_OK(clEnqueueSVMMemFill(t->queue, data, "ab", 2, 8, NO_EVENTS));
    EXPECT_OK(clEnqueueSVMMemcpy(t->queue, CL_FALSE, data + 3, "XY", 2, NO_EVENTS));
    EXPECT_OK(clEnqueueSVMMigrateMem(t->queue, 1, (const void *[]){ data }, NULL, 0, NO_EVENTS));
    EXPECT_OK(clEnqueueSVMMap(t->queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, data, 8, NO_EVENTS));
    data[7] = data[3];
    EXPECT_OK(clEnqueueSVMUnmap(t->queue, data, NO_EVENTS));
    EXPECT_OK(clEnqueueSVMMemcpy(t->queue, CL_TRUE, host, data, 8, NO_EVENTS));
    EXPECT_BYTES(host, "abaXYbaX", 8);
}

TEST(bad_commands_are_refused)
{
    char *data = shared(t, 8), host[16];
    EXPECT_EQ(clEnqueueSVMMemcpy(t->queue, CL_TRUE, data, data + 3, 4, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    EXPECT_EQ(clEnqueueSVMMemcpy(t->queue, CL_TRUE, host, data + 1, 8, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueSVMMemcpy(t->queue, CL_TRUE, host, NULL, 8, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueSVMMemFill(t->queue, data + 1, "ab", 2, 2, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueSVMMemFill(t->queue, host, "a", 1, SIZE_MAX, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueSVMMap(t->queue, CL_TRUE, CL_MAP_READ, data, 0, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueSVMUnmap(t->queue, NULL, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueSVMMigrateMem(t->queue, 1, (const void *[]){ data }, &(size_t){ 9 }, 0, NO_EVENTS),
              CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueSVMFree(t->queue, 1, NULL, NULL, NULL, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, 9, data);
}

static bool is_allocated(struct fixture *t, void *pointer)
{
    cl_mem mem = MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, 1, pointer);
    return QUERY(cl_bool, clGetMemObjectInfo, mem, CL_MEM_USES_SVM_POINTER);
}

static void note_last(cl_command_queue queue, cl_uint count, void *pointers[], void *noted)
{
    *(void **)noted = queue ? pointers[count - 1] : NULL;
}

TEST(enqueued_free_waits_its_turn_or_leaves_it_to_the_callback)
{
    void *freed = shared(t, 8), *kept = shared(t, 8), *noted = NULL;
    cl_event gate = MAKE(t, clCreateUserEvent, t->context);
    EXPECT_OK(clEnqueueSVMFree(t->queue, 1, &freed, NULL, NULL, 1, &gate, NULL));
    EXPECT_OK(clEnqueueSVMFree(t->queue, 2, (void *[]){ NULL, kept }, note_last, &noted, NO_EVENTS));
    EXPECT(is_allocated(t, freed));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(t->queue));
    EXPECT(!is_allocated(t, freed) && is_allocated(t, kept));
    EXPECT_EQ(noted, kept);
}

TEST(unified_allocations_report_what_they_are)
{
    cl_mem_properties_intel placed[] = { CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0 };
    char *host = CHECKED(EXTENSION(clHostMemAllocINTEL), t->context, NULL, 10, 0);
    char *device = CHECKED(EXTENSION(clDeviceMemAllocINTEL), t->context, t->device, NULL, 20, 64);
    char *both = CHECKED(EXTENSION(clSharedMemAllocINTEL), t->context, NULL, placed, 30, 0);
    EXPECT_EQ(ALLOC_INFO(cl_uint, host + 9, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_HOST_INTEL);
    EXPECT_EQ(ALLOC_INFO(cl_uint, host + 10, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
    EXPECT_EQ(ALLOC_INFO(void *, device + 5, CL_MEM_ALLOC_BASE_PTR_INTEL), device);
    EXPECT_EQ(ALLOC_INFO(cl_device_id, device, CL_MEM_ALLOC_DEVICE_INTEL), t->device);
    EXPECT_EQ(ALLOC_INFO(size_t, both, CL_MEM_ALLOC_SIZE_INTEL), 30);
    EXPECT_EQ(ALLOC_INFO(cl_bitfield, both, CL_MEM_ALLOC_FLAGS_INTEL), placed[1]);
    EXPECT_EQ(EXTENSION(clMemFreeINTEL)(t->context, host + 1), CL_INVALID_VALUE);
    EXPECT_OK(EXTENSION(clMemFreeINTEL)(t->context, host));
    EXPECT_EQ(EXTENSION(clMemFreeINTEL)(t->context, host), CL_INVALID_VALUE);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, EXTENSION(clHostMemAllocINTEL), t->context, placed, 1, 0);
    EXPECT_REFUSED(CL_INVALID_VALUE, EXTENSION(clHostMemAllocINTEL), t->context, NULL, 1, 3);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, EXTENSION(clHostMemAllocINTEL), t->context, NULL, 0, 0);
    EXPECT_REFUSED(CL_INVALID_DEVICE, EXTENSION(clDeviceMemAllocINTEL), t->context, NULL, NULL, 1, 0);
}

TEST(blocking_free_waits_for_the_commands_of_every_queue)
{
    enum { ITEMS = 1 << 20, SIZE = ITEMS * sizeof(cl_int) };
    cl_int *host = allocate(t, SIZE);
    cl_int *data = CHECKED(EXTENSION(clDeviceMemAllocINTEL), t->context, t->device, NULL, SIZE, 0);
    cl_command_queue queue = CHECKED(clCreateCommandQueueWithProperties, t->context, t->device, NULL);
    cl_kernel kernel = build(t, "kernel void k(global int *x) { x[get_global_id(0)] += get_global_id(0); }");
    EXPECT_OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, data));
    EXPECT_OK(EXTENSION(clEnqueueMemFillINTEL)(queue, data, &(cl_int){ 3 }, 4, SIZE, NO_EVENTS));
    EXPECT_OK(EXTENSION(clEnqueueMigrateMemINTEL)(queue, data, SIZE, 0, NO_EVENTS));
    EXPECT_OK(EXTENSION(clEnqueueMemAdviseINTEL)(queue, data, SIZE, 0, NO_EVENTS));
    EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ ITEMS }, NULL, NO_EVENTS));
    EXPECT_OK(EXTENSION(clEnqueueMemsetINTEL)(queue, data, 0, 4, NO_EVENTS));
    EXPECT_OK(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_FALSE, host, data, SIZE, NO_EVENTS));
    EXPECT_OK(clReleaseCommandQueue(queue));
    EXPECT_OK(EXTENSION(clMemBlockingFreeINTEL)(t->context, data));
    EXPECT_EACH(host, ITEMS, i ? i + 3 : 0);
}
