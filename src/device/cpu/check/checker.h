/* The state of a checked launch, and the parts that share it:
 *   check.c    runs the groups, and sees that all work-items reach each barrier
 *   access.c   admits and makes accesses
 *   objects.c  knows the memory that a kernel may touch
 *   races.c    finds races and reads of unwritten memory, from shadow.h's record of accesses and order.h's clock
 *   report.c   tells the author */
#pragma once
#include "compiler/check/abi.h"
#include "device/cpu/check/order.h"
#include "device/cpu/check/shadow.h"
#include "device/cpu/launch.h"

#include <setjmp.h>

enum { MOST_SUSPECTS = 16, RECENT_FAULTS = 64, PROBED_PAGES = 64 };

/* An argument, a variable, or memory that the kernel reaches through a stored pointer. */
struct memory_object {
    uintptr_t begin;
    uint64_t size;
    uintptr_t *item_begins; /* of a private variable, for each work-item */
    enum memory_space space;
    bool is_read_only;
    bool is_tracked;   /* accesses to it may race */
    bool is_unbounded; /* it is the host's own memory, so its size is not known, and stands as zero */
    enum { ROLE_ARGUMENT, ROLE_VARIABLE, ROLE_ALLOCATION, ROLE_NONE } role;
    unsigned argument;
    const char *name;
};

static inline uintptr_t object_begin(const struct memory_object *object, uint32_t item)
{
    return object->item_begins ? object->item_begins[item] : object->begin;
}

static inline bool object_holds(const struct memory_object *object, uint32_t item, uintptr_t address, uint64_t size)
{
    uint64_t offset = address - object_begin(object, item);
    return offset < object->size && size <= object->size - offset;
}

struct access {
    const struct check_site *site;
    uint32_t item;
    uintptr_t address;
    uint64_t size;
    const struct memory_object *object;
};

struct checker {
    struct checked_services services;
    struct launch *launch;
    struct box *box;
    uint32_t most_items; /* in any group */

    struct memory_object *objects; /* by their numbers; then the arguments of a child kernel's first ancestor */
    uint32_t numbered_count, object_count;
    struct memory_object allocation; /* the latest that was looked up */
    struct stray *strays;
    uintptr_t probed[2][PROBED_PAGES]; /* pages of the host that can be read; that can be written */

    struct order order;
    struct shadow shadow;
    bool has_lost_track;
    /* Reads of unwritten memory wait for the next barrier, since they may turn out to be half of a race. */
    struct access suspects[MOST_SUSPECTS];
    unsigned suspect_count;

    struct {
        const struct check_site *site;
        uint32_t first_item, fences, arrived, departing;
        bool *has_arrived;
    } barrier;

    uint32_t refusals; /* in this group */
    jmp_buf group_end;
    uint64_t recent_faults[RECENT_FAULTS];
    _Alignas(ABI_ALIGNMENT) char nowhere[CHECK_LARGEST_VALUE]; /* where refused loads and atomic operations go */
};

#define X(result, name, ...) result check_##name(struct checker *checker, __VA_ARGS__);
CHECK_SERVICES(X)
#undef X

/* Puts the box at the group with that linear number. */
void place_group(struct box *box, uint64_t number);

/* Gives up the running work-group, from within a service. */
_Noreturn void abandon_group(struct checker *checker);

/* Returns false when out of memory. */
bool objects_open(struct checker *checker, const struct code_layout *layout);
void objects_close(struct checker *checker);

/* Sets the object that an access is meant for, and tells whether it stays inside. */
bool objects_find(struct checker *checker, struct access *access, check_origin origin);

enum fault { FAULT_BOUNDS, FAULT_READ_ONLY, FAULT_MISALIGNED, FAULT_UNWRITTEN, FAULT_RACE, FAULT_BARRIER };

void report_access(struct checker *checker, enum fault fault, const struct access *access);
void report_race(struct checker *checker, const struct access *access, const struct check_site *other_site,
                 struct cell other);

/* `item` reaches a barrier, while `other` reaches the one at `other_site` or, if that is NULL, none. */
void report_barrier(struct checker *checker, uint32_t item, const struct check_site *site, uint32_t other,
                    const struct check_site *other_site);
