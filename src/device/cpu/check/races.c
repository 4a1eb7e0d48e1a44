#include "device/cpu/check/races.h"
#include "core/log.h"

#include <string.h>
#include <sys/param.h>

static void lose_track(struct checker *checker)
{
    leave_any_trial(checker);
    checker->has_lost_track = true;
    shadow_forget(&checker->shadow);
    log_line("a launch of kernel '%s' is too large to be checked for races to its end", checker->launch->kernel->name);
}

__attribute__((cold)) static void found_race(struct checker *checker, const struct access *access, struct cell other)
{
    const struct check_site *sites = access->site - access->site->index;
    const struct check_site *other_site = other.site == UNKNOWN_SITE ? NULL : &sites[other.site];
    checker->has_raced[access->object->space == MEMORY_LOCAL] = true;
    report_race(checker, access, other_site, other);
}

/* Of a warp's stores to one place, one wins. Code that looks which one has may use that in place of an atomic. */
static bool is_contest(const struct checker *checker, const struct access *access, struct cell other)
{
    const struct kernel_description *kernel = checker->launch->kernel;
    return access->site->is_read_back && kernel->runs_in_step && other.site == access->site->index &&
           other.time >= checker->order.group_start &&
           other.item / kernel->sub_group_size == access->item / kernel->sub_group_size;
}

/* Checks and records the part of an access that one cell covers. `value` is what it writes there, or NULL. */
static void visit_cell(struct checker *checker, const struct access *access, unsigned kind,
                       const struct shadow_page *page, uintptr_t address, const char *value)
{
    const struct order *order = &checker->order;
    bool is_local = access->object->space == MEMORY_LOCAL;
    size_t index = address % SHADOW_PAGE >> page->shift;
    for (unsigned i = 0; i < CHECK_ACCESS_KINDS; i++) {
        unsigned other = i ^ CHECK_WRITE; /* plain writes first */
        if (!kinds_conflict(kind, other) || !page->cells[other] ||
            order_precedes(order, page->cells[other][index], access->item, is_local) ||
            is_contest(checker, access, page->cells[other][index]))
            continue;
        /* To write what another work-item has just written harms nobody, those who have read it included. */
        if (other != CHECK_WRITE || !value || memcmp(value, (const char *)address, 1 << page->shift) != 0)
            found_race(checker, access, page->cells[other][index]);
        break;
    }
    /* Of two accesses that do not conflict, keep the one that this work-item's next access could race with. */
    struct cell *own = &page->cells[kind][index];
    if (kind == CHECK_WRITE || order_precedes(order, *own, access->item, is_local))
        *own = cell_for(checker, access);
}

static void visit_cells(struct checker *checker, const struct access *access, const char *value)
{
    unsigned kind = access->site->access;
    for (uintptr_t address = access->address, end = address + access->size; address < end;) {
        uintptr_t stop = MIN(end, address - address % SHADOW_PAGE + SHADOW_PAGE);
        const struct shadow_page *page = shadow_prepare(&checker->shadow, address, stop - address, kind);
        if (!page) {
            lose_track(checker);
            return;
        }
        for (; address < stop; address += 1 << page->shift)
            visit_cell(checker, access, kind, page, address, value ? value + (address - access->address) : NULL);
    }
}

void races_track(struct checker *checker, const struct access *access, const char *value)
{
    const struct check_site *site = access->site;
    if (checker->order.is_exhausted && !checker->has_lost_track)
        lose_track(checker);
    if (checker->has_lost_track)
        return;
    visit_cells(checker, access, value);
    if (site->access & CHECK_ATOMIC)
        order_atomic(&checker->order, access->item, site, access->address, access->object->space == MEMORY_LOCAL);
}
