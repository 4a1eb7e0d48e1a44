/* What the files of the SPIR-V reader share. module.c has the passes; instruction.c reads one instruction by its row
 * in a table; each other file holds the table for one family of instructions.
 *
 * The reader trusts nothing in a module. An instruction checks what it relies on, and a failed check leaves the whole
 * reading at once. Types are compared as LLVM sees them, so a difference that changes no code is tolerated. */
#pragma once
#include "compiler/frontend/spirv/features.h"
#include "compiler/frontend/spirv/spirv.h"
#include "compiler/frontend/spirv/words.h"
#include "compiler/support/build.h"

#include <setjmp.h>

/* Newer than the oldest headers that we build with. */
enum {
    OP_FMA = 4427,
    OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    OP_COMPOSITE_CONSTRUCT_CONTINUED = 6096,
    OP_FLOAT_TO_BFLOAT = 6116,
    OP_BFLOAT_TO_FLOAT = 6117,
    OP_ARITHMETIC_FENCE = 6145,
    OPCODE_LIMIT = 8192,
};
enum { EARLY_HOST_ACCESS = 6147, HOST_ACCESS = 6188 }; /* decorations */

struct type {
    SpvOp kind;
    Type llvm;
    const struct type *element;  /* of a vector or an array; a function's result; a sampled image's image */
    const struct type **members; /* of a struct; a function's parameters */
    uint32_t count;              /* of elements or members */
    struct id *pointee;          /* which may be declared later */
    const char *name;            /* in OpenCL C, of a struct or an opaque type */
    SpvAccessQualifier access;   /* of an image or a pipe */
    struct {
        unsigned dims;
        bool is_layered, is_depth;
    } image;
    uint64_t scalars, weight; /* how many scalars a value holds; how many types a walk of this one meets */
    unsigned depth;
};

struct operand {
    Value value;
    const struct type *type;
};

struct function {
    struct id *id;
    Value llvm;
    const struct type *type;
    struct list labels;     /* struct label; none if it is imported */
    struct list parameters; /* struct id, once they are read */
    Value block_kernel;     /* through which it is enqueued */
    const uint32_t *first_line;
};

struct label {
    struct id *id;
    Block block;
    Value header_hint, latch_hint; /* for a loop that starts or turns here */
    struct list edges;             /* that lead here; see control.c */
    const struct id *phi;          /* the last one that has named this block... */
    struct id *given;              /* and its value for it */
};

struct id {
    uint32_t number;
    enum { UNREAD, BEING_READ, READ, READ_AT_EACH_USE } state;
    const uint32_t *definition;
    struct function *owner; /* whose body defines it */
    const char *name;       /* by OpName, or the text of a string or of an instruction set's name */
    struct decoration *decorations;
    const char *kernel_name; /* of an entry point that it is */
    struct list modes;       /* its OpExecutionMode instructions */

    const struct type *type; /* of a value, or the type that it is */
    Value value;
    Block block;     /* where a function's value is defined */
    uint64_t weight; /* of a constant: how many constants a walk of it meets */
    struct function *function;
    struct label *label, *phi_of; /* the block that it is, or that has it as a phi */
};

struct spirv {
    struct job *job;
    const struct ir *ir;
    const struct options *options;
    struct bytes il;
    jmp_buf way_out;
    const struct operation *operations[OPCODE_LIMIT];
    const struct family *families[OPCODE_LIMIT];

    struct id **ids;
    uint32_t bound;
    struct list functions, entry_points;
    struct map specializations;              /* from a SpecId + 1 */
    struct map kernel_names, argument_lists; /* from interned text */
    bool forbids_contraction, has_lines;
    uint64_t budget; /* see `spend` */
    unsigned depth;  /* of instructions that are read for the sake of another */

    struct function *function; /* whose body is being read, in the block of... */
    struct label *label;
    Block scratch; /* where the builder is otherwise */
    struct body *body;
    struct lines *lines;
};

enum { MOST_OPERANDS = 8 };

