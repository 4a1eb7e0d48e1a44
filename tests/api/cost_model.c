/* The vectorizer's choices, as its report tells them. */
#include "support/programs.h"

static const char *report_on(struct fixture *t, const char *body)
{
    setenv("CHARCL_REPORT", "1", 1);
    if (!t->device)
        open_device(t);
    const char *source = text(t,
                              "kernel void k(global float *y, global const float *x, global int *index, int n)"
                              "{ int i = get_global_id(0); %s }",
                              body);
    trying("%s", body);
    return build_log(t, built(t, program_from(t, source), ""));
}

PROCESS_TEST(strides_survive_usual_index_arithmetic)
{
    static const char *const bodies[] = {
        "if (i < n) y[i] += 2 * x[i];",
        "y[i] = x[clamp(i - 1, 0, n)] + x[min(i + 1, n)] + x[abs(i - 2)];",
        "y[i] = x[i / n * 7 + i % n];",
        "y[i] = exp(x[i]) + sin(x[i]) + pow(x[i], 1.5f);",
        "if (x[i] > 0) y[i] = atomic_inc(index);",
        "float sum = 0; for (uint j = i; j < n; j += get_global_size(0)) sum += x[j]; y[i] = sum;",
    };
    FOR(b, COUNT(bodies)) {
        const char *report = report_on(t, bodies[b]);
        EXPECT_CONTAINS(report, "in flight");
        EXPECT_THAT(!strstr(report, "gather") && !strstr(report, "scatter") && !strstr(report, "scalar"), "%s", report);
    }
}

PROCESS_TEST(one_lane_is_chosen_for_a_stated_reason)
{
    EXPECT_CONTAINS(report_on(t,
                              "float sum = 0; for (int j = index[i]; j < index[i + 1]; j++) sum += x[j] * x[index[j]];"
                              "y[i] = sum;"),
                    "width 1: gathers");
    EXPECT_CONTAINS(report_on(t, "vstore16(vload16(i, x) * 2, i, y);"), "width 1: its own vectors");
    EXPECT_CONTAINS(report_on(t, "int large[1 << 19]; large[index[i]] = n; y[i] = large[n];"), "width 1: its private");
}

PROCESS_TEST(vectors_count_in_functions_that_are_not_inlined)
{
    setenv("CHARCL_REPORT", "1", 1);
    open_device(t);
    const char *source = repeated(t, "__attribute__((noinline)) void stir(uint16 *x) {", "*x ^= *x * 3 >> 7;", 400,
                                  "} kernel void k(global uint *a, int n) { uint16 x[64];"
                                  "for (int i = 0; i < n; i++) stir(x + a[i]), stir(x + i), stir(x + n);"
                                  "a[get_global_id(0)] = ((uint *)x)[get_global_id(0)]; }");
    EXPECT_CONTAINS(build_log(t, built(t, program_from(t, source), "")), "width 1: its own vectors");
}
