/* A kernel first runs in plain vector code, which is quick to make and fits any launch, or if the launch is small, as
 * a draft, which is quicker still. Meanwhile we watch which facts stay the same from launch to launch. Once the kernel
 * has run for long enough to pay for a compilation, it gets tuned code that assumes those facts. A launch that breaks
 * them runs the plain code again. */
#include "compiler/driver/variants.h"
#include "base/clock.h"
#include "base/setting.h"
#include "compiler/support/build.h"
#include "compiler/support/fork.h"
#include "compiler/target/target.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    HOT_NANOSECONDS = MILLISECONDS(8),
    QUICK_COMPILATION = MILLISECONDS(100), /* a kernel must run twice as long as its compilations take beyond this */
    MOST_SPECIALIZED = 6,                  /* later tuned variants assume no values */
    FEW_IN_A_GROUP = 2,
    MANY_ROWS = 8,
    SMALL_LAUNCH = 1 << 15,
    RANGE_WORDS = sizeof(struct ndrange) / sizeof(abi_u64),
};

enum policy { WHEN_HOT, NEVER, ALWAYS, SHUFFLE };

struct entry {
    struct entry *next;
    struct recipe recipe;
    struct kernel_code code;
    struct proposals proposals;
};

struct variants {
    const struct kernel_description *kernel;
    variant_maker *make;
    void *context;
    _Atomic(struct entry *) tuned, plain; /* newest first; read without the lock */
    _Atomic uint64_t spent;

    struct long_lock lock; /* guards what follows, and compilations */
    bool has_run, ignores_groups;
    unsigned tuned_count, dice;
    _Atomic int64_t longest_compilation;
    struct recipe steady; /* its known_ bits: the values that every launch so far has shared */
};

static struct {
    enum policy policy;
    unsigned width, vectors, rows;
    bool checks;
} settings;

static bool is_power_of_two_up_to(unsigned long number, unsigned most)
{
    return number && number <= most && !(number & (number - 1));
}

/* LANES, or LANESxVECTORSxROWS. */
static void read_tile(const char *text)
{
    char *end;
    unsigned long width = strtoul(text, &end, 10), vectors = *end == 'x' ? strtoul(end + 1, &end, 10) : 0,
                  rows = *end == 'x' ? strtoul(end + 1, &end, 10) : 1;
    settings.width = is_power_of_two_up_to(width, MAX_LANES) ? width : 0;
    if (settings.width && is_power_of_two_up_to(rows, MAX_ROWS) && is_power_of_two_up_to(vectors, MAX_COPIES / rows)) {
        settings.vectors = vectors;
        settings.rows = rows;
    }
}

static void read_settings(void)
{
    const char *policy = getenv("CHARCL_SPECIALIZE"), *text = getenv("CHARCL_WIDTH");
    if (policy)
        settings.policy = !strcmp(policy, "never")     ? NEVER
                          : !strcmp(policy, "always")  ? ALWAYS
                          : !strcmp(policy, "shuffle") ? SHUFFLE
                                                       : WHEN_HOT;
    if (text)
        read_tile(text);
    if ((settings.checks = setting_is_on("CHARCL_CHECK")))
        settings.policy = NEVER;
}

uint32_t variants_sub_group_size(uint32_t required)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return required ? required : settings.width ? settings.width : target_get()->vector_bits / 32;
}

struct variants *variants_create(const struct kernel_description *kernel, variant_maker *make, void *context)
{
    variants_sub_group_size(0);
    struct variants *variants = malloc(sizeof *variants);
    if (variants)
        *variants = (struct variants){ kernel, make, context };
    return variants;
}

static void free_entries(struct entry *entry)
{
    for (struct entry *next; entry; entry = next) {
        next = entry->next;
        free(entry);
    }
}

void variants_destroy(struct variants *variants)
{
    if (!variants)
        return;
    free_entries(variants->tuned);
    free_entries(variants->plain);
    free(variants);
}

void variants_report_lap(struct variants *variants, const struct launch_facts *facts, const struct lap *lap)
{
    (void)facts;
    atomic_fetch_add_explicit(&variants->spent, lap->processor_time, memory_order_relaxed);
}

