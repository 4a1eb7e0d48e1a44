#include "generator/build.h"
#include <string.h>

struct program *growing;
static uint64_t state;

void start_growing(struct program *p, uint64_t seed)
{
    memset(p, 0, offsetof(struct program, nodes));
    growing = p;
    state = p->seed = seed;
}

static uint64_t next_random(void)
{
    return mix(state += 0x9e3779b97f4a7c15u);
}

unsigned below(unsigned bound)
{
    return next_random() % bound;
}

unsigned between(unsigned low, unsigned high)
{
    return low + below(high - low + 1);
}

bool percent(unsigned chance)
{
    return below(100) < chance;
}

uint64_t edge_value(void)
{
    if (percent(15))
        return next_random();
    uint64_t edge = (uint64_t)1 << ONE_OF(0, 7, 7, 8, 8, 15, 16, 31, 31, 32, 32, 63);
    return edge - below(percent(50) ? 4 : 40);
}

struct type one(enum scalar scalar)
{
    return (struct type){ scalar, 1 };
}

struct node *constant(struct type type, int64_t value)
{
    double real = type.scalar == FLOAT ? (float)value / 4 : (double)value / 4;
    return NODE(CONSTANT, type, .value = is_real(type.scalar) ? from_real(real) : wrap(type.scalar, value));
}

struct node *variable(unsigned ref)
{
    return NODE(VARIABLE, growing->variables[ref].type, .ref = ref);
}

struct node *query(enum query query, unsigned dimension)
{
    return NODE(QUERY, one(query < SUB_GROUP_ID ? ULONG : UINT), .op = query, .ref = dimension);
}

struct node *cast(enum scalar to, struct node *node)
{
    return node->type.scalar == to ? node : NODE(CONVERT, { to, node->type.lanes }, .kid = { node });
}

struct node *assignment(struct node *place, struct node *value)
{
    return NODE(ASSIGN, .kid = { place, cast(place->type.scalar, value) });
}

struct node *guarded(struct node *condition, struct node *statement)
{
    return NODE(IF, .kid = { condition, statement, BLOCK_OF(NULL) });
}

struct node *binary(enum operation op, struct node *left, struct node *right)
{
    return NODE(BINARY, op >= LT ? one(INT) : left->type, .op = op, .kid = { left, cast(left->type.scalar, right) });
}

struct node *with_constant(enum operation op, struct node *left, int64_t right)
{
    return binary(op, left, constant(left->type, right));
}
