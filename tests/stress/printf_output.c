#include "support/host.h"

PROCESS_TEST(each_call_comes_out_once_and_in_one_piece)
{
    enum { ITEMS = 512 };
    const char *path = scratch_path(t, "stdout");
    EXPECT(freopen(path, "w", stdout));
    open_device(t);
    cl_kernel k = build(t, "kernel void k(void) {"
                           "    int i = get_global_id(0);"
                           "    if (i % 5 != 2)"
                           "        printf(\"<%04d %-4s %c %+.2f %#lx %v3hhu %.1v2hlf %v8ld %%>\\n\", i, \"ab\","
                           "               'a' + i % 26, i * 0.25f, (ulong)(i + 1) << 40, (uchar3)(1, 2, (uchar)i),"
                           "               (float2)(0.5f, (float)i), (long8)(0, 1, 2, 3, 4, 5, 6, (long)-i));"
                           "}");
    run(t, k, GROUPED(ITEMS, 32));
    fflush(stdout);

    size_t size, expected_size = 0;
    const char *output = read_file(t, path, &size);
    for (int i = 0; i < ITEMS; i++) {
        if (i % 5 == 2)
            continue;
        char *line = text(t, "<%04d ab   %c %+.2f %#lx 1,2,%d 0.5,%d.0 0,1,2,3,4,5,6,%d %%>\n", i, 'a' + i % 26,
                          i * 0.25, (i + 1ul) << 40, i % 256, i, -i);
        EXPECT_THAT(strstr(output, line), "missing: %s", line);
        expected_size += strlen(line);
    }
    EXPECT_EQ(size, expected_size);
}
