/* Whole programs on the driver: the examples, clinfo, and an installed copy. */
#include "support/test.h"

/* Runs a shell command, which must succeed. It finds the build folder in $BUILD and an empty one in $SCRATCH. */
static const char *output_of(struct fixture *t, const char *command)
{
    setenv("BUILD", TESTS_BUILD_DIR "/..", 1);
    setenv("SCRATCH", scratch_path(t, "."), 1);
    int status = system(text(t, "(%s) >\"$SCRATCH/output\" 2>&1", command)); // NOLINT(bugprone-command-processor)
    const char *output = read_file(t, scratch_path(t, "output"), NULL);
    EXPECT_THAT(status == 0, "%s failed:\n%s", command, output);
    return output;
}

TEST(clinfo_gets_an_answer_to_every_query)
{
    const char *output = output_of(t, "clinfo");
    EXPECT_CONTAINS(output, "CharCL");
    EXPECT_THAT(!strstr(output, ": error") && !strstr(output, "size mismatch"), "%s", output);
}

TEST(picture_names_the_device_and_is_not_blank)
{
    size_t size;
    EXPECT_CONTAINS(output_of(t, "\"$BUILD/bin/picture\" \"$SCRATCH/picture.png\""),
                    QUERY_TEXT(t, clGetDeviceInfo, t->device, CL_DEVICE_NAME));
    EXPECT_BYTES(read_file(t, scratch_path(t, "picture.png"), &size), "\x89PNG", 4);
    EXPECT(size > 500000);
}

static double mean_squared_temperature(void)
{
    enum { WIDTH = 512, HEIGHT = 480, STEPS = 100 };
    static float plates[2][HEIGHT + 2][WIDTH];
    double squares = 0;
    for (int y = HEIGHT / 2 - 39; y < HEIGHT / 2 + 40; y++)
        for (int x = WIDTH / 2 - 39; x < WIDTH / 2 + 40; x++)
            plates[0][y][x] = 100;
    FOR(step, STEPS) {
        float (*now)[WIDTH] = plates[step % 2], (*next)[WIDTH] = plates[1 - step % 2];
        for (int y = 1; y <= HEIGHT; y++)
            for (int x = 1; x < WIDTH - 1; x++)
                next[y][x] = 0.25f * (now[y][x - 1] + now[y][x + 1] + now[y - 1][x] + now[y + 1][x]);
    }
    FOR(y, HEIGHT)
        FOR(x, WIDTH)
            squares += (double)plates[STEPS % 2][y + 1][x] * plates[STEPS % 2][y + 1][x];
    return squares / (WIDTH * HEIGHT);
}

TEST(mpi_ranks_split_a_stencil_each_on_its_own_processor)
{
    const char *output = output_of(t, "CHARCL_CACHE_DIR=\"$SCRATCH/cache\" mpiexec.hydra -launcher fork -n 2 -bind-to "
                                      "hwthread \"$BUILD/bin/stencil\"");
    EXPECT_CONTAINS(output, "Rank 0: 240 rows on 1 compute units");
    EXPECT_CONTAINS(output, "Rank 1: 240 rows on 1 compute units");
    EXPECT_CONTAINS(output, text(t, "temperature: %.6f", mean_squared_temperature()));
}

TEST(installed_copy_works_on_its_own)
{
    output_of(t, "cmake --install \"$BUILD\" --prefix \"$SCRATCH/a prefix\"");
    const char *output = output_of(t, "OCL_ICD_VENDORS=\"$SCRATCH/a prefix/etc/OpenCL/vendors\" LD_DEBUG=files PATH= "
                                      "CHARCL_CACHE_DIR=\"$SCRATCH/cache\" \"$BUILD/bin/picture\" /dev/null");
    EXPECT_CONTAINS(output, "a prefix/lib/charcl/libcharcl-compiler.so");
    EXPECT(!strstr(output, "libLLVM") && !strstr(output, "libclang"));

    output = output_of(t, "echo 'kernel void k(global int *x) { *x = 1; }' | "
                          "LD_DEBUG=files \"$SCRATCH/a prefix/bin/charcl-cc\" -");
    EXPECT_CONTAINS(output, "a prefix/bin/../lib/charcl/libcharcl-compiler.so");
}

TEST(build_log_gives_the_reason_that_the_compiler_cannot_load)
{
    const char *output =
        output_of(t, "cd \"$SCRATCH\" && : >libsleef.so.3 && ! LD_LIBRARY_PATH=. \"$BUILD/bin/picture\" /dev/null");
    EXPECT_CONTAINS(output, "libsleef.so.3: file too short");
    EXPECT_CONTAINS(output, "charcl-doctor");
    EXPECT_CONTAINS(output, text(t, "OpenCL error %d", CL_COMPILER_NOT_AVAILABLE));
}

TEST(doctor_finds_a_working_driver_healthy)
{
    const char *output = output_of(t, "\"$BUILD/bin/charcl-cc\" --doctor");
    EXPECT_CONTAINS(output, "a kernel builds and runs");
    EXPECT_THAT(!strstr(output, "FAULT"), "%s", output);
}

TEST(doctor_says_why_the_loader_skips_each_file_and_what_to_set)
{
    const char *output = output_of(t, "cd \"$SCRATCH\" && echo /gone/libcharcl.so >moved.icd && : >empty.icd && "
                                      "printf '%s\\r\\n' \"$BUILD/lib/libcharcl.so\" >dos.icd && "
                                      "! OCL_ICD_VENDORS=. \"$BUILD/bin/charcl-doctor\"");
    EXPECT_CONTAINS(output, "moved.icd: /gone/libcharcl.so: cannot open shared object file");
    EXPECT_CONTAINS(output, "empty.icd: it is empty");
    EXPECT_CONTAINS(output, "dos.icd: its line ends in a carriage return");
    EXPECT_CONTAINS(output, "programs do not see CharCL");
    EXPECT_CONTAINS(output, "export OCL_ICD_VENDORS=");
}

TEST(doctor_names_a_library_that_the_driver_or_its_compiler_cannot_load)
{
    const char *output = output_of(t, "cd \"$SCRATCH\" && : >libsleef.so.3 && : >libhwloc.so.15 && "
                                      "! LD_LIBRARY_PATH=. \"$BUILD/bin/charcl-doctor\"");
    EXPECT_CONTAINS(output, "libcharcl.so does not load: ./libhwloc.so.15: file too short");
    EXPECT_CONTAINS(output, "libcharcl-compiler.so does not load: ./libsleef.so.3: file too short");
}
