/* A random kernel, as a tree, with the launches that try it.
 *
 * generate.c grows one without caring whether it is defined. interpret.c runs it and stops at anything undefined;
 * repair.c then mends just that spot. So overflow checks, bounds and barriers appear only where they are needed, and
 * the rest is as bare as the code people write. The interpreter's results are the reference for the driver's. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FOR(i, n) for (unsigned i = 0; i < (unsigned)(n); i++)

enum {
    MAX_KIDS = 12,
    MAX_LANES = 4,
    MAX_NODES = 4096,
    MAX_VARIABLES = 40,
    MAX_MEMORIES = 12,
    MAX_LAUNCHES = 3,
    MAX_LABELS = 4,
    MAX_GROUP = 256,
    MAX_ELEMENTS = 1 << 17, /* of a buffer: room for 16-bit indices to wrap */
};

enum scalar { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE };
struct type {
    enum scalar scalar;
    unsigned lanes;
};

/* Each kind is followed by the fields it uses and then its kids. A place is a VARIABLE, a LANE of one or an ELEMENT. */
enum kind {
    CONSTANT, /* value */
    VARIABLE, /* ref */
    QUERY,    /* op, ref: the dimension */
    BINARY,   /* op; left, right */
    SELECT,   /* condition, yes, no */
    CONVERT,  /* operand */
    BITS,     /* a floating-point operand */
    VECTOR,   /* lanes... */
    LANE,     /* field; vector */
    ELEMENT,  /* ref: a memory, field; index. One of vector type covers as many fields, or elements. */

    BLOCK,      /* statements... */
    ASSIGN,     /* place, value */
    COPY,       /* place, place: a whole struct */
    POINT,      /* ref: a pointer; place */
    ATOMIC,     /* op; place, value, and perhaps a place for the old value */
    COLLECTIVE, /* op; place, value, and perhaps the source's id */
    BARRIER,
    IF,     /* condition, then, else */
    LOOP,   /* op: whether it tests last; place, its next value, condition, body */
    SWITCH, /* selector, arms...: the last is the default */
    BREAK,
    CONTINUE,
    RETURN,
    GOTO,  /* ref */
    LABEL, /* ref */
};

enum operation { ADD, SUB, MUL, DIV, REM, AND, OR, XOR, SHL, SHR, MIN, MAX, LT, LE, GT, GE, EQ, NE, BOTH, EITHER };

enum query {
    GLOBAL_ID,
    GLOBAL_SIZE,
    GLOBAL_OFFSET,
    LOCAL_ID,
    LOCAL_SIZE,
    GROUP_ID,
    NUM_GROUPS,
    SUB_GROUP_ID,
    SUB_GROUP_LOCAL_ID,
    SUB_GROUP_SIZE,
};

/* A COLLECTIVE's op is one of these, plus IN_SUB_GROUP for the smaller scope. */
enum collective { REDUCE_ADD, REDUCE_MAX, SCAN_INCLUSIVE, SCAN_EXCLUSIVE, ANY, BROADCAST, SHUFFLE, IN_SUB_GROUP = 8 };

struct node {
    enum kind kind;
    struct type type;
    unsigned op, ref, field, count;
    uint64_t value;   /* see values.h */
    unsigned repairs; /* tried so far */
    bool convergent;  /* a statement that the whole group should reach together */
    struct node *kid[MAX_KIDS];
};

/* What a variable usually holds. Arguments never change, and counters only in their loops. */
enum role { ARGUMENT, UNIFORM, AFFINE, DATA, COUNTER };
struct variable {
    struct type type;
    enum role role;
};

enum space { GLOBAL, READ_ONLY, CONSTANT_SPACE, LOCAL, PRIVATE, GENERIC };
struct layout {
    enum { SCALARS, VECTORS, STRUCTS } form;
    unsigned id, count;
    enum scalar field[MAX_LANES];
};

/* A buffer, an array, or a pointer that starts at memory `target`. */
struct memory {
    enum space space;
    struct layout layout;
    bool is_pointer, small_values;
    unsigned target;
    unsigned length;                                            /* of a local or private array */
    unsigned slots;                                             /* elements that each work-item has to itself */
    enum { ADJACENT, PLANES, REVERSED, ROTATED, ORDERS } order; /* of those */
};

struct launch {
    unsigned dimensions;
    size_t global[3], local[3], offset[3];
    uint64_t arguments[MAX_VARIABLES];
    unsigned buffer_of[MAX_MEMORIES]; /* itself, or the earlier buffer that it aliases */
};

struct program {
    uint64_t seed;
    bool uses_groups; /* if not, the driver chooses the local size */
    bool is_lean;     /* a few guards and accesses, as in most real kernels, and as tuned code bets on */
    bool uses_sub_groups, requires_sub_group_size, unoptimized;
    unsigned sub_group_size;
    unsigned variable_count, memory_count, launch_count, node_count;
    struct variable variables[MAX_VARIABLES];
    struct memory memories[MAX_MEMORIES];
    struct launch launches[MAX_LAUNCHES];
    struct node *body;
    struct node nodes[MAX_NODES];
};

/* The variables and memories that the body names. Only those are declared. */
struct usage {
    bool variable[MAX_VARIABLES], memory[MAX_MEMORIES];
};
struct usage find_usage(const struct program *p);

bool is_place(const struct node *parent, unsigned kid);
struct node *add_node(struct program *p, struct node node);

/* A file that only this build of the generator reads. */
bool save_program(const struct program *p, const char *path);
bool load_program(struct program *p, const char *path);

static inline bool is_statement(const struct node *node)
{
    return node->kind >= BLOCK;
}

static inline bool is_buffer(const struct memory *memory)
{
    return memory->space < LOCAL && !memory->is_pointer;
}

/* generate.c. Sub-groups have the given size, unless the kernel requires another. */
void generate(struct program *p, uint64_t seed, unsigned sub_group_size);

/* print.c: OpenCL C, with the launches in a comment. */
void print_program(FILE *out, const struct program *p);

/* reduce.c: shrinks a program for as long as it stays defined and still fails. */
void reduce(struct program *p, bool (*still_fails)(const struct program *p));
