/* A function's control flow, which LLVM-C does not analyse. The function must be reducible, with a single latch for
 * each loop: call make_loops_canonical first. */
#pragma once
#include "compiler/support/ir.h"

struct node {
    Block block; /* NULL for the exit */
    unsigned index;
    struct list preds, succs; /* struct node; succs follow the terminator's order */
    struct node *dominator;   /* the immediate one */
    struct loop *loop;        /* the innermost one */
};

struct loop {
    struct node *header;
    struct loop *parent;
    unsigned depth, end; /* its nodes are those from the header's index up to `end` */
};

/* Nodes are in an order in which only back edges go back, and in which each loop, and all that a node dominates
 * within its loop, are runs without gaps. The last node is an exit, which follows each return. */
struct cfg {
    struct node **nodes;
    unsigned count;
    struct map of_block;
};

struct cfg cfg_build(const struct ir *ir, Value function);

/* Whether each loop has one entry. Any function will do. */
bool cfg_is_reducible(const struct ir *ir, Value function);

static inline struct node *cfg_node(const struct cfg *cfg, Block block)
{
    return map_get(&cfg->of_block, block);
}

static inline struct node *cfg_node_of(const struct cfg *cfg, Value inst)
{
    return cfg_node(cfg, LLVMGetInstructionParent(inst));
}

static inline bool loop_contains(const struct loop *loop, const struct node *node)
{
    return node->index >= loop->header->index && node->index < loop->end;
}

static inline bool node_is_header(const struct node *node)
{
    return node->loop && node->loop->header == node;
}

static inline const struct loop *outermost_loop(const struct node *node)
{
    const struct loop *loop = node->loop;
    while (loop && loop->parent)
        loop = loop->parent;
    return loop;
}

static inline bool is_in_loop(const struct cfg *cfg, const struct loop *loop, Value value)
{
    return LLVMIsAInstruction(value) && loop_contains(loop, cfg_node_of(cfg, value));
}