static bool can_specialize(const struct kernel_arg *arg)
{
    return arg->is_integer || arg->kind == ARG_SAMPLER || arg->kind == ARG_IMAGE;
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

static uint64_t range_word(const struct ndrange *range, unsigned index)
{
    uint64_t word;
    memcpy(&word, (const char *)range + index * sizeof word, sizeof word);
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

static bool is_small(const struct ndrange *range)
{
    return range->global_size[0] * range->global_size[1] * range->global_size[2] <= SMALL_LAUNCH;
}

static bool has_rows(const struct ndrange *range)
{
    return range->global_size[1] >= MANY_ROWS;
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
    if (size[0] * size[1] * size[2] <= FEW_IN_A_GROUP)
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
    if (size[0] * size[1] * size[2] <= FEW_IN_A_GROUP * facts->compute_units)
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

/* The known values of `variant` that this launch does not share. */
static uint32_t changed_args(const struct variants *variants, const struct recipe *recipe, const void *args)
{
    uint32_t changed = 0;
    FOR_BITS(i, recipe->known_args)
        changed |= (uint32_t)(arg_value(&variants->kernel->args[i], args) != recipe->args[i]) << i;
    return changed;
}

static uint32_t changed_range(const struct recipe *recipe, const struct ndrange *range)
{
    uint32_t changed = 0;
    FOR_BITS(i, recipe->known_range)
        changed |= (uint32_t)(range_word(range, i) != range_word(&recipe->range, i)) << i;
    return changed;
}

static bool fits(const struct variants *variants, const struct entry *entry, const struct launch_facts *facts,
                 struct geometry geometry)
{
    const struct recipe *recipe = &entry->recipe;
    bool rows_fit = entry->code.layout.ignores_groups ? geometry.of_range == recipe->geometry.of_range
                                                      : geometry.of_groups == recipe->geometry.of_groups;
    if (entry->code.layout.is_draft && !is_small(facts->range))
        return false;
    return rows_fit && geometry.large_ids == recipe->geometry.large_ids &&
           geometry.large_buffers <= recipe->geometry.large_buffers && !changed_args(variants, recipe, facts->args) &&
           !changed_range(recipe, facts->range) && (!recipe->has_rows || has_rows(facts->range)) &&
           (!recipe->uniform_groups || has_uniform_groups(facts->range)) &&
           (!recipe->disjoint || are_disjoint(facts->extents, variants->kernel->arg_count));
}

static const struct kernel_code *find(const struct variants *variants, const struct entry *entry,
                                      const struct launch_facts *facts)
{
    struct geometry geometry = geometry_of(variants->kernel, facts);
    while (entry && !fits(variants, entry, facts, geometry))
        entry = entry->next;
    return entry ? &entry->code : NULL;
}

static const struct kernel_code *add(struct variants *variants, const struct recipe *recipe)
{
    uint64_t start = clock_now();
    struct proposals proposals;
    const struct kernel_code *code = variants->make(variants->context, recipe, &proposals);
    int64_t taken = clock_now() - start;
    variants->longest_compilation = MAX(variants->longest_compilation, taken);
    struct entry *entry = code ? malloc(sizeof *entry) : NULL;
    if (!entry)
        return NULL;
    _Atomic(struct entry *) *list = recipe->tuned ? &variants->tuned : &variants->plain;
    *entry = (struct entry){ *list, *recipe, *code, proposals };
    variants->ignores_groups = code->layout.ignores_groups;
    *list = entry;
    return &entry->code;
}

static void start_variant(struct recipe *recipe, const struct variants *variants, const struct launch_facts *facts)
{
    memset(recipe, 0, sizeof *recipe);
    recipe->choices.lanes = settings.checks ? 1 : settings.width;
    recipe->checked = settings.checks;
    recipe->geometry = geometry_of(variants->kernel, facts);
}

static const struct kernel_code *plain_code(struct variants *variants, const struct launch_facts *facts)
{
    const struct kernel_code *code = find(variants, variants->plain, facts);
    if (code)
        return code;
    struct recipe recipe;
    start_variant(&recipe, variants, facts);
    recipe.is_small = settings.policy == WHEN_HOT && !recipe.choices.lanes && is_small(facts->range);
    code = add(variants, &recipe);
    if (code || recipe.choices.lanes)
        return code;
    recipe.is_small = false;
    recipe.choices.lanes = 1; /* slow is better than not at all */
    return add(variants, &recipe);
}

static void watch(struct variants *variants, const struct launch_facts *facts)
{
    struct recipe *steady = &variants->steady;
    if (variants->has_run) {
        steady->known_args &= ~changed_args(variants, steady, facts->args);
        steady->known_range &= ~changed_range(steady, facts->range);
        return;
    }
    variants->has_run = true;
    steady->range = *facts->range;
    steady->known_range = (1u << RANGE_WORDS) - 1;
    for (unsigned i = 0; i < variants->kernel->arg_count && i < MAX_SPECIALIZED_ARGS; i++)
        if (can_specialize(&variants->kernel->args[i])) {
            steady->known_args |= 1u << i;
            steady->args[i] = arg_value(&variants->kernel->args[i], facts->args);
        }
}

/* Stores to a large argument go around the cache if the launch touches more than the cache holds. */
static uint32_t streamed_args(const struct kernel_description *kernel, const struct extent *extents)
{
    size_t cache = target_get()->cache_size, total = 0;
    uint32_t large = 0;
    for (unsigned i = 0; i < kernel->arg_count && i < MAX_SPECIALIZED_ARGS; i++) {
        size_t size = extents[i].begin ? extents[i].end - extents[i].begin : 0;
        total += size;
        large |= (uint32_t)(size > cache / 4) << i;
    }
    return total > cache ? large : 0;
}

static const struct kernel_code *tuned_code(struct variants *variants, const struct launch_facts *facts)
{
    const struct recipe *steady = &variants->steady;
    struct recipe recipe;
    start_variant(&recipe, variants, facts);
    recipe.tuned = true;
    recipe.choices.vectors = settings.vectors;
    recipe.choices.rows = settings.rows;
    recipe.has_rows = has_rows(facts->range);
    recipe.streamed = streamed_args(variants->kernel, facts->extents);
    recipe.disjoint = are_disjoint(facts->extents, variants->kernel->arg_count);
    if (variants->tuned_count++ < MOST_SPECIALIZED) {
        recipe.uniform_groups = !variants->ignores_groups && has_uniform_groups(facts->range);
        recipe.known_args = steady->known_args;
        recipe.known_range = steady->known_range;
    }
    FOR_BITS(i, recipe.known_args)
        recipe.args[i] = steady->args[i];
    FOR_BITS(i, recipe.known_range)
        memcpy((abi_u64 *)&recipe.range + i, (const abi_u64 *)&steady->range + i, sizeof(abi_u64));
    variants->spent = 0;
    return add(variants, &recipe);
}

static bool is_hot(const struct variants *variants)
{
    return (int64_t)variants->spent > MAX(HOT_NANOSECONDS, 2 * (variants->longest_compilation - QUICK_COMPILATION));
}

static void make_every_kind(struct variants *variants, const struct launch_facts *facts)
{
    struct recipe recipe;
    start_variant(&recipe, variants, facts);
    recipe.is_small = !recipe.choices.lanes && is_small(facts->range);
    if (plain_code(variants, facts) && recipe.is_small && !variants->tuned)
        add(variants, &recipe);
    if (find(variants, variants->tuned, facts) || !tuned_code(variants, facts))
        return;
    const struct entry *lead = variants->tuned;
    if (lead->proposals.rival_count) {
        recipe = lead->recipe;
        recipe.choices = lead->proposals.rivals[rand_r(&variants->dice) % lead->proposals.rival_count];
        add(variants, &recipe);
    }
}

static struct selection shuffle(struct variants *variants, const struct launch_facts *facts)
{
    if (!variants->dice)
        FOR(i, RANGE_WORDS)
            variants->dice = 31 * variants->dice + range_word(facts->range, i);
    make_every_kind(variants, facts);
    struct selection selection = { .share = (rand_r(&variants->dice) % 50 + 1) / 100.0f };
    struct geometry geometry = geometry_of(variants->kernel, facts);
    unsigned seen = 0;
    FOR(i, 2)
        for (const struct entry *entry = i ? variants->tuned : variants->plain; entry; entry = entry->next)
            if (fits(variants, entry, facts, geometry) && rand_r(&variants->dice) % ++seen == 0)
                selection.code = &entry->code;
    return selection;
}

struct selection variants_select(struct variants *variants, const struct launch_facts *facts)
{
    struct selection selection = { settings.policy == SHUFFLE ? NULL : find(variants, variants->tuned, facts) };
    if (selection.code)
        return selection;

    bool is_at_hand = !is_hot(variants) && settings.policy <= NEVER && find(variants, variants->plain, facts);
    uint64_t start = is_at_hand ? 0 : clock_now();
    long_lock(&variants->lock);
    watch(variants, facts);
    if (settings.policy == SHUFFLE) {
        selection = shuffle(variants, facts);
    } else if (settings.policy == ALWAYS || is_hot(variants)) {
        selection.code = find(variants, variants->tuned, facts);
        selection.code = selection.code ? selection.code : tuned_code(variants, facts);
    }
    if (!selection.code && (selection.code = plain_code(variants, facts)))
        selection.wants_timing = settings.policy == WHEN_HOT && !selection.code->layout.is_final;
    long_unlock(&variants->lock);
    selection.waited = start ? clock_now() - start : 0;
    return selection;
}
