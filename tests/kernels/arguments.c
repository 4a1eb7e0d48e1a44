/* Arguments arrive intact, and code that was tuned to some is never used for others. */
#include "support/test.h"

TEST(structs_and_vectors_arrive_between_small_arguments)
{
    struct pair {
        cl_float x, y;
    };
    struct record {
        cl_char tag;
        cl_int3 v;
        cl_short s[3];
        cl_long big;
        struct pair pair;
    };
    union blob {
        cl_uint word;
        cl_uchar bytes[7];
    };
    cl_kernel k = build(t, "typedef struct { float x, y; } pair;"
                           "typedef struct { char tag; int3 v; short s[3]; long big; pair pair; } record;"
                           "typedef union { uint word; uchar bytes[7]; } blob;"
                           "kernel void k(global uint *out, char c, pair p, uchar3 u, record r, short s, long16 w,"
                           "              blob b, float3 f) {"
                           "    uint i = get_global_id(0);"
                           "    r.s[i % 3] += i;" /* each work-item has its own copy */
                           "    uint all[16] = { c, p.x, p.y, u.x, u.z, r.tag, r.v.z, r.s[0] + r.s[1] + r.s[2] - i,"
                           "        r.big >> 32, r.pair.y, s, w.s0, w.sf >> 40, b.bytes[6], f.z, sizeof r };"
                           "    out[i] = all[i % 16];"
                           "}");
    cl_int out[256] = { 0 }, want[] = { -1, 2, 3, 4, 205, -6, 7, 8, 9, 10, -11, 12, 13, 14, 15, sizeof(struct record) };
    run(t, k, GROUPED(256, 64), OUT(out), VALUE(cl_char, -1), VALUE(struct pair, { 2, 3 }),
        VALUE(cl_uchar3, { { 4, 0, 205 } }),
        VALUE(struct record, { -6, { { 0, 0, 7 } }, { 1, 3, 4 }, 9L << 32, { 0, 10 } }), VALUE(cl_short, -11),
        VALUE(cl_long16, { .s = { [0] = 12, [15] = 13L << 40 } }), VALUE(union blob, { .bytes = { [6] = 14 } }),
        VALUE(cl_float3, { { 0, 0, 15 } }));
    EXPECT_EACH(out, 256, want[i % 16]);
}

TEST(ids_pass_the_limits_of_32_bits)
{
    cl_kernel k = build(t, "kernel void k(global long *out) {"
                           "    int narrow = get_global_id(0);"
                           "    out[get_global_id(0) - get_global_offset(0)] = 3 * get_global_id(0) + narrow;"
                           "}");
    size_t offsets[] = { 0, (1ul << 31) - 21, (1ul << 32) - 21, 1ul << 40 };
    FOR(o, COUNT(offsets)) {
        cl_long out[64] = { 0 };
        run(t, k, NDRANGE({ 64 }, { 64 }, { offsets[o] }), OUT(out));
        EXPECT_EACH(out, 64, 3 * (offsets[o] + i) + (cl_int)(offsets[o] + i));
    }
}

TEST(driver_chooses_groups_for_any_size)
{
    cl_kernel k = build(t, "kernel void k(global uint *visits) {"
                           "    visits[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0)"
                           "           + get_global_id(0)] += get_local_id(0) < get_local_size(0);"
                           "}");
    size_t shapes[][3] = { { 1, 1, 1 }, { 4099, 1, 1 }, { 1, 997, 1 }, { 3, 7, 101 }, { 64, 64, 1 } };
    FOR(s, COUNT(shapes)) {
        cl_uint visits[4200] = { 0 };
        run(t, k, RANGE(shapes[s][0], shapes[s][1], shapes[s][2]), INOUT(visits));
        EXPECT_EACH(visits, COUNT(visits), i < shapes[s][0] * shapes[s][1] * shapes[s][2]);
    }
}

enum { ITEMS = 1 << 14 };

