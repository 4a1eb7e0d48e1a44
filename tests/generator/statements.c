/* Random statements and control flow. */
#include "generator/build.h"

/* Where a statement stands. */
struct scope {
    int depth;
    bool divergent; /* some of the group may not be here */
    bool in_loop, in_switch, in_function;
    bool jumps_skip_barriers; /* so a break or a continue had better be uniform */
};

static int budget;      /* statements still to make */
static unsigned labels; /* that a goto names */
static bool has_barriers;
static struct node *bodies[MAX_FUNCTIONS];
static unsigned callable; /* the functions that have a body so far */

static struct node *block(struct scope scope);

static unsigned add_counter(enum scalar type)
{
    growing->variables[growing->variable_count] = (struct variable){ one(type), COUNTER };
    return growing->variable_count++;
}

static bool has_spare_counter(void)
{
    return growing->variable_count + MAX_MEMORIES < MAX_VARIABLES;
}

static struct node *changeable(enum role role)
{
    for (;;) {
        unsigned ref = between(FIXED_VARIABLES, growing->variable_count - 1);
        if (growing->variables[ref].role == role)
            return variable(ref);
    }
}

static struct node *scalar_place(enum role role)
{
    return component(changeable(role), role);
}

static struct node *update(struct scope scope)
{
    enum role role = ONE_OF(DATA, DATA, DATA, DATA, AFFINE, UNIFORM);
    if (role == UNIFORM && scope.divergent && has_barriers)
        role = DATA;
    struct node *place = percent(80) ? changeable(role) : scalar_place(role);
    if (role != DATA && percent(50))
        return assignment(place, binary(ONE_OF(ADD, ADD, SUB, MUL), place, expression(UNIFORM, place->type, 0)));
    struct node *value = expression(role, place->type, between(0, 2));
    if (role != DATA || percent(25))
        return assignment(place, value);
    /* Keeping the old value in the new makes every update show in the result. */
    if (percent(50) && !is_real(place->type.scalar))
        return assignment(place, binary(XOR, with_constant(MUL, place, 3), value));
    return assignment(place, binary(ADD, place, value));
}

static bool is_writable(const struct memory *memory)
{
    return memory->space != READ_ONLY && memory->space != CONSTANT_SPACE;
}

static unsigned any_writable(void)
{
    for (;;) {
        unsigned ref = below(growing->memory_count);
        if (is_writable(&growing->memories[ref]))
            return ref;
    }
}

/* A memory with the same layout, perhaps the same one. */
static unsigned any_twin(unsigned of, bool same_space)
{
    const struct memory *a = &growing->memories[of];
    for (;;) {
        unsigned ref = below(growing->memory_count);
        const struct memory *b = &growing->memories[ref];
        if (a->layout.id == b->layout.id &&
            (!same_space || a->space == b->space || (a->space == GENERIC && is_writable(b))))
            return ref;
    }
}

/* An element, for those who want all of it or its address. */
static struct node *whole(unsigned memory, struct node *index)
{
    return NODE(ELEMENT, one(growing->memories[memory].layout.field[0]), .ref = memory, .kid = { index });
}

/* Neighbouring work-items each store one component of a vector that they share. */
static struct node *component_store(unsigned ref)
{
    const struct memory *memory = &growing->memories[ref];
    struct node *rank = variable(memory->space == LOCAL ? LOCAL_RANK : GLOBAL_RANK);
    struct node *which = with_constant(REM, rank, memory->layout.count), *node = BLOCK_OF(NULL);
    struct node place = { ELEMENT, one(memory->layout.field[0]), .ref = ref,
                          .kid = { with_constant(DIV, rank, memory->layout.count), percent(50) ? which : NULL } };
    struct node *value = expression(DATA, place.type, 0);
    if (place.kid[1])
        return assignment(add_node(growing, place), value);
    for (; place.field < memory->layout.count; place.field++)
        node->kid[node->count++] =
            guarded(with_constant(EQ, which, place.field), assignment(add_node(growing, place), value));
    return node;
}

