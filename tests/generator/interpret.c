#include "generator/interpret.h"
#include "generator/steps.h"
#include "generator/values.h"
#include <setjmp.h>
#include <string.h>

enum { MAX_STEPS = 200000 }; /* of a launch */

struct value {
    uint64_t lane[MAX_LANES];
};

struct frame {
    struct value variables[MAX_VARIABLES];
    struct address views[MAX_MEMORIES]; /* where each memory's name points */
};

struct item {
    unsigned index, step;
    uint64_t history; /* tells one pass over a barrier from another */
    size_t local_id[3];
    struct frame *frame, frames[1 + MAX_FUNCTIONS];
};

static const struct program *program;
static const struct launch *launch;
static const struct step *steps;
static unsigned steps_left;
static struct {
    int index;
    unsigned epoch, size;
    size_t id[3], local_size[3];
    struct item items[MAX_GROUP];
} group;
static struct fault fault;
static jmp_buf on_fault;

static void check(enum fault_kind kind, const struct item *item, struct node *node)
{
    if (kind != NO_FAULT) {
        fault = (struct fault){ kind, node, steps[item->step].node };
        longjmp(on_fault, 1);
    }
}

static size_t group_count(unsigned d)
{
    return (launch->global[d] + launch->local[d] - 1) / launch->local[d];
}

static unsigned sub_group_length(unsigned first)
{
    return group.size - first < program->rules.sub_group_size ? group.size - first : program->rules.sub_group_size;
}

static uint64_t answer(const struct item *item, enum query query, unsigned d)
{
    unsigned lane = item->index % program->rules.sub_group_size;
    switch (query) {
    case GLOBAL_ID:          return launch->offset[d] + group.id[d] * launch->local[d] + item->local_id[d];
    case GLOBAL_SIZE:        return launch->global[d];
    case GLOBAL_OFFSET:      return launch->offset[d];
    case LOCAL_ID:           return item->local_id[d];
    case LOCAL_SIZE:         return group.local_size[d];
    case GROUP_ID:           return group.id[d];
    case NUM_GROUPS:         return group_count(d);
    case SUB_GROUP_ID:       return item->index / program->rules.sub_group_size;
    case SUB_GROUP_LOCAL_ID: return lane;
    default:                 return sub_group_length(item->index - lane);
    }
}

static struct value evaluate(struct item *item, struct node *node);

static uint64_t scalar(struct item *item, struct node *node)
{
    return evaluate(item, node).lane[0];
}

static struct accessor accessor(const struct item *item)
{
    return (struct accessor){ group.index, item->index, group.epoch };
}

/* Clang itself divides and subscripts constants, and makes nothing certain of a bad divisor or subscript. */
static bool may_be_constant(const struct node *node)
{
    switch (node->kind) {
    case VARIABLE:
    case QUERY:
    case ELEMENT:  return false;
    case CONVERT:
    case SELECT:   return may_be_constant(node->kid[0]);
    case BINARY:   return may_be_constant(node->kid[0]) && (node->op >= BOTH || may_be_constant(node->kid[1]));
    default:       return true;
    }
}

static unsigned field_of(struct item *item, struct node *node)
{
    if (!subscript_of(node))
        return node->field;
    unsigned count = components_of(program, node);
    uint64_t field = scalar(item, subscript_of(node));
    bool is_folded = node->kind == LANE && may_be_constant(node->kid[0]) && may_be_constant(subscript_of(node));
    if (!program->rules.is_strict && !is_folded &&
        (count != 3 || (int64_t)field >= 0)) /* else its type's width would matter */
        field %= count;
    check(field < count ? NO_FAULT : BAD_SUBSCRIPT, item, node);
    return field;
}

static struct address locate(struct item *item, struct node *element)
{
    struct address at = item->frame->views[element->ref];
    int64_t index = scalar(item, element->kid[0]);
    bool is_huge = index > MAX_ELEMENTS || index < (is_signed(element->kid[0]->type.scalar) ? -MAX_ELEMENTS : 0);
    check(is_huge ? OUT_OF_BOUNDS : NO_FAULT, item, element);
    return (struct address){ at.memory, field_of(item, element), at.element + index };
}

static struct address nth(struct address at, unsigned n)
{
    if (program->memories[at.memory].layout.form == SCALARS)
        at.element += n;
    else
        at.field += n;
    return at;
}

static struct value load(struct item *item, struct node *element, unsigned count)
{
    struct value value = { 0 };
    struct address at = locate(item, element);
    FOR(n, count)
        check(memory_read(nth(at, n), accessor(item), &value.lane[n]), item, element);
    return value;
}

static void store(struct item *item, struct node *element, unsigned count, unsigned how, struct value value)
{
    struct address at = locate(item, element);
    FOR(n, count)
        check(memory_write(nth(at, n), accessor(item), how, value.lane[n]), item, element);
}