/* An instruction that is being read. */
struct instruction {
    struct spirv *module;
    const struct ir *ir;
    const uint32_t *at, *next, *end;
    const struct operation *operation;
    struct id *result;
    const struct type *type; /* of the result */
    Type llvm;               /* the same */
    uint64_t weight;         /* of the constants that it has taken */

    /* The operands that the row's form names. */
    Value x[MOST_OPERANDS];
    const struct type *types[MOST_OPERANDS];
    unsigned count;
};

/* A form is a letter for the result, then a colon and a letter for each value that is taken before `read` is called.
 *     -  no result              #  a result with no type     v  any type, void too    a  any value
 *     i  integers               f  floats                    b  booleans              n  integers or floats
 *     I  one integer            B  one boolean               V  a vector              p  a pointer
 *     g  an image               h  a pointer or any handle   q  integers or a pointer
 *     =  of the result's type   ^  of the previous operand's type                     *  ignore what follows
 * An operand of i, f, b, n or q has as many components as the result. */
struct operation {
    uint32_t opcode;
    const char *form;
    Value (*read)(struct instruction *in); /* returns the result's value, if it has one; may be NULL */
    int detail;                            /* these three are for `read` */
    const char *name, *signs;
};

enum place {
    ANNOTATION,  /* is read before all else */
    DECLARATION, /* may stand outside functions */
    EXPRESSION,  /* stands in a block, or in OpSpecConstantOp */
    STATEMENT,   /* stands in a block */
};

struct family {
    enum place place;
    const struct operation *operations;
    size_t count;
};
#define FAMILY(name, place, table) const struct family name = { place, table, COUNT(table) }

extern const struct family spirv_annotations, spirv_types, spirv_constants, spirv_symbols, spirv_lines, spirv_extended,
    spirv_arithmetic, spirv_conversions, spirv_composites, spirv_addresses, spirv_memory, spirv_atomics, spirv_control,
    spirv_groups, spirv_images, spirv_pipes, spirv_enqueuing;

/* names.c; NULL for an unknown number */
const char *opcode_name(uint32_t opcode);
const char *extended_name(uint32_t number);

/* instruction.c */
__attribute__((format(printf, 2, 3))) _Noreturn void reject(const struct instruction *in, const char *format, ...);
#define DEMAND(in, condition, ...) ((condition) ? (void)0 : reject(in, __VA_ARGS__))

/* Work that the instruction's own length does not bound is paid from a budget, in proportion to the module's. */
void spend(const struct instruction *in, uint64_t effort);

struct instruction open_instruction(struct spirv *module, const uint32_t *at); /* takes its result's ids */
void read_instruction(struct spirv *module, const uint32_t *at);
Value perform(struct instruction *in); /* takes the operands of an open instruction, and calls its `read` */

static inline bool has_more(const struct instruction *in)
{
    return in->next < in->end;
}

uint32_t take_word(struct instruction *in);
const char *take_string(struct instruction *in);
struct id *take_id(struct instruction *in); /* which may be undefined */
const struct type *take_type(struct instruction *in);
struct operand take_operand(struct instruction *in, char letter); /* of a form */
uint64_t take_constant(struct instruction *in);                   /* an integer */
struct function *take_function(struct instruction *in);

struct id *id_numbered(const struct instruction *in, uint32_t number);
const struct type *type_of_id(const struct instruction *in, struct id *id);
struct operand operand_of_id(struct instruction *in, struct id *id);
uint64_t constant_of_id(struct instruction *in, struct id *id);

/* annotations.c */
#define PARAMETER_ATTRIBUTE(name) (1 << 16 | SpvFunctionParameterAttribute##name) /* serves as a decoration */
const uint32_t *decoration_of(const struct id *id, uint32_t decoration); /* its first operand's place, or NULL */
uint64_t number_decorating(struct instruction *in, const struct id *id, SpvDecoration literal, SpvDecoration by_id);

