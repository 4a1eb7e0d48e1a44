#include "compiler/recipe/assume.h"
#include "compiler/range.h"
#include "compiler/support/containers.h"

#include <string.h>

enum { FEW_IN_A_GROUP = 2, MANY_ROWS = 8, SMALL_LAUNCH = 1 << 15 };

bool can_assume_arg(const struct kernel_arg *arg)
{
    return arg->is_integer || arg->kind == ARG_SAMPLER || arg->kind == ARG_IMAGE;
}

uint32_t format_args(const struct kernel_description *kernel)
{
    uint32_t formats = 0;
    FOR(i, MIN(kernel->arg_count, MAX_SPECIALIZED_ARGS))
        formats |= (uint32_t)(can_assume_arg(&kernel->args[i]) && !kernel->args[i].is_integer) << i;
    return formats;
}

static uint64_t arg_value(const struct kernel_arg *arg, const char *args)
{
    const char *at = args + arg->offset;
    if (arg->kind == ARG_IMAGE) {
        const struct image_descriptor *image;
        memcpy(&image, at, sizeof image);
        return image ? pack_image_format(image) : 0;
    }
    uint32_t word;
    if (arg->size == sizeof word)
        return memcpy(&word, at, sizeof word), word;
    uint64_t value = 0;
    memcpy(&value, at, arg->size);
    return value;
}

static uint64_t range_word(const struct recipe *recipe, unsigned index)
{
    uint64_t word;
    memcpy(&word, (const char *)&recipe->range + index * sizeof word, sizeof word);
    return word;
}

static bool are_disjoint(const struct extent *extents, unsigned count)
{
    FOR(i, count)
        for (unsigned j = 0; j < i && extents[i].end; j++)
            if (extents[i].begin < extents[j].end && extents[j].begin < extents[i].end)
                return false;
    return true;
}

static bool has_uniform_groups(const struct ndrange *range)
{
    FOR(d, 3)
        if (range->group_count[d] * range->local_size[d] != range->global_size[d])
            return false;
    return true;
}

static enum rows rows_of_groups(const struct ndrange *range, unsigned lanes)
{
    const abi_u64 *size = range->local_size;
    if (volume(size) <= FEW_IN_A_GROUP)
        return FEW_ITEMS;
    if (size[1] * size[2] == 1)
        return LONG_ROWS;
    return 2 * size[0] <= lanes                              ? SHORT_ROWS
           : (size[0] | range->global_size[0]) & (lanes - 1) ? RAGGED_ROWS
                                                             : LONG_ROWS;
}

/* Programs written for CPUs often give each core one work-item, with a long loop. */
static enum rows rows_of_range(const struct launch_facts *facts, unsigned lanes)
{
    const abi_u64 *size = facts->range->global_size;
    if (volume(size) <= FEW_IN_A_GROUP * facts->compute_units)
        return FEW_ITEMS;
    return size[1] * size[2] > 1 && 2 * size[0] <= lanes ? SHORT_ROWS : LONG_ROWS;
}

static struct geometry geometry_of(const struct kernel_description *kernel, const struct launch_facts *facts)
{
    const struct ndrange *range = facts->range;
    abi_u64 bits = 0;
    FOR(d, 3)
        bits |= range->offset[d] | range->global_size[d];
    bool large_buffers = false;
    FOR(i, kernel->arg_count)
        large_buffers |= facts->extents[i].end - facts->extents[i].begin >= SMALL_OBJECT;
    return (struct geometry){ rows_of_groups(range, kernel->sub_group_size),
                              rows_of_range(facts, kernel->sub_group_size), bits >= 1 << 30, large_buffers };
}

/* Stores to a large argument go around the cache if the launch touches more than the cache holds. */
static uint32_t streamed_args(const struct extent *extents, unsigned count, size_t cache)
{
    size_t total = 0;
    uint32_t large = 0;
    FOR(i, count) {
        size_t size = extents[i].begin ? extents[i].end - extents[i].begin : 0;
        total += size;
        large |= (uint32_t)(size > cache / 4) << i;
    }
    return total > cache ? large : 0;
}

void recipe_of_launch(struct recipe *launch, const struct kernel_description *kernel, const struct launch_facts *facts)
{
    unsigned count = MIN(kernel->arg_count, MAX_SPECIALIZED_ARGS);
    memset(launch, 0, sizeof *launch);
    launch->geometry = geometry_of(kernel, facts);
    launch->is_small = volume(facts->range->global_size) <= SMALL_LAUNCH;
    launch->has_rows = facts->range->global_size[1] >= MANY_ROWS;
    launch->uniform_groups = has_uniform_groups(facts->range);
    launch->disjoint = are_disjoint(facts->extents, kernel->arg_count);
    launch->streamed = streamed_args(facts->extents, count, facts->cache_size);
    launch->range = *facts->range;
    launch->known_range = (1U << RANGE_WORDS) - 1;
    FOR(i, count)
        if (can_assume_arg(&kernel->args[i])) {
            launch->known_args |= 1U << i;
            launch->args[i] = arg_value(&kernel->args[i], facts->args);
        }
}

