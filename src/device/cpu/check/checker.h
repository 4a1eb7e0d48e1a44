/* The state of a checked launch, and the parts that share it:
 *   check.c     runs the groups, and sees that all work-items reach each barrier
 *   trial.c     runs them on all cores instead, for as long as nothing is to be reported
 *   access.c    admits and makes accesses
 *   objects.c   knows the memory that a kernel may touch
 *   pixels.c    checks coordinates in images
 *   values.c    follows unset values through memory, and judges their uses
 *   races.c     finds races within the launch, from shadow.h's record of accesses and order.h's clock
 *   footprint.c knows what the launch has touched, which must be unmapped and ordered with other commands
 *   report.c    tells the author */
#pragma once
#include "compiler/check/abi.h"
#include "core/check/blocks.h"
#include "device/cpu/check/order.h"
#include "device/cpu/check/shadow.h"
#include "device/cpu/launch.h"

#include <setjmp.h>

enum { MOST_SUSPECTS = 32, RECENT_FAULTS = 64, PROBED_PAGES = 64 };

/* Where a variable or an argument is, and its unset bits; NULL if those are not followed. */
struct placement {
    uintptr_t begin;
    char *unset;
};

/* An argument, a variable, or memory that the kernel reaches through a stored pointer. */
struct memory_object {
    /* For plain reads and for plain writes, a part where bounds, rights, life and the footprint need no further look.
     */
    struct window {
        uintptr_t begin;
        uint64_t size;
        uint64_t *marks; /* the footprint's, or NULL */
        uintptr_t first_marked;
        char *unset; /* of its first byte, or NULL */
    } windows[2];
    struct placement place;
    struct placement *item_places; /* of a private variable, for each work-item */
    uint64_t size;
    struct footprint *footprint; /* of its block, if it has one */
    enum memory_space space;
    bool is_read_only, is_write_only;
    bool is_doubtful; /* it has been freed, or the host may have unmapped it */
    bool may_be_written;
    bool is_tracked;   /* accesses to it may race */
    bool is_unbounded; /* it is the host's own memory, so its size is not known, and stands as zero */
    enum { ROLE_ARGUMENT, ROLE_IMAGE, ROLE_VARIABLE, ROLE_ALLOCATION, ROLE_NONE } role;
    unsigned argument;
    const struct image_descriptor *image;
    const char *name;
};

static inline const struct placement *object_place(const struct memory_object *object, uint32_t item)
{
    return object->item_places ? &object->item_places[item] : &object->place;
}

