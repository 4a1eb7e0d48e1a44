/* Mends one undefined spot, much as a programmer would. Each spot gets a few gentle tries before it is cut out. */
#include "generator/build.h"

static void replace(struct node *node, const struct node *with)
{
    *node = *with;
}

static struct node *moved(const struct node *node)
{
    return add_node(growing, *node);
}

static struct node *or_zero(struct node *test, struct node *node)
{
    return NODE(SELECT, node->type, .kid = { test, moved(node), constant(node->type, 0) });
}

static void repair_arithmetic(struct node *node)
{
    struct node *a = node->kid[0], *b = node->kid[1];
    enum scalar type = node->type.scalar;
    if (node->kind == CONVERT && node->repairs++ == 0) {
        node->kid[0] = cast(LONG, a);
    } else if (node->kind == CONVERT) {
        replace(node, constant(node->type, 1));
    } else if (node->op == MUL24 || node->repairs++ > 0) {
        replace(node, a);
    } else if (node->op != DIV && node->op != REM) {
        enum scalar wrapping = type < INT && node->type.lanes == 1 ? UINT : type | 1;
        replace(node, cast(type, binary(node->op, cast(wrapping, a), b)));
    } else if (node->type.lanes == 1 && percent(60)) {
        replace(node, or_zero(with_constant(NE, b, 0), node));
    } else {
        node->kid[1] = with_constant(OR, b, 1);
    }
}

static void repair_subscript(struct node *node)
{
    node->kid[1] = with_constant(REM, cast(UINT, node->kid[1]), components_of(growing, node));
}

static bool is_place_of(const struct node *statement, const struct node *node)
{
    FOR(i, statement->count)
        if (statement->kid[i] == node && is_place(statement, i))
            return true;
    return false;
}

static struct node *bound_of(const struct node *element, enum fault_kind kind)
{
    const struct memory *memory = &growing->memories[growing->memories[element->ref].target];
    if (is_buffer(memory))
        return percent(60) ? variable(LIMIT) : constant(one(INT), ONE_OF(16, 64, 100, 256, 1024));
    if (kind == UNINITIALIZED)
        return variable(GROUP_ITEMS);
    return constant(one(INT), memory->length > element->type.lanes ? memory->length - element->type.lanes + 1 : 1);
}

static void bring_in_bounds(struct fault fault)
{
    struct node *node = fault.node, *index = node->kid[0], *bound = bound_of(node, fault.kind);
    if (index->type.scalar < INT)
        index = cast(INT, index);
    if (percent(45)) {
        struct node *test = binary(LT, index, bound);
        if (is_signed(index->type.scalar))
            test = percent(70) ? binary(BOTH, with_constant(GE, index, 0), test)
                               : binary(LT, cast(index->type.scalar | 1, index), bound);
        if (is_place_of(fault.statement, node))
            replace(fault.statement, guarded(test, moved(fault.statement)));
        else
            replace(node, or_zero(test, node));
    } else if (percent(50)) {
        node->kid[0] = binary(MIN, with_constant(MAX, index, 0), with_constant(SUB, bound, 1));
    } else {
        node->kid[0] = binary(REM, cast(index->type.scalar | 1, index), bound);
    }
}

static void repair_access(struct fault fault)
{
    struct node *node = fault.node, *statement = fault.statement;
    unsigned tries = node->repairs++;
    if (fault.kind == RACE_IN_GROUP && statement->convergent) {
        statement->convergent = false;
        replace(statement, BLOCK_OF(NODE(BARRIER), moved(statement)));
    } else if (tries == 0 && (fault.kind == OUT_OF_BOUNDS || fault.kind == UNINITIALIZED)) {
        bring_in_bounds(fault);
    } else if (tries < 3) {
        node->kid[0] = own_index(node->ref);
    } else {
        bool is_stored = is_place_of(statement, node);
        replace(is_stored ? statement : node, is_stored ? BLOCK_OF(NULL) : constant(node->type, 1));
    }
}

bool repair(struct fault fault)
{
    switch (fault.kind) {
    case MALFORMED:      return false;
    case BAD_ARITHMETIC: repair_arithmetic(fault.node); break;
    case BAD_SUBSCRIPT:  repair_subscript(fault.node); break;
    case DIVERGENCE:     replace(fault.node, BLOCK_OF(NULL)); break;
    default:             repair_access(fault);
    }
    return growing->node_count < MAX_NODES * 3 / 4;
}
