/* Work-items that share a vector take different paths. */
#include "support/twin.h"

TWIN_TEST(items_past_a_guard_write_nothing, {
    if (i < n)
        out[i] += 3 * in[i];
})

TWIN_TEST(nested_branches_merge_their_values, {
    uint x = in[i];
    if (x & 1) {
        if (n > 220)
            x += in[i + 1];
        else if (x & 2)
            x ^= 77;
    } else if (i % 3 == 0 || (x & 4 && in[i + 2] & 8)) {
        out[i + n + 11] = x;
        x = n;
    }
    out[i] = x;
})

TWIN_TEST(early_returns_keep_earlier_stores, {
    if (in[i] % 5 == 0)
        return;
    out[i] = 1;
    for (int k = 0; k < 6; k++) {
        if (in[i + k] % 7 == 0)
            return;
        out[i] += k;
    }
    out[i] *= 100;
})

TWIN_TEST(counter_differs_after_a_divergent_loop, {
    int k = 0;
    while (in[i + k] % 4 != 0 && k < 20)
        k++;
    out[i] = in[k] + k;
})

TWIN_TEST(uniform_value_set_in_a_divergent_branch_varies, {
    int stride = 1;
    if (in[i] & 16)
        stride = 2;
    out[i] = in[i * stride] + in[stride];
})

TWIN_TEST(nested_loops_break_and_continue, {
    uint x = 0;
    for (uint a = 0; a < in[i] % 5; a++) {
        for (int b = 0; b < n % 7 + 2; b++) {
            if ((in[i + b] + a) % 3 == 0)
                continue;
            if ((in[i + a] + b) % 11 == 0)
                break;
            x = x * 5 + a + b;
        }
        if (x % 13 == 1)
            break;
    }
    out[i] = x;
})

TWIN_TEST(each_exit_of_two_loops_carries_its_own_value, {
    uint x = 1000;
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++) {
            if (in[i + 4 * a + b] % 23 == 0) {
                x = 4 * a + b;
                goto found;
            }
            if (in[i + a] % 29 == (uint)b)
                goto done;
        }
    x = 2000;
found:
    x += 50;
done:
    out[i] = x;
})

TWIN_TEST(loop_with_two_entries, {
    uint x = in[i], turns = x % 6;
    if (x & 64)
        goto second;
first:
    x = x * 3 + 1;
second:
    x ^= x >> 3;
    if (turns-- > 0)
        goto first;
    out[i] = x;
})

TWIN_TEST(switch_falls_through, {
    uint x = i;
    for (int k = 0; k < 3; k++) {
        switch (in[i + k] % 7) {
        case 0:  x += 10; __attribute__((fallthrough));
        case 1:  x *= 3; break;
        case 2:  continue;
        case 5:  return;
        default: x ^= in[k];
        }
        out[i] = x++;
    }
})

TWIN_TEST(escape_time_loop_on_floats, {
    float x = 0, y = 0, re = (float)i / 128 - 2, im = (float)(in[i] % 64) / 64;
    int steps = 0;
    for (; steps < 50 && x * x + y * y < 4; steps++) {
        float next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
    }
    out[i] = steps + 100 * (int)(x * 16);
})

TWIN_TEST(items_take_turns_over_a_longer_array, {
    for (int k = i; k < 5 * n; k += n + 11)
        out[k] = in[k] + i;
})

TWIN_TEST(inactive_lanes_neither_load_nor_divide, {
    uint divisor = in[i] % 3;
    long far = in[i] & 8 ? 0 : 1L << 40;
    if (divisor != 0)
        out[i] = in[i] / divisor;
    if (far == 0)
        out[i] += in[i + far];
    if (i > n + 100)
        out[i] = in[(long)n << 32];
})

TWIN_TEST(store_to_one_address_comes_from_an_active_item, {
    if (i == n / 3)
        out[0] = in[i];
    if (in[i] % 50 == 0)
        out[1] = 7;
    if (i < 0)
        out[2] = 7;
})

TWIN_TEST(wide_vectors_in_loops_that_end_at_different_times, {
    typedef uint uint16 __attribute__((ext_vector_type(16), aligned(4)));
    uint16 x = ((const uint16 *)in)[i], y = x.sfedcba9876543210, history[3] = { x, y, x };
    for (uint k = 0; k < in[i] % 7 + 2; k++) {
        for (int round = 0; round < 6; round++) {
            x = (x << 7 | x >> 25) + (y ^ k);
            y = (y << 3 | y >> 29) ^ (x + n);
        }
        if (x.s3 % 5 == 0)
            continue;
        history[y.s0 % 3] += x;
        if (x.s1 % 3 == 0 && i < n)
            ((uint16 *)out)[i] += y / (x.s2 % 4 + 1);
    }
    if (i % 9)
        ((uint16 *)out)[i] ^= x + history[n % 3];
})
