/* Bytes and shorts at scattered addresses, which processors cannot gather. */
#include "support/twin.h"

#include <sys/mman.h>
#include <unistd.h>

TWIN_TEST(walk_of_uneven_length_beside_a_private_row, {
    const uchar *letters = (const uchar *)in + i * 24;
    uint row[21], length = in[i] % 20;
    for (uint k = 0; k <= length; k++)
        row[k] = k;
    for (uint k = 1; k <= length; k++)
        row[k] = row[k - 1] * 3 + row[k] + letters[k] + ((const ushort *)in)[i * 11 + k];
    out[i] = row[length];
})

TEST(bytes_and_shorts_at_both_ends_of_a_page_are_read_within_it)
{
    enum { N = 203 };
    size_t page = sysconf(_SC_PAGESIZE);
    cl_uchar *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *bytes = pages + page;
    EXPECT(pages != MAP_FAILED && mprotect(bytes, page, PROT_READ | PROT_WRITE) == 0);
    FOR(i, page)
        bytes[i] = hash(i);
    cl_uint at[N];
    FOR(i, N)
        at[i] = i % 5 ? hash(i) % 6 + (i % 3 ? page - 7 : 0) : page;

    cl_kernel k = build(t, "kernel void k(global uint *x, global const uchar *bytes, uint end) {"
                           "    size_t i = get_global_id(0);"
                           "    if (x[i] < end)"
                           "        x[i] = bytes[x[i] + i % 2] << 16 | *(global const ushort *)(bytes + x[i]);"
                           "}");
    cl_mem mem = buffer(t, sizeof at, at);
    SET_ARG(k, 0, cl_mem, mem);
    EXPECT_OK(clSetKernelArgSVMPointer(k, 1, bytes));
    SET_ARG(k, 2, cl_uint, page);
    EXPECT_OK(enqueue(t, k, RANGE(N), NULL));
    cl_uint *got = read_buffer(t, mem, sizeof at);
    EXPECT_EACH(got, N, i % 5 ? bytes[at[i] + i % 2] << 16 | bytes[at[i] + 1] << 8 | bytes[at[i]] : (int)page);
    munmap(pages, 3 * page);
}