static struct node *store(void)
{
    unsigned ref = any_writable();
    const struct memory *memory = &growing->memories[ref];
    if (memory->layout.form == VECTORS && memory->space < PRIVATE && percent(35))
        return component_store(ref);
    struct node *index = memory->space != PRIVATE && percent(70) ? own_index(ref) : any_index(ref, DATA, 1);
    if (memory->layout.form == STRUCTS && percent(30)) {
        unsigned from = any_twin(ref, false);
        return NODE(COPY, .kid = { whole(ref, index), whole(from, any_index(from, DATA, 1)) });
    }
    struct node *place = element(ref, index);
    if (memory->layout.form == SCALARS && memory->slots > 1 && memory->order != PLANES && percent(30)) {
        place->type.lanes = memory->slots < MAX_LANES ? memory->slots : MAX_LANES;
        place->kid[0] = with_constant(MUL, variable(memory->space == LOCAL ? LOCAL_RANK : GLOBAL_RANK), memory->slots);
    }
    return assignment(place, expression(ONE_OF(DATA, DATA, DATA, DATA, AFFINE, UNIFORM), place->type, between(0, 2)));
}

/* Loads and stores a few elements apart, which a vectorizer may join or reorder. */
static struct node *neighbours(void)
{
    struct node *node = BLOCK_OF(NULL), *sum = scalar_place(DATA);
    struct node *base = expression(AFFINE, one(ONE_OF(INT, INT, UINT, ULONG, UCHAR)), between(1, 3));
    unsigned from = percent(70) ? 0 : below(growing->memory_count), to = any_writable();
    if (percent(40))
        base = with_constant(MUL, base, ONE_OF(2, 3, 4, 8));
    for (unsigned n = between(1, 5), step = 0; n > 0; n--, step += ONE_OF(0, 1, 1, 1, 1, 2)) {
        struct node *loaded = component(element(from, with_constant(ADD, base, step)), DATA);
        node->kid[node->count++] = assignment(sum, binary(SUB, cast(sum->type.scalar, loaded), sum));
        if (percent(30)) {
            struct node *place = element(to, own_index(to));
            place->type.lanes = 1;
            node->kid[node->count++] = assignment(place, sum);
        }
    }
    return node;
}

static struct node *atomic(void)
{
    unsigned ref = any_writable();
    const struct memory *memory = &growing->memories[ref];
    struct node *place = element(ref, any_index(ref, ONE_OF(UNIFORM, DATA), 1));
    if (memory->space >= PRIVATE || memory->layout.form == VECTORS || place->type.scalar < INT ||
        is_real(place->type.scalar))
        return store();
    static const enum operation ops[] = { ADD, ADD, ADD, SUB, AND, OR, XOR, MIN, MAX };
    struct node *old = scalar_place(DATA);
    bool keeps_old = old->type.scalar == place->type.scalar && percent(30);
    enum atomic_form form = percent(55)                               ? ONE_CALL
                            : growing->rules.is_strict || percent(50) ? SWAP_FROM_GUESS
                                                                      : SWAP_FROM_READ;
    /* One operation for each memory, since only like atomics commute. */
    return NODE(ATOMIC, .op = ops[mix(growing->seed + ref) % COUNT(ops)], .field = form,
                .kid = { place, expression(ONE_OF(UNIFORM, AFFINE, DATA), place->type, 1), keeps_old ? old : NULL });
}

static struct node *point(unsigned pointer)
{
    unsigned at = any_twin(pointer, true);
    struct node *index = at == pointer ? expression(UNIFORM, one(INT), -1) : any_index(at, DATA, 1);
    return NODE(POINT, .ref = pointer, .kid = { whole(at, index) });
}

/* A pointer or an index takes many short steps, with few accesses between them. */
static struct node *chain(void)
{
    unsigned last = growing->memory_count - 1, memory = growing->memories[last].is_pointer ? last : 0;
    struct node *index = changeable(AFFINE), *sum = scalar_place(DATA);
    struct node *node = memory ? BLOCK_OF(NULL) : assignment(index, variable(GLOBAL_RANK));
    for (unsigned steps = ONE_OF(3, 6, 10, 12, 18, 40), left = steps + 2; left > 0; left--) {
        struct node *step = expression(ONE_OF(UNIFORM, UNIFORM, UNIFORM, AFFINE), one(any_integer()), -1);
        step = left <= 2 ? constant(one(INT), 1) : with_constant(AND, step, between(1, 15));
        node = BLOCK_OF(node, memory ? NODE(POINT, .ref = memory, .kid = { whole(memory, step) })
                                     : assignment(index, binary(ADD, index, step)));
        if (left <= 3 || below(steps) < 2) {
            struct node *loaded = component(element(memory, memory ? constant(one(INT), 0) : index), DATA);
            node->kid[node->count++] = assignment(sum, binary(SUB, cast(sum->type.scalar, loaded), sum));
        }
    }
    return node;
}

