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
        return access->site->access == CHECK_WRITE && object->role == ROLE_ARGUMENT && object->may_be_written;
    return object->role == ROLE_ARGUMENT || object->role == ROLE_VARIABLE;
}

/* Returns whether the access is to be made. Where a check is skipped, it is if that is safe. */
static bool judge(struct checker *checker, struct access *access, check_origin origin)
{
    const struct check_site *site = access->site;
    if (!objects_find(checker, access, origin)) {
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

/* The usual case, which makes no call. To record an access twice does no harm. */
__attribute__((always_inline)) static inline bool admits_quickly(struct checker *checker, struct access *access,
                                                                 check_origin origin, unsigned kind)
{
    if (~origin >= checker->numbered_count)
        return false;
    const struct memory_object *object = access->object = &checker->objects[~origin];
    if (!object_holds(object, access->item, access->address, access->size) || !is_aligned(access))
        return false;
    if (object->item_places)
        return object->item_places[access->item].unset[object->size];
    return object->plain_kinds >> kind & 1 && footprint_add_quickly(access, kind) &&
           (!object->is_tracked || races_track_quickly(checker, access, kind));
}

/* With these sizes, memcpy is no call. */
#define FOR_USUAL_SIZES(size, ACTION) \
    switch (size) {                   \
    case 1:  ACTION(1); break;        \
    case 4:  ACTION(4); break;        \
    case 8:  ACTION(8); break;        \
    case 16: ACTION(16); break;       \
    default: ACTION(size);            \
    }

static inline bool is_set(const char *bits, uint64_t size)
{
    static const char zeros[CHECK_LARGEST_VALUE];
    bool result;
#define COMPARE(size) result = !bits || (size <= sizeof zeros && !memcmp(bits, zeros, size))
    FOR_USUAL_SIZES(size, COMPARE)
    return result;
}

__attribute__((noinline)) static void *admit_slowly(struct checker *checker, uint32_t item,
                                                    const struct check_site *site, check_origin origin, char *address,
                                                    char *unset)
{
    struct access access = { site, item, (uintptr_t)address, site->size };
    if (!judge(checker, &access, origin)) {
        if (unset)
            memset(unset, 0, site->size);
        return memset(checker->nowhere, 0, sizeof checker->nowhere);
    }
    track(checker, &access, NULL);
    values_read(checker, &access, unset);
    if (site->access & CHECK_WRITE)
        values_write(checker, &access, NULL);
    return address;
}

void *check_admit(struct checker *checker, uint32_t item, const struct check_site *site, check_origin origin,
                  char *address, char *unset)
{
    struct access access = { site, item, (uintptr_t)address, site->size };
    if (site->access != CHECK_READ || !admits_quickly(checker, &access, origin, CHECK_READ) ||
        !is_set(unset_bits(&access), access.size))
        return admit_slowly(checker, item, site, origin, address, unset);
#define CLEAR(size) memset(unset, 0, size)
    if (unset)
        FOR_USUAL_SIZES(access.size, CLEAR)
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
}

void check_store(struct checker *checker, uint32_t item, const struct check_site *site, check_origin origin,
                 char *address, const char *value, const char *unset)
{
    struct access access = { site, item, (uintptr_t)address, site->size };
    if (!is_set(unset, access.size) || !admits_quickly(checker, &access, origin, CHECK_WRITE)) {
        store_slowly(checker, item, site, origin, address, value, unset);
        return;
    }
    char *bits = unset_bits(&access);
#define STORE(size)               \
    memcpy(address, value, size); \
    if (!is_set(bits, size))      \
    memset(bits, 0, size)
    FOR_USUAL_SIZES(access.size, STORE)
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
