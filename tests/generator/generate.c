/* Chooses a kernel's variables, memories and launches, grows its body, and has it mended until it is defined. */
#include "generator/build.h"

enum { MAX_REPAIRS = 150 };

static void add_variable(struct type type, enum role role)
{
    growing->variables[growing->variable_count++] = (struct variable){ type, role };
}

static void choose_variables(void)
{
    FOR(v, GLOBAL_RANK)
        add_variable(one(ONE_OF(INT, INT, INT, UINT, ULONG)), ARGUMENT);
    FOR(pair, 2) {
        struct type type = one(ONE_OF(INT, INT, INT, UINT, ULONG, ULONG, LONG));
        add_variable(type, AFFINE);
        add_variable(type, UNIFORM);
    }
    add_variable(one(any_integer()), ARGUMENT);
    add_variable(one(any_scalar()), ARGUMENT);
    add_variable(one(any_integer()), UNIFORM);
    add_variable(one(any_integer()), AFFINE);
    add_variable(one(ONE_OF(FLOAT, FLOAT, FLOAT, DOUBLE)), UNKNOWN);
    add_variable(one(any_integer()), UNKNOWN);
    for (unsigned n = growing->rules.is_brief ? 1 : ONE_OF(1, 1, 2, 3); n > 0; n--)
        add_variable((struct type){ any_scalar(), percent(85) ? 1 : between(2, MAX_LANES) }, DATA);
}

static struct layout choose_layout(unsigned id)
{
    if (id > 0 && percent(50))
        return growing->memories[below(id)].layout;
    struct layout layout = { ONE_OF(SCALARS, SCALARS, SCALARS, SCALARS, VECTORS, STRUCTS), id, 1, { any_scalar() } };
    if (layout.form != SCALARS)
        layout.count = between(2, MAX_LANES);
    for (unsigned f = 1; f < layout.count; f++)
        layout.field[f] = layout.form == STRUCTS && percent(60) ? any_scalar() : layout.field[0];
    return layout;
}

static size_t product(const size_t sizes[3])
{
    return sizes[0] * sizes[1] * sizes[2];
}

static void add_memory(enum space space)
{
    unsigned ref = growing->memory_count++;
    struct memory *memory = &growing->memories[ref];
    *memory = (struct memory){ space, choose_layout(ref), .small_values = percent(50), .target = ref };
    memory->slots = space == PRIVATE || percent(55) ? 1 : ONE_OF(2, 2, 3, 4, 4, 5, 8);
    memory->order = percent(60) ? ADJACENT : below(ORDERS);
    if (space == PRIVATE)
        memory->length = ONE_OF(2, 3, 4, 5, 8, 16, 23);
    if (space == LOCAL) {
        memory->slots = memory->slots > 3 ? 1 : memory->slots;
        FOR(i, growing->launch_count)
            if (product(growing->launches[i].local) * memory->slots > memory->length)
                memory->length = product(growing->launches[i].local) * memory->slots;
    }
}

static void choose_memories(void)
{
    add_memory(percent(90) ? READ_ONLY : CONSTANT_SPACE);
    add_memory(GLOBAL);
    if (percent(50))
        add_memory(ONE_OF(READ_ONLY, GLOBAL));
    if (growing->is_lean)
        return;
    if (growing->uses_groups && percent(45))
        add_memory(LOCAL);
    for (unsigned n = growing->rules.is_brief ? percent(25) : ONE_OF(0, 0, 0, 0, 1, 1, 2); n > 0; n--)
        add_memory(PRIVATE);
    if (percent(25)) {
        struct memory pointer = growing->memories[below(growing->memory_count)];
        pointer.is_pointer = true;
        pointer.slots = 1;
        if (pointer.space != READ_ONLY && pointer.space != CONSTANT_SPACE && percent(40))
            pointer.space = GENERIC;
        growing->memories[growing->memory_count++] = pointer;
    }
}

