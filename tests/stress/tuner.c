/* The tuner at work, as its trace tells it. Nothing here depends on which code is faster. */
#include "support/commands.h"
#include "support/host.h"
#include "support/programs.h"

#include <glob.h>
#include <pthread.h>
#include <sched.h>

enum { ITEMS = 4096, LARGE = 1 << 16 };

static const char mixer[] = SOURCE(kernel void k(global uint *out, uint rounds, uint salt) {
    uint x = get_global_id(0) + salt;
    for (uint r = 0; r < rounds; r++)
        x = (x ^ x >> 15) * 2654435761u + r;
    out[get_global_id(0)] = x;
});

static cl_uint mixed(cl_uint x, cl_uint rounds)
{
    FOR(r, rounds)
        x = (x ^ x >> 15) * 2654435761U + r;
    return x;
}

static const char *trace_path;

static void open_with_trace(struct fixture *t)
{
    setenv("CHARCL_TRACE", trace_path = scratch_path(t, "trace"), 1);
    setenv("CHARCL_CACHE_DIR", scratch_path(t, "cache"), 1);
    unsetenv("CHARCL_CACHE_SIZE");
    open_device(t);
}

/* The events of that name whose recipe starts with those words. The last one's recipe goes to `last`. */
static unsigned find_events(struct fixture *t, const char *name, const char *words, const char **last)
{
    char line[2048], quoted[64];
    unsigned count = 0;
    FILE *trace = fopen(trace_path, "re");
    EXPECT(trace && snprintf(quoted, sizeof quoted, "\"name\":\"%s\"", name));
    while (fgets(line, sizeof line, trace)) {
        const char *recipe = strstr(line, quoted) ? strstr(line, "\"recipe\":\"") : NULL;
        recipe = recipe ? recipe + strlen("\"recipe\":\"") : "";
        if (!strstr(line, quoted) || strncmp(recipe, words, strlen(words)) != 0)
            continue;
        count++;
        if (last)
            *last = text(t, "%.*s", (int)strcspn(recipe, "\""), recipe);
    }
    EXPECT_OK(fclose(trace));
    return count;
}

static unsigned events(struct fixture *t, const char *name, const char *words)
{
    return find_events(t, name, words, NULL);
}

static cl_kernel with_output(struct fixture *t, cl_program program, cl_mem *out)
{
    cl_kernel kernel = MAKE(t, clCreateKernel, built(t, program, ""), "k");
    SET_ARG(kernel, 0, cl_mem, *out = buffer(t, LARGE * sizeof(cl_uint), NULL));
    return kernel;
}

static bool mix(struct fixture *t, cl_kernel kernel, cl_mem out, size_t items, cl_uint rounds, cl_uint salt)
{
    SET_ARG(kernel, 1, cl_uint, rounds);
    SET_ARG(kernel, 2, cl_uint, salt);
    EXPECT_OK(enqueue(t, kernel, RANGE(items), NULL));
    cl_uint last;
    EXPECT_OK(
        clEnqueueReadBuffer(t->queue, out, CL_TRUE, (items - 1) * sizeof last, sizeof last, &last, 0, NULL, NULL));
    EXPECT_EQ(last, mixed(items - 1 + salt, rounds));
    return true;
}

static bool has_our_cpus_or_has_ended(pid_t thread)
{
    cpu_set_t own, its;
    EXPECT_OK(sched_getaffinity(0, sizeof own, &own));
    return sched_getaffinity(thread, sizeof its, &its) != 0 || CPU_EQUAL(&own, &its);
}

