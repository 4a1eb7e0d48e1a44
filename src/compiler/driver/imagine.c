#include "compiler/driver/imagine.h"
#include "compiler/driver/settings.h"
#include "compiler/range.h"
#include "compiler/recipe/assume.h"
#include "compiler/recipe/choices.h"
#include "compiler/recipe/text.h"

#include <sched.h>
#include <string.h>

static unsigned count_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

static bool imagine_launch(struct job *job, struct recipe *launch, const struct kernel_description *kernel,
                           struct ndrange range)
{
    struct launch_facts facts = { &range, arena_alloc(&job->arena, kernel->args_size),
                                  NEW(&job->arena, struct extent, kernel->arg_count), count_cpus(), UINT64_MAX };
    if (!range.local_size[0])
        ndrange_choose_local_size(&range, kernel, facts.compute_units);
    ndrange_count_groups(&range);
    recipe_of_launch(launch, kernel, &facts);
    return launch->uniform_groups || !kernel->needs_uniform_groups ||
           job_error(job, "kernel '%s' needs a local size that divides the global size", kernel->name);
}

static bool assume_arg(struct job *job, struct recipe *recipe, const struct kernel_description *kernel, unsigned index,
                       uint64_t value)
{
    if (index >= kernel->arg_count || !can_assume_arg(&kernel->args[index]))
        return job_error(job, "argument %u of kernel '%s' is no integer, sampler or image", index, kernel->name);
    if (index < MAX_SPECIALIZED_ARGS) {
        recipe->known_args |= 1U << index;
        recipe->args[index] = value & UINT64_MAX >> (64 - 8 * kernel->args[index].size);
    }
    return true;
}

static bool assume_given_arg(struct job *job, struct recipe *recipe, const struct kernel_description *kernel,
                             const struct given_arg *given)
{
    FOR(i, kernel->arg_count)
        if (strcmp(given->name, kernel->args[i].name) == 0 || strcmp(given->name, job_format(job, "%u", i)) == 0)
            return assume_arg(job, recipe, kernel, i, given->value);
    return job_error(job, "kernel '%s' has no argument '%s'", kernel->name, given->name);
}

/* No launch could make the compiler meet the rest. */
static bool is_possible(struct job *job, const struct recipe *recipe, const struct kernel_description *kernel)
{
    uint64_t items = 1;
    FOR(d, 3) {
        uint64_t local = recipe->range.local_size[d];
        items *= MIN(MAX(local, 1), MAX_WORK_GROUP_SIZE + 1);
        if (local && kernel->required_size[d] && local != kernel->required_size[d])
            return job_error(job, "kernel '%s' requires another local size", kernel->name);
        if (!recipe->geometry.large_ids && (recipe->range.offset[d] | recipe->range.global_size[d]) >= 1 << 30)
            return job_error(job, "a range this large needs 'large-ids' in the recipe");
    }
    FOR_BITS(i, recipe->known_range)
        if (i >= offsetof(struct ndrange, global_size) / sizeof(abi_u64) && !((const abi_u64 *)&recipe->range)[i])
            return job_error(job, "no size in a recipe may be zero");
    if (items > MAX_WORK_GROUP_SIZE)
        return job_error(job, "a group may have %d work-items at most", MAX_WORK_GROUP_SIZE);
    return is_valid_tile(recipe->choices) ||
           job_error(job, "there is no tile with %s", choices_write(recipe->choices).text);
}

bool imagine_recipe(struct job *job, struct recipe *recipe, const struct kernel_description *kernel,
                    const struct inspection *inspection)
{
    const char *text = inspection->recipe ? inspection->recipe : "";
    struct recipe said = { .tuned = true }, launch = { .disjoint = !recipe_text_is_whole(text) };
    const char *culprit = recipe_read(&said, text);
    if (culprit)
        return job_error(job, "a recipe cannot hold '%.*s'", (int)strcspn(culprit, " "), culprit);
    if (inspection->range.dims && !imagine_launch(job, &launch, kernel, inspection->range))
        return false;

    struct value_set sizes = { .range = launch.known_range };
    if (said.tuned)
        recipe_for_tuned(recipe, &launch, sizes);
    else
        recipe_for_plain(recipe, &launch, kernel, sizes);
    settings_apply(recipe);
    recipe->checked = false;
    recipe_read(recipe, text);
    FOR_BITS(i, said.known_args)
        if (!assume_arg(job, recipe, kernel, i, said.args[i]))
            return false;
    FOR(i, inspection->arg_count)
        if (!assume_given_arg(job, recipe, kernel, &inspection->args[i]))
            return false;
    return is_possible(job, recipe, kernel);
}
