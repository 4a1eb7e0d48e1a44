/* The services that stand before a kernel's accesses, or make them. */
#include "device/cpu/check/footprint.h"
#include "device/cpu/check/pages.h"
#include "device/cpu/check/races.h"

#include <string.h>
#include <sys/param.h>

/* A buffer counts as aligned, even if the host's memory that it uses is not. */
static inline bool is_aligned(const struct access *access)
{
    uintptr_t mask = access->site->alignment - 1;
    return !(access->address & mask) || !((access->address - object_begin(access->object, access->item)) & mask);
}

static bool refuse(struct checker *checker, enum fault fault, const struct access *access)
{
    if (access->site->place != checker->unset_address_place)
        report_access(checker, fault, access);
    count_refusal(checker);
    return false;
}

/* What a trial writes must be among what it has saved, and what it reads must be in a footprint if others write it. */
static bool suits_a_trial(const struct access *access)
{
    const struct memory_object *object = access->object;
    if (object->space == MEMORY_PRIVATE || object->space == MEMORY_LOCAL)
        return true;
    if (access->site->access != CHECK_READ)
        return (access->site->access == CHECK_WRITE || access->site->only_adds) && object->role == ROLE_ARGUMENT &&
               object->may_be_written;
    return object->role == ROLE_ARGUMENT || object->role == ROLE_VARIABLE;
}

/* Returns whether the access is to be made. Where a check is skipped, it is if that is safe. */
static bool judge(struct checker *checker, struct access *access, check_origin origin)
{
    const struct check_site *site = access->site;
    access->object = ~origin < checker->numbered_count ? &checker->objects[~origin] : NULL;
    bool is_inside = access->object && object_holds(access->object, access->item, access->address, access->size);
    if (!is_inside && !objects_find(checker, access, origin)) {
        bool was_variable = site->is_in_arena && access->object->role == ROLE_NONE && access->address >= SMALLEST_PAGE;
        return refuse(checker, was_variable ? FAULT_LIFETIME : FAULT_BOUNDS, access);
    }
    if (!object_is_alive(checker, access))
        return refuse(checker, FAULT_LIFETIME, access);
    if (access->object->is_read_only && site->access & CHECK_WRITE &&
        !(is_skipped(checker, FAULT_READ_ONLY) && access->object->footprint && host_allows(checker, access)))
        return refuse(checker, FAULT_READ_ONLY, access);
    if (!is_aligned(access) && !(is_skipped(checker, FAULT_ALIGNMENT) && !(site->access & CHECK_ATOMIC)))
        return refuse(checker, FAULT_ALIGNMENT, access);
    if (access->object->is_write_only && (!(site->access & CHECK_WRITE) || site->misuse == MISUSE_UPDATE))
        report_access(checker, FAULT_WRITE_ONLY, access);
    if (!suits_a_trial(access))
        leave_any_trial(checker);
    return true;
}

/* A write gives its `value`, before making it. */
static void track(struct checker *checker, const struct access *access, const char *value)
{
    if (access->object->is_tracked)
        races_track(checker, access, value);
    if (access->object->footprint)
        footprint_add(checker, access);
}

/* Call after an access that had nothing wrong with it, so that others like it can take the quick way. */
static void open_window(struct checker *checker, const struct access *access, check_origin origin)
{
    unsigned kind = access->site->access;
    if (~origin >= checker->numbered_count || kind & CHECK_ATOMIC)
        return;
    struct memory_object *object = &checker->objects[~origin];
    if (object != access->object || object->item_places || object->is_doubtful ||
        (kind == CHECK_READ ? object->is_write_only : object->is_read_only))
        return;
    uintptr_t begin = object->place.begin, end = begin + object->size;
    struct window *window = &object->windows[kind];
    if (object->footprint) {
        const struct marks *marks = &object->footprint->marks[kind];
        window->marks = marks->bits;
        window->first_marked = object->footprint->whole.place.begin;
        begin = MAX(begin, window->first_marked + 64 * marks->begin);
        end = MIN(end, window->first_marked + 64 * marks->end);
    }
    window->begin = begin;
    window->size = end - begin;
    window->unset = object->place.unset ? object->place.unset + (begin - object->place.begin) : NULL;
}