/* Those that are called charcl-compiler. Once under way, each must be free to run wherever the caller is. */
static unsigned compiler_threads(void)
{
    glob_t tasks;
    unsigned count = 0;
    EXPECT_OK(glob("/proc/self/task/*/comm", 0, NULL, &tasks));
    FOR(i, tasks.gl_pathc) {
        char name[32] = "";
        FILE *file = fopen(tasks.gl_pathv[i], "re");
        bool is_ours = file && fgets(name, sizeof name, file) && strcmp(name, "charcl-compiler\n") == 0;
        pid_t id = strtol(tasks.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10);
        EXPECT(!is_ours || EVENTUALLY(has_our_cpus_or_has_ended(id)));
        count += is_ours;
        if (file)
            (void)fclose(file);
    }
    globfree(&tasks);
    return count;
}

PROCESS_TEST(only_the_first_launch_waits_for_code)
{
    open_with_trace(t);
    cl_mem out;
    cl_kernel kernel = with_output(t, program_from(t, mixer), &out);
    EXPECT(EVENTUALLY(mix(t, kernel, out, ITEMS, 20000, 1) && events(t, "GenerateCode", "tuned")));
    mix(t, kernel, out, ITEMS, 20000, 1);
    EXPECT(events(t, "WaitForCode", "") <= 1);
    EXPECT(EVENTUALLY(!compiler_threads()));
}

PROCESS_TEST(one_long_launch_is_tuned_and_a_short_one_is_not)
{
    open_with_trace(t);
    cl_mem out;
    cl_kernel kernel = with_output(t, program_from(t, mixer), &out);
    mix(t, kernel, out, 64, 10, 0);
    EXPECT(EVENTUALLY(!compiler_threads()));
    EXPECT_EQ(events(t, "GenerateCode", "tuned"), 0);
    mix(t, kernel, out, ITEMS, 200000, 0);
    EXPECT(EVENTUALLY(events(t, "GenerateCode", "tuned")));
}

PROCESS_TEST(a_brief_kernel_starts_a_long_launch_in_tuned_code_until_values_keep_changing)
{
    enum { MANY = 1 << 17 };
    open_with_trace(t);
    cl_kernel kernel = MAKE(t, clCreateKernel, built(t, program_from(t, mixer), ""), "k");
    cl_mem out = buffer(t, 2 * MANY * sizeof(cl_uint), NULL);
    SET_ARG(kernel, 0, cl_mem, out);
    const char *recipe = "";
    mix(t, kernel, out, MANY, 2, 1);
    EXPECT_EQ(find_events(t, "GenerateCode", "tuned", &recipe), 1);
    EXPECT_CONTAINS(recipe, "arg1=2 arg2=1");
    mix(t, kernel, out, MANY, 2, 2);
    mix(t, kernel, out, MANY, 2, 3);
    mix(t, kernel, out, MANY, 3, 4);
    EXPECT_EQ(events(t, "GenerateCode", "plain"), 0);
    mix(t, kernel, out, MANY + 64, 3, 5);
    EXPECT_EQ(events(t, "GenerateCode", "plain"), 1);
}

PROCESS_TEST(a_kernel_whose_tuning_may_take_long_starts_in_plain_code)
{
    open_with_trace(t);
    const char *head = "kernel void k(global uint *out, uint n) { uint x = get_global_id(0);";
    const char *tail = "out[get_global_id(0)] = x; }";
    const char *sources[] = { repeated(t, head, "x = x * n + 1;", 300, tail),
                              text(t, "%s\n#pragma unroll\nfor (uint i = 0; i < n; i++) x *= x + i; %s", head, tail) };
    FOR(i, COUNT(sources)) {
        cl_kernel kernel = build(t, sources[i]);
        SET_ARG(kernel, 0, cl_mem, buffer(t, sizeof(cl_uint) << 17, NULL));
        SET_ARG(kernel, 1, cl_uint, 3);
        EXPECT_OK(enqueue(t, kernel, RANGE(1 << 17), NULL));
        EXPECT_OK(clFinish(t->queue));
        EXPECT_EQ(events(t, "GenerateCode", "plain"), i + 1);
    }
}

