/* The services that stand before a kernel's accesses, or make them. */
#include "device/cpu/check/races.h"

#include <string.h>
#include <sys/param.h>

/* A loop may wait for a value that a refused read never gives. */
enum { MOST_REFUSALS = 1 << 20 };

/* A buffer counts as aligned, even if the host's memory that it uses is not. */
static inline bool is_aligned(const struct access *access)
{
    uintptr_t mask = access->site->alignment - 1;
    return !(access->address & mask) || !((access->address - object_begin(access->object, access->item)) & mask);
}

static inline bool is_permitted(const struct access *access)
{
    return !(access->object->is_read_only && access->site->access & CHECK_WRITE);
}

static bool refuse(struct checker *checker)
{
    if (++checker->refusals > MOST_REFUSALS)
        abandon_group(checker);
    return false;
}

static bool judge(struct checker *checker, struct access *access, check_origin origin)
{
    if (!objects_find(checker, access, origin))
        report_access(checker, FAULT_BOUNDS, access);
    else if (!is_permitted(access))
        report_access(checker, FAULT_READ_ONLY, access);
    else if (!is_aligned(access))
        report_access(checker, FAULT_MISALIGNED, access);
    else
        return true;
    return refuse(checker);
}

static inline bool is_plainly_valid(const struct checker *checker, struct access *access, check_origin origin)
{
    if (~origin >= checker->numbered_count)
        return false;
    access->object = &checker->objects[~origin];
    return object_holds(access->object, access->item, access->address, access->size) && is_permitted(access) &&
           is_aligned(access);
}

static bool is_valid(struct checker *checker, struct access *access, check_origin origin)
{
    return is_plainly_valid(checker, access, origin) || judge(checker, access, origin);
}

static bool track(struct checker *checker, const struct access *access, const char *value)
{
    return !access->object->is_tracked || races_track(checker, access, value) || refuse(checker);
}

/* The usual case, which makes no call. */
__attribute__((always_inline)) static inline bool admits_quickly(struct checker *checker, struct access *access,
                                                                 check_origin origin, unsigned kind)
{
    return is_plainly_valid(checker, access, origin) &&
           (!access->object->is_tracked || races_track_quickly(checker, access, kind));
}

__attribute__((noinline)) static void *admit_slowly(struct checker *checker, uint32_t item,
                                                    const struct check_site *site, check_origin origin, char *address)
{
    struct access access = { site, item, (uintptr_t)address, site->size };
    if (is_valid(checker, &access, origin) && track(checker, &access, NULL))
        return address;
    return memset(checker->nowhere, 0, sizeof checker->nowhere);
}

void *check_admit(struct checker *checker, uint32_t item, const struct check_site *site, check_origin origin,
                  char *address)
{
    struct access access = { site, item, (uintptr_t)address, site->size };
    bool is_done = site->access == CHECK_READ && admits_quickly(checker, &access, origin, CHECK_READ);
    return is_done ? address : admit_slowly(checker, item, site, origin, address);
}

void check_store(struct checker *checker, uint32_t item, const struct check_site *site, check_origin origin,
                 char *address, const char *value)
{
    struct access access = { site, item, (uintptr_t)address, site->size };
    if (!admits_quickly(checker, &access, origin, CHECK_WRITE)) {
        if (!is_valid(checker, &access, origin))
            return;
        track(checker, &access, value);
    }
    if (site->size == sizeof(uint32_t))
        memcpy(address, value, sizeof(uint32_t));
    else
        memcpy(address, value, site->size);
}

static void fill_valid(struct checker *checker, struct access access, int byte)
{
    char bytes[256];
    memset(bytes, byte, sizeof bytes);
    for (uint64_t left = access.size; left; left -= access.size, access.address += access.size) {
        access.size = MIN(left, sizeof bytes);
        track(checker, &access, bytes);
        memcpy((char *)access.address, bytes, access.size);
    }
}

void check_fill(struct checker *checker, uint32_t item, const struct check_site *site, check_origin origin,
                char *address, int byte, uint64_t size)
{
    struct access access = { site, item, (uintptr_t)address, size };
    if (size && is_valid(checker, &access, origin))
        fill_valid(checker, access, byte);
}

void check_copy(struct checker *checker, uint32_t item, const struct check_site *site, check_origin to_origin, char *to,
                check_origin from_origin, char *from, uint64_t size)
{
    struct access write = { site, item, (uintptr_t)to, size }, read = { site + 1, item, (uintptr_t)from, size };
    if (!size)
        return;
    bool can_read = is_valid(checker, &read, from_origin) && track(checker, &read, NULL);
    if (!is_valid(checker, &write, to_origin))
        return;
    if (can_read) {
        track(checker, &write, from);
        memmove(to, from, size);
    } else {
        fill_valid(checker, write, 0); /* as with any refused read */
    }
}

void check_fence(struct checker *checker, uint32_t item)
{
    order_fence(&checker->order, item);
}
