#include "core/event.h"
#include "core/kernel.h"
#include "core/program.h"
#include "device/cpu/check/footprint.h"

#include <inttypes.h>

/* Fails the launch, and tells whether the fault is new. */
static bool note_fault(struct checker *checker, enum fault fault, uint64_t places, uint64_t detail)
{
    if (is_skipped(checker, fault))
        return false;
    leave_any_trial(checker);
    uint64_t key = places + (detail << 8 | fault) * 0x9e3779b97f4a7c15;
    uint64_t *recent = &checker->recent_faults[key % RECENT_FAULTS];
    if (!checks_continue)
        checker->launch->status = CL_OUT_OF_RESOURCES;
    if (*recent == key)
        return false;
    *recent = key;
    return program_note_fault(checker->launch->command->kernel->program, key);
}

/* A variable of a function has a number for each call. */
static bool note_access(struct checker *checker, enum fault fault, const struct access *access)
{
    const struct memory_object *object = access->object;
    uint64_t identity = hash_text(object->role + object->argument * 8, object->name);
    return note_fault(checker, fault, access->site->place, identity << 1 | (access->site->access & CHECK_WRITE));
}

static void add_id(struct report *report, const struct box *group, const char *label, const uint64_t id[3])
{
    unsigned dims = group->range.dims;
    report_add(report, "%s", label);
    for (unsigned d = 0; d < dims && d < 3; d++)
        report_add(report, "%s%" PRIu64, d ? ", " : dims > 1 ? "(" : "", id[d]);
    report_add(report, "%s", dims > 1 ? ")" : "");
}

static void add_item(struct report *report, const struct checker *checker, uint64_t group_number, uint32_t item)
{
    struct box group = checker->box;
    place_group(&group, group_number);
    uint64_t local[3], global[3];
    for (int d = 0; d < 3; item /= group.size[d++]) {
        local[d] = item % group.size[d];
        global[d] = group.origin[d] + local[d];
    }
    add_id(report, &group, "\n  work-item ", global);
    add_id(report, &group, " (local id ", local);
    add_id(report, &group, " in group ", group.group_id);
    report_add(report, ")");
}

static void add_site(struct report *report, const struct check_site *site)
{
    report_add_place(report, site_place(site));
}

static const char *space_name(const struct memory_object *object)
{
    static const char *const names[] = {
        [MEMORY_PRIVATE] = "private",
        [MEMORY_GLOBAL] = "global",
        [MEMORY_CONSTANT] = "constant",
        [MEMORY_LOCAL] = "local",
    };
    return names[object->space];
}

static const char *verb(const struct check_site *site)
{
    if (site->access & CHECK_WRITE)
        return site->access & CHECK_ATOMIC ? "atomically writes" : "writes";
    return "reads";
}

static const char *noun(const struct check_site *site)
{
    return site->access & CHECK_WRITE ? "write" : "read";
}

static bool is_in_block(const struct memory_object *object, enum block_kind kind)
{
    return object->footprint && object->footprint->block->kind == kind;
}

void describe_object(struct report *report, const struct memory_object *object)
{
    if (object->role == ROLE_ARGUMENT || object->role == ROLE_IMAGE)
        report_add(report, "%s argument %u", object->image ? "image" : space_name(object), object->argument);
    else if (object->role == ROLE_VARIABLE)
        report_add(report, "%s%s variable", *object->name ? "" : "a ", space_name(object));
    else
        report_add(report, "the %s at %#" PRIxPTR, is_in_block(object, BLOCK_BUFFER) ? "buffer" : "shared allocation",
                   object->place.begin);
    if (object->name && *object->name)
        report_add(report, " '%.200s'", object->name);
}

static void add_address(struct report *report, const struct access *access)
{
    const struct memory_object *object = access->object;
    uintptr_t begin = object_begin(object, access->item);
    if (is_in_block(object, BLOCK_ARENA)) {
        report_add(report, "an address in the private or local memory of another launch or work-item");
    } else if (object->role == ROLE_NONE) {
        report_add(report, "address 0x%" PRIxPTR ", which is in no argument, variable or allocation", access->address);
    } else if (object->is_unbounded) {
        report_add(report, "address 0x%" PRIxPTR ", through ", access->address);
        describe_object(report, object);
    } else {
        report_add(report, "offset %" PRIdPTR " of ", (intptr_t)(access->address - begin));
        describe_object(report, object);
        if (begin)
            report_add(report, ", whose size is %" PRIu64, object->size);
        else
            report_add(report, ", which is a null pointer");
    }
}