static struct value evaluate_fused(struct item *item, struct node *node)
{
    struct value a = evaluate(item, node->kid[0]), b = evaluate(item, node->kid[1]), c = evaluate(item, node->kid[2]);
    bool is_fused = node->op == FMA || program->rules.contracts;
    FOR(n, node->type.lanes)
        a.lane[n] = multiply_add(node->type.scalar, is_fused, a.lane[n], b.lane[n], c.lane[n]);
    return a;
}

static struct value evaluate_bits(struct item *item, struct node *operand)
{
    uint64_t bits = to_bits(operand->type.scalar, scalar(item, operand));
    return (struct value){ { is_nan(operand->type.scalar, bits) ? 0 : bits } };
}

static struct value evaluate_binary(struct item *item, struct node *node)
{
    struct value a = evaluate(item, node->kid[0]);
    if (node->op == BOTH)
        return (struct value){ { a.lane[0] && scalar(item, node->kid[1]) } };
    if (node->op == EITHER)
        return (struct value){ { a.lane[0] || scalar(item, node->kid[1]) } };
    struct value b = evaluate(item, node->kid[1]);
    FOR(n, node->type.lanes)
        if (!operate(node->op, node->kid[0]->type, a.lane[n], b.lane[n], &a.lane[n]) &&
            (program->rules.is_strict || ((node->op == DIV || node->op == REM) && may_be_constant(node))))
            check(BAD_ARITHMETIC, item, node);
    return a;
}

static struct value evaluate(struct item *item, struct node *node)
{
    struct value value = { { node->value, node->value, node->value, node->value } };
    switch (node->kind) {
    case VARIABLE: return item->frame->variables[node->ref];
    case QUERY:    return (struct value){ { answer(item, node->op, node->ref) } };
    case BINARY:   return evaluate_binary(item, node);
    case SELECT:   return evaluate(item, node->kid[scalar(item, node->kid[0]) ? 1 : 2]);
    case BITS:     return evaluate_bits(item, node->kid[0]);
    case FUSED:    return evaluate_fused(item, node);
    case LANE:     return (struct value){ { evaluate(item, node->kid[0]).lane[field_of(item, node)] } };
    case ELEMENT:  return load(item, node, node->type.lanes);
    case CONVERT:
        value = evaluate(item, node->kid[0]);
        FOR(n, node->type.lanes)
            if (!convert(node->type.scalar, node->kid[0]->type.scalar, value.lane[n], &value.lane[n]))
                check(BAD_ARITHMETIC, item, node);
        return value;
    case VECTOR:
        FOR(n, node->count)
            value.lane[n] = scalar(item, node->kid[n]);
        return value;
    default: return value;
    }
}

static void assign(struct item *item, struct node *place, struct value value)
{
    if (place->kind == ELEMENT)
        store(item, place, place->type.lanes, PLAIN_WRITE, value);
    else if (place->kind == LANE)
        item->frame->variables[place->kid[0]->ref].lane[field_of(item, place)] = value.lane[0];
    else
        item->frame->variables[place->ref] = value;
}

static void execute_atomic(struct item *item, struct node *node)
{
    struct value operand = evaluate(item, node->kid[1]);
    struct value old = node->count > 2 ? load(item, node->kid[0], 1) : operand;
    store(item, node->kid[0], 1, node->op, operand);
    if (node->count > 2)
        assign(item, node->kid[2], old);
}

static void start_call(struct item *item, struct node *call)
{
    const struct function *function = &program->functions[call->ref];
    struct frame *callee = item->frame + 1;
    *callee = *item->frame;
    FOR(i, COUNT(function->parameters))
        callee->variables[function->parameters[i]] = evaluate(item, call->kid[2 + i]);
    item->frame = callee;
}

static void end_call(struct item *item, struct node *call)
{
    const struct frame *callee = item->frame--;
    assign(item, call->kid[0], callee->variables[program->functions[call->ref].result]);
}

static void execute(struct item *item, struct node *node)
{
    if (node->kind == CALL) {
        start_call(item, node);
    } else if (node->kind == ATOMIC) {
        execute_atomic(item, node);
    } else if (node->kind == COPY) {
        unsigned fields = program->memories[node->kid[0]->ref].layout.count;
        store(item, node->kid[0], fields, PLAIN_WRITE, load(item, node->kid[1], fields));
    } else if (node->kind == POINT) {
        struct address at = locate(item, node->kid[0]);
        check(memory_reach(at.memory, at.element), item, node->kid[0]);
        item->frame->views[node->ref] = at;
    } else {
        assign(item, node->kid[0], evaluate(item, node->kid[1]));
    }
}

