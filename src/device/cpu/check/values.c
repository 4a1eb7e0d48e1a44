/* Unset values may be loaded, stored and computed with. Checked code follows them through registers; this follows them
 * through memory, and judges what they are used for. */
#include "device/cpu/check/footprint.h"

#include <string.h>
#include <sys/param.h>

static struct misdeed misdeed_at(const struct checker *checker, uint32_t item, const struct check_site *site)
{
    return (struct misdeed){ site, checker->group, item, .read = checker->unset_reads[item] };
}

/* Tells whether a use of an unset value is the first at its line. */
static bool is_news(struct checker *checker, const struct check_site *site)
{
    if (is_skipped(checker, FAULT_UNINITIALIZED))
        return false;
    leave_any_trial(checker);
    for (unsigned i = checker->suspect_count; i--;)
        if (checker->suspects[i].site->place == site->place)
            return false;
    return true;
}

static void suspect(struct checker *checker, struct misdeed misdeed)
{
    if (!is_news(checker, misdeed.site))
        return;
    if (checker->suspect_count < MOST_SUSPECTS)
        checker->suspects[checker->suspect_count++] = misdeed;
    else
        report_misdeed(checker, &misdeed);
}

void values_report_suspects(struct checker *checker)
{
    for (unsigned i = 0; i < checker->suspect_count; i++) {
        const struct memory_object *source = checker->suspects[i].read.object;
        if (!source || source->space == MEMORY_PRIVATE || !checker->has_raced[source->space == MEMORY_LOCAL])
            report_misdeed(checker, &checker->suspects[i]);
    }
}

void check_misuse(struct checker *checker, uint32_t item, const struct check_site *site)
{
    struct misdeed misdeed = misdeed_at(checker, item, site);
    if (site->misuse == MISUSE_DIVISION || site->misuse == MISUSE_ENDED) {
        report_misdeed(checker, &misdeed);
        return;
    }
    suspect(checker, misdeed);
    if (is_skipped(checker, FAULT_UNINITIALIZED))
        return;
    if (site->misuse == MISUSE_ADDRESS)
        checker->unset_address_place = site->place;
    if (site->misuse == MISUSE_BRANCH)
        count_refusal(checker); /* it may be a loop's */
}

/* NULL if all that the access reads is set. */
static const char *find_unset(struct checker *checker, const struct access *read)
{
    const char *bits = unset_bits(read);
    if (bits && read->object->footprint)
        block_settle(read->object->footprint->block, (const char *)read->address, read->size);
    if (!bits || is_all(bits, read->size, 0))
        return NULL;
    checker->unset_reads[read->item] = *read;
    checker->has_unset_reads = true;
    return bits;
}

void values_read(struct checker *checker, const struct access *access, char *unset)
{
    const char *bits = find_unset(checker, access);
    if (bits && access->site->misuse == MISUSE_UPDATE) {
        suspect(checker, misdeed_at(checker, access->item, access->site));
        bits = NULL;
    }
    if (unset && bits)
        memcpy(unset, bits, access->size);
}

static struct misdeed result_of(const struct checker *checker, const struct access *store)
{
    struct misdeed misdeed = misdeed_at(checker, store->item, store->site);
    misdeed.store = *store;
    return misdeed;
}

/* Leaves the matter until the host reads the value. */
static void spill(struct checker *checker, const struct access *store)
{
    struct footprint *footprint = store->object->footprint;
    if (!footprint || !footprint->block->unset || footprint->spilling_site == store->site ||
        !is_news(checker, store->site))
        return;
    footprint->spilling_site = store->site;
    struct report report = { 0 };
    struct misdeed misdeed = result_of(checker, store);
    describe_misdeed(&report, checker, &misdeed);
    block_add_spill(footprint->block, (const char *)store->address, store->size, &report);
}

/* Returns whether the value is to stay unset. One that has been reported need not be again. */
static bool judge_result(struct checker *checker, const struct access *store, enum misuse misuse, bool is_whole)
{
    if (store->object->space != MEMORY_GLOBAL)
        return true;
    if (misuse == MISUSE_RESULT || (is_whole && misuse == MISUSE_VECTOR_RESULT)) {
        suspect(checker, result_of(checker, store));
        return false;
    }
    if (misuse == MISUSE_VECTOR_RESULT || (is_whole && misuse == MISUSE_COPY))
        spill(checker, store);
    return !is_skipped(checker, FAULT_UNINITIALIZED);
}

static void put_bits(const struct access *write, const char *unset)
{
    char *bits = unset_bits(write);
    if (bits && unset)
        memmove(bits, unset, write->size);
    else if (bits && !is_all(bits, write->size, 0))
        memset(bits, 0, write->size);
}

void values_write(struct checker *checker, const struct access *access, const char *unset)
{
    bool stays_unset = unset && !is_all(unset, access->size, 0) &&
                       judge_result(checker, access, access->site->misuse, is_all(unset, access->size, ~0));
    put_bits(access, stays_unset ? unset : NULL);
}

/* Judges the first element that is wholly unset, or else the first such byte of a member. */
static bool judge_copy(struct checker *checker, struct access part, const struct access *read, const char *unset)
{
    uintptr_t begin = part.address;
    part.size = MIN(read->site->grain, read->size);
    for (uint64_t at = 0; part.size && at + part.size <= read->size; at += part.size) {
        part.address = begin + at;
        if (is_all(unset + at, part.size, ~0))
            return judge_result(checker, &part, read->object->footprint ? MISUSE_COPY : MISUSE_RESULT, true);
    }
    part.size = 1;
    for (uint64_t at = 0; at < MIN(read->size, 64); at++) {
        part.address = begin + at;
        if (read->site->members >> at & 1 && is_all(unset + at, 1, ~0))
            return judge_result(checker, &part, MISUSE_COPY, true);
    }
    return true;
}

void values_copy(struct checker *checker, const struct access *write, const struct access *read)
{
    const char *unset = find_unset(checker, read);
    put_bits(write, unset && judge_copy(checker, *write, read, unset) ? unset : NULL);
}