static void expect_accumulation(struct fixture *t, cl_kernel k, size_t group, cl_uint rounds, bool aliased)
{
    static cl_uint start[ITEMS];
    FOR(i, ITEMS)
        start[i] = i;
    cl_mem to = buffer(t, sizeof start, start), from = aliased ? to : buffer(t, sizeof start, start);
    trying("groups of %zu, %u rounds%s", group, rounds, aliased ? ", aliased" : "");
    run(t, k, GROUPED(ITEMS, group), VALUE(cl_mem, to), VALUE(cl_mem, from), VALUE(cl_uint, rounds));

    cl_uint scale = 1, shift = 0, *got = read_buffer(t, to, sizeof start);
    FOR(r, rounds) {
        scale = 3 * scale + (aliased ? scale : 1);
        shift = 3 * shift + (aliased ? shift : 0) + group;
    }
    EXPECT_EACH(got, ITEMS, scale * i + shift);
}

TEST(hot_kernel_follows_changes_of_values_groups_and_aliasing)
{
    cl_kernel k = build(t, "kernel void k(global uint *to, global const uint *from, uint rounds) {"
                           "    size_t i = get_global_id(0);"
                           "    for (uint r = 0; r < rounds; r++) to[i] = 3 * to[i] + from[i] + get_local_size(0);"
                           "}");
    double start = seconds_now();
    do
        expect_accumulation(t, k, 64, 5000, false);
    while (seconds_now() - start < 0.4);
    expect_accumulation(t, k, 64, 5, false);
    expect_accumulation(t, k, 64, 5, true);
    expect_accumulation(t, k, 2, 5, false);
    expect_accumulation(t, k, 64, 5000, true);
    expect_accumulation(t, k, 64, 5000, false);
}

TEST(overlapping_sub_buffers_alias)
{
    cl_kernel k = build(t, "kernel void k(global uint *whole, global uint *part) {"
                           "    size_t i = get_global_id(0);"
                           "    whole[i + 256] = 1; part[i] = 2; whole[i] = whole[i + 256];"
                           "}");
    cl_mem whole = buffer(t, 2048, NULL);
    cl_mem part = MAKE(t, clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ 1024, 1024 });
    run(t, k, GROUPED(256, 64), VALUE(cl_mem, whole), VALUE(cl_mem, part));
    cl_uint *got = read_buffer(t, whole, 2048);
    EXPECT_EACH(got, 512, 2);
}

TEST(output_larger_than_the_cache_is_complete_at_any_alignment)
{
    enum { LENGTH = 24 << 20 };
    cl_kernel k = build(t, "kernel void k(global uint *out) { out[get_global_id(0)] = 3 * get_global_id(0) + 1; }");
    cl_uint *out = allocate(t, LENGTH * sizeof *out);
    cl_mem mem = MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, LENGTH * sizeof *out, out);
    size_t offsets[] = { 0, 0, 3 };
    FOR(o, COUNT(offsets)) {
        memset(out, 0, LENGTH * sizeof *out);
        run(t, k, NDRANGE({ LENGTH - 101 }, .offset = { offsets[o] }), VALUE(cl_mem, mem));
        EXPECT_EACH(out, LENGTH, i - offsets[o] < LENGTH - 101 ? 3 * i + 1 : 0);
    }
}

TEST(struct_argument_is_each_work_items_own_copy)
{
    static const char *const uses[] = {
        "out[i] = read(t, i) + t.v[0];",
        "t.v[i % 40] += i; out[i] = t.v[i % 40] - i + t.v[(i + 1) % 40] - (i + 1) % 40 * 3;",
        "table u = t; change(&u, i); out[i] = t.v[i % 40] + u.v[i % 40];",
        "out[i] = changed(t, i) + read(t, i);",
    };
    struct {
        cl_int v[40];
    } table;
    FOR(i, 40)
        table.v[i] = 3 * i;
    FOR(use, COUNT(uses)) {
        trying("%s", uses[use]);
        cl_int out[100] = { 0 };
        const char *source = "typedef struct { int v[40]; } table;"
                             "int read(table t, int i) { return t.v[i % 40]; }"
                             "void change(table *t, int i) { t->v[i % 40] = 0; }"
                             "int changed(table t, int i) { change(&t, i); return t.v[i % 40]; }";
        source = text(t, "%s kernel void k(global int *out, char c, table t) { int i = get_global_id(0); %s }", source,
                      uses[use]);
        run(t, build(t, source), RANGE(100), OUT(out), VALUE(cl_char, 1),
            ((struct argument){ ARGUMENT_VALUE, &table, sizeof table }));
        EXPECT_EACH(out, 100, i % 40 * 3);
    }
}
