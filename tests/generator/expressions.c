/* Random expressions, leaning towards what a vectorizer reasons about: values uniform in a group, or affine in ids. */
#include "generator/build.h"

enum scalar any_integer(void)
{
    return ONE_OF(INT, INT, INT, INT, INT, UINT, UINT, UINT, ULONG, ULONG, LONG, CHAR, UCHAR, SHORT, USHORT);
}

enum scalar any_scalar(void)
{
    return percent(75) ? any_integer() : ONE_OF(FLOAT, FLOAT, FLOAT, DOUBLE);
}

static unsigned any_dimension(void)
{
    return percent(50) ? 0 : below(percent(95) ? growing->launches[0].dimensions : 3);
}

/* A variable of that role, or a counter. There is always one. */
struct node *any_variable(enum role role)
{
    for (;;) {
        /* The latest counters are those of the loops around us. */
        unsigned last = growing->variable_count - 1, ref = percent(25) ? last - below(2) : below(last + 1);
        enum role found = growing->variables[ref].role;
        if (found == role || (found == COUNTER && ref > last - 2 && role != ARGUMENT && role != UNKNOWN))
            return variable(ref);
    }
}

static struct node *uniform_leaf(enum scalar type)
{
    switch (below(10)) {
    case 0:
    case 1:
    case 2: return constant(one(type), ONE_OF(0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 16, 31, 32, 64));
    case 3: return constant(one(type), is_real(type) ? wrap(SHORT, edge_value()) : edge_value());
    case 4: return any_variable(UNIFORM);
    case 5:
        return query(growing->uses_groups ? ONE_OF(GLOBAL_SIZE, LOCAL_SIZE, GROUP_ID, GROUP_ID, NUM_GROUPS)
                                          : ONE_OF(GLOBAL_SIZE, GLOBAL_SIZE, GLOBAL_OFFSET),
                     any_dimension());
    default: return any_variable(ARGUMENT);
    }
}

static struct node *affine_leaf(void)
{
    if (growing->uses_sub_groups && percent(20))
        return query(ONE_OF(SUB_GROUP_ID, SUB_GROUP_LOCAL_ID, SUB_GROUP_LOCAL_ID, SUB_GROUP_SIZE), 0);
    if (percent(25))
        return variable(growing->uses_groups && percent(50) ? LOCAL_RANK : GLOBAL_RANK);
    if (percent(35))
        return any_variable(AFFINE);
    return query(growing->uses_groups && percent(40) ? LOCAL_ID : GLOBAL_ID, any_dimension());
}

static struct node *affine(enum scalar type, int depth)
{
    struct node *x = expression(AFFINE, one(type), depth - 1);
    struct node *u = expression(UNIFORM, one(type), percent(80) ? 0 : 1);
    switch (below(16)) {
    case 0:
    case 1:
    case 2: return binary(ONE_OF(ADD, ADD, SUB), x, u);
    case 3: return binary(SUB, u, x);
    case 4: return binary(ONE_OF(ADD, ADD, SUB), x, expression(AFFINE, one(type), depth - 1));
    case 5: return binary((type | 1) == UINT && percent(20) ? MUL24 : MUL, x, u);
    case 6: return with_constant(ONE_OF(MUL, MUL, SHL), x, between(1, 4));
    case 7: return binary(ADD, binary(MUL, cast(type, query(GLOBAL_ID, 1)), variable(PITCH)), x);
    case 8: return binary(ONE_OF(MIN, MAX), x, u);
    case 9:
        return binary(MIN, with_constant(MAX, with_constant(SUB, x, below(4)), 0),
                      with_constant(SUB, cast(type, variable(ONE_OF(LIMIT, PITCH))), 1));
    case 10: return binary(ONE_OF(DIV, REM), x, percent(70) ? variable(ONE_OF(LIMIT, PITCH, PITCH, SMALL)) : u);
    case 11: return with_constant(ONE_OF(SHR, XOR, OR, DIV, REM), x, ONE_OF(1, 1, 2, 3, 4, 8, 16));
    case 12: return with_constant(AND, x, (int)ONE_OF(1, 3, 7, 15, 31, 63, 255, 0xffff, -2, -4, -16));
    case 13: return binary(ADD, cast(any_integer(), x), constant(one(LONG), edge_value()));
    case 14: return cast(any_integer(), x);
    default:
        return NODE(SELECT, one(type),
                    .kid = { condition(ONE_OF(UNIFORM, AFFINE), depth - 1), x,
                             expression(ONE_OF(UNIFORM, AFFINE), one(type), depth - 1) });
    }
}