static void race_to_the_end(struct fixture *t)
{
    open_with_trace(t);
    cl_mem out;
    cl_kernel kernel = with_output(t, program_from(t, mixer), &out);
    EXPECT(EVENTUALLY(mix(t, kernel, out, ITEMS, 200000, 1) && events(t, "Win", "plain") + events(t, "Lose", "plain") &&
                      events(t, "Win", "tuned") + events(t, "Lose", "tuned")));
    EXPECT(EVENTUALLY(!compiler_threads()));
}

static void start_on(struct fixture *t, const char *winner, bool from_binary)
{
    open_with_trace(t);
    cl_program program = program_from(t, mixer);
    if (from_binary) {
        size_t size;
        const unsigned char *binary = binary_of(t, built(t, program, ""), &size);
        program = program_from_binary(t, binary, size);
    }
    cl_mem out;
    cl_kernel kernel = with_output(t, program, &out);
    SET_ARG(kernel, 1, cl_uint, 200000);
    SET_ARG(kernel, 2, cl_uint, 1);
    EXPECT_OK(clEnqueueNDRangeKernel(t->queue, kernel, 1, NULL, &(size_t){ ITEMS }, NULL, 1,
                                     (cl_event[]){ user_event(t) }, NULL));
    EXPECT(EVENTUALLY(events(t, "LoadCode", "") + events(t, "GenerateCode", "")));
    EXPECT_EQ(events(t, "LoadCode", winner), 1);
}

PROCESS_TEST(plain_code_and_rivals_race_and_the_next_process_starts_on_the_winner)
{
    trace_path = scratch_path(t, "trace");
    IN_CHILD(race_to_the_end(t));
    const char *winner = "tuned";
    find_events(t, "Win", "", &winner);
    IN_CHILD(start_on(t, winner, false));
    IN_CHILD(start_on(t, winner, true));
}

PROCESS_TEST(values_that_keep_changing_are_not_assumed)
{
    open_with_trace(t);
    cl_mem out;
    cl_kernel kernel = with_output(t, program_from(t, mixer), &out);
    for (cl_uint launch = 0; !events(t, "Win", "") && !events(t, "Lose", ""); launch++) {
        EXPECT(launch < 50000);
        mix(t, kernel, out, ITEMS + launch % 1000, 20000, launch);
    }
    const char *recipe = "";
    EXPECT(find_events(t, "GenerateCode", "tuned", &recipe) <= 3);
    EXPECT_CONTAINS(recipe, "arg1=20000");
    EXPECT_THAT(!strstr(recipe, "arg2") && strstr(recipe, "global=?"), "%s", recipe);
}

PROCESS_TEST(a_failed_compilation_is_not_tried_again)
{
    open_with_trace(t);
    const char *calls = doubling_calls(t, 22);
    /* Debugged code has every call inlined, which makes this too large. */
    cl_kernel kernel = build_with(t, text(t, "%s kernel void k(global int *x) { *x = f22(*x); }", calls), "-g");
    SET_ARG(kernel, 0, cl_mem, buffer(t, sizeof(cl_int), NULL));
    unsigned failures[2];
    FOR(i, COUNT(failures)) {
        cl_command_queue queue = new_queue(t, 0);
        EXPECT_OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
        EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
        failures[i] = events(t, "Fail", "");
    }
    EXPECT(failures[0] > 0);
    EXPECT_EQ(failures[1], failures[0]);
}

