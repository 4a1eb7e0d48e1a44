#include "support/commands.h"

static cl_semaphore_khr new_semaphore(struct fixture *t)
{
    cl_semaphore_properties_khr binary[] = { CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0 };
    return defer(t, release_semaphore, CHECKED(EXTENSION(clCreateSemaphoreWithPropertiesKHR), t->context, binary));
}

static cl_event wait_for(struct fixture *t, cl_uint count, const cl_semaphore_khr *semaphores)
{
    cl_event event;
    EXPECT_OK(EXTENSION(clEnqueueWaitSemaphoresKHR)(new_queue(t, 0), count, semaphores, NULL, 0, NULL, &event));
    return OWN(t, event);
}

static void signal_after(struct fixture *t, cl_semaphore_khr semaphore, cl_event after)
{
    EXPECT_OK(EXTENSION(clEnqueueSignalSemaphoresKHR)(t->queue, 1, &semaphore, NULL, after != NULL,
                                                      after ? &after : NULL, NULL));
}

static cl_ulong payload(cl_semaphore_khr semaphore)
{
    return QUERY(cl_ulong, EXTENSION(clGetSemaphoreInfoKHR), semaphore, CL_SEMAPHORE_PAYLOAD_KHR);
}

TEST(wait_needs_every_signal_and_consumes_them)
{
    cl_semaphore_khr both[] = { new_semaphore(t), new_semaphore(t) };
    FOR(round, 2) {
        signal_after(t, both[round], NULL);
        EXPECT_OK(clFinish(t->queue));
        EXPECT_EQ(payload(both[round]), 1);
        cl_event waited = wait_for(t, 2, both);
        EXPECT(stays_unfinished(waited));
        signal_after(t, both[!round], NULL);
        EXPECT_OK(clWaitForEvents(1, &waited));
        EXPECT_EQ(payload(both[0]) + payload(both[1]), 0);
    }
}

TEST(failed_signal_fails_the_wait_instead_of_hanging_it)
{
    cl_semaphore_khr semaphore = new_semaphore(t);
    cl_event gate = user_event(t);
    signal_after(t, semaphore, gate);
    cl_event waited = wait_for(t, 1, &semaphore);
    EXPECT_OK(clSetUserEventStatus(gate, -1));
    EXPECT_EQ(clWaitForEvents(1, &waited), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

TEST(bad_semaphores_are_refused)
{
    __auto_type create = EXTENSION(clCreateSemaphoreWithPropertiesKHR);
    __auto_type signal = EXTENSION(clEnqueueSignalSemaphoresKHR);
    EXPECT_REFUSED(CL_INVALID_VALUE, create, t->context, (cl_properties[]){ 0 });
    EXPECT_REFUSED(CL_INVALID_PROPERTY, create, t->context, (cl_properties[]){ CL_SEMAPHORE_TYPE_KHR, 9, 0 });
    EXPECT_REFUSED(CL_INVALID_DEVICE, create, t->context,
                   (cl_properties[]){ CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR, 0, 0 });
    EXPECT_EQ(signal(t->queue, 0, NULL, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(signal(t->queue, 1, (cl_semaphore_khr *)&t->queue, NULL, 0, NULL, NULL), CL_INVALID_SEMAPHORE_KHR);
}

TEST(no_handle_can_be_exported)
{
    __auto_type export = EXTENSION(clGetSemaphoreHandleForTypeKHR);
    cl_external_semaphore_handle_type_khr type = CL_SEMAPHORE_HANDLE_SYNC_FD_KHR;
    int file;
    EXPECT_EQ(export(new_semaphore(t), t->device, type, sizeof file, &file, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(export(new_semaphore(t), NULL, type, sizeof file, &file, NULL), CL_INVALID_DEVICE);
    EXPECT_EQ(export(NULL, t->device, type, sizeof file, &file, NULL), CL_INVALID_SEMAPHORE_KHR);
}
