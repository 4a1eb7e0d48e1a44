/* Each fault fails its launch. Its report goes to stderr and the context's callback, once for each source line. */
#include "core/context.h"
#include "core/event.h"
#include "core/kernel.h"
#include "core/program.h"
#include "device/cpu/check/checker.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct report {
    const struct checker *checker;
    char text[6144];
};

static _Atomic pid_t faulty_process;

/* As a destructor, this comes after the application's own exit handlers. */
__attribute__((destructor)) static void exit_as_asked(void)
{
    const char *setting = faulty_process == getpid() ? getenv("CHARCL_CHECK_EXITCODE") : NULL;
    long status = setting ? strtol(setting, NULL, 10) : 0;
    if (status) {
        (void)fflush(NULL);
        _exit(status > 0 && status <= UINT8_MAX ? status : EXIT_FAILURE);
    }
}

/* Fails the launch, and tells whether the fault is new. */
static bool note_fault(struct checker *checker, enum fault fault, uint64_t places, uint64_t detail)
{
    uint64_t key = places + (detail << 8 | fault) * 0x9e3779b97f4a7c15;
    uint64_t *recent = &checker->recent_faults[key % RECENT_FAULTS];
    checker->launch->status = CL_OUT_OF_RESOURCES;
    if (*recent == key)
        return false;
    *recent = key;
    faulty_process = getpid();
    return program_note_fault(checker->launch->command->kernel->program, key);
}

/* A variable of a function has a number for each call. */
static uint64_t identify(const struct memory_object *object)
{
    uint64_t hash = object->role + object->argument * 4;
    for (const char *c = object->name; c && *c; c++)
        hash = hash * 31 + *c;
    return hash;
}

__attribute__((format(printf, 2, 3))) static void add(struct report *report, const char *format, ...)
{
    size_t length = strlen(report->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(report->text + length, sizeof report->text - length, format, arguments);
    va_end(arguments);
}

static void add_id(struct report *report, const char *label, const uint64_t id[3])
{
    unsigned dims = report->checker->box->range.dims;
    add(report, "%s", label);
    for (unsigned d = 0; d < dims; d++)
        add(report, "%s%" PRIu64, d ? ", " : dims > 1 ? "(" : "", id[d]);
    add(report, "%s", dims > 1 ? ")" : "");
}

static void add_item(struct report *report, const struct box *group, uint32_t item)
{
    uint64_t local[3], global[3];
    for (int d = 0; d < 3; item /= group->size[d++]) {
        local[d] = item % group->size[d];
        global[d] = group->origin[d] + local[d];
    }
    add_id(report, "\n  work-item ", global);
    add_id(report, " (local id ", local);
    add_id(report, " in group ", group->group_id);
    add(report, ")");
}

static void add_site(struct report *report, const struct check_site *site)
{
    add(report, "\n    %s", (const char *)site + site->text);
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

static void add_object(struct report *report, const struct memory_object *object)
{
    if (object->role == ROLE_ARGUMENT)
        add(report, "%s argument %u", space_name(object), object->argument);
    else if (object->role == ROLE_VARIABLE)
        add(report, "%s%s variable", *object->name ? "" : "a ", space_name(object));
    else
        add(report, "the shared allocation at %#" PRIxPTR, object->begin);
    if (object->name && *object->name)
        add(report, " '%.200s'", object->name);
}

static void add_access(struct report *report, const struct access *access)
{
    const struct memory_object *object = access->object;
    uintptr_t begin = object_begin(object, access->item);
    add_item(report, report->checker->box, access->item);
    add(report, " %s %" PRIu64 " byte%s at ", verb(access->site), access->size, access->size == 1 ? "" : "s");
    if (object->role == ROLE_NONE) {
        add(report, "address 0x%" PRIxPTR ", which is in no argument, variable or allocation", access->address);
    } else if (object->is_unbounded) {
        add(report, "address 0x%" PRIxPTR ", through ", access->address);
        add_object(report, object);
    } else {
        add(report, "offset %" PRIdPTR " of ", (intptr_t)(access->address - begin));
        add_object(report, object);
        if (begin)
            add(report, ", whose size is %" PRIu64, object->size);
        else
            add(report, ", which is a null pointer");
    }
    add_site(report, access->site);
}

static void end_title(struct report *report)
{
    add(report, " in kernel '%.200s'", report->checker->launch->kernel->name);
}

static void send(const struct report *report)
{
    context_report(report->checker->launch->event->context, report->text);
}

void report_access(struct checker *checker, enum fault fault, const struct access *access)
{
    bool writes = access->site->access & CHECK_WRITE;
    if (!note_fault(checker, fault, access->site->place, identify(access->object) << 1 | writes))
        return;
    struct report report = { checker };
    const char *noun = writes ? "write" : "read";
    if (fault == FAULT_BOUNDS)
        add(&report, "%s out of bounds", noun);
    else if (fault == FAULT_READ_ONLY)
        add(&report, "write to read-only memory");
    else if (fault == FAULT_MISALIGNED)
        add(&report, "misaligned %s, which needs a multiple of %u bytes,", noun, access->site->alignment);
    else
        add(&report, "read of uninitialized local memory, which nothing wrote,");
    end_title(&report);
    add_access(&report, access);
    send(&report);
}

void report_race(struct checker *checker, const struct access *access, const struct check_site *other_site,
                 struct cell other)
{
    uint64_t places = access->site->place + (other_site ? other_site->place : 0);
    if (!note_fault(checker, FAULT_RACE, places, access->object->space))
        return;
    struct report report = { checker };
    add(&report, "data race in %s memory", space_name(access->object));
    end_title(&report);
    add_access(&report, access);

    struct box group = *checker->box;
    place_group(&group, order_group_at(&checker->order, other.time));
    add_item(&report, &group, other.item);
    add(&report, " %s there too, and %s", other_site ? verb(other_site) : "reads or writes",
        other.time < checker->order.group_start ? "nothing orders the two groups"
        : access->object->space == MEMORY_LOCAL ? "no barrier with CLK_LOCAL_MEM_FENCE lies between"
                                                : "no barrier with CLK_GLOBAL_MEM_FENCE lies between");
    if (other_site)
        add_site(&report, other_site);
    send(&report);
}

void report_barrier(struct checker *checker, uint32_t item, const struct check_site *site, uint32_t other,
                    const struct check_site *other_site)
{
    if (!note_fault(checker, FAULT_BARRIER, site->place + (other_site ? other_site->place : 0), 0))
        return;
    struct report report = { checker };
    add(&report, "divergent barrier, which not all work-items reach,");
    end_title(&report);
    add_item(&report, checker->box, item);
    add(&report, " waits at this barrier");
    add_site(&report, site);
    add_item(&report, checker->box, other);
    add(&report, "%s", other_site ? " waits at another" : " does not reach it");
    if (other_site)
        add_site(&report, other_site);
    send(&report);
}
