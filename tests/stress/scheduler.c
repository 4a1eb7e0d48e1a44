/* Random graphs of commands, made by several threads at once, against a model of what may run when.
 * SCHEDULER_SEED=N in the environment tries other graphs. */
#include "support/commands.h"
#include <pthread.h>

enum { THREADS = 4, QUEUES = 6, NODES_PER_THREAD = 400, NODES = THREADS * NODES_PER_THREAD, MAX_WAITS = 5 };
enum kind { NATIVE, LAUNCH, MARKER, BARRIER, USER };

/* When a command's work-items ran, by a clock that each of them advances. */
struct times {
    atomic_uint first, last, runs;
};

struct node {
    enum kind kind;
    int queue, waits[MAX_WAITS];
    cl_uint wait_count, items;
    bool fails, has_callback;
    struct times times;
    atomic_int callback_calls, callback_status;
    _Atomic cl_event event; /* kept only if others may wait for it */
};

struct graph {
    struct fixture *t;
    uint32_t seed;
    cl_kernel kernel;
    cl_command_queue queues[QUEUES];
    pthread_mutex_t locks[QUEUES]; /* so that the nodes' order is that of each queue */
    atomic_uint clock, count, threads;
    struct node nodes[NODES];
};

struct maker {
    struct graph *graph;
    cl_kernel kernel;
    uint32_t state;
    struct node *open_gate;
};

static const char source[] = SOURCE(kernel void k(global uint *clock, global uint *times) {
    uint now = atomic_inc(clock);
    atomic_min(&times[0], now);
    atomic_max(&times[1], now);
    atomic_inc(&times[2]);
});

static bool is_in_order(int queue)
{
    return queue % 2;
}

static uint32_t below(struct maker *maker, uint32_t limit)
{
    return hash(hash(maker->state++)) % limit;
}

struct tick {
    atomic_uint *clock;
    struct times *times;
};

static void tick(void *block)
{
    const struct tick *args = block;
    args->times->first = args->times->last = (*args->clock)++;
    args->times->runs++;
}

static void note_callback(cl_event event, cl_int status, void *data)
{
    (void)event;
    struct node *node = data;
    node->callback_status = status;
    node->callback_calls++;
}

static void close_gate(struct maker *maker)
{
    struct node *gate = maker->open_gate;
    if (!gate)
        return;
    tick(&(struct tick){ &maker->graph->clock, &gate->times });
    EXPECT_OK(clSetUserEventStatus(gate->event, gate->fails ? -1 : CL_COMPLETE));
    maker->open_gate = NULL;
}

static cl_event enqueue_node(struct maker *maker, struct node *node)
{
    struct graph *graph = maker->graph;
    cl_command_queue queue = graph->queues[node->queue];
    cl_event list[MAX_WAITS], *waits = node->wait_count ? list : NULL, event = NULL;
    FOR(i, node->wait_count)
        list[i] = graph->nodes[node->waits[i]].event;
    struct tick block = { &graph->clock, &node->times };
    switch (node->kind) {
    case NATIVE:
        EXPECT_OK(
            clEnqueueNativeKernel(queue, tick, &block, sizeof block, 0, NULL, NULL, node->wait_count, waits, &event));
        break;
    case LAUNCH:
        EXPECT_OK(clSetKernelArgSVMPointer(maker->kernel, 1, &node->times));
        EXPECT_OK(clEnqueueNDRangeKernel(queue, maker->kernel, 1, NULL, &(size_t){ node->items }, NULL,
                                         node->wait_count, waits, &event));
        break;
    case MARKER:  EXPECT_OK(clEnqueueMarkerWithWaitList(queue, node->wait_count, waits, &event)); break;
    case BARRIER: EXPECT_OK(clEnqueueBarrierWithWaitList(queue, node->wait_count, waits, &event)); break;
    case USER:    event = CHECKED(clCreateUserEvent, graph->t->context); break;
    }
    return event;
}

static void describe_node(struct maker *maker, struct node *node)
{
    static const enum kind kinds[] = { NATIVE, NATIVE, NATIVE, LAUNCH, LAUNCH, LAUNCH, MARKER, BARRIER, USER };
    const struct node *nodes = maker->graph->nodes;
    node->kind = kinds[below(maker, COUNT(kinds) - (maker->open_gate != NULL))];
    node->items =
        node->kind == LAUNCH ? 1 + below(maker, 1 << below(maker, 13)) : node->kind == NATIVE || node->kind == USER;
    node->times.first = UINT32_MAX;
    node->fails = node->kind == USER && below(maker, 4) == 0;
    node->has_callback = below(maker, 3) == 0;
    for (int tries = node->kind == USER ? 0 : below(maker, 1 + below(maker, MAX_WAITS + 1)); tries--;) {
        int other = node - nodes - 1 - below(maker, 40);
        if (other >= 0 && nodes[other].event) {
            node->waits[node->wait_count++] = other;
            node->fails |= nodes[other].fails;
        }
    }
}