/* Calls of one function differ in how their arguments vary between work-items. */
static struct node *call(unsigned ref)
{
    const struct function *function = &growing->functions[ref];
    struct node node = { CALL, .ref = ref, .kid = { variable(function->result), bodies[ref] } };
    FOR(i, COUNT(function->parameters))
        node.kid[2 + i] = expression(ONE_OF(UNIFORM, AFFINE, DATA), variable(function->parameters[i])->type, below(2));
    return add_node(growing, node);
}

static struct node *collective(void)
{
    bool in_sub_group = growing->uses_sub_groups;
    enum collective op = below(in_sub_group ? SHUFFLE + 1 : growing->launches[0].dimensions == 1 ? SHUFFLE : BROADCAST);
    enum scalar type = op == ANY                             ? INT
                       : op == REDUCE_MAX || op >= BROADCAST ? ONE_OF(INT, UINT, LONG)
                                                             : ONE_OF(UINT, ULONG);
    struct node *value = op == ANY ? condition(DATA, 1) : expression(ONE_OF(DATA, AFFINE, UNIFORM), one(type), 1);
    struct node *source = NULL, *result = variable(add_counter(type));
    if (op >= BROADCAST)
        source = binary(REM, expression(op == SHUFFLE ? AFFINE : UNIFORM, one(UINT), 1),
                        query(in_sub_group ? SUB_GROUP_SIZE : LOCAL_SIZE, 0));
    struct node *sum = scalar_place(DATA);
    return BLOCK_OF(NODE(COLLECTIVE, .op = op | (in_sub_group ? IN_SUB_GROUP : 0), .kid = { result, value, source }),
                    assignment(sum, binary(ADD, sum, result)));
}

static enum role branch_role(struct scope scope)
{
    if (growing->is_lean && percent(70))
        return AFFINE;
    return percent(has_barriers && !scope.divergent ? 45 : 20) ? UNIFORM : ONE_OF(AFFINE, AFFINE, DATA);
}

static struct scope inside(struct scope scope, enum role role)
{
    scope.depth++;
    scope.divergent |= role != UNIFORM;
    return scope;
}

static struct node *branch(struct scope scope)
{
    enum role role = branch_role(scope);
    struct node *test = condition(role, 2);
    if (growing->uses_sub_groups && role == UNIFORM && percent(40))
        test = with_constant(AND, query(SUB_GROUP_ID, 0), 1);
    return NODE(IF,
                .kid = { test, block(inside(scope, role)), percent(40) ? block(inside(scope, role)) : BLOCK_OF(NULL) });
}

static struct node *multiway(struct scope scope)
{
    enum role role = branch_role(scope);
    unsigned arms = between(2, 4);
    struct node node = { SWITCH, .kid = { with_constant(REM, expression(role, one(UINT), 1), arms + 1) } };
    scope.in_switch = true;
    FOR(arm, arms)
        node.kid[1 + arm] = BLOCK_OF(block(inside(scope, role)), percent(70) ? NODE(BREAK) : NULL);
    return add_node(growing, node);
}

static struct node *counted(struct node *i, struct node *start, struct node *test, struct node *next, struct node *body)
{
    return BLOCK_OF(assignment(i, start), NODE(LOOP, .kid = { i, next, test, body }));
}

static struct node *loop(struct scope scope)
{
    enum role role = branch_role(scope);
    bool local = growing->uses_groups && percent(50);
    struct node *start = constant(one(INT), 0), *step = constant(one(INT), ONE_OF(1, 1, 1, 2));
    struct node *end = percent(50) ? variable(SMALL) : constant(one(INT), between(2, 6));
    enum scalar type = ONE_OF(INT, INT, INT, UINT, ULONG);
    enum operation order = LT, stride = ADD;
    if (role == DATA) {
        end = with_constant(AND, expression(ONE_OF(DATA, AFFINE), one(UINT), 1), ONE_OF(3, 7));
    } else if (role == AFFINE && percent(60)) { /* work-items take turns */
        start = variable(local ? LOCAL_RANK : GLOBAL_RANK);
        step = variable(local ? GROUP_ITEMS : ITEM_COUNT);
        end = with_constant(MUL, variable(local ? PITCH : LIMIT), local ? 1 : between(1, 4));
    } else if (role == AFFINE) { /* a window, which may wrap */
        type = any_integer();
        start = expression(AFFINE, one(type), 1);
        end = binary(ADD, start, end);
    } else if (percent(25)) { /* a tree */
        start = variable(local ? GROUP_ITEMS : SMALL);
        step = constant(one(INT), 1);
        end = constant(one(INT), 0);
        order = GT, stride = SHR;
    }
    struct node *i = variable(add_counter(type)), *test = binary(order, i, end);
    if (role == DATA && percent(30))
        test = binary(BOTH, test, condition(DATA, 1));
    scope = inside(scope, role);
    scope.divergent |= percent(20);
    scope.in_loop = true;
    scope.jumps_skip_barriers = has_barriers && !scope.divergent;
    struct node *node = counted(i, start, test, binary(stride, i, step), block(scope));
    node->kid[1]->op = percent(15);
    return node;
}

