// Rounds of a 64-bit add-rotate-xor permutation on sixteen words.
// @let N = 1 << 15
// @global N
// @local 64
// @arg digests out ulong[N]
// @arg seeds in ulong[16] rand(0, 9e18)

#define MIX(a, b, c, d) \
    v[a] += v[b], v[d] = rotate(v[d] ^ v[a], 32ul), v[c] += v[d], v[b] = rotate(v[b] ^ v[c], 40ul), \
    v[a] += v[b], v[d] = rotate(v[d] ^ v[a], 48ul), v[c] += v[d], v[b] = rotate(v[b] ^ v[c], 1ul)

__kernel void mix_words(__global ulong *digests, __constant ulong *seeds)
{
    ulong v[16], digest = 0;
    for (int i = 0; i < 16; i++)
        v[i] = seeds[i] + get_global_id(0);
    for (int round = 0; round < 24; round++) {
        MIX(0, 4, 8, 12), MIX(1, 5, 9, 13), MIX(2, 6, 10, 14), MIX(3, 7, 11, 15);
        MIX(0, 5, 10, 15), MIX(1, 6, 11, 12), MIX(2, 7, 8, 13), MIX(3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++)
        digest ^= v[i];
    digests[get_global_id(0)] = digest;
}