static void add_node(struct maker *maker)
{
    struct graph *graph = maker->graph;
    int queue = below(maker, QUEUES);
    pthread_mutex_lock(&graph->locks[queue]);
    struct node *node = &graph->nodes[graph->count++];
    node->queue = queue;
    describe_node(maker, node);
    cl_event event = enqueue_node(maker, node);
    pthread_mutex_unlock(&graph->locks[queue]);

    if (node->has_callback)
        EXPECT_OK(clSetEventCallback(event, CL_COMPLETE, note_callback, node));
    if (node->kind == USER)
        maker->open_gate = node;
    if (node->kind == USER || below(maker, 3))
        node->event = OWN(graph->t, event);
    else
        release_event(event);

    /* A thread never blocks while its gate is open, so the threads cannot deadlock. */
    uint32_t next = below(maker, 40);
    if (next < 4)
        close_gate(maker);
    if (next == 0)
        EXPECT_OK(clFinish(graph->queues[queue]));
    if (next == 1 && node->event)
        EXPECT_EQ(clWaitForEvents(1, &event), node->fails ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
    if (next == 0 || (next == 1 && node->event))
        EXPECT(node->fails || node->times.runs == node->items);
}

static void *make_nodes(void *argument)
{
    struct graph *graph = argument;
    struct maker maker = { graph, MAKE(graph->t, clCloneKernel, graph->kernel),
                           hash(graph->seed * THREADS + graph->threads++) };
    FOR(i, NODES_PER_THREAD)
        add_node(&maker);
    close_gate(&maker);
    return NULL;
}

static unsigned later(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

/* The nodes are in an order in which they could have run, so one pass finds when each was allowed to start. */
static void check_against_model(const struct graph *graph)
{
    unsigned ended[NODES], all_ended[QUEUES] = { 0 }, barrier_ended[QUEUES] = { 0 };
    FOR(i, NODES) {
        const struct node *node = &graph->nodes[i];
        trying("seed %u, node %zu", graph->seed, i);
        bool follows_all =
            is_in_order(node->queue) || (!node->wait_count && (node->kind == MARKER || node->kind == BARRIER));
        unsigned allowed = node->kind == USER ? 0 : follows_all ? all_ended[node->queue] : barrier_ended[node->queue];
        FOR(w, node->wait_count)
            allowed = later(allowed, ended[node->waits[w]]);
        EXPECT_EQ(node->times.runs, node->fails && node->kind != USER ? 0 : node->items);
        EXPECT(node->times.first >= allowed);
        ended[i] = node->times.runs ? node->times.last + 1 : allowed;
        if (node->kind != USER)
            all_ended[node->queue] = later(all_ended[node->queue], ended[i]);
        if (node->kind == BARRIER)
            barrier_ended[node->queue] = ended[i];

        if (node->event)
            EXPECT(node->fails ? status_of(node->event) < 0 : status_of(node->event) == CL_COMPLETE);
        if (node->has_callback)
            EXPECT(EVENTUALLY(node->callback_calls == 1) && (node->callback_status < 0) == node->fails);
    }
}

static void try_graphs(struct fixture *t, const cl_device_id devices[3], uint32_t count)
{
    const char *first_seed = getenv("SCHEDULER_SEED");
    cl_kernel kernel = build(t, source);
    FOR(round, count) {
        struct graph *graph = allocate(t, sizeof *graph);
        graph->t = t;
        graph->kernel = kernel;
        graph->seed = (first_seed ? strtoul(first_seed, NULL, 10) : 0) + round;
        EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, &graph->clock));
        FOR(q, QUEUES) {
            cl_command_queue_properties flags = is_in_order(q) ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
            graph->queues[q] = MAKE(t, clCreateCommandQueue, t->context, devices[q / 2], flags);
            pthread_mutex_init(&graph->locks[q], NULL);
        }
        pthread_t threads[THREADS];
        FOR(i, THREADS)
            EXPECT_EQ(pthread_create(&threads[i], NULL, make_nodes, graph), 0);
        FOR(i, THREADS)
            pthread_join(threads[i], NULL);
        FOR(q, QUEUES)
            EXPECT_OK(clFinish(graph->queues[q]));
        check_against_model(graph);
    }
}

static void try_graphs_with(struct fixture *t, const char *threads)
{
    setenv("CHARCL_THREADS", threads, 1);
    open_device(t);
    try_graphs(t, (cl_device_id[]){ t->device, t->device, t->device }, 5);
}

TEST(random_graphs_match_the_model)
{
    try_graphs(t, (cl_device_id[]){ t->device, t->device, t->device }, 20);
}

PROCESS_TEST(random_graphs_match_the_model_with_1_worker)
{
    try_graphs_with(t, "1");
}

PROCESS_TEST(random_graphs_match_the_model_with_64_workers)
{
    try_graphs_with(t, "64");
}

PROCESS_TEST(random_graphs_match_the_model_across_numa_nodes)
{
    setenv("HWLOC_SYNTHETIC", "pack:2 numa:2 l3:1 core:3 pu:2", 1);
    setenv("CHARCL_THREADS", "24", 1);
    open_device(t);
    cl_device_partition_property by_node[] = { CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA,
                                               0 };
    cl_device_id devices[5] = { t->device };
    EXPECT_OK(clCreateSubDevices(t->device, by_node, 4, &devices[1], NULL));
    FOR(i, 4)
        OWN(t, devices[i + 1]);
    t->context = MAKE(t, clCreateContext, NULL, 3, devices, NULL, NULL);
    try_graphs(t, devices, 5);
}