static inline uintptr_t object_begin(const struct memory_object *object, uint32_t item)
{
    return object_place(object, item)->begin;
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

static inline bool kinds_conflict(unsigned a, unsigned b)
{
    return (a | b) & CHECK_WRITE && !(a & b & CHECK_ATOMIC);
}

/* A work-item does something wrong with a value. */
struct misdeed {
    const struct check_site *site;
    uint64_t group;
    uint32_t item;
    struct access store; /* that makes it a result; or zeros */
    struct access read;  /* the work-item's latest of unset memory; or zeros */
};

struct checker {
    struct checked_services services;
    struct launch *launch;
    const struct kernel_code *code;
    struct box box;
    uint64_t group;                /* the running one's linear number */
    uint32_t most_items;           /* in any group */
    unsigned skipped;              /* a bit for each kind of fault */
    atomic_bool *trial_has_failed; /* NULL unless this is part of a trial */

    struct storage arena;
    struct block *arena_block;
    char *local_unset;      /* for its local memory */
    bool has_arena_escaped; /* a pointer into it has been stored */

    struct memory_object *objects; /* by their numbers; then the arguments of a child kernel's first ancestor */
    uint32_t numbered_count, object_count;
    struct footprint *footprints, *latest_footprint;
    void *footprint_tree;
    struct stray *strays;
    uintptr_t probed[2][PROBED_PAGES]; /* pages of the host that can be read; that can be written */

    struct order order;
    struct shadow shadow;
    bool has_lost_track;
    bool has_raced[2]; /* by `is_local` */

    struct access *unset_reads; /* for each work-item of the group, its latest */
    bool has_unset_reads;
    uint64_t unset_address_place; /* of the latest site with an unset address, which is not out of bounds as well */
    /* Uses of unset values wait for the launch's end, since they may turn out to come from a race. */
    struct misdeed suspects[MOST_SUSPECTS];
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

static inline bool is_skipped(const struct checker *checker, enum fault fault)
{
    return checker->skipped >> fault & 1;
}

/* check.c. The box has all but its position. A checker that could not be opened, for lack of memory, is closed too. */
bool checker_open(struct checker *checker, struct launch *launch, const struct kernel_code *code,
                  const struct box *box);
void checker_close(struct checker *checker);
void run_group(struct checker *checker, uint64_t number);

/* Puts the box at the group with that linear number. */
void place_group(struct box *box, uint64_t number);

/* These give up the running work-group, from within a service. The last does so after many calls. */
_Noreturn void abandon_group(struct checker *checker);
_Noreturn void run_out_of_memory(struct checker *checker);
void count_refusal(struct checker *checker);

/* trial.c. Returns false, with memory as it was, if the launch must be run on one thread after all. */
bool trial_run(const struct checker *model, const struct box *box);
void note_launch_time(const struct checker *checker, uint64_t nanoseconds); /* by which the next trial is chosen */

/* Call before anything that a trial could not undo, or whose outcome would depend on the order of the groups. */
static inline void leave_any_trial(struct checker *checker)
{
    if (checker->trial_has_failed) {
        *checker->trial_has_failed = true;
        abandon_group(checker);
    }
}

/* access.c */
void offer_access_services(struct checked_services *services);

/* objects.c. The first returns false when out of memory. */
bool objects_open(struct checker *checker, const struct code_layout *layout);
void objects_start_group(struct checker *checker);
void objects_close(struct checker *checker);

/* Sets the object that an access is meant for, and tells whether it stays inside. */
bool objects_find(struct checker *checker, struct access *access, check_origin origin);

/* Of an access that stays inside its object. */
bool object_is_alive(struct checker *checker, const struct access *access);
bool host_allows(struct checker *checker, const struct access *access);

bool objects_may_overlap(const struct memory_object *a, const struct memory_object *b);

/* values.c. The first puts any unset bits of what is read in place of zeros; the second takes those to be written.
 * Either may be given NULL. */
void values_read(struct checker *checker, const struct access *access, char *unset);
void values_write(struct checker *checker, const struct access *access, const char *unset);
void values_copy(struct checker *checker, const struct access *write, const struct access *read);
void values_report_suspects(struct checker *checker);

/* NULL if the object's are not followed. */
static inline char *unset_bits(const struct access *access)
{
    const struct placement *place = object_place(access->object, access->item);
    return place->unset ? place->unset + (access->address - place->begin) : NULL;
}

/* report.c. Each fault fails its launch, and is reported once for each source line, unless its kind is skipped. */
void report_access(struct checker *checker, enum fault fault, const struct access *access);
void report_overrun(struct checker *checker, const struct access *access, int64_t offset, uint64_t size);
void report_pixel(struct checker *checker, const struct access *access, const char *position, const char *size);
void report_misdeed(struct checker *checker, const struct misdeed *misdeed);
void report_mapped(struct checker *checker, const struct access *access, bool is_mapped_for_writing);
void report_race(struct checker *checker, const struct access *access, const struct check_site *other_site,
                 struct cell other);

/* `item` reaches a barrier, while `other` reaches the one at `other_site` or, if that is NULL, none. */
void report_barrier(struct checker *checker, uint32_t item, const struct check_site *site, uint32_t other,
                    const struct check_site *other_site);

void describe_misdeed(struct report *report, const struct checker *checker, const struct misdeed *misdeed);
void describe_object(struct report *report, const struct memory_object *object);

static inline struct source_place site_place(const struct check_site *site)
{
    return (struct source_place){ (const char *)site + site->text, site->line, site->file_length };
}