__attribute__((noinline)) static void *admit_slowly(struct checker *checker, uint32_t item,
                                                    const struct check_site *site, check_origin origin, char *address,
                                                    char *unset)
{
    struct access access = { site, item, (uintptr_t)address, site->size };
    if (!judge(checker, &access, origin))
        return memset(checker->nowhere, 0, sizeof checker->nowhere);
    track(checker, &access, NULL);
    values_read(checker, &access, unset);
    if (site->access & CHECK_WRITE)
        values_write(checker, &access, NULL);
    open_window(checker, &access, origin);
    return address;
}

__attribute__((noinline)) static void store_slowly(struct checker *checker, uint32_t item,
                                                   const struct check_site *site, check_origin origin, char *address,
                                                   const char *value, const char *unset)
{
    struct access access = { site, item, (uintptr_t)address, site->size };
    if (!judge(checker, &access, origin))
        return;
    track(checker, &access, value);
    values_write(checker, &access, unset);
    memcpy(address, value, site->size);
    open_window(checker, &access, origin);
}

/* The quick way is compiled for each usual size, and makes no call. To record an access twice does no harm. */
#define QUICK __attribute__((always_inline)) static inline

QUICK bool is_set(const char *bits, uint64_t size)
{
    uint64_t any = 0;
    for (uint64_t at = 0; bits && at < size; at += sizeof any) {
        uint64_t word = 0;
        memcpy(&word, bits + at, MIN(sizeof word, size - at));
        any |= word;
    }
    return !any;
}

/* Makes the access's mark in the footprint, and tells where its unset bits are. */
QUICK bool enter_window(const struct access *access, unsigned kind, char **bits)
{
    const struct window *window = &access->object->windows[kind];
    uint64_t offset = access->address - window->begin, marked = access->address - window->first_marked;
    if (offset >= window->size || offset + access->size > window->size ||
        access->address & (access->site->alignment - 1))
        return false;
    *bits = window->unset ? window->unset + offset : NULL;
    if (!window->marks)
        return true;
    if (marked % 64 + access->size > 64)
        return false;
    window->marks[marked / 64] |= UINT64_MAX >> (64 - access->size) << marked % 64;
    return true;
}

QUICK bool enter_variable(const struct access *access, char **bits)
{
    const struct memory_object *object = access->object;
    if (!object->item_places || !object_holds(object, access->item, access->address, access->size) ||
        !is_aligned(access))
        return false;
    *bits = unset_bits(access);
    return object->item_places[access->item].unset[object->size];
}

QUICK bool enter(const struct checker *checker, struct access *access, check_origin origin, unsigned kind, char **bits)
{
    if (~origin >= checker->numbered_count)
        return false;
    access->object = &checker->objects[~origin];
    return enter_window(access, kind, bits) || enter_variable(access, bits);
}

QUICK void *admit_tracked(struct checker *checker, struct access access, check_origin origin, char *unset)
{
    access.object = &checker->objects[~origin];
    if (races_track_quickly(checker, &access, CHECK_READ))
        return (char *)access.address;
    return admit_slowly(checker, access.item, access.site, origin, (char *)access.address, unset);
}

/* A call for what is tracked leaves the rest few registers to save. */
QUICK void *admit(struct checker *checker, struct access access, check_origin origin, char *unset, check_admit *tracked)
{
    char *bits, *address = (char *)access.address;
    if (!enter(checker, &access, origin, CHECK_READ, &bits) || !is_set(bits, access.size))
        return admit_slowly(checker, access.item, access.site, origin, address, unset);
    return access.object->is_tracked ? tracked(checker, access.item, access.site, origin, address, unset) : address;
}