PROCESS_TEST(first_code_is_for_the_image_format_at_hand)
{
    open_with_trace(t);
    cl_kernel kernel = build(
        t, SOURCE(kernel void k(global float *out, read_only image2d_t in) { *out = read_imagef(in, (int2)0).x; }));
    static const cl_channel_type types[] = { CL_UNORM_INT8, CL_FLOAT, CL_UNORM_INT8 };
    FOR(i, COUNT(types)) {
        cl_float pixel = 0x1.0001FEp0F, out[1]; /* its low byte is 255 */
        cl_mem image = MAKE(t, clCreateImage, t->context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){ CL_R, types[i] },
                            &(cl_image_desc){ CL_MEM_OBJECT_IMAGE2D, 1, 1 }, &pixel);
        run(t, kernel, RANGE(1), OUT(out), VALUE(cl_mem, image));
        EXPECT(out[0] == (types[i] == CL_FLOAT ? pixel : 1));
    }
    const char *recipe = "";
    EXPECT_EQ(find_events(t, "GenerateCode", "plain", &recipe), 2);
    EXPECT_CONTAINS(recipe, "arg1=");
}

PROCESS_TEST(first_code_assumes_a_mode_until_it_changes)
{
    open_with_trace(t);
    cl_kernel kernel =
        build(t, "int pick(int mode) { switch (mode) { case 0: return 5; case 1: return 7; } return 9; }"
                 "kernel void k(global int *out, int mode, int n) { *out = n == 1 || n == 2 ? 0 : n * pick(mode); }");
    const char *recipe = "";
    FOR(mode, 3) {
        cl_int out[1];
        run(t, kernel, RANGE(1), OUT(out), VALUE(cl_int, mode), VALUE(cl_int, 10));
        EXPECT_EQ(out[0], 50 + 20 * mode);
        EXPECT_EQ(find_events(t, "GenerateCode", "plain", &recipe), mode ? 2 : 1);
        EXPECT_THAT(!strstr(recipe, "arg2") && !strstr(recipe, "arg1") == (mode > 0), "%s", recipe);
    }
}

PROCESS_TEST(first_code_for_separate_buffers_never_runs_on_one)
{
    open_with_trace(t);
    cl_kernel kernel =
        build(t, "kernel void k(global int *a, global int *b) { for (int i = 0; i < a[1]; i++) *a += *b; }");
    cl_int a[] = { 1, 4 }, b[] = { 1 };
    run(t, kernel, RANGE(1), INOUT(a), IN(b));
    EXPECT_EQ(a[0], 5);
    const char *recipe = "";
    EXPECT_EQ(find_events(t, "GenerateCode", "plain", &recipe), 1);
    EXPECT_CONTAINS(recipe, "disjoint");
    cl_mem both = buffer(t, sizeof a, a);
    run(t, kernel, RANGE(1), VALUE(cl_mem, both), VALUE(cl_mem, both));
    EXPECT_EQ(*(cl_int *)read_buffer(t, both, sizeof a), 5 << 4);
}

PROCESS_TEST(kernels_are_compiled_while_they_wait_and_not_within_their_profile)
{
    open_with_trace(t);
    cl_command_queue queue = new_queue(t, CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = user_event(t), event;
    cl_mem out;
    cl_kernel kernel = with_output(t, program_from(t, mixer), &out);
    SET_ARG(kernel, 1, cl_uint, 1);
    SET_ARG(kernel, 2, cl_uint, 1);
    EXPECT_OK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    EXPECT(EVENTUALLY(events(t, "GenerateCode", "plain")));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(queue));

    /* This needs other code, which starts to be made only as the command does. */
    EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ ITEMS }, NULL, 0, NULL, &event));
    EXPECT_OK(clWaitForEvents(1, (cl_event[]){ OWN(t, event) }));
    const char *trace = read_file(t, trace_path, NULL), *line = NULL;
    for (const char *at = trace; (at = strstr(at + 1, "GenerateCode"));)
        line = memrchr(trace, '\n', at - trace);
    EXPECT(line && events(t, "GenerateCode", "plain") == 2);
    double making = strtod(strstr(line, "\"dur\":") + strlen("\"dur\":"), NULL) * 1000;
    EXPECT(QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START) >=
           QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED) + making);
}