static void assume_values(struct recipe *recipe, const struct recipe *launch, struct value_set values)
{
    memset(recipe, 0, sizeof *recipe);
    recipe->geometry = launch->geometry;
    recipe->known_args = launch->known_args & values.args;
    recipe->known_range = launch->known_range & values.range;
    FOR_BITS(i, recipe->known_args)
        recipe->args[i] = launch->args[i];
    FOR_BITS(i, recipe->known_range)
        memcpy((abi_u64 *)&recipe->range + i, (const abi_u64 *)&launch->range + i, sizeof(abi_u64));
}

void recipe_for_tuned(struct recipe *recipe, const struct recipe *launch, struct value_set values)
{
    assume_values(recipe, launch, values);
    recipe->tuned = true;
    recipe->has_rows = launch->has_rows;
    recipe->uniform_groups = launch->uniform_groups && values.range;
    recipe->disjoint = launch->disjoint;
    recipe->streamed = launch->streamed;
}

static bool has_local_memory(const struct kernel_description *kernel)
{
    bool has_any = kernel->local_size;
    FOR(i, kernel->arg_count)
        has_any |= kernel->args[i].kind == ARG_LOCAL;
    return has_any;
}

void recipe_for_plain(struct recipe *recipe, const struct recipe *launch, const struct kernel_description *kernel,
                      struct value_set values)
{
    uint32_t shortening = format_args(kernel);
    FOR_BITS(i, launch->known_args)
        shortening |= (uint32_t)kernel->args[i].is_mode << i;
    /* Local memory is laid out for one size of group. Where rows share a vector, every id is a quotient of it. */
    uint32_t sizes = 7U << offsetof(struct ndrange, local_size) / sizeof(abi_u64);
    bool knows_groups = (launch->geometry.of_groups == SHORT_ROWS || has_local_memory(kernel)) &&
                        launch->uniform_groups && (values.range & sizes) == sizes;
    assume_values(recipe, launch, (struct value_set){ values.args & shortening, knows_groups ? sizes : 0 });
    recipe->uniform_groups = knows_groups;
    recipe->has_rows = launch->has_rows && values.range;
    recipe->disjoint = launch->disjoint && values.range;
}

bool looks_long(const struct kernel_description *kernel, const struct launch_facts *facts)
{
    enum { LONG_LAUNCH = 1 << 17, MANY_LOOPERS = 1 << 9, LARGE_BUFFER = 1 << 20 };
    bool walks_far = false;
    FOR(i, kernel->has_loops ? kernel->arg_count : 0)
        walks_far |= facts->extents[i].end - facts->extents[i].begin >= LARGE_BUFFER;
    return volume(facts->range->global_size) >= (walks_far ? MANY_LOOPERS : LONG_LAUNCH);
}

struct value_set recipe_shared_values(const struct recipe *recipe, const struct recipe *launch)
{
    struct value_set shared = { 0 };
    FOR_BITS(i, recipe->known_args & launch->known_args)
        shared.args |= (uint32_t)(recipe->args[i] == launch->args[i]) << i;
    FOR_BITS(i, recipe->known_range & launch->known_range)
        shared.range |= (uint32_t)(range_word(recipe, i) == range_word(launch, i)) << i;
    return shared;
}

static bool geometry_fits(struct geometry assumed, const struct code_layout *layout, struct geometry actual)
{
    bool of_range = assumed.of_range == actual.of_range, of_groups = assumed.of_groups == actual.of_groups;
    return assumed.large_ids == actual.large_ids && assumed.large_buffers >= actual.large_buffers &&
           (!layout                  ? of_range && of_groups
            : layout->ignores_groups ? of_range
                                     : of_groups);
}

bool recipe_fits(const struct recipe *recipe, const struct code_layout *layout, const struct recipe *launch)
{
    bool is_draft = layout ? layout->is_draft : recipe->is_small;
    if (!geometry_fits(recipe->geometry, layout, launch->geometry) || is_draft > launch->is_small ||
        recipe->has_rows > launch->has_rows || recipe->uniform_groups > launch->uniform_groups ||
        recipe->disjoint > launch->disjoint)
        return false;
    struct value_set shared = recipe_shared_values(recipe, launch);
    return shared.args == recipe->known_args && shared.range == recipe->known_range;
}

bool recipe_equals(const struct recipe *a, const struct recipe *b)
{
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0; /* the padding is zero too */
}
