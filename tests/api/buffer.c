/* Creating buffers and sub-buffers, their queries, and maps. */
#include "support/commands.h"

#define MEM_INFO(type, mem, name) QUERY(type, clGetMemObjectInfo, mem, name)
#define REGION(origin, size) CL_BUFFER_CREATE_TYPE_REGION, (&(cl_buffer_region){ origin, size })
#define NO_EVENTS 0, NULL, NULL

TEST(host_pointer_is_copied_or_used_in_place)
{
    cl_int data[] = { 1, 2, 3 };
    cl_mem copied = MAKE(t, clCreateBuffer, t->context, CL_MEM_COPY_HOST_PTR, sizeof data, data);
    cl_mem used = MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, sizeof data, data);
    EXPECT_OK(clEnqueueWriteBuffer(t->queue, used, CL_TRUE, 4, 4, &(cl_int){ 9 }, NO_EVENTS));
    EXPECT_EQ(data[1], 9);
    EXPECT_EACH((cl_int *)read_buffer(t, copied, sizeof data), 3, i + 1);
    EXPECT_EQ(MEM_INFO(void *, used, CL_MEM_HOST_PTR), data);
    EXPECT_EQ(MEM_INFO(void *, copied, CL_MEM_HOST_PTR), NULL);
}

TEST(bad_buffers_are_refused)
{
    char byte;
    size_t largest = QUERY(cl_ulong, clGetDeviceInfo, t->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    cl_mem_flags bad_flags[] = { CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY,
                                 CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, CL_MEM_SVM_ATOMICS };
    FOR(i, COUNT(bad_flags))
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, t->context, bad_flags[i], 1, NULL);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, clCreateBuffer, (cl_context)t->queue, 0, 1, NULL);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, t->context, 0, 0, NULL);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, t->context, 0, largest + 1, NULL);
    EXPECT_REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer, t->context, 0, 1, &byte);
    EXPECT_REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer, t->context, CL_MEM_COPY_HOST_PTR, 1, NULL);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateBufferWithProperties, t->context, (cl_mem_properties[]){ 7, 0, 0 }, 0,
                   1, NULL);
}

TEST(buffers_are_aligned_and_apart)
{
    enum { BUFFERS = 24 };
    char *data[BUFFERS];
    FOR(i, BUFFERS) {
        size_t size = (size_t)1 << i;
        cl_mem mem = MAKE(t, clCreateBuffer, t->context, 0, size, NULL);
        data[i] = CHECKED(clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_WRITE, 0, size, NO_EVENTS);
        EXPECT_EQ((uintptr_t)data[i] % sizeof(cl_double16), 0);
        memset(data[i], (int)i, size);
    }
    FOR(n, BUFFERS)
        EXPECT(data[n][0] == (char)n && data[n][((size_t)1 << n) - 1] == (char)n);
}

PROCESS_TEST(context_works_after_memory_runs_out)
{
    enum { SIZE = 64 << 20 };
    open_device(t);
    size_t total = QUERY(cl_ulong, clGetDeviceInfo, t->device, CL_DEVICE_GLOBAL_MEM_SIZE), count = 0;
    cl_mem *mems = allocate(t, (total / SIZE + 1) * sizeof *mems);
    cl_int error = CL_SUCCESS;
    while (count <= total / SIZE && (mems[count] = clCreateBuffer(t->context, 0, SIZE, NULL, &error)))
        count++;
    EXPECT_EQ(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    FOR(i, count)
        EXPECT_OK(clReleaseMemObject(mems[i]));
    EXPECT_BYTES(read_buffer(t, buffer(t, 3, "abc"), 3), "abc", 3);
    MAKE(t, clCreateBuffer, t->context, 0, SIZE, NULL);
}

TEST(sub_buffer_shares_bytes_and_inherits_flags)
{
    char data[512] = { [256] = 5 };
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_USE_HOST_PTR;
    cl_mem parent = CHECKED(clCreateBuffer, t->context, flags, sizeof data, data);
    cl_mem part = MAKE(t, clCreateSubBuffer, parent, 0, REGION(256, 100));
    EXPECT_OK(clReleaseMemObject(parent));
    EXPECT_EQ(*(char *)read_buffer(t, part, 100), 5);
    EXPECT_EQ(MEM_INFO(cl_mem_flags, part, CL_MEM_FLAGS), flags);
    EXPECT_EQ(MEM_INFO(size_t, part, CL_MEM_OFFSET), 256);
    EXPECT_EQ(MEM_INFO(size_t, part, CL_MEM_SIZE), 100);
    EXPECT_EQ(MEM_INFO(void *, part, CL_MEM_HOST_PTR), data + 256);
    EXPECT_EQ(MEM_INFO(cl_mem, part, CL_MEM_ASSOCIATED_MEMOBJECT), parent);
}

TEST(bad_sub_buffers_are_refused)
{
    cl_mem parent = MAKE(t, clCreateBuffer, t->context, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, 512, NULL);
    cl_mem part = MAKE(t, clCreateSubBuffer, parent, CL_MEM_HOST_NO_ACCESS, REGION(0, 256));
    EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, clCreateSubBuffer, part, 0, REGION(0, 1));
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, parent, CL_MEM_READ_WRITE, REGION(0, 1));
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, parent, CL_MEM_HOST_READ_ONLY, REGION(0, 1));
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, parent, CL_MEM_ALLOC_HOST_PTR, REGION(0, 1));
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, parent, 0, REGION(256, 257));
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, parent, 0, REGION(-(size_t)128, 256));
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateSubBuffer, parent, 0, REGION(0, 0));
    EXPECT_REFUSED(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer, parent, 0, REGION(64, 1));
}