/* Only looks on, so that a worker runs the launch and starts the compiler's threads. */
static bool run_on_a_worker(struct fixture *t, cl_kernel kernel)
{
    cl_event event;
    EXPECT_OK(enqueue(t, kernel, RANGE(ITEMS), &event));
    EXPECT_OK(clFlush(t->queue));
    EXPECT(EVENTUALLY(status_of(event) == CL_COMPLETE));
    release_event(event);
    return true;
}

/* Leaves an errand at work for a good while. */
static cl_kernel start_slow_tuning(struct fixture *t, cl_uint salt)
{
    const char *source = repeated(t,
                                  text(t,
                                       "kernel void k(global uint *a, uint n) { uint i = get_global_id(0), x = %u;"
                                       "for (uint r = 0; r < n; r++) {",
                                       salt),
                                  "if (x % 3 != 1) x += a[(i + x) % 4096];", 30, "} a[4096 + i] = x; }");
    cl_program program = CHECKED(clCreateProgramWithSource, t->context, 1, &source, NULL);
    cl_kernel kernel = CHECKED(clCreateKernel, built(t, program, ""), "k");
    release_program(program);
    SET_ARG(kernel, 0, cl_mem, buffer(t, 2 * ITEMS * sizeof(cl_uint), NULL));
    SET_ARG(kernel, 1, cl_uint, 50);
    EXPECT(EVENTUALLY(run_on_a_worker(t, kernel) && compiler_threads() > 1));
    return kernel;
}

PROCESS_TEST(release_and_exit_leave_the_tuner_to_itself)
{
    open_with_trace(t);
    release_kernel(start_slow_tuning(t, 1));
    EXPECT(EVENTUALLY(events(t, "GenerateCode", "tuned") && !compiler_threads()));
    release_kernel(start_slow_tuning(t, 2));
}

PROCESS_TEST(fork_does_not_wait_and_its_child_tunes_too)
{
    SKIP_IF_SANITIZED(); /* they cannot follow a child that starts threads */
    open_with_trace(t);
    bool has_overtaken = false;
    for (cl_uint salt = 0; !has_overtaken; salt++) {
        EXPECT(salt < 10 && EVENTUALLY(!compiler_threads()));
        unsigned made = events(t, "GenerateCode", "tuned");
        cl_kernel kernel = OWN(t, start_slow_tuning(t, salt));
        pid_t child = fork();
        if (child == 0) {
            EXPECT(EVENTUALLY(run_on_a_worker(t, kernel) && compiler_threads()));
            expect_working(t, salt);
            _exit(EXIT_SUCCESS);
        }
        has_overtaken = events(t, "GenerateCode", "tuned") == made;
        EXPECT_EQ(exit_status_of(child), 0);
    }
}

struct runner {
    struct fixture t; /* with a queue of its own */
    cl_program program;
    cl_uint salt;
};

static void *run_until_a_verdict(void *data)
{
    struct runner *runner = data;
    struct fixture *t = &runner->t;
    cl_kernel kernel = CHECKED(clCreateKernel, runner->program, "k");
    cl_mem out = CHECKED(clCreateBuffer, t->context, 0, LARGE * sizeof(cl_uint), NULL);
    SET_ARG(kernel, 0, cl_mem, out);
    EXPECT(EVENTUALLY(mix(t, kernel, out, LARGE, 2000, runner->salt) && events(t, "Win", "") + events(t, "Lose", "")));
    release_kernel(kernel);
    release_mem(out);
    return NULL;
}

PROCESS_TEST(threads_share_a_race)
{
    open_with_trace(t);
    struct runner runners[3];
    pthread_t threads[COUNT(runners)];
    cl_program program = built(t, program_from(t, mixer), "");
    FOR(i, COUNT(runners)) {
        runners[i] = (struct runner){ { .context = t->context, new_queue(t, 0) }, program, i / 2 };
        EXPECT_OK(pthread_create(&threads[i], NULL, run_until_a_verdict, &runners[i]));
    }
    FOR(i, COUNT(runners))
        pthread_join(threads[i], NULL);
}
