#include "generator/tree.h"
#include <err.h>

struct node *add_node(struct program *p, struct node node)
{
    if (p->node_count == MAX_NODES)
        errx(2, "seed %ju needs too many nodes", (uintmax_t)p->number);
    for (node.count = 0; node.count < MAX_KIDS && node.kid[node.count];)
        node.count++;
    p->nodes[p->node_count] = node;
    return &p->nodes[p->node_count++];
}

bool is_place(const struct node *parent, unsigned kid)
{
    switch (parent->kind) {
    case ASSIGN:
    case CALL:
    case COLLECTIVE:
    case LOOP:
    case POINT:      return kid == 0;
    case ATOMIC:     return kid != 1;
    case COPY:       return true;
    default:         return false;
    }
}

static void mark_usage(const struct program *p, const struct node *node, struct usage *usage)
{
    if (node->kind == VARIABLE)
        usage->variable[node->ref] = true;
    if (node->kind == ELEMENT || node->kind == POINT)
        usage->memory[node->ref] = usage->memory[p->memories[node->ref].target] = true;
    usage->observes |= node->kind == OBSERVE;
    if (node->kind == CALL) {
        const struct function *function = &p->functions[node->ref];
        usage->call[node->ref] = node;
        usage->variable[function->result] = true;
    }
    FOR(i, node->count)
        mark_usage(p, node->kid[i], usage);
}

struct usage find_usage(const struct program *p, const struct node *statement)
{
    struct usage usage = { 0 };
    mark_usage(p, statement, &usage);
    return usage;
}

struct node *subscript_of(const struct node *node)
{
    return node->count > 1 ? node->kid[1] : NULL;
}

unsigned components_of(const struct program *p, const struct node *node)
{
    return node->kind == LANE ? node->kid[0]->type.lanes : p->memories[node->ref].layout.count;
}

/* The file holds the program's address, so that its pointers can be moved, and then its bytes. */
bool save_program(const struct program *p, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(&p, sizeof p, 1, file) && fwrite(p, sizeof *p, 1, file);
    return fclose(file) == 0 && written;
}

bool load_program(struct program *p, const char *path)
{
    uintptr_t saved_at;
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool complete = fread(&saved_at, sizeof saved_at, 1, file) && fread(p, sizeof *p, 1, file);
    fclose(file);
    if (!complete)
        return false;
    uintptr_t shift = (uintptr_t)p - saved_at;
    p->body = (struct node *)((uintptr_t)p->body + shift);
    FOR(n, p->node_count)
        FOR(i, p->nodes[n].count)
            p->nodes[n].kid[i] = (struct node *)((uintptr_t)p->nodes[n].kid[i] + shift);
    return true;
}