static atomic_int digits;

static void append_digit(cl_mem mem, void *digit)
{
    (void)mem;
    digits = 10 * digits + *(const char *)digit - '0';
}

TEST(destructors_run_latest_first_once_commands_are_done)
{
    cl_int value = 0;
    cl_mem mem = CHECKED(clCreateBuffer, t->context, CL_MEM_COPY_HOST_PTR, 4, &(cl_int){ 7 });
    cl_event gate = MAKE(t, clCreateUserEvent, t->context);
    EXPECT_EQ(clSetMemObjectDestructorCallback(mem, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_OK(clSetMemObjectDestructorCallback(mem, append_digit, "1"));
    EXPECT_OK(clSetMemObjectDestructorCallback(mem, append_digit, "2"));
    EXPECT_OK(clEnqueueReadBuffer(t->queue, mem, CL_FALSE, 0, 4, &value, 1, &gate, NULL));
    EXPECT_OK(clReleaseMemObject(mem));
    EXPECT_EQ(digits, 0);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(t->queue));
    EXPECT_EQ(value, 7);
    EXPECT(EVENTUALLY(digits == 21));
}

TEST(each_map_is_counted_and_unmapped_once)
{
    cl_mem mem = buffer(t, 8, "abcdefgh");
    char *first = CHECKED(clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_READ, 0, 4, NO_EVENTS);
    char *second = CHECKED(clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 4, 2, NO_EVENTS);
    EXPECT_BYTES(first, "abcd", 4);
    second[0] = second[1] = '-';
    EXPECT_EQ(MEM_INFO(cl_uint, mem, CL_MEM_MAP_COUNT), 2);
    EXPECT_EQ(clEnqueueUnmapMemObject(t->queue, mem, first + 1, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_OK(clEnqueueUnmapMemObject(t->queue, mem, first, NO_EVENTS));
    EXPECT_OK(clEnqueueUnmapMemObject(t->queue, mem, second, NO_EVENTS));
    EXPECT_EQ(clEnqueueUnmapMemObject(t->queue, mem, second, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_BYTES(read_buffer(t, mem, 8), "abcd--gh", 8);
}

TEST(refused_maps_are_not_counted)
{
    cl_mem mem = buffer(t, 8, NULL);
    cl_event failed = MAKE(t, clCreateUserEvent, t->context);
    EXPECT_OK(clSetUserEventStatus(failed, -1));
    EXPECT_REFUSED(CL_INVALID_VALUE, clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_READ, 4, 5, NO_EVENTS);
    EXPECT_REFUSED(CL_INVALID_VALUE, clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_READ, 0, 0, NO_EVENTS);
    EXPECT_REFUSED(CL_INVALID_VALUE, clEnqueueMapBuffer, t->queue, mem, CL_TRUE,
                   CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 1, NO_EVENTS);
    EXPECT_REFUSED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clEnqueueMapBuffer, t->queue, mem, CL_TRUE,
                   CL_MAP_READ, 0, 1, 1, &failed, NULL);
    EXPECT_EQ(MEM_INFO(cl_uint, mem, CL_MEM_MAP_COUNT), 0);
}

TEST(host_access_flags_bind_reads_writes_and_maps)
{
    cl_mem_flags flags[] = { CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS };
    FOR(i, COUNT(flags)) {
        char byte = 0;
        cl_mem mem = MAKE(t, clCreateBuffer, t->context, flags[i], 1, NULL);
        cl_int error, on_read = i == 0 ? 0 : CL_INVALID_OPERATION, on_write = i == 1 ? 0 : CL_INVALID_OPERATION;
        EXPECT_EQ(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, 0, 1, &byte, NO_EVENTS), on_read);
        EXPECT_EQ(clEnqueueWriteBuffer(t->queue, mem, CL_TRUE, 0, 1, &byte, NO_EVENTS), on_write);
        clEnqueueMapBuffer(t->queue, mem, CL_TRUE, CL_MAP_READ, 0, 1, NO_EVENTS, &error);
        EXPECT_EQ(error, on_read);
        clEnqueueMapBuffer(t->queue, mem, CL_TRUE, CL_MAP_WRITE, 0, 1, NO_EVENTS, &error);
        EXPECT_EQ(error, on_write);
        EXPECT_OK(clEnqueueFillBuffer(t->queue, mem, &byte, 1, 0, 1, NO_EVENTS));
    }
}

TEST(migration_keeps_the_contents)
{
    cl_event event;
    cl_mem mems[] = { buffer(t, 3, "abc"), (cl_mem)t->queue };
    EXPECT_OK(clEnqueueMigrateMemObjects(t->queue, 1, mems, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, &event));
    OWN(t, event);
    EXPECT_EQ(QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), CL_COMMAND_MIGRATE_MEM_OBJECTS);
    EXPECT_BYTES(read_buffer(t, mems[0], 3), "abc", 3);
    EXPECT_EQ(clEnqueueMigrateMemObjects(t->queue, 2, mems, 0, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(clEnqueueMigrateMemObjects(t->queue, 0, mems, 0, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueMigrateMemObjects(t->queue, 1, mems, 4, NO_EVENTS), CL_INVALID_VALUE);
}

TEST(kernel_reaches_a_buffer_by_its_device_address)
{
    cl_mem_properties properties[] = { CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0 }, stored[3];
    cl_mem mem = MAKE(t, clCreateBufferWithProperties, t->context, properties, 0, 256, NULL);
    EXPECT_OK(clGetMemObjectInfo(mem, CL_MEM_PROPERTIES, sizeof stored, stored, NULL));
    EXPECT_BYTES(stored, properties, sizeof stored);
    cl_ulong address =
        MEM_INFO(cl_ulong, MAKE(t, clCreateSubBuffer, mem, 0, REGION(128, 4)), CL_MEM_DEVICE_ADDRESS_EXT);
    EXPECT_EQ(address, MEM_INFO(cl_ulong, mem, CL_MEM_DEVICE_ADDRESS_EXT) + 128);
    run(t, build(t, "kernel void k(ulong a) { *(global int *)a = 7; }"), RANGE(1), VALUE(cl_ulong, address));
    EXPECT_EQ(((cl_int *)read_buffer(t, mem, 256))[32], 7);
    cl_kernel by_pointer = build(t, "kernel void k(global int *p) { p[1] = 8; }");
    EXPECT_OK(EXTENSION(clSetKernelArgDevicePointerEXT)(by_pointer, 0, address));
    EXPECT_OK(enqueue(t, by_pointer, RANGE(1), NULL));
    EXPECT_EQ(((cl_int *)read_buffer(t, mem, 256))[33], 8);
    EXPECT_EQ(clGetMemObjectInfo(buffer(t, 1, NULL), CL_MEM_DEVICE_ADDRESS_EXT, 8, &address, NULL),
              CL_INVALID_OPERATION);
}

TEST(kernel_takes_host_memory_that_is_barely_aligned)
{
    enum { ITEMS = 40 };
    cl_float *data = (cl_float *)allocate(t, 4 + ITEMS * sizeof(cl_float8)) + 1;
    cl_mem mem = MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, ITEMS * sizeof(cl_float8), data);
    run(t, build(t, "kernel void k(global float8 *x) { x[get_global_id(0)] += 2; }"), RANGE(ITEMS), VALUE(cl_mem, mem));
    EXPECT_EACH(data, 8 * ITEMS, 2);
}

TEST(each_of_many_maps_is_taken_back_once_in_any_order)
{
    enum { PLACES = 1000, TIMES = 3 };
    cl_mem mem = buffer(t, PLACES, NULL);
    char *data = NULL;
    FOR(i, PLACES * TIMES)
        data = (char *)CHECKED(clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_READ, i % PLACES, 1, NO_EVENTS) -
               i % PLACES;
    EXPECT_EQ(MEM_INFO(cl_uint, mem, CL_MEM_MAP_COUNT), PLACES * TIMES);
    FOR(i, PLACES * (TIMES + 1))
        EXPECT_EQ(clEnqueueUnmapMemObject(t->queue, mem, data + i * 7 % PLACES, NO_EVENTS),
                  i < PLACES * TIMES ? CL_SUCCESS : CL_INVALID_VALUE);
    EXPECT_EQ(MEM_INFO(cl_uint, mem, CL_MEM_MAP_COUNT), 0);
}
