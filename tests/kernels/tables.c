/* Look-ups in tables that are small enough to be loaded whole. */
#include "support/test.h"

#include <sys/mman.h>
#include <unistd.h>

enum { ITEMS = 1000, ENTRIES = 256 };

TEST(tables_of_each_element_and_length_give_their_entries)
{
    static const struct {
        const char *type;
        size_t size;
        unsigned mask;
    } tables[] = { { "uchar", 1, 255 }, { "uchar", 1, 0x5A }, { "ushort", 2, 127 }, { "ushort", 2, 255 },
                   { "uint", 4, 7 },    { "uint", 4, 47 },    { "uint", 4, 63 } };
    cl_uint table[ENTRIES], in[ITEMS];
    FOR(i, ENTRIES)
        table[i] = hash(i + ITEMS);
    FOR(i, ITEMS)
        in[i] = hash(i);
    FOR(c, COUNT(tables)) {
        cl_uint out[ITEMS] = { 0 }, want[ITEMS] = { 0 };
        FOR(i, ITEMS)
            if (i < ITEMS / 2 || in[i] >> 31)
                memcpy(&want[i], (char *)table + (in[i] & tables[c].mask) * tables[c].size, tables[c].size);
        trying("%s & %u", tables[c].type, tables[c].mask);
        cl_kernel k = build(t, text(t,
                                    "kernel void k(global uint *out, global const uint *in, constant %s *table) {"
                                    "    int i = get_global_id(0);"
                                    "    if (i < %d || in[i] >> 31) out[i] = table[in[i] & %u];"
                                    "}",
                                    tables[c].type, ITEMS / 2, tables[c].mask));
        run(t, k, RANGE(ITEMS), OUT(out), IN(in), IN(table));
        EXPECT_EACH(out, ITEMS, want[i]);
    }
}

TEST(the_programs_own_tables_give_their_entries_as_they_are_now)
{
    cl_kernel k = build_with(t,
                             "constant char digits[] = \"0123456789abcdefghi\";"
                             "global uchar steps[3] = { 1, 2, 3 };"
                             "kernel void k(global uint *x) {"
                             "    local uchar doubles[20];"
                             "    doubles[get_local_id(0)] = 2 * get_local_id(0);"
                             "    steps[1] = 5;"
                             "    barrier(CLK_LOCAL_MEM_FENCE);"
                             "    uint v = x[get_global_id(0)];"
                             "    x[get_global_id(0)] = digits[v % 19] + steps[v % 3] + doubles[v & 15];"
                             "}",
                             "-cl-std=CL3.0");
    cl_uint x[ITEMS];
    FOR(i, ITEMS)
        x[i] = hash(i);
    run(t, k, GROUPED(ITEMS, 20), INOUT(x));
    EXPECT_EACH(x, ITEMS, "0123456789abcdefghi"[hash(i) % 19] + "\1\5\3"[hash(i) % 3] + 2 * (hash(i) & 15));
}

TEST(a_table_shorter_than_its_index_allows_may_end_where_memory_does)
{
    size_t page = sysconf(_SC_PAGESIZE);
    cl_uchar *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    cl_uchar *table = pages + page - 10, x[ITEMS];
    FOR(i, 10)
        table[i] = 100 + i;
    cl_kernel k = build(t, "kernel void k(global uchar *x, global const uchar *table) {"
                           "    if (x[get_global_id(0)] < 10) x[get_global_id(0)] = table[x[get_global_id(0)]];"
                           "}");
    for (size_t unused = 0; unused <= 10; unused += 10) { /* the second time, no work-item reads it */
        FOR(i, ITEMS)
            x[i] = unused + hash(i) % 20;
        cl_mem mem = buffer(t, sizeof x, x);
        SET_ARG(k, 0, cl_mem, mem);
        EXPECT_OK(clSetKernelArgSVMPointer(k, 1, table + unused));
        EXPECT_OK(enqueue(t, k, RANGE(ITEMS), NULL));
        cl_uchar *got = read_buffer(t, mem, sizeof x);
        EXPECT_EACH(got, ITEMS, x[i] + (x[i] < 10 ? 100 : 0));
    }
    munmap(pages, 2 * page);
}