/* types.c */
static inline unsigned lanes_of(Type type)
{
    return ir_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

static inline Type with_lanes(Type scalar, unsigned lanes)
{
    return lanes == 1 ? scalar : LLVMVectorType(scalar, lanes);
}

static inline bool holds_integers(Type type)
{
    return ir_is_kind(ir_scalar_type(type), LLVMIntegerTypeKind);
}

bool is_of_class(const struct type *type, char letter);
const struct type *pointee_of(const struct instruction *in, const struct type *pointer); /* one that has a size */
const struct type *part_of(const struct instruction *in, const struct type *composite, uint64_t index);
const char *number_type_name(const struct instruction *in, Type type, bool is_unsigned); /* such as "uint4" */

/* arithmetic.c */
Value with_allowed_math(const struct instruction *in, Value result); /* adds fast-math flags to a new instruction */
Value fold_components(const struct ir *ir, LLVMOpcode opcode, Value x);

/* conversions.c */
const char *rounding_suffix(const struct instruction *in, uint32_t mode);

/* composites.c; a scalar counts as a vector of one */
Value construct_composite(struct instruction *in);
Value component_of(const struct ir *ir, Value x, unsigned index);
Value with_component(const struct ir *ir, Value x, unsigned index, Value component);
Value resize_vector(const struct ir *ir, Value x, unsigned lanes);

/* groups.c: "work_group" or "sub_group", by the first operand */
const char *group_of(const struct instruction *in);

/* memory.c */
unsigned checked_alignment(const struct instruction *in, uint64_t alignment, unsigned otherwise);
void check_access(const struct instruction *in, const struct type *pointer, Type type);
void check_writable(const struct instruction *in, Value pointer);
Value store_operand(const struct instruction *in, struct operand x, Value pointer, unsigned alignment);

/* symbols.c */
bool is_reserved_name(const char *name);
void set_up_function(const struct ir *ir, Value function, LLVMCallConv convention);
void initialize_variable(struct spirv *module, const uint32_t *at);

/* work_items.c: the address of a variable that holds a built-in's value */
Value read_built_in_variable(struct instruction *in, SpvBuiltIn which);

/* control.c */
void read_function(struct spirv *module, struct function *function);
void note_use(const struct instruction *in, const struct id *id);

/* kernels.c */
void make_kernel(struct spirv *module, const uint32_t *entry_point);
void note_string(const struct instruction *in, const char *text);
const void *intern(const struct instruction *in, const char *text); /* the same for equal texts */

/* lines.c */
bool gives_line(const struct spirv *module, const uint32_t *at);
void open_lines(struct spirv *module);
void close_lines(struct spirv *module);
void begin_lines(struct spirv *module, Value llvm, const struct function *like);
void forget_line(struct spirv *module);
void ensure_line(struct spirv *module); /* LLVM wants one on each call between functions that have lines */
void read_debug_instruction(struct instruction *in);

/* calls.c: calls of OpenCL C's built-ins */
struct argument {
    Value value;
    bool is_unsigned, is_const; /* of what a pointer points to, too */
    Type pointee;
    const char *type_name; /* of an opaque type or an enum, as it is mangled */
};
#define ARGUMENTS(...) (struct argument[]){ __VA_ARGS__ }, COUNT(((struct argument[]){ __VA_ARGS__ }))

Value fit(const struct instruction *in, Value x, Type type); /* changes the width of integers, or a pointer's space */
Value call_function(const struct instruction *in, Value function, const Value *args, unsigned count);
Value call_symbol(const struct instruction *in, const char *symbol, const Value *args, unsigned count);
Value call_overload(const struct instruction *in, const char *name, const struct argument *args, unsigned count);

/* SPIR-V's integers have no sign, so a letter for each argument says how to pass it: s signed, u unsigned, j as a uint,
 * m as a size_t. The last letter stands for all that remain. */
Value call_with_signs(const struct instruction *in, const char *name, const char *signs, const Value *args,
                      unsigned count);

/* A row's `read` that calls its name on its operands: an overload if it has signs, else that very symbol. */
Value call_named(struct instruction *in);
