#include "compiler/driver/executable.h"
#include "base/setting.h"
#include "compiler/driver/generate.h"
#include "compiler/driver/inspect.h"
#include "compiler/driver/variants.h"
#include "compiler/late/load.h"
#include "compiler/late/perf_map.h"
#include "compiler/lower/extract.h"
#include "compiler/store/cache.h"
#include "compiler/store/container.h"
#include "compiler/support/fork.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct loaded_code {
    struct kernel_code code;
    loaded_object object;
    struct loaded_code *next;
};

struct kernel {
    struct kernel_description description; /* first, so that it stands for the whole */
    struct executable *executable;
    struct variants *variants;
};

struct executable {
    struct module module; /* first, likewise */
    struct arena arena;   /* holds this struct, and all that never changes */
    struct interface interface;
    struct kernel *kernels;
    struct loaded_code *_Atomic loaded;

    struct long_lock variables_lock;
    void *const *variables;
    bool is_constructed;
};

/* One object to be loaded: a kernel's variant or, without a kernel, the program's variables. */
struct order {
    struct executable *executable;
    const struct kernel *kernel;
    const struct recipe *recipe;
    struct loaded_code *result;
    struct proposals proposals;
    void *address;
};

static cache_key key_for(struct job *job, const struct order *order)
{
    const struct target *target = target_get();
    struct writer facts = { &job->arena };
    put_bytes(&facts, container_checksum(order->executable->module.binary));
    put_string(&facts, target->cpu);
    put_string(&facts, target->features);
    put_number(&facts, target->cache_size);
    if (order->kernel) {
        put_string(&facts, order->kernel->description.name);
        put_number(&facts, order->kernel->description.sub_group_size);
        put_bytes(&facts, (struct bytes){ order->recipe, sizeof *order->recipe });
    }
    return cache_key_of(&facts);
}

static struct bytes generate(struct job *job, struct order *order, struct code_layout *layout)
{
    struct executable *executable = order->executable;
    if (!order->kernel)
        return generate_variables(job, executable->module.binary);
    struct generation generation = { executable->module.binary, &executable->interface,
                                     order->kernel - executable->kernels, order->recipe };
    struct bytes object = generate_kernel(job, &generation);
    *layout = generation.layout;
    order->proposals = generation.proposals;
    return object;
}

static struct bytes find_object(struct job *job, struct order *order, struct code_layout *layout)
{
    cache_key key = key_for(job, order);
    struct reader in = { cache_read(&job->arena, key) };
    struct bytes stored_layout = get_bytes(&in), proposals = get_bytes(&in), object = get_bytes(&in);
    if (!in.failed && stored_layout.size == sizeof *layout && proposals.size == sizeof order->proposals) {
        memcpy(&order->proposals, proposals.data, proposals.size);
        memcpy(layout, stored_layout.data, sizeof *layout);
        return object;
    }
    object = generate(job, order, layout);
    if (object.data) {
        struct writer out = { &job->arena };
        put_bytes(&out, (struct bytes){ layout, sizeof *layout });
        put_bytes(&out, (struct bytes){ &order->proposals, sizeof order->proposals });
        put_bytes(&out, object);
        cache_write(key, written(&out));
    }
    return object;
}

static enum build_status load_job(struct job *job, void *data)
{
    struct order *order = data;
    struct bytes object = find_object(job, order, &order->result->code.layout);
    const char *symbol = order->kernel ? entry_symbol(job, &order->kernel->description) : VARIABLES_TABLE;
    if (object.data)
        order->address = load_object(job, object, symbol, order->executable->variables, &order->result->object);
    if (order->address && order->kernel)
        perf_map_add(object, symbol, order->address);
    return order->address ? BUILD_OK : BUILD_FAILED;
}

static bool load(struct order *order)
{
    char *log = NULL;
    if (!(order->result = calloc(1, sizeof *order->result)))
        return false;
    if (job_run(load_job, order, &log) == BUILD_OK) {
        order->result->code.entry = (kernel_entry *)order->address;
        order->result->next = atomic_exchange(&order->executable->loaded, order->result);
    } else {
        if (log && (setting_is_on("CHARCL_LOG") || setting_is_on("CHARCL_CHECK")))
            fprintf(stderr, "charcl: %s", log);
        free(order->result);
        order->result = NULL;
    }
    free(log);
    return order->result;
}