/* Runs a work-item to its end, or to where it must meet others. */
static void advance(struct item *item)
{
    for (;;) {
        const struct step *step = &steps[item->step];
        if (step->action == STOP || step->node->kind == BARRIER || step->node->kind == COLLECTIVE)
            return;
        check(--steps_left ? NO_FAULT : MALFORMED, item, step->node);
        bool jumps = step->action == JUMP;
        if (step->action == DO)
            execute(item, step->node);
        else if (step->action == END_CALL)
            end_call(item, step->node);
        else if (step->test)
            jumps = scalar(item, step->test) == step->case_value;
        if (jumps && step->repeats_meeting)
            item->history = mix(item->history + item->step);
        item->step = jumps ? step->target : item->step + 1;
    }
}

static uint64_t collect(struct item *items, unsigned count, unsigned self, struct node *node, const uint64_t *given)
{
    enum collective op = node->op & ~IN_SUB_GROUP;
    struct type type = node->kid[1]->type;
    if (op == BROADCAST || op == SHUFFLE) {
        uint64_t source = scalar(&items[self], node->kid[2]);
        bool valid = source < count && (op == SHUFFLE || source == scalar(items, node->kid[2]));
        check(valid ? NO_FAULT : DIVERGENCE, &items[self], node);
        return given[source];
    }
    uint64_t total = op == REDUCE_MAX ? given[0] : 0;
    FOR(i, op == SCAN_INCLUSIVE ? self + 1 : op == SCAN_EXCLUSIVE ? self : count)
        operate(op == REDUCE_MAX ? MAX : op == ANY ? OR : ADD, type, total, given[i], &total);
    return op == ANY ? total != 0 : total;
}

/* Takes work-items past the barrier or collective that the first of them has reached. */
static void meet(struct item *items, unsigned count)
{
    static uint64_t given[MAX_GROUP], taken[MAX_GROUP];
    struct node *node = steps[items->step].node;
    FOR(i, count) {
        const struct item *waiting = steps[items->step].action == STOP ? &items[i] : items;
        if (items[i].step != items->step || items[i].history != items->history)
            check(DIVERGENCE, waiting, steps[waiting->step].node);
        if (node->kind == COLLECTIVE)
            given[i] = scalar(&items[i], node->kid[1]);
    }
    if (node->kind == BARRIER)
        group.epoch++;
    if (node->kind == COLLECTIVE)
        FOR(i, count)
            taken[i] = collect(items, count, i, node, given);
    FOR(i, count) {
        if (node->kind == COLLECTIVE)
            assign(&items[i], node->kid[0], (struct value){ { taken[i] } });
        items[i].step++;
    }
}

static bool waits_for_sub_group(const struct item *item)
{
    const struct node *node = steps[item->step].node;
    return node->kind == COLLECTIVE && node->op & IN_SUB_GROUP;
}

/* Returns whether it has ended. */
static bool advance_sub_group(struct item *items, unsigned count)
{
    for (;;) {
        bool meets = false, ended = true;
        FOR(i, count) {
            advance(&items[i]);
            meets |= waits_for_sub_group(&items[i]);
            ended &= steps[items[i].step].action == STOP;
        }
        if (!meets)
            return ended;
        meet(items, count);
    }
}

static void start_item(struct item *item, unsigned index)
{
    item->index = index;
    item->step = item->history = 0;
    item->frame = item->frames;
    FOR(d, 3) {
        item->local_id[d] = index % group.local_size[d];
        index /= group.local_size[d];
    }
    FOR(v, program->variable_count)
        item->frame->variables[v] = (struct value){ { launch->arguments[v] } };
    FOR(m, program->memory_count)
        item->frame->views[m] = (struct address){ launch->buffer_of[program->memories[m].target] };
}

static void run_group(size_t index)
{
    group.index = index;
    group.epoch++;
    group.size = 1;
    FOR(d, 3) {
        group.id[d] = index % group_count(d);
        index /= group_count(d);
        size_t left = launch->global[d] - group.id[d] * launch->local[d];
        group.local_size[d] = left < launch->local[d] ? left : launch->local[d];
        group.size *= group.local_size[d];
    }
    memory_start_group();
    FOR(i, group.size)
        start_item(&group.items[i], i);
    for (;;) {
        bool ended = true;
        for (unsigned first = 0; first < group.size; first += program->rules.sub_group_size)
            ended &= advance_sub_group(&group.items[first], sub_group_length(first));
        if (ended)
            return;
        meet(group.items, group.size);
    }
}

struct fault interpret(const struct program *p, const struct launch *l)
{
    program = p;
    launch = l;
    steps_left = MAX_STEPS;
    if (!(steps = flatten(p)))
        return (struct fault){ MALFORMED };
    if (setjmp(on_fault))
        return fault;
    memory_start_launch(p);
    FOR(index, group_count(0) * group_count(1) * group_count(2))
        run_group(index);
    return (struct fault){ NO_FAULT };
}

struct fault find_fault(const struct program *p)
{
    struct fault found = { NO_FAULT };
    for (unsigned i = 0; i < p->launch_count && found.kind == NO_FAULT; i++)
        found = interpret(p, &p->launches[i]);
    return found;
}
