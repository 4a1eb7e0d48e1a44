/* A kernel's statements, flattened so that a work-item's position is one number. */
#pragma once
#include "generator/tree.h"

struct step {
    enum { DO, JUMP, JUMP_UNLESS, JUMP_IF_CASE, END_CALL, STOP } action;
    struct node *node; /* the statement */
    struct node *test;
    unsigned target, case_value;
    bool repeats_meeting; /* a jump back over a barrier or a collective */
};

/* The last step is STOP. Returns NULL if a jump has nowhere to go. Valid until the next call. */
const struct step *flatten(const struct program *p);
