/* A random kernel, as a tree, with the launches that try it.
 *
 * generate.c grows one without caring whether it is defined. interpret.c runs it and stops at anything undefined;
 * repair.c then mends just that spot. So overflow checks, bounds and barriers appear only where they are needed, and
 * the rest is as bare as the code people write. The interpreter's results are the reference for the driver's.
 *
 * Some values are *loose*: no reference knows them, yet all variants of a kernel must agree on them. The statements
 * that compute them (loose.c) cannot fault and change nothing else, so the interpreter passes over them. */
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
    MAX_FUNCTIONS = 3,
    SEEDS_IN_A_SOURCE = 8, /* which share the cost of starting Clang */
    MAX_GROUP = 256,
    MAX_ITEMS = 800,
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
    BITS,     /* a floating-point operand, with every NaN as zero */
    FUSED,    /* op: an enum fusion; a, b, c */
    BUILT_IN, /* op: an index of loose_functions; arguments... */
    VECTOR,   /* lanes... */
    LANE,     /* field; vector, and perhaps a subscript in the field's stead */
    ELEMENT,  /* ref: a memory, field; index, and perhaps a subscript. A vector covers fields, or elements. */

    BLOCK,      /* statements... */
    ASSIGN,     /* place, value */
    COPY,       /* place, place: a whole struct */
    POINT,      /* ref: a pointer; place */
    ATOMIC,     /* op, field: an enum atomic_form; place, value, and perhaps a place for the old value */
    COLLECTIVE, /* op; place, value, and perhaps the source's id */
    CALL,       /* ref: a function; place, the function's body, arguments... */
    LOOSE,      /* statement */
    OBSERVE,    /* value: goes into the work-item's word of loose results */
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

// clang-format off
enum operation { ADD, SUB, MUL, DIV, REM, AND, OR, XOR, SHL, SHR, MIN, MAX, MUL24, LT, LE, GT, GE, EQ, NE, BOTH, EITHER };
// clang-format on
enum fusion { CONTRACTED, FMA };
enum atomic_form { ONE_CALL, SWAP_FROM_GUESS, SWAP_FROM_READ }; /* the last two are compare-exchange loops */

/* loose.c */
extern const struct loose_function {
    const char *format; /* with %e for each argument */
    unsigned arguments;
} loose_functions[];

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

/* What a variable usually holds. Arguments never change, counters only in their loops, and unknown ones only in
 * loose statements. */
enum role { ARGUMENT, UNIFORM, AFFINE, DATA, COUNTER, UNKNOWN };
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

/* It gets a copy of each variable that it names, but a call gives its two parameters other values. */
struct function {
    unsigned parameters[2], result; /* variables */
    bool is_noinline;
};

/* What the reference assumes of the driver, and what the user asks for. */
struct rules {
    unsigned sub_group_size;
    bool contracts; /* a * b + c is rounded once */
    bool is_strict; /* only what OpenCL C defines is defined: nothing signed wraps, and no divisor is zero */
    bool is_brief;  /* kernels have a few statements, and so compile in half the time */
};

struct program {
    uint64_t number, seed; /* as the user gave it, and as it is used */
    struct rules rules;
    bool uses_groups; /* if not, the driver chooses the local size */
    bool is_lean;     /* a few guards and accesses, as in most real kernels, and as tuned code bets on */
    bool uses_sub_groups, requires_sub_group_size, unoptimized;
    unsigned variable_count, memory_count, function_count, launch_count, node_count;
    struct variable variables[MAX_VARIABLES];
    struct memory memories[MAX_MEMORIES];
    struct function functions[MAX_FUNCTIONS];
    struct launch launches[MAX_LAUNCHES];
    struct node *body;
    struct node nodes[MAX_NODES];
};

/* The variables and memories that a statement names, in its callees too. Only those are declared. */
struct usage {
    bool variable[MAX_VARIABLES], memory[MAX_MEMORIES], observes;
    const struct node *call[MAX_FUNCTIONS]; /* one of each function */
};
struct usage find_usage(const struct program *p, const struct node *statement);

/* Of a LANE or an ELEMENT: its subscript or NULL, and the components that it chooses among. */
struct node *subscript_of(const struct node *node);
unsigned components_of(const struct program *p, const struct node *node);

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

/* generate.c. A kernel may require another size of sub-groups than the rules give. */
void generate(struct program *p, uint64_t number, struct rules rules);

/* print.c: OpenCL C, with the launches in comments. Each kernel's name is k and its number. */
void print_programs(FILE *out, const struct program *programs, unsigned count);

/* reduce.c: shrinks a program for as long as it stays defined and still fails. */
void reduce(struct program *p, bool (*still_fails)(const struct program *p));