/* A goto may lead anywhere, so it counts its uses. */
static struct node *go_to(enum role role)
{
    struct node *uses = variable(add_counter(INT));
    return guarded(binary(BOTH, with_constant(LT, uses, between(1, 3)), condition(role, 1)),
                   BLOCK_OF(assignment(uses, with_constant(ADD, uses, 1)), NODE(GOTO, .ref = labels++)));
}

static struct node *jump(struct scope scope)
{
    bool local = (scope.in_loop || scope.in_switch) && percent(80);
    bool must_be_uniform = local && scope.in_loop ? scope.jumps_skip_barriers : has_barriers;
    if (must_be_uniform && scope.divergent)
        return update(scope);
    enum role role = must_be_uniform ? UNIFORM : branch_role(scope);
    if (!local && !scope.in_function && labels < MAX_LABELS && has_spare_counter() && percent(60))
        return go_to(role);
    enum kind kind = !local ? RETURN : scope.in_loop && percent(40) ? CONTINUE : BREAK;
    struct node *test = kind == RETURN ? binary(BOTH, condition(role, 1), condition(role, 1)) : condition(role, 1);
    return guarded(test, BLOCK_OF(percent(50) ? update(inside(scope, role)) : store(), NODE(kind)));
}

static struct node *statement(struct scope scope)
{
    unsigned last = growing->memory_count - 1;
    budget--;
    if (budget > 0 && scope.depth < 4 && percent(40))
        return percent(growing->is_lean ? 25 : 45) && has_spare_counter() ? loop(scope)
               : percent(85)                                              ? branch(scope)
                                                                          : multiway(scope);
    if (callable && percent(40))
        return call(below(callable));
    if (percent(scope.in_loop ? 20 : 8))
        return jump(scope);
    if (!scope.divergent && has_barriers && percent(35))
        return has_spare_counter() && percent(growing->uses_sub_groups ? 80 : 15) ? collective() : NODE(BARRIER);
    if (growing->memories[last].is_pointer && percent(20))
        return point(last);
    if (percent(growing->memories[last].is_pointer ? 15 : 3))
        return chain();
    if (!growing->rules.is_strict && percent(12))
        return loose_statement();
    if (percent(growing->is_lean ? 40 : 10))
        return neighbours();
    return percent(55) ? update(scope) : percent(65) ? store() : atomic();
}

static struct node *block(struct scope scope)
{
    struct node *node = BLOCK_OF(NULL);
    unsigned length = scope.depth ? between(1, 4) : MAX_KIDS - MAX_LABELS;
    do {
        node->kid[node->count] = statement(scope);
        node->kid[node->count++]->convergent = has_barriers && !scope.divergent;
    } while (node->count < length && budget > 0);
    return node;
}

/* Puts each label before a statement of the tree. */
static void place_labels(struct node *body)
{
    FOR(label, labels) {
        struct node *at = body;
        do {
            struct node *kid = at->kid[below(at->count)];
            at = is_statement(kid) ? kid : at;
        } while (at->count && at->kid[at->count - 1]->kind >= BLOCK && percent(75));
        *at = *BLOCK_OF(NODE(LABEL, .ref = label), add_node(growing, *at));
    }
}

/* Numbers the work-items of the range or of the group, and counts them. */
static struct node *number_items(unsigned rank, unsigned count, enum query id, enum query size)
{
    enum scalar type = growing->variables[rank].type.scalar;
    struct node *sum = NULL, *product = NULL;
    for (int d = growing->launches[0].dimensions - 1; d >= 0; d--) {
        struct node *position = cast(type, query(id, d)), *extent = cast(type, query(size, d));
        if (id == GLOBAL_ID && growing->launches[0].offset[d])
            position = binary(SUB, position, query(GLOBAL_OFFSET, d));
        sum = sum ? binary(ADD, binary(MUL, sum, extent), position) : position;
        product = product ? binary(MUL, product, extent) : extent;
    }
    return BLOCK_OF(assignment(variable(rank), sum), assignment(variable(count), product));
}

