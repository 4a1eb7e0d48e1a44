/* Sub-group votes and ballots. A sub-group has at most 64 lanes, so a ballot's upper half is always empty. */
#include "compiler/builtins/lanes.h"

#define DEFINE_VOTES(prefix) \
    BUILTIN int prefix##_any(int predicate) { return __charcl_lanes_uniform_ballot(predicate) != 0; } \
    BUILTIN int prefix##_all(int predicate) { return __charcl_lanes_uniform_ballot(!predicate) == 0; }
DEFINE_VOTES(sub_group)
DEFINE_VOTES(sub_group_non_uniform)

#define DEFINE_ALL_EQUAL(T) \
    BUILTIN int sub_group_non_uniform_all_equal(T x) { return sub_group_all(x == sub_group_broadcast_first(x)); }
FOR_TYPES(DEFINE_ALL_EQUAL)

BUILTIN int sub_group_elect(void)
{
    return __charcl_lanes_number() == (uint)ctz(__charcl_lanes_uniform_ballot(1));
}

static inline uint4 to_ballot(ulong lanes)
{
    return (uint4)(lanes, lanes >> 32, 0, 0);
}

static inline ulong every_lane(void)
{
    return ULONG_MAX >> (64 - get_max_sub_group_size());
}

static inline ulong lanes_of(uint4 ballot)
{
    return upsample(ballot.y, ballot.x) & every_lane();
}

static inline ulong own_lane(void)
{
    return 1UL << __charcl_lanes_number();
}

static inline ulong lanes_before(void)
{
    return own_lane() - 1;
}

static inline ulong lanes_through(void)
{
    return own_lane() * 2 - 1;
}

BUILTIN uint4 sub_group_ballot(int predicate) { return to_ballot(__charcl_lanes_uniform_ballot(predicate)); }
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return (lanes_of(ballot) & own_lane()) != 0; }
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) { return ballot[index / 32 % 4] >> index & 1; }
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return popcount(lanes_of(ballot)); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) { return popcount(lanes_of(ballot) & lanes_through()); }
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) { return popcount(lanes_of(ballot) & lanes_before()); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return ctz(lanes_of(ballot)); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return 63 - clz(lanes_of(ballot)); }

BUILTIN uint4 get_sub_group_eq_mask(void) { return to_ballot(own_lane()); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return to_ballot(lanes_before()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return to_ballot(lanes_through()); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return to_ballot(every_lane() & ~lanes_before()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return to_ballot(every_lane() & ~lanes_through()); }
