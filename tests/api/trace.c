#include "support/commands.h"
#include <spawn.h>
#include <sys/wait.h>

/* A real JSON parser prints "category name track" for each slice. */
static char *slices_of(struct fixture *t, char *trace)
{
    static char script[] = "import json, sys\n"
                           "events = json.load(open(sys.argv[1], encoding='utf-8'))\n"
                           "tracks = {e['pid']: e['args']['name'] for e in events if e['ph'] == 'M'}\n"
                           "with open(sys.argv[2], 'w', encoding='utf-8') as out:\n"
                           "    for e in events:\n"
                           "        if e['ph'] == 'X' and e['dur'] >= 0:\n"
                           "            print(e['cat'], e['name'], tracks[e['pid']], file=out)\n";
    char *listing = scratch_path(t, "slices"), *argv[] = { "python3", "-c", script, trace, listing, NULL };
    pid_t child;
    int status;
    EXPECT_EQ(posix_spawnp(&child, argv[0], NULL, NULL, argv, environ), 0);
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    return read_file(t, listing, NULL);
}

PROCESS_TEST(trace_lists_builds_and_commands_by_queue_while_the_process_lives)
{
    char *path = scratch_path(t, "trace.json");
    setenv("CHARCL_TRACE", path, 1);
    open_device(t);
    cl_int x[1000] = { 0 };
    run(t, build(t, "kernel void k(global int *x) { x[get_global_id(0)] = 1; }"), RANGE(1000), OUT(x));
    EXPECT_OK(clEnqueueBarrier(new_queue(t, 0)));
    const char *slices = slices_of(t, path);
    EXPECT_CONTAINS(slices, "build BuildProgram threads\n");
    EXPECT_CONTAINS(slices, "work-items k threads\n");
    EXPECT_CONTAINS(slices, "command k queue 1\n");
    EXPECT_CONTAINS(slices, "command Barrier queue 2\n");
}

PROCESS_TEST(kernel_names_stay_text)
{
    char *path = scratch_path(t, "trace.json");
    setenv("CHARCL_TRACE", path, 1);
    open_device(t);
    uint32_t module[] = {
        0x07230203, 0x10000, 0,       5,       0,       // SPIR-V 1.0, with ids below 5
        0x20011,    4,       0x20011, 6,                // OpCapability Addresses, Kernel
        0x3000E,    2,       2,                         // OpMemoryModel Physical64 OpenCL
        0x7000F,    6,       3,       0,       0, 0, 0, // OpEntryPoint Kernel %3, and room for its name
        0x20013,    1,       0x30021, 2,       1,       // %1 = OpTypeVoid, %2 = OpTypeFunction %1
        0x50036,    1,       3,       0,       2,       // %3 = OpFunction
        0x200F8,    4,       0x100FD, 0x10038,          // OpLabel, OpReturn, OpFunctionEnd
    };
    memcpy(&module[15], (char[16]){ "größe\"},\\\t\xff" }, 16);
    cl_program program = built(t, MAKE(t, clCreateProgramWithIL, t->context, module, sizeof module), "");
    cl_kernel kernel;
    EXPECT_OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    EXPECT_OK(clEnqueueTask(t->queue, OWN(t, kernel), 0, NULL, NULL));
    EXPECT_OK(clFinish(t->queue));
    EXPECT_CONTAINS(slices_of(t, path), "größe\"},\\\tÿ queue 1\n");
}