static struct node *fill(unsigned ref)
{
    const struct memory *memory = &growing->memories[ref];
    bool shared = memory->space == LOCAL;
    struct node *i = variable(add_counter(INT)), *body = BLOCK_OF(NULL);
    struct node *value = binary(ADD, i, variable(GLOBAL_RANK));
    FOR(field, memory->layout.count)
        body->kid[body->count++] = assignment(
            NODE(ELEMENT, one(memory->layout.field[field]), .ref = ref, .field = field, .kid = { i }), value);
    struct node *step = shared ? variable(GROUP_ITEMS) : constant(i->type, 1);
    return BLOCK_OF(counted(i, shared ? variable(LOCAL_RANK) : constant(i->type, 0),
                            with_constant(LT, i, memory->length), binary(ADD, i, step), body),
                    shared ? NODE(BARRIER) : NULL);
}

static struct node *prologue(void)
{
    struct node *values = BLOCK_OF(NULL), *arrays = BLOCK_OF(NULL);
    for (unsigned v = FIXED_VARIABLES; v < growing->variable_count; v++) {
        struct variable *it = &growing->variables[v];
        if (it->role != ARGUMENT && it->role != UNKNOWN)
            values->kid[values->count++] =
                assignment(variable(v), expression(it->role == DATA ? ONE_OF(DATA, AFFINE) : it->role, it->type,
                                                   growing->rules.is_brief ? 0 : (int)below(2)));
    }
    FOR(m, growing->memory_count) {
        const struct memory *memory = &growing->memories[m];
        if (!is_buffer(memory) && !memory->is_pointer && percent(memory->space == LOCAL ? 85 : 50))
            arrays->kid[arrays->count++] = fill(m);
    }
    return BLOCK_OF(number_items(GLOBAL_RANK, ITEM_COUNT, GLOBAL_ID, GLOBAL_SIZE),
                    growing->uses_groups ? number_items(LOCAL_RANK, GROUP_ITEMS, LOCAL_ID, LOCAL_SIZE) : BLOCK_OF(NULL),
                    values, arrays);
}

/* Stores a checksum of the variables, in a buffer that nothing else uses. */
static struct node *epilogue(void)
{
    struct node *sum = NULL;
    for (unsigned v = FIXED_VARIABLES; v < growing->variable_count; v++) {
        enum role role = growing->variables[v].role;
        if (role == DATA || (role != ARGUMENT && role != UNKNOWN && percent(growing->rules.is_brief ? 5 : 25)))
            sum = checksum(sum, variable(v));
    }
    FOR(m, growing->memory_count)
        if (!is_buffer(&growing->memories[m]))
            sum = checksum(sum, element(m, growing->rules.is_brief ? own_index(m) : any_index(m, DATA, 0)));
    unsigned result = growing->memory_count++;
    growing->memories[result] =
        (struct memory){ GLOBAL, { SCALARS, MAX_MEMORIES, 1, { UINT } }, .target = result, .slots = 1 };
    struct node *node = assignment(whole(result, own_index(result)), sum);
    node->convergent = has_barriers;
    return node;
}

/* A function may call those before it. */
static void grow_functions(void)
{
    for (callable = 0; callable < growing->function_count; callable++) {
        unsigned result = changeable(DATA)->ref;
        growing->functions[callable] = (struct function){ { changeable(AFFINE)->ref, result }, result, percent(75) };
        budget = between(1, growing->rules.is_brief ? 2 : 4);
        bodies[callable] = block((struct scope){ .depth = 1, .divergent = percent(85), .in_function = true });
    }
}

struct node *grow_body(void)
{
    has_barriers = growing->uses_sub_groups;
    FOR(m, growing->memory_count)
        has_barriers |= growing->memories[m].space == LOCAL;
    has_barriers |= growing->uses_groups && !growing->is_lean && percent(15);
    labels = 0;
    struct node *before = prologue();
    grow_functions();
    budget = percent(4) ? between(10, 24) : growing->is_lean ? between(1, 3) : between(2, 6);
    if (growing->rules.is_brief)
        budget = ONE_OF(1, 1, 2, 2, 3);
    struct node *body = block((struct scope){ 0 });
    if (callable)
        body = BLOCK_OF(call(callable - 1), body, call(callable - 1));
    place_labels(body);
    if (!has_barriers && percent(30))
        body = guarded(binary(LT, variable(GLOBAL_RANK), variable(LIMIT)), body);
    return BLOCK_OF(before, body, epilogue());
}
