#include "compiler/driver/executable.h"
#include "compiler/driver/inspect.h"
#include "compiler/driver/settings.h"
#include "compiler/driver/tuner.h"
#include "compiler/store/container.h"

struct kernel {
    struct kernel_description description; /* first, so that it stands for the whole */
    struct tuner tuner;
};

struct executable {
    struct module module; /* first, likewise */
    struct arena arena;   /* holds this struct, and all that never changes */
    struct interface interface;
    struct kernel *kernels;
    struct loader loader;
    struct errand_owner owner;
};

static void dispose(struct errand_owner *owner)
{
    struct executable *executable = (struct executable *)((char *)owner - offsetof(struct executable, owner));
    FOR(i, executable->kernels ? interface_total(&executable->interface) : 0)
        tuner_free(&executable->kernels[i].tuner);
    loader_close(&executable->loader);
    struct arena arena = executable->arena;
    arena_free(&arena);
}

static void add_kernels(struct executable *executable)
{
    struct interface *interface = &executable->interface;
    uint32_t total = interface_total(interface);
    const struct kernel_description **list = NEW(&executable->arena, const struct kernel_description *, total);
    executable->kernels = NEW(&executable->arena, struct kernel, total);
    FOR(i, total) {
        struct kernel *kernel = &executable->kernels[i];
        interface->kernels[i].sub_group_size = settings_sub_group_size(interface->kernels[i].required_sub_group_size);
        interface->kernels[i].runs_in_step = settings_get()->warp;
        kernel->description = interface->kernels[i];
        kernel->tuner.variants = (struct variants){ &executable->loader, &executable->owner, i, &kernel->description };
        list[i] = &kernel->description;
    }
    executable->module.kernels = list;
    executable->module.kernel_count = interface->kernel_count;
    executable->module.block_count = interface->block_count;
    executable->module.variables_size = interface->variables_size;
    executable->module.has_constructors = interface->constructor_count;
}

struct module *module_create(const struct build_entry *entry)
{
    struct arena first = { 0 };
    struct executable *executable = NEW(&first, struct executable, 1);
    *executable = (struct executable){ .arena = first, .owner = { dispose } };
    struct arena *arena = &executable->arena;
    struct module *module = &executable->module;
    module->binary = copy_bytes(arena, entry->binary);
    if (!container_check(module->binary, &module->kind) ||
        (module->kind == MODULE_EXECUTABLE &&
         !interface_read(arena, copy_bytes(arena, entry->interface), &executable->interface))) {
        dispose(&executable->owner);
        return NULL;
    }
    add_kernels(executable);
    loader_open(&executable->loader, arena, module->binary, &executable->interface);
    return module;
}

void module_release(struct module *module)
{
    errands_leave(&((struct executable *)module)->owner);
}

bool module_inspect(struct job *job, const struct module *module, const struct inspection *inspection)
{
    return inspect_kernels(job, module->binary, &((const struct executable *)module)->interface, inspection);
}

bool module_find_variable(const struct module *module, const char *name, struct variable_place *found)
{
    return loader_find_variable(&((struct executable *)module)->loader, name, found);
}

static struct tuner *tuner_of(const struct kernel_description *kernel)
{
    return &((struct kernel *)kernel)->tuner;
}

void module_prepare(const struct kernel_description *kernel, const struct launch_facts *facts)
{
    tuner_prepare(tuner_of(kernel), facts);
}

struct selection module_select(const struct kernel_description *kernel, const struct launch_facts *facts)
{
    struct selection selection = tuner_select(tuner_of(kernel), facts);
    selection.compilations = errands_compiling();
    return selection;
}

void module_report_lap(const struct kernel_description *kernel, const struct launch_facts *facts, const struct lap *lap)
{
    tuner_report_lap(tuner_of(kernel), facts, lap);
}