static void add_deed(struct report *report, const char *deed, const struct access *access)
{
    report_add(report, " %s %" PRIu64 " byte%s at ", deed, access->size, access->size == 1 ? "" : "s");
    add_address(report, access);
    add_site(report, access->site);
}

static void add_access(struct report *report, const struct checker *checker, const struct access *access)
{
    add_item(report, checker, checker->group, access->item);
    add_deed(report, verb(access->site), access);
}

static void end_title(struct report *report, const struct checker *checker)
{
    report_add(report, " in kernel '%.200s'", checker->launch->kernel->name);
}

static void send(const struct report *report, const struct checker *checker)
{
    report_send(report, checker->launch->event->context);
}

static const char *what_has_ended(const struct memory_object *object)
{
    if (is_in_block(object, BLOCK_HOSTS))
        return "host memory that is no longer mapped";
    if (is_in_block(object, BLOCK_BUFFER))
        return "a released buffer";
    return object->footprint && !is_in_block(object, BLOCK_ARENA) ? "freed shared memory" : "a variable that has ended";
}

void report_access(struct checker *checker, enum fault fault, const struct access *access)
{
    if (!note_access(checker, fault, access))
        return;
    struct report report = { fault };
    if (fault == FAULT_BOUNDS)
        report_add(&report, "%s out of bounds", noun(access->site));
    else if (fault == FAULT_LIFETIME)
        report_add(&report, "%s of %s", noun(access->site), what_has_ended(access->object));
    else if (fault == FAULT_READ_ONLY)
        report_add(&report, "write to read-only memory");
    else if (fault == FAULT_WRITE_ONLY)
        report_add(&report, "read of write-only memory");
    else
        report_add(&report, "misaligned %s, which needs a multiple of %u bytes,", noun(access->site),
                   access->site->alignment);
    end_title(&report, checker);
    add_access(&report, checker, access);
    send(&report, checker);
}

void report_overrun(struct checker *checker, const struct access *access, int64_t offset, uint64_t size)
{
    if (!note_access(checker, FAULT_SUBSCRIPT, access))
        return;
    struct report report = { FAULT_SUBSCRIPT };
    report_add(&report, "%s outside a member or a row", noun(access->site));
    end_title(&report, checker);
    add_item(&report, checker, checker->group, access->item);
    report_add(&report, " %s at offset %" PRId64 " of an array of %" PRIu64 " bytes, and so at ", verb(access->site),
               offset, size);
    add_address(&report, access);
    add_site(&report, access->site);
    send(&report, checker);
}

void report_pixel(struct checker *checker, const struct access *access, const char *position, const char *size)
{
    if (!note_access(checker, FAULT_IMAGE, access))
        return;
    struct report report = { FAULT_IMAGE };
    report_add(&report, "%s outside an image", noun(access->site));
    end_title(&report, checker);
    add_item(&report, checker, checker->group, access->item);
    report_add(&report, " %s at (%s) in ", verb(access->site), position);
    describe_object(&report, access->object);
    report_add(&report, ", whose size is %s", size);
    add_site(&report, access->site);
    send(&report, checker);
}

void report_mapped(struct checker *checker, const struct access *access, bool is_mapped_for_writing)
{
    if (!note_access(checker, FAULT_MAPPED, access))
        return;
    struct report report = { FAULT_MAPPED };
    report_add(&report, "%s of memory that is mapped for %s", noun(access->site),
               is_mapped_for_writing ? "writing" : "reading");
    end_title(&report, checker);
    report_add(&report, "\n  before the host has unmapped it, %s %s at ", checker->launch->event->entry_point,
               verb(access->site));
    add_address(&report, access);
    report_add(&report, ", as in");
    add_site(&report, access->site);
    send(&report, checker);
}

struct misuse_words {
    enum fault fault;
    const char *title, *deed;
};

