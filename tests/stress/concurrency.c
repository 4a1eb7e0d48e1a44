/* Long chains, callbacks that enqueue, and many host threads. */
#include "support/commands.h"
#include "support/host.h"
#include <pthread.h>
#include <stdatomic.h>

enum { ROUNDS = 300, THREADS = 8 };

struct relay {
    struct fixture *t;
    cl_kernel kernel;
    cl_event finished;
    atomic_uint calls;
};

static void start_round(struct relay *relay);

static void CL_CALLBACK end_round(cl_event event, cl_int status, void *data)
{
    struct relay *relay = data;
    EXPECT_EQ(status, CL_COMPLETE);
    EXPECT_OK(clReleaseEvent(event));
    if (++relay->calls < ROUNDS)
        start_round(relay);
    else
        EXPECT_OK(clSetUserEventStatus(relay->finished, CL_COMPLETE));
}

static void start_round(struct relay *relay)
{
    cl_event event;
    cl_command_queue queue = relay->t->queue;
    EXPECT_OK(clRetainCommandQueue(queue)); /* the test may end before the flush */
    EXPECT_OK(enqueue(relay->t, relay->kernel, RANGE(64), &event));
    EXPECT_OK(clSetEventCallback(event, CL_COMPLETE, end_round, relay));
    EXPECT_OK(clFlush(queue));
    release_queue(queue);
}

TEST(callback_releases_its_event_and_enqueues_the_next)
{
    struct relay relay = { t, build(t, "kernel void k(global uint *o) { o[get_global_id(0)] += get_global_id(0); }"),
                           user_event(t) };
    cl_mem out = buffer(t, 64 * sizeof(cl_uint), NULL);
    SET_ARG(relay.kernel, 0, cl_mem, out);
    start_round(&relay);
    EXPECT_OK(clWaitForEvents(1, &relay.finished));
    cl_uint *got = read_buffer(t, out, 64 * sizeof *got);
    EXPECT_EACH(got, 64, i * ROUNDS);
    EXPECT_EQ(relay.calls, ROUNDS);
}

enum { LINKS = 100000 };

static void CL_CALLBACK open_next_gate(cl_event event, cl_int status, void *next)
{
    (void)event;
    EXPECT_OK(clSetUserEventStatus(next, status));
}

static void *open_gate(void *gate)
{
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

TEST(chain_of_100000_callbacks_needs_little_stack)
{
    cl_event last = user_event(t), first = last;
    FOR(i, LINKS) {
        cl_event next = first;
        first = user_event(t);
        EXPECT_OK(clSetEventCallback(first, CL_COMPLETE, open_next_gate, next));
    }
    on_thread(1 << 20, open_gate, first);
    EXPECT_EQ(status_of(last), CL_COMPLETE);
}

static uintptr_t callbacks_run;

static void CL_CALLBACK expect_turn(cl_event event, cl_int status, void *turn)
{
    (void)event, (void)status;
    EXPECT_EQ(callbacks_run++, turn);
}

TEST(event_with_100000_callbacks_runs_them_oldest_first)
{
    cl_event gate = user_event(t);
    FOR(i, LINKS)
        EXPECT_OK(clSetEventCallback(gate, CL_COMPLETE, expect_turn, (void *)i));
    open_gate(gate);
    EXPECT_EQ(callbacks_run, LINKS);
}

TEST(gated_chain_of_100000_commands_runs_in_order)
{
    cl_command_queue queues[] = { t->queue, MAKE(t, clCreateCommandQueueWithProperties, t->context, t->device, NULL) };
    cl_kernel k = build(t, "kernel void k(global uint *o, uint x) { *o = *o * 3 + x; }");
    cl_mem out = buffer(t, sizeof(cl_uint), NULL);
    cl_event gate = user_event(t), last = gate, next;
    cl_uint want = 0;
    size_t one = 1;
    SET_ARG(k, 0, cl_mem, out);
    EXPECT_OK(clRetainEvent(last));
    FOR(n, 100000) {
        if (n % 20000 < 1000) {
            SET_ARG(k, 1, cl_uint, n);
            want = want * 3 + n;
            EXPECT_OK(clEnqueueNDRangeKernel(queues[n % 2], k, 1, NULL, &one, &one, 1, &last, &next));
        } else {
            EXPECT_OK(clEnqueueMarkerWithWaitList(queues[n % 2], 1, &last, &next));
        }
        release_event(last);
        last = next;
    }
    OWN(t, last);
    FOR(q, 2)
        EXPECT_OK(clFlush(queues[q]));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &last));
    EXPECT_EQ(*(cl_uint *)read_buffer(t, out, sizeof want), want);
}

TEST(failed_user_event_ends_its_dependant_and_nothing_else)
{
    cl_uint untouched = 1;
    cl_event gate = user_event(t), read;
    EXPECT_OK(clEnqueueReadBuffer(t->queue, buffer(t, 4, NULL), CL_FALSE, 0, 4, &untouched, 1, &gate, &read));
    OWN(t, read);
    EXPECT_OK(clSetUserEventStatus(gate, -1234));
    EXPECT_EQ(clWaitForEvents(1, &read), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT(QUERY(cl_int, clGetEventInfo, read, CL_EVENT_COMMAND_EXECUTION_STATUS) < 0);
    EXPECT_EQ(untouched, 1);
    open_device(t);
    expect_working(t, 1);
}

struct crowd {
    struct fixture *t;
    pthread_barrier_t together;
    cl_program program;
    atomic_uint joined;
};

/* Returns true on one of the threads. */
static bool gather(struct crowd *crowd)
{
    return pthread_barrier_wait(&crowd->together) != 0;
}

static void *work_in_crowd(void *data)
{
    struct crowd *crowd = data;
    struct fixture *t = crowd->t;
    cl_uint id = crowd->joined++;
    cl_platform_id platform;
    cl_device_id device;
    gather(crowd);
    EXPECT_OK(clGetPlatformIDs(1, &platform, NULL));
    EXPECT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    EXPECT(QUERY(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) > 0);
    if (gather(crowd)) {
        open_device(t);
        crowd->program = built(
            t, program_from(t, "kernel void k(global uint *o, uint x) { o[get_global_id(0)] = x + get_global_id(0); }"),
            "");
    }
    gather(crowd);
    expect_working(t, 100);
    cl_kernel k = MAKE(t, clCreateKernel, crowd->program, "k");
    FOR(r, ROUNDS) {
        cl_uint out[256] = { 0 }, x = hash(id * ROUNDS + r);
        if (r == id * 20)
            expect_working(t, id);
        run(t, k, GROUPED(256, 16 << id % 2), OUT(out), VALUE(cl_uint, x));
        EXPECT_EACH(out, 256, x + i);
    }
    return NULL;
}

PROCESS_TEST(threads_discover_build_and_share_a_queue_at_once)
{
    struct crowd crowd = { t };
    pthread_t threads[THREADS];
    setenv("CHARCL_CACHE_DIR", scratch_path(t, "cache"), 1);
    pthread_barrier_init(&crowd.together, NULL, THREADS);
    FOR(i, THREADS)
        EXPECT_EQ(pthread_create(&threads[i], NULL, work_in_crowd, &crowd), 0);
    FOR(i, THREADS)
        pthread_join(threads[i], NULL);
}
