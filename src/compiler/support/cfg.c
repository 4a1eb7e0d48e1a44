/* Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm"; the order is the one that
 * Moll and Hack's partial linearization needs. Recursion is as deep as the function is long, which the compiler's
 * stack allows. */
#include "compiler/support/cfg.h"

struct builder {
    struct arena *arena;
    struct cfg *cfg;
    struct node *exit;
    struct list postorder;
};

static void connect(struct arena *arena, struct node *from, struct node *to)
{
    list_add(arena, &from->succs, to);
    list_add(arena, &to->preds, from);
}

static struct node *discover(struct builder *b, Block block)
{
    struct node *node = cfg_node(b->cfg, block);
    if (node)
        return node;
    node = NEW(b->arena, struct node, 1);
    node->block = block;
    map_put(b->arena, &b->cfg->of_block, block, node);

    Value terminator = LLVMGetBasicBlockTerminator(block);
    unsigned count = LLVMGetNumSuccessors(terminator);
    FOR(i, count) /* backwards, so that the first successor comes first in the end */
        discover(b, LLVMGetSuccessor(terminator, count - 1 - i));
    FOR(i, count)
        connect(b->arena, node, cfg_node(b->cfg, LLVMGetSuccessor(terminator, i)));
    if (!count)
        connect(b->arena, node, b->exit);
    list_add(b->arena, &b->postorder, node);
    return node;
}

static struct node *common_dominator(struct node *x, struct node *y)
{
    while (x != y) {
        if (x->index > y->index)
            x = x->dominator;
        else
            y = y->dominator;
    }
    return x;
}

/* In a reducible graph, back edges change no dominator, so one pass is enough. */
static void find_dominators(const struct cfg *cfg)
{
    FOR(i, cfg->count - 1) {
        struct node *node = cfg->nodes[i];
        FOR_EACH(struct node *, pred, node->preds)
            if (pred->index < i)
                node->dominator = node->dominator ? common_dominator(node->dominator, pred) : pred;
    }
}

static void collect_loop(struct loop *loop, struct node *node)
{
    struct loop *outermost = node->loop;
    while (outermost && outermost->parent)
        outermost = outermost->parent;
    if (outermost == loop)
        return;
    if (outermost) {
        outermost->parent = loop;
        node = outermost->header;
    } else {
        node->loop = loop;
    }
    FOR_EACH(struct node *, pred, node->preds)
        collect_loop(loop, pred);
}

static void find_loops(struct arena *arena, const struct cfg *cfg)
{
    for (unsigned i = cfg->count; i--;) { /* inner loops first */
        struct node *header = cfg->nodes[i];
        FOR_EACH(struct node *, latch, header->preds) {
            if (latch->index < i)
                continue;
            if (!header->loop) {
                header->loop = NEW(arena, struct loop, 1);
                header->loop->header = header;
            }
            collect_loop(header->loop, latch);
        }
    }
}

static bool is_within(const struct loop *outer, const struct node *node)
{
    const struct loop *loop = node->loop;
    while (loop && loop != outer)
        loop = loop->parent;
    return loop;
}

/* The dominator tree, except that what lies beyond a loop hangs from that loop's header, after its body. */
struct branch {
    struct list inside, beyond;
};

static void lay_out(struct cfg *cfg, const struct branch *tree, struct node *node)
{
    const struct branch *branch = &tree[node->index];
    node->index = cfg->count;
    cfg->nodes[cfg->count++] = node;
    if (node_is_header(node))
        node->loop->depth = node->loop->parent ? node->loop->parent->depth + 1 : 1;
    FOR_EACH(struct node *, child, branch->inside)
        lay_out(cfg, tree, child);
    if (node_is_header(node))
        node->loop->end = cfg->count;
    FOR_EACH(struct node *, child, branch->beyond)
        lay_out(cfg, tree, child);
}

static void make_compact(struct arena *arena, struct cfg *cfg)
{
    struct branch *tree = NEW(arena, struct branch, cfg->count);
    for (unsigned i = 1; i < cfg->count - 1; i++) {
        struct node *node = cfg->nodes[i];
        struct list *siblings = &tree[node->dominator->index].inside;
        for (const struct loop *left = node->dominator->loop; left && !is_within(left, node); left = left->parent)
            siblings = &tree[left->header->index].beyond;
        list_add(arena, siblings, node);
    }
    cfg->count = 0;
    lay_out(cfg, tree, cfg->nodes[0]);
    cfg->count++; /* the exit has kept its place */
}

/* In reverse postorder, with dominators. */
static struct cfg read_graph(const struct ir *ir, Value function)
{
    struct cfg cfg = { 0 };
    struct builder b = { ir->arena, &cfg, NEW(ir->arena, struct node, 1) };
    list_add(ir->arena, &b.postorder, b.exit);
    discover(&b, LLVMGetEntryBasicBlock(function));

    cfg.count = b.postorder.count;
    cfg.nodes = NEW(ir->arena, struct node *, cfg.count);
    FOR(i, cfg.count) {
        cfg.nodes[i] = b.postorder.items[cfg.count - 1 - i];
        cfg.nodes[i]->index = i;
    }
    find_dominators(&cfg);
    return cfg;
}

bool cfg_is_reducible(const struct ir *ir, Value function)
{
    struct cfg cfg = read_graph(ir, function);
    FOR(i, cfg.count - 1)
        FOR_EACH(struct node *, pred, cfg.nodes[i]->preds)
            if (pred->index > i && common_dominator(pred, cfg.nodes[i]) != cfg.nodes[i])
                return false;
    return true;
}

struct cfg cfg_build(const struct ir *ir, Value function)
{
    struct cfg cfg = read_graph(ir, function);
    find_loops(ir->arena, &cfg);
    make_compact(ir->arena, &cfg);
    return cfg;
}
