#include "generator/steps.h"
#include <string.h>

enum { NOWHERE = MAX_LABELS, END, UNPLACED = -1, MAX_STEPS = 8 * MAX_NODES };

static struct step steps[MAX_STEPS];
static int places[MAX_STEPS]; /* of labels: the program's own, NOWHERE, END, then ours */
static unsigned step_count, label_count, on_return;

static void emit(struct step step)
{
    steps[step_count++] = step;
}

static void jump(struct node *node, unsigned label)
{
    emit((struct step){ JUMP, node, .target = label });
}

static void place(unsigned label)
{
    places[label] = step_count;
}

static void walk(struct node *node, unsigned on_break, unsigned on_continue);

static void walk_loop(struct node *node)
{
    unsigned test = label_count++, body = label_count++, next = label_count++, after = label_count++;
    if (node->op)
        jump(node, body);
    place(test);
    emit((struct step){ JUMP_UNLESS, node, node->kid[2], after });
    place(body);
    walk(node->kid[3], after, next);
    place(next);
    emit((struct step){ DO, node });
    jump(node, test);
    place(after);
}

static void walk_switch(struct node *node, unsigned on_continue)
{
    unsigned arms = node->count - 1, first = label_count, after = first + arms;
    label_count += arms + 1;
    FOR(arm, arms - 1)
        emit((struct step){ JUMP_IF_CASE, node, node->kid[0], first + arm, arm });
    jump(node, first + arms - 1);
    FOR(arm, arms) {
        place(first + arm);
        walk(node->kid[1 + arm], after, on_continue);
    }
    place(after);
}

static void walk_if(struct node *node, unsigned on_break, unsigned on_continue)
{
    unsigned otherwise = label_count++, after = label_count++;
    emit((struct step){ JUMP_UNLESS, node, node->kid[0], otherwise });
    walk(node->kid[1], on_break, on_continue);
    jump(node, after);
    place(otherwise);
    walk(node->kid[2], on_break, on_continue);
    place(after);
}

/* Each call gets its own copy of the function's steps. */
static void walk_call(struct node *node)
{
    unsigned outer = on_return;
    on_return = label_count++;
    emit((struct step){ DO, node });
    if (step_count < MAX_NODES)
        walk(node->kid[1], NOWHERE, NOWHERE);
    else
        jump(node, NOWHERE);
    place(on_return);
    emit((struct step){ END_CALL, node });
    on_return = outer;
}

static void walk(struct node *node, unsigned on_break, unsigned on_continue)
{
    switch (node->kind) {
    case BLOCK:
        FOR(i, node->count)
            walk(node->kid[i], on_break, on_continue);
        break;
    case IF:       walk_if(node, on_break, on_continue); break;
    case LOOP:     walk_loop(node); break;
    case SWITCH:   walk_switch(node, on_continue); break;
    case BREAK:    jump(node, on_break); break;
    case CONTINUE: jump(node, on_continue); break;
    case RETURN:   jump(node, on_return); break;
    case CALL:     walk_call(node); break;
    case LOOSE:
    case OBSERVE:  break;
    case GOTO:     jump(node, node->ref); break;
    case LABEL:    place(node->ref); break;
    default:       emit((struct step){ DO, node });
    }
}

const struct step *flatten(const struct program *p)
{
    step_count = 0;
    label_count = END + 1;
    on_return = END;
    memset(places, UNPLACED, label_count * sizeof *places);
    walk(p->body, NOWHERE, NOWHERE);
    place(END);
    emit((struct step){ STOP, p->body });

    FOR(i, step_count) {
        struct step *step = &steps[i];
        if (step->action == DO || step->action >= END_CALL)
            continue;
        if (places[step->target] == UNPLACED)
            return NULL;
        step->target = places[step->target];
        for (unsigned k = step->target; k < i; k++)
            step->repeats_meeting |= steps[k].node->kind == BARRIER || steps[k].node->kind == COLLECTIVE;
    }
    return steps;
}