/* Comparisons make the narrowest subscripts of all. */
static struct node *any_subscript(enum role role)
{
    role = role == UNIFORM ? UNIFORM : ONE_OF(UNIFORM, AFFINE, DATA);
    struct node *x = expression(role, one(any_integer()), -1);
    return percent(30) ? binary(LT, x, variable(SMALL)) : x;
}

struct node *component(struct node *vector, enum role role)
{
    if (vector->type.lanes == 1)
        return vector;
    return NODE(LANE, one(vector->type.scalar), .field = below(vector->type.lanes),
                .kid = { vector, percent(35) ? any_subscript(role) : NULL });
}

struct node *checksum(struct node *sum, struct node *value)
{
    FOR(n, value->type.lanes) {
        struct node *part =
            value->type.lanes > 1 ? NODE(LANE, one(value->type.scalar), .field = n, .kid = { value }) : value;
        if (is_real(part->type.scalar))
            part = NODE(BITS, one(part->type.scalar == FLOAT ? UINT : ULONG), .kid = { part });
        if (value->type.scalar == DOUBLE)
            part = binary(XOR, part, with_constant(SHR, part, 32));
        sum = sum ? binary(ADD, with_constant(MUL, sum, 33), part) : cast(UINT, part);
    }
    return sum;
}

struct node *element(unsigned memory, struct node *index)
{
    const struct layout *layout = &growing->memories[memory].layout;
    bool is_vector = layout->form == VECTORS;
    unsigned lanes = !is_vector ? 1 : ONE_OF(1, 1, 2, layout->count, layout->count);
    unsigned field = below(layout->count - lanes + 1);
    struct node *subscript = is_vector && lanes == 1 && percent(35) ? any_subscript(DATA) : NULL;
    return NODE(ELEMENT, { layout->field[field], lanes }, .ref = memory, .field = field, .kid = { index, subscript });
}

/* One of the elements that no other work-item has. */
struct node *own_index(unsigned ref)
{
    const struct memory *memory = &growing->memories[ref];
    if (memory->space == PRIVATE || memory->is_pointer)
        return constant(one(INT), below(memory->is_pointer ? 2 : memory->length));
    struct node *rank = variable(memory->space == LOCAL ? LOCAL_RANK : GLOBAL_RANK);
    struct node *count = cast(rank->type.scalar, variable(memory->space == LOCAL ? GROUP_ITEMS : ITEM_COUNT));
    if (memory->order == REVERSED)
        rank = binary(SUB, with_constant(SUB, count, 1), rank);
    if (memory->order == ROTATED)
        rank = binary(REM, binary(ADD, rank, variable(SMALL)), count);
    if (memory->slots == 1)
        return rank;
    struct node *slot =
        percent(60) ? constant(one(INT), below(memory->slots))
                    : with_constant(REM, expression(ONE_OF(UNIFORM, UNIFORM, DATA), one(UINT), 0), memory->slots);
    if (memory->order == PLANES)
        return binary(ADD, rank, binary(MUL, count, slot));
    return binary(ADD, with_constant(MUL, rank, memory->slots), slot);
}

struct node *any_index(unsigned memory, enum role role, int depth)
{
    enum space space = growing->memories[memory].space;
    if (role != UNIFORM && percent(space == GLOBAL ? 75 : 15))
        return own_index(memory);
    if (role != UNIFORM)
        role = space == PRIVATE ? ONE_OF(UNIFORM, AFFINE, DATA) : ONE_OF(AFFINE, AFFINE, AFFINE, AFFINE, UNIFORM, DATA);
    return expression(role, one(any_integer()), role == AFFINE ? (int)below(4) : depth - 1);
}

