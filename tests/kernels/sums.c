/* Sums of integers give the same bits when their terms are added in another order. */
#include "support/twin.h"

TWIN_TEST(rounds_add_constants_and_early_terms_to_a_late_one, {
    uint a = in[i], b = in[i + 1], c = in[i + 2];
    for (uint round = 0; round < 6; round++) {
        uint shared = (a ^ a >> 3) + b + 0x9E3779B9 * round + in[i + round];
        c = b;
        b = shared + c + c;
        a = (shared ^ shared << 7) + a + c + 5;
    }
    out[i] = a + b;
})

TWIN_TEST(a_sum_of_many_narrow_and_wide_terms_wraps, {
    uint late = in[i] * in[i] >> 5 ^ in[i];
    out[3 * i] = late + 7 + in[i + 1] + in[i + 2] + in[i + 3] + in[i + 4] + in[i + 5] + in[i + 6] + in[i + 7] +
                 in[i + 8] + in[i + 9] + in[i + 10];
    out[3 * i + 1] = (uchar)((uchar)late + (uchar)in[i + 1] + (uchar)in[i + 2] + 200);
    out[3 * i + 2] = ((ulong)late * late + ((ulong)in[i + 1] << 32) + in[i + 2] + 0xFFFFFFFF00000001) >> 20;
})
