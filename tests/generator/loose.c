/* Statements whose results only the driver knows: conversions out of range, and the last bits of built-in functions.
 * They read variables and no memory but a table, so whatever path they take is safe. */
#include "generator/build.h"

const struct loose_function loose_functions[] = {
    { "table[(int)%e & 7]", 1 },
    { "table[(uchar)%e >> 5]", 1 },
    { "table[min((ulong)%e, 7UL)]", 1 },
    { "convert_int_sat_rte(%e)", 1 },
    { "convert_uint_rtp(%e)", 1 },
    { "sqrt(%e)", 1 },
    { "rsqrt(%e)", 1 },
    { "floor(%e)", 1 },
    { "round(%e)", 1 },
    { "fabs(%e)", 1 },
    { "exp(%e)", 1 },
    { "log(%e)", 1 },
    { "native_sin((float)%e)", 1 },
    { "native_recip((float)%e)", 1 },
    { "fmin(%e, %e)", 2 },
    { "fmax(%e, %e)", 2 },
    { "min(%e, %e)", 2 },
    { "hypot(%e, %e)", 2 },
    { "mad(%e, %e, %e)", 3 },
    { "mix(%e, %e, %e)", 3 },
    { "clamp(%e, %e, %e)", 3 },
};

static struct node *loose_value(enum scalar type, int depth);

static struct node *leaf(void)
{
    if (percent(15))
        return constant(one(any_scalar()), edge_value());
    struct node *node = any_variable(ONE_OF(ARGUMENT, ARGUMENT, ARGUMENT, AFFINE, DATA, DATA, UNKNOWN));
    return node->type.lanes == 1 ? node : NODE(LANE, one(node->type.scalar), .kid = { node });
}

/* A cast that is always written, since some of the functions return another type. */
static struct node *built_in(enum scalar type, int depth)
{
    struct node node = { BUILT_IN, one(type), .op = below(COUNT(loose_functions)) };
    FOR(i, loose_functions[node.op].arguments)
        node.kid[i] = loose_value(type, depth - 1);
    return NODE(CONVERT, one(type), .kid = { add_node(growing, node) });
}

static struct node *real_value(enum scalar type, int depth)
{
    if (percent(40))
        return built_in(type, depth);
    struct node *left = loose_value(type, depth - 1), *right = loose_value(type, depth - 1);
    if (percent(50))
        return binary(ONE_OF(ADD, SUB), binary(MUL, left, right), loose_value(type, 0));
    return binary(ONE_OF(ADD, SUB, MUL, MUL, DIV), left, right);
}

static struct node *loose_value(enum scalar type, int depth)
{
    if (depth <= 0)
        return cast(type, leaf());
    if (is_real(type))
        return real_value(type, depth);
    if (percent(60))
        return cast(type, real_value(ONE_OF(FLOAT, FLOAT, DOUBLE), depth));
    return binary(ONE_OF(ADD, MUL, DIV, REM, SHR, MIN), loose_value(type, depth - 1), loose_value(type, depth - 1));
}

static struct node *observed_update(void)
{
    struct node *place = any_variable(UNKNOWN);
    return BLOCK_OF(assignment(place, loose_value(place->type.scalar, between(1, 2))),
                    NODE(OBSERVE, .kid = { checksum(NULL, place) }));
}

struct node *loose_statement(void)
{
    struct node *node = observed_update();
    if (percent(30))
        node = guarded(binary(ONE_OF(LT, GE, EQ), loose_value(any_scalar(), 1), leaf()), node);
    return NODE(LOOSE, .kid = { node });
}