/* Runs a constructor of C++ for OpenCL, which is a kernel with no arguments, as one work-item. */
static bool construct(struct executable *executable, const struct kernel *constructor)
{
    struct order order = { executable, constructor, &(struct recipe){ .choices.lanes = 1 } };
    if (!load(&order))
        return false;
    struct box box = { .range = { 1, { 0 }, { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 } }, .size = { 1, 1, 1 } };
    size_t size = (code_private_size(&order.result->code.layout, box.size) / ABI_ALIGNMENT + 1) * ABI_ALIGNMENT;
    if (!(box.private_begin = aligned_alloc(ABI_ALIGNMENT, size)))
        return false;
    box.private_end = box.private_begin + size;
    order.result->code.entry(NULL, &box);
    free(box.private_begin);
    return true;
}

static bool set_up_variables(struct executable *executable)
{
    const struct interface *interface = &executable->interface;
    struct order order = { executable };
    if (interface->variables_size && !load(&order))
        return false;
    executable->variables = order.address;
    FOR(i, interface->constructor_count)
        if (!construct(executable, &executable->kernels[interface->kernel_count + interface->block_count + i]))
            return false;
    return true;
}

static const struct kernel_code *make_variant(void *context, const struct recipe *recipe, struct proposals *proposals)
{
    const struct kernel *kernel = context;
    struct executable *executable = kernel->executable;
    long_lock(&executable->variables_lock);
    bool ready = executable->is_constructed = executable->is_constructed || set_up_variables(executable);
    long_unlock(&executable->variables_lock);

    struct order order = { executable, kernel, recipe };
    if (!ready || !load(&order))
        return NULL;
    *proposals = order.proposals;
    return &order.result->code;
}

static bool add_kernels(struct executable *executable)
{
    struct interface *interface = &executable->interface;
    uint32_t total = interface_total(interface);
    const struct kernel_description **list = NEW(&executable->arena, const struct kernel_description *, total);
    executable->kernels = NEW(&executable->arena, struct kernel, total);
    FOR(i, total) {
        struct kernel *kernel = &executable->kernels[i];
        interface->kernels[i].sub_group_size = variants_sub_group_size(interface->kernels[i].required_sub_group_size);
        *kernel = (struct kernel){ interface->kernels[i], executable };
        if (!(kernel->variants = variants_create(&kernel->description, make_variant, kernel)))
            return false;
        list[i] = &kernel->description;
    }
    executable->module.kernels = list;
    executable->module.kernel_count = interface->kernel_count;
    executable->module.block_count = interface->block_count;
    executable->module.variables_size = interface->variables_size;
    executable->module.has_constructors = interface->constructor_count;
    return true;
}

struct module *module_create(const struct build_entry *entry)
{
    struct arena first = { 0 };
    struct executable *executable = NEW(&first, struct executable, 1);
    *executable = (struct executable){ .arena = first };
    struct arena *arena = &executable->arena;
    struct module *module = &executable->module;
    module->binary = copy_bytes(arena, entry->binary);
    if (container_check(module->binary, &module->kind) &&
        (module->kind != MODULE_EXECUTABLE ||
         (interface_read(arena, copy_bytes(arena, entry->interface), &executable->interface) &&
          add_kernels(executable))))
        return module;
    module_release(module);
    return NULL;
}

void module_release(struct module *module)
{
    struct executable *executable = (struct executable *)module;
    FOR(i, executable->kernels ? interface_total(&executable->interface) : 0)
        variants_destroy(executable->kernels[i].variants);
    for (struct loaded_code *code = executable->loaded, *next; code; code = next) {
        next = code->next;
        unload_object(code->object);
        free(code);
    }
    struct arena arena = executable->arena;
    arena_free(&arena);
}

bool module_inspect(struct job *job, const struct module *module, const struct inspection *inspection)
{
    return inspect_kernels(job, module->binary, &((const struct executable *)module)->interface, inspection);
}

struct selection module_select(const struct kernel_description *kernel, const struct launch_facts *facts)
{
    return variants_select(((const struct kernel *)kernel)->variants, facts);
}

void module_report_lap(const struct kernel_description *kernel, const struct launch_facts *facts, const struct lap *lap)
{
    variants_report_lap(((const struct kernel *)kernel)->variants, facts, lap);
}