QUICK void store(struct checker *checker, struct access access, check_origin origin, const char *value,
                 const char *unset)
{
    char *bits;
    if (!is_set(unset, access.size) || !enter(checker, &access, origin, CHECK_WRITE, &bits) ||
        (access.object->is_tracked && !races_track_quickly(checker, &access, CHECK_WRITE))) {
        store_slowly(checker, access.item, access.site, origin, (char *)access.address, value, unset);
        return;
    }
    memcpy((char *)access.address, value, access.size);
    if (!is_set(bits, access.size))
        memset(bits, 0, access.size);
}

#define USUAL_SIZES(X) X(1) X(2) X(4) X(8) X(12) X(16) X(32) X(64)
#define X(size)                                                                                                     \
    __attribute__((noinline)) static void *admit_tracked_##size(struct checker *checker, uint32_t item,             \
                                                                const struct check_site *site, check_origin origin, \
                                                                char *address, char *unset)                         \
    {                                                                                                               \
        return admit_tracked(checker, (struct access){ site, item, (uintptr_t)address, size }, origin, unset);      \
    }                                                                                                               \
    static void *admit_##size(struct checker *checker, uint32_t item, const struct check_site *site,                \
                              check_origin origin, char *address, char *unset)                                      \
    {                                                                                                               \
        return admit(checker, (struct access){ site, item, (uintptr_t)address, size }, origin, unset,               \
                     admit_tracked_##size);                                                                         \
    }                                                                                                               \
    static void store_##size(struct checker *checker, uint32_t item, const struct check_site *site,                 \
                             check_origin origin, char *address, const char *value, const char *unset)              \
    {                                                                                                               \
        store(checker, (struct access){ site, item, (uintptr_t)address, size }, origin, value, unset);              \
    }
USUAL_SIZES(X)
#undef X

void offer_access_services(struct checked_services *services)
{
    for (size_t size = 0; size <= CHECK_LARGEST_USUAL; size++) {
        services->admit[size] = admit_slowly;
        services->store[size] = store_slowly;
    }
#define X(size) services->admit[size] = admit_##size, services->store[size] = store_##size;
    USUAL_SIZES(X)
#undef X
}

static void fill_valid(struct checker *checker, struct access access, int byte)
{
    char bytes[256];
    memset(bytes, byte, sizeof bytes);
    for (uint64_t left = access.size; left; left -= access.size, access.address += access.size) {
        access.size = MIN(left, sizeof bytes);
        track(checker, &access, bytes);
        values_write(checker, &access, NULL);
        memcpy((char *)access.address, bytes, access.size);
    }
}

void check_fill(struct checker *checker, uint32_t item, const struct check_site *site, check_origin origin,
                char *address, int byte, uint64_t size)
{
    struct access access = { site, item, (uintptr_t)address, size };
    if (size && judge(checker, &access, origin))
        fill_valid(checker, access, byte);
}

void check_copy(struct checker *checker, uint32_t item, const struct check_site *site, check_origin to_origin, char *to,
                check_origin from_origin, char *from, uint64_t size)
{
    struct access write = { site, item, (uintptr_t)to, size }, read = { site + 1, item, (uintptr_t)from, size };
    if (!size)
        return;
    bool can_read = judge(checker, &read, from_origin);
    if (can_read)
        track(checker, &read, NULL);
    if (!judge(checker, &write, to_origin))
        return;
    if (can_read) {
        track(checker, &write, from);
        values_copy(checker, &write, &read);
        memmove(to, from, size);
    } else {
        fill_valid(checker, write, 0); /* as with any refused read */
    }
}

/* What leaves the whole object is out of bounds instead. */
void check_overrun(struct checker *checker, uint32_t item, const struct check_site *site, check_origin origin,
                   char *address, int64_t offset, uint64_t size)
{
    struct access access = { site, item, (uintptr_t)address, MAX(site->size, 1) };
    if (objects_find(checker, &access, origin))
        report_overrun(checker, &access, offset, size);
}

void check_fence(struct checker *checker, uint32_t item)
{
    order_fence(&checker->order, item);
}