static struct node *load(enum role role, unsigned lanes, int depth)
{
    /* Memory 0 is always an input. */
    unsigned memory = role == UNIFORM || percent(25) ? 0 : below(growing->memory_count);
    struct node *node = element(memory, any_index(memory, role, depth));
    if (growing->memories[memory].layout.form == SCALARS)
        node->type.lanes = lanes;
    return node;
}

static struct node *arithmetic(enum role role, struct type type, int depth)
{
    struct node *left = expression(role, type, depth - 1);
    struct node *right = expression(role == DATA ? ONE_OF(DATA, DATA, AFFINE, UNIFORM) : role, type, depth - 1);
    if (percent(12))
        return NODE(SELECT, type, .kid = { condition(role, depth - 1), left, right });
    if (is_real(type.scalar) && percent(35))
        return NODE(FUSED, type, .op = percent(80) ? CONTRACTED : FMA,
                    .kid = { left, right, expression(ONE_OF(role, UNIFORM), type, 0) });
    if (is_real(type.scalar))
        return binary(ONE_OF(ADD, ADD, SUB, MUL, MUL, DIV), left, right);
    if (type.lanes > 1)
        return binary(ONE_OF(ADD, SUB, MUL, DIV, REM, AND, OR, XOR, SHL, SHR, MIN, MAX), left, right);
    return binary(ONE_OF(ADD, ADD, ADD, ADD, SUB, SUB, MUL, MUL, XOR, XOR, XOR, DIV, REM, AND, OR, SHL, SHR, MIN, MAX),
                  left, right);
}

static struct node *unfitted(enum role role, struct type type, int depth)
{
    if (role == AFFINE && !is_real(type.scalar))
        return depth > 0 ? affine(type.scalar, depth) : affine_leaf();
    if (depth >= 0 && percent(role == DATA ? 35 : 6))
        return load(role, type.lanes, depth);
    if (depth > 0)
        return arithmetic(role, (struct type){ percent(80) ? type.scalar : any_scalar(), type.lanes }, depth);
    return role == UNIFORM ? uniform_leaf(type.scalar) : role == AFFINE ? affine_leaf() : any_variable(DATA);
}

struct node *expression(enum role role, struct type type, int depth)
{
    struct node *node = unfitted(role, type, depth);
    if (node->type.lanes == type.lanes)
        return cast(type.scalar, node);
    node = cast(type.scalar, component(node, role));
    if (type.lanes == 1)
        return node;
    struct node vector = { VECTOR, type, .kid = { node } };
    for (unsigned n = 1; n < type.lanes; n++)
        vector.kid[n] = expression(ONE_OF(role, UNIFORM), one(type.scalar), -1);
    return add_node(growing, vector);
}

/* Mostly conditions that some work-items meet and some do not. */
struct node *condition(enum role role, int depth)
{
    if (depth > 0 && percent(25))
        return binary(ONE_OF(BOTH, BOTH, EITHER), condition(role, depth - 1),
                      condition(ONE_OF(role, role, UNIFORM), depth - 1));
    enum operation order = ONE_OF(LT, LT, LT, LE, GT, GE, GE, NE, EQ);
    if (role == AFFINE && percent(80)) {
        struct node *x = expression(AFFINE, one(any_integer()), below(3));
        if (percent(45))
            return binary(order, x, variable(ONE_OF(LIMIT, LIMIT, PITCH, PITCH, SMALL)));
        if (percent(60))
            return with_constant(order, x, ONE_OF(0, 0, 1, 2, 3, 5, 8, 13, 16, 21, 32, 50, 100));
        return binary(order, x, expression(ONE_OF(UNIFORM, AFFINE), x->type, 1));
    }
    if (percent(60))
        return with_constant(
            ONE_OF(NE, NE, EQ),
            with_constant(ONE_OF(AND, REM), expression(role, one(any_integer()), depth - 1), between(2, 3)), 0);
    struct type type = one(any_scalar());
    return binary(order, expression(role, type, depth - 1), expression(ONE_OF(role, UNIFORM), type, depth - 1));
}