static void choose_range(struct launch *launch)
{
    do {
        FOR(d, 3) {
            bool used = d < launch->dimensions;
            size_t local =
                d == 0 ? ONE_OF(1, 2, 3, 4, 5, 7, 8, 8, 12, 16, 16, 16, 17, 24, 32, 32, 33, 64, 64, 100, 128, 256)
                       : ONE_OF(1, 1, 2, 2, 3, 4, 4, 5, 8, 16);
            if (d == 0 && growing->is_lean && percent(60))
                local = ONE_OF(32, 48, 64, 64, 72, 128);
            launch->local[d] = used ? local : 1;
            launch->global[d] = used ? local * between(1, 4) + (percent(15) ? below(local) : 0) : 1;
        }
    } while (product(launch->local) > MAX_GROUP || product(launch->global) > MAX_ITEMS);
    if (!growing->uses_groups) /* the reference must then give the same result for any groups */
        FOR(d, 3)
            launch->local[d] = 1;
}

static void choose_arguments(struct launch *launch)
{
    size_t items = product(launch->global);
    launch->arguments[LIMIT] = percent(30) ? items : items - below(items < 40 || percent(30) ? items : 40);
    launch->arguments[PITCH] = percent(50) ? launch->global[0] : between(1, launch->global[0] + 8);
    launch->arguments[SMALL] = between(1, 8);
    for (unsigned v = FIXED_VARIABLES; v < growing->variable_count; v++) {
        enum scalar type = growing->variables[v].type.scalar;
        int64_t value = percent(20)   ? (int)ONE_OF(0, 0, -1)
                        : percent(55) ? (int64_t)below(40) - 4
                                      : (int64_t)edge_value();
        if (growing->variables[v].role == ARGUMENT)
            launch->arguments[v] = constant(one(type), value)->value;
    }
}

static void choose_launches(void)
{
    struct launch *first = growing->launches;
    first->dimensions = growing->rules.is_brief && percent(50) ? 1 : ONE_OF(1, 1, 1, 2, 2, 3);
    if (percent(30))
        FOR(d, first->dimensions)
            first->offset[d] = percent(60) ? below(50) : edge_value() & UINT32_MAX;
    growing->launch_count = percent(growing->rules.is_brief ? 98 : 90) ? 1 : between(2, MAX_LAUNCHES);
    FOR(i, growing->launch_count) {
        struct launch *launch = &growing->launches[i];
        *launch = *first;
        if (i == 0 || percent(50))
            choose_range(launch);
        choose_arguments(launch);
    }
}

static void choose_aliases(struct launch *launch)
{
    FOR(m, MAX_MEMORIES)
        launch->buffer_of[m] = m;
    FOR(m, growing->memory_count) {
        unsigned earlier = launch->buffer_of[below(m + 1)];
        const struct memory *a = &growing->memories[earlier], *b = &growing->memories[m];
        if (is_buffer(a) && is_buffer(b) && a->space != CONSTANT_SPACE && a->layout.id == b->layout.id && percent(25))
            launch->buffer_of[m] = earlier;
    }
}

static bool try_to_generate(uint64_t number, struct rules rules)
{
    struct program *p = growing;
    p->number = number;
    p->rules = rules;
    p->is_lean = percent(45);
    p->uses_groups = percent(p->is_lean ? 50 : 80);
    p->uses_sub_groups = p->uses_groups && !p->is_lean && percent(15);
    p->requires_sub_group_size = p->uses_sub_groups && percent(30);
    if (p->requires_sub_group_size)
        p->rules.sub_group_size = ONE_OF(4, 8, 16);
    p->unoptimized = mix(number / SEEDS_IN_A_SOURCE + 1) % 25 == 0;
    p->function_count = percent(85) ? 0 : rules.is_brief ? 1 : ONE_OF(1, 1, 2, MAX_FUNCTIONS);
    choose_variables();
    choose_launches();
    choose_memories();
    FOR(i, p->launch_count)
        choose_aliases(&p->launches[i]);
    p->body = grow_body();

    FOR(repairs, MAX_REPAIRS) {
        struct fault fault = find_fault(p);
        if (fault.kind == NO_FAULT)
            return true;
        if (!repair(fault))
            break;
    }
    return false;
}

void generate(struct program *p, uint64_t number, struct rules rules)
{
    uint64_t seed = number;
    do
        start_growing(p, seed = mix(seed + 1));
    while (!try_to_generate(number, rules));
}
