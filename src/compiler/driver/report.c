#include "compiler/driver/report.h"
#include "compiler/recipe/text.h"

#include <stdlib.h>
#include <string.h>

struct report {
    struct job *job;
    const char *heading; /* the first remark, which is on the width */
    struct list lines;
    struct proposals proposals;
};

static void note(void *context, const char *remark)
{
    struct report *report = context;
    char *copy = job_format(report->job, "%s", remark);
    if (report->heading)
        list_add(&report->job->arena, &report->lines, copy);
    else
        report->heading = copy;
}

static bool gather_remarks(struct report *report, struct generation generation)
{
    generation.remarks = &(struct remarks){ note, report };
    generation.product = PRODUCT_NONE;
    bool is_made = generate_kernel(report->job, &generation).data;
    report->proposals = generation.proposals;
    return is_made;
}

static int compare_lines(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static const char *sorted_lines(const struct report *report)
{
    const char **lines = (const char **)report->lines.items;
    if (!lines)
        return "";
    qsort(lines, report->lines.count, sizeof *lines, compare_lines);
    size_t size = 1;
    FOR(i, report->lines.count)
        size += strlen(lines[i]) + strlen("  \n");
    char *text = arena_alloc(&report->job->arena, size), *end = text;
    FOR(i, report->lines.count)
        if (i == 0 || strcmp(lines[i], lines[i - 1]) != 0)
            end += sprintf(end, "  %s\n", lines[i]);
    return text;
}

const char *report_lines(struct job *job, struct generation generation)
{
    struct report report = { job };
    return gather_remarks(&report, generation) ? sorted_lines(&report) : "";
}

static void log_recipes(const struct report *report, const struct recipe *asked)
{
    struct recipe taken = *asked;
    taken.choices = report->proposals.taken;
    fprintf(report->job->log, "  recipe: %s\n", recipe_write(&taken).text);
    FOR(i, report->proposals.rival_count)
        fprintf(report->job->log, "  rival: %s\n", choices_write(report->proposals.rivals[i]).text);
}

bool report_kernel(struct job *job, struct generation generation)
{
    struct report chosen = { job }, widened = { job };
    if (!gather_remarks(&chosen, generation))
        return false;
    fprintf(job->log, "%s\n", chosen.heading);
    log_recipes(&chosen, generation.recipe);
    fputs(sorted_lines(&chosen), job->log);
    if (chosen.proposals.taken.lanes > 1 || generation.recipe->choices.lanes)
        return true;

    /* The lines that made the cost model choose one lane show only in vector code. */
    struct recipe recipe = *generation.recipe;
    recipe.choices.lanes = (generation.target ? generation.target : target_get())->vector_bits / 32;
    generation.recipe = &recipe;
    if (gather_remarks(&widened, generation) && widened.proposals.taken.lanes > 1 && widened.lines.count) {
        fprintf(job->log, "  at width %u:\n", widened.proposals.taken.lanes);
        fputs(sorted_lines(&widened), job->log);
    }
    return true;
}