static struct misuse_words words_for(enum misuse misuse)
{
    switch (misuse) {
    case MISUSE_DIVISION: return (struct misuse_words){ FAULT_DIVISION, "integer division by zero", "divides" };
    case MISUSE_ENDED:    return (struct misuse_words){ FAULT_LIFETIME, "use of a variable that has ended", "reaches it" };
    case MISUSE_BRANCH:
        return (struct misuse_words){ FAULT_UNINITIALIZED, "uninitialized value decides a branch", "branches" };
    case MISUSE_ADDRESS:
        return (struct misuse_words){ FAULT_UNINITIALIZED, "uninitialized value decides an address", "uses it" };
    case MISUSE_PRINT:
        return (struct misuse_words){ FAULT_UNINITIALIZED, "uninitialized value is printed", "prints it" };
    case MISUSE_REDUCTION:
        return (struct misuse_words){ FAULT_UNINITIALIZED, "uninitialized value enters a reduction", "gives it" };
    case MISUSE_UPDATE:
        return (struct misuse_words){ FAULT_UNINITIALIZED, "uninitialized value is updated", "updates it" };
    default: return (struct misuse_words){ FAULT_UNINITIALIZED, "uninitialized value becomes a result", "writes it" };
    }
}

void describe_misdeed(struct report *report, const struct checker *checker, const struct misdeed *misdeed)
{
    const struct check_site *site = misdeed->site;
    const char *subject = (const char *)site + site->subject;
    struct misuse_words words = words_for(site->misuse);
    report->fault = words.fault;
    report_add(report, "%s", words.title);
    end_title(report, checker);
    add_item(report, checker, misdeed->group, misdeed->item);
    if (misdeed->store.site) {
        add_deed(report, verb(site), &misdeed->store);
    } else {
        report_add(report, " %s here", words.deed);
        add_site(report, site);
    }
    if (*subject)
        report_add(report, "\n  %s private variable '%.200s'",
                   site->misuse == MISUSE_ENDED ? "the pointer is to" : "the value depends on", subject);
    if (words.fault == FAULT_UNINITIALIZED && misdeed->read.site) {
        report_add(report, "\n  its latest read of uninitialized %s memory", space_name(misdeed->read.object));
        add_deed(report, "was of", &misdeed->read);
    }
}

void report_misdeed(struct checker *checker, const struct misdeed *misdeed)
{
    if (!note_fault(checker, words_for(misdeed->site->misuse).fault, misdeed->site->place, 0))
        return;
    struct report report = { 0 };
    describe_misdeed(&report, checker, misdeed);
    send(&report, checker);
}

static void hint_at_warps(struct report *report, const struct checker *checker, uint32_t item, uint32_t other)
{
    const struct kernel_description *kernel = checker->launch->kernel;
    unsigned warp = item / 32 == other / 32 ? 32 : 64;
    if (item / warp == other / warp && !(kernel->runs_in_step && kernel->sub_group_size >= warp))
        report_add(report,
                   "\n  the two are within one run of %u work-items: if the kernel trusts those to move in step, as in "
                   "a GPU's warp, set CHARCL_WARP=%u",
                   warp, warp);
}

void report_race(struct checker *checker, const struct access *access, const struct check_site *other_site,
                 struct cell other)
{
    uint64_t places = access->site->place + (other_site ? other_site->place : 0);
    if (!note_fault(checker, FAULT_RACE, places, access->object->space))
        return;
    struct report report = { FAULT_RACE };
    report_add(&report, "data race in %s memory", space_name(access->object));
    end_title(&report, checker);
    add_access(&report, checker, access);
    add_item(&report, checker, order_group_at(&checker->order, other.time), other.item);
    report_add(&report, " %s there too, and %s", other_site ? verb(other_site) : "reads or writes",
               other.time < checker->order.group_start ? "nothing orders the two groups"
               : access->object->space == MEMORY_LOCAL ? "no barrier with CLK_LOCAL_MEM_FENCE lies between"
                                                       : "no barrier with CLK_GLOBAL_MEM_FENCE lies between");
    if (other_site)
        add_site(&report, other_site);
    if (other.time >= checker->order.group_start)
        hint_at_warps(&report, checker, access->item, other.item);
    send(&report, checker);
}

void report_barrier(struct checker *checker, uint32_t item, const struct check_site *site, uint32_t other,
                    const struct check_site *other_site)
{
    if (!note_fault(checker, FAULT_BARRIER, site->place + (other_site ? other_site->place : 0), 0))
        return;
    struct report report = { FAULT_BARRIER };
    report_add(&report, "divergent barrier, which not all work-items reach,");
    end_title(&report, checker);
    add_item(&report, checker, checker->group, item);
    report_add(&report, " waits at this barrier");
    add_site(&report, site);
    add_item(&report, checker, checker->group, other);
    report_add(&report, "%s", other_site ? " waits at another" : " does not reach it");
    if (other_site)
        add_site(&report, other_site);
    send(&report, checker);
}
