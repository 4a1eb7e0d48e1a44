#include "compiler/driver/loader.h"
#include "base/clock.h"
#include "base/setting.h"
#include "compiler/driver/generate.h"
#include "compiler/driver/host.h"
#include "compiler/driver/report.h"
#include "compiler/driver/settings.h"
#include "compiler/late/load.h"
#include "compiler/late/perf_map.h"
#include "compiler/lower/extract.h"
#include "compiler/store/container.h"

struct loaded_code {
    loaded_object object;
    struct loaded_code *next;
};

/* One object to be loaded: a kernel's variant or, without a recipe, the program's variables. */
struct order {
    struct loader *loader;
    uint32_t kernel;
    const struct recipe *recipe;

    loaded_object object;
    void *address;
    struct outcome outcome;
    bool is_generated, has_object;
};

void loader_open(struct loader *loader, struct arena *arena, struct bytes binary, const struct interface *interface)
{
    const struct processor *target = target_get();
    struct writer facts = { arena };
    put_bytes(&facts, container_checksum(binary));
    put_string(&facts, target->cpu);
    put_string(&facts, target->features);
    put_number(&facts, settings_sub_group_size(0));
    put_number(&facts, settings_get()->warp);
    put_number(&facts, perf_wants_lines());
    *loader = (struct loader){ binary, interface, cache_key_of(&facts) };
}

void loader_close(struct loader *loader)
{
    for (struct loaded_code *code = loader->loaded, *next; code; code = next) {
        next = code->next;
        unload_object(code->object);
        free(code);
    }
}

cache_key loader_key(const struct loader *loader, uint32_t kernel, const struct recipe *recipe)
{
    return cache_key_below(cache_key_below(loader->key, &kernel, sizeof kernel), recipe, sizeof *recipe);
}

static struct generation generation_for(const struct order *order)
{
    return (struct generation){ order->loader->binary, order->loader->interface, order->kernel, order->recipe };
}

static struct bytes generate(struct job *job, struct order *order)
{
    if (!order->recipe)
        return generate_variables(job, order->loader->binary);
    uint64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    struct generation generation = generation_for(order);
    forks_allow_between_locks();
    struct bytes object = generate_kernel(job, &generation);
    forks_hold_off();
    order->outcome =
        (struct outcome){ generation.layout, generation.proposals, read_clock(CLOCK_THREAD_CPUTIME_ID) - start };
    return object;
}

static struct bytes find_object(struct job *job, struct order *order)
{
    cache_key key = order->recipe ? loader_key(order->loader, order->kernel, order->recipe) : order->loader->key;
    struct reader in = { cache_read(&job->arena, key) };
    struct bytes outcome = get_bytes(&in), object = get_bytes(&in);
    if (!in.failed && outcome.size == sizeof order->outcome) {
        memcpy(&order->outcome, outcome.data, outcome.size);
        return object;
    }
    order->is_generated = true;
    object = generate(job, order);
    if (object.data) {
        struct writer out = { &job->arena };
        put_bytes(&out, (struct bytes){ &order->outcome, sizeof order->outcome });
        put_bytes(&out, object);
        cache_write(key, written(&out));
    }
    return object;
}

static void tell_of(struct job *job, const struct order *order, uint64_t start)
{
    struct recipe taken = *order->recipe;
    if (order->address)
        taken.choices = order->outcome.proposals.taken;
    host_tell(!order->address       ? NEWS_Fail
              : order->is_generated ? NEWS_GenerateCode
                                    : NEWS_LoadCode,
              order->loader->interface->kernels[order->kernel].name, &taken, start);
    if (order->address && settings_get()->reports)
        fputs(report_lines(job, generation_for(order)), stderr);
}

static enum build_status load_job(struct job *job, void *data)
{
    struct order *order = data;
    uint64_t start = clock_now();
    struct bytes object = find_object(job, order);
    const char *symbol =
        order->recipe ? entry_symbol(job, &order->loader->interface->kernels[order->kernel]) : VARIABLES_TABLE;
    if ((order->has_object = object.data))
        order->address = load_object(job, object, symbol, order->loader->variables, &order->object);
    if (order->address && order->recipe)
        perf_map_add(object, symbol, order->address);
    if (order->recipe)
        tell_of(job, order, start);
    return order->address ? BUILD_OK : BUILD_FAILED;
}

static struct loading load(struct order *order)
{
    char *log = NULL;
    struct loaded_code *code = malloc(sizeof *code);
    if (!code)
        return (struct loading){ 0 };
    enum build_status status = job_run(load_job, order, &log);
    if (order->address) {
        code->object = order->object;
        code->next = atomic_exchange(&order->loader->loaded, code);
    } else {
        if (log && (setting_is_on("CHARCL_LOG") || settings_get()->checks))
            fprintf(stderr, "charcl: %s", log);
        free(code);
    }
    free(log);
    return (struct loading){ (kernel_entry *)order->address, order->outcome,
                             status == BUILD_FAILED && !order->has_object };
}

/* Runs a constructor of C++ for OpenCL, which is a kernel with no arguments, as one work-item. */
static bool construct(struct loader *loader, uint32_t constructor)
{
    static const struct recipe one_lane = { .choices.lanes = 1 };
    struct loading code = load(&(struct order){ loader, constructor, &one_lane });
    if (!code.entry)
        return false;
    struct box box = { .range = { 1, { 0 }, { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 } }, .size = { 1, 1, 1 } };
    size_t size = (code_private_size(&code.outcome.layout, box.size) / ABI_ALIGNMENT + 1) * ABI_ALIGNMENT;
    if (!(box.private_begin = aligned_alloc(ABI_ALIGNMENT, size)))
        return false;
    box.private_end = box.private_begin + size;
    code.entry(NULL, &box);
    free(box.private_begin);
    return true;
}

static bool set_up_variables(struct loader *loader)
{
    const struct interface *interface = loader->interface;
    struct order order = { loader };
    if (interface->variables_size && !load(&order).entry)
        return false;
    loader->variables = order.address;
    FOR(i, interface->constructor_count)
        if (!construct(loader, interface->kernel_count + interface->block_count + i))
            return false;
    return true;
}

static bool has_variables_ready(struct loader *loader)
{
    long_lock(&loader->variables_lock);
    bool is_ready = loader->is_constructed = loader->is_constructed || set_up_variables(loader);
    long_unlock(&loader->variables_lock);
    return is_ready;
}

struct loading loader_load(struct loader *loader, uint32_t kernel, const struct recipe *recipe)
{
    return has_variables_ready(loader) ? load(&(struct order){ loader, kernel, recipe }) : (struct loading){ 0 };
}

bool loader_find_variable(struct loader *loader, const char *name, struct variable_place *found)
{
    *found = (struct variable_place){ 0 };
    if (!has_variables_ready(loader))
        return false;
    for (const struct shared_variable *each = loader->variables; *name && each && each->address; each++)
        if (strcmp(name, each->host_name) == 0 || (!found->address && strcmp(name, each->name) == 0))
            *found = (struct variable_place){ each->address, each->size };
    return true;
}
