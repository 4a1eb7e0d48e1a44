/* Greedy reduction: drop launches, shrink the range, and replace each node by nothing or by one of its kids. */
#include "generator/interpret.h"

static struct program *program;
static bool (*fails)(const struct program *p);
static bool progress;

static bool is_worth_keeping(void)
{
    bool keep = find_fault(program).kind == NO_FAULT && fails(program);
    progress |= keep;
    return keep;
}

#define TRY_SETTING(place, ...)          \
    ({                                   \
        __auto_type before_ = (place);   \
        (place) = __VA_ARGS__;           \
        bool kept_ = is_worth_keeping(); \
        if (!kept_)                      \
            (place) = before_;           \
        kept_;                           \
    })

static bool try_kid(struct node *node, struct node *kid)
{
    if (is_statement(node) != is_statement(kid) || node->type.lanes != kid->type.lanes)
        return false;
    if (node->type.scalar == kid->type.scalar)
        return TRY_SETTING(*node, *kid);
    return node->kind != CONVERT &&
           TRY_SETTING(*node, (struct node){ CONVERT, node->type, .count = 1, .kid = { kid } });
}

static bool simplify(struct node *node)
{
    if (node->kind == CONSTANT || (node->kind == BLOCK && node->count == 0))
        return false;
    if (TRY_SETTING(*node, (struct node){ is_statement(node) ? BLOCK : CONSTANT, node->type }))
        return true;
    if (node->kind != BLOCK && node->kind != LOOSE)
        FOR(i, node->count)
            if (try_kid(node, node->kid[i]))
                return true;
    return false;
}

static void reduce_node(struct node *node, bool is_a_place, bool statements_only)
{
    if (statements_only && !is_statement(node))
        return;
    while (!is_a_place && simplify(node))
        continue;
    if (is_a_place && node->kind != ELEMENT)
        return;
    /* Backwards, so that a value's uses are gone before its definition is tried. */
    for (unsigned i = node->count; i-- > 0;)
        reduce_node(node->kid[i], is_place(node, i), statements_only);
}

static void reduce_launches(void)
{
    while (program->launch_count > 1 && TRY_SETTING(program->launch_count, program->launch_count - 1))
        continue;
    if (program->launch_count > 1) {
        struct launch first = program->launches[0];
        program->launches[0] = program->launches[program->launch_count - 1];
        if (!TRY_SETTING(program->launch_count, 1))
            program->launches[0] = first;
    }
    struct launch *launch = program->launches;
    FOR(d, launch->dimensions) {
        if (launch->offset[d])
            TRY_SETTING(launch->offset[d], 0);
        if (launch->global[d] > launch->local[d])
            TRY_SETTING(launch->global[d], launch->local[d]);
    }
    if (program->unoptimized)
        TRY_SETTING(program->unoptimized, false);
}

void reduce(struct program *p, bool (*still_fails)(const struct program *p))
{
    program = p;
    fails = still_fails;
    reduce_launches();
    reduce_node(p->body, false, true);
    do {
        progress = false;
        reduce_node(p->body, false, false);
    } while (progress);
}
