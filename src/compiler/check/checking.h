/* Checked code, in two passes. mark.c notes what inlining would hide; instrument.c then makes the item function call
 * the device (abi.h), with the help of:
 *   variables.c   when a private variable is alive, and which of its bits are unset
 *   unset.c       which bits of a value are unset
 *   subscripts.c  which array within an object a pointer is meant for
 *   divisions.c   which divisions by zero count
 *   origins.c     which object it is meant for
 *   accesses.c    loads, stores, atomic operations, copies and fills
 *   calls.c       calls of the device
 *   sites.c       what reports show */
#pragma once
#include "compiler/check/abi.h"
#include "compiler/lower/lower.h"

/* Calls that stand between the two passes. */
#define ARGUMENT_MARK "charcl.check.argument" /* pointer (pointer, i32 object) */
#define ARRIVE_MARK "charcl.check.arrive"     /* (i32 fences) */
#define DEPART_MARK "charcl.check.depart"
#define SUB_GROUP_MARK "charcl.check.sub_group" /* (i32 fences, i64 lanes) */
#define DIVISION_MARK "charcl.check.division"   /* (is_by_zero, quotient); once settled, (i1 is_fault) */
#define USE_MARK "charcl.check.use"             /* (value, i32 misuse) */
#define PIXEL_MARK "charcl.check.pixel"         /* (image, sampler, coordinates, i32 access) */
#define ARRAY_MARK "charcl.check.array"         /* pointer (pointer, i64 size): a member or a row decays to a pointer */

/* Metadata on a branch that the author wrote. Built-ins may branch on a value that is then discarded. */
#define BRANCH_MARK "charcl.branch"

/* Metadata on a getelementptr that stands for a subscript of an array. */
#define SUBSCRIPT_MARK "charcl.subscript"

/* Metadata on a copy that the author wrote: it is of one object, which may have padding. */
#define WHOLE_COPY_MARK "charcl.whole"

enum { VARIABLE_ALIGNMENT = 16 }; /* so that whether an access is aligned does not depend on chance */

struct checking {
    const struct kernel_description *kernel;
    const struct ir *ir;
    struct code_layout *layout; /* gets what the device must know of the objects */
    struct map is_authors;      /* the program's own globals, as opposed to the built-ins' */
    struct list constants;      /* those of them that are hidden from constant folding meanwhile */
    bool has_stub;              /* the kernel only calls its body, as Clang makes kernels and blocks do */
    bool names_memory_orders;   /* the kernel calls an atomic function with an explicit order */

    struct map origins;    /* a pointer -> its check_origin */
    struct list variables; /* the allocas and globals that are origins, in the order of their numbers */

    struct map twins;       /* a private variable in memory -> the one with its unset bits and its life */
    struct map is_indirect; /* accesses that may reach a private variable without naming it */
    struct list blanks;     /* what variables in registers hold before they are set */
    struct map unset;       /* a value -> its unset bits, if it may have any */
    struct map suspects;    /* a value -> the private variable that it may have them from, or NULL */
    struct list stand_ins;  /* for unset bits that are yet to be computed */
    struct list overruns;   /* struct overrun */
    struct map misuses;     /* a store -> its enum misuse */
    struct map is_swapped;  /* the origins of exchanges */

    Value checker, item;       /* what each call of the device begins with */
    struct map temporaries[2]; /* a type -> a variable through which such values pass, or their unset bits */
    struct list guarded_calls; /* in pairs with their conditions */

    Value site_table;
    struct list sites;
    struct map source_lines; /* a file -> a list of its lines */
};

struct checking *mark_for_checks(const struct ir *ir, const struct kernel_description *kernel);
void add_checks(struct checking *c, const struct item *item, struct code_layout *layout);

/* variables.c. The first moves what it can to registers. */
void prepare_variables(struct checking *c, Value function);
void follow_lives(struct checking *c, Value function);
Value twin_of(struct checking *c, Value variable);

/* Where the unset bits are for a pointer with a constant offset into a private variable; NULL for any other. */
Value twin_address(struct checking *c, Value pointer);
void check_alive(struct checking *c, Value inst, Value pointer);

/* unset.c. Between the first and the last of these, any value's unset bits can be used, and each load must be given
 * its own. They are integers of the value's shape, or NULL for none. */
void find_unset(struct checking *c, const struct list *insts);
Value unset_of(const struct checking *c, Value value);
void define_unset(const struct checking *c, Value load, Value bits);
void compute_unset(struct checking *c, const struct list *insts);
void drop_stand_ins(const struct checking *c);

Type unset_type(const struct ir *ir, Type type); /* NULL for an aggregate, which is not followed */
Value has_any_bit(const struct ir *ir, Value bits);

/* Has the code report at `inst`, before which the builder stands, if the value has unset bits. */
void demand_set(struct checking *c, Value inst, Value value, enum misuse misuse);

/* subscripts.c. The second removes the marks. */
void mark_subscripts(const struct ir *ir, Value function);
void find_overruns(struct checking *c, Value function);
void check_overruns(struct checking *c);

/* divisions.c, in this order. The second needs variables in registers. */
void mark_division(const struct ir *ir, Value division);
void settle_divisions(const struct ir *ir);
void check_division(struct checking *c, Value mark);

/* origins.c. An origin is an i64 that is valid wherever the pointer is. May move the builder. */
Value origin_of(struct checking *c, Value pointer);
Value trusted_origin(const struct checking *c);
bool is_drivers(const struct checking *c, Value pointer); /* plainly into the driver's own memory */

/* The number of the object that an origin always stands for, or -1. */
int64_t origin_object(Value origin);

/* Of an alloca or a global. */
Type variable_type(Value variable);
uint64_t variable_size(const struct ir *ir, Value variable);

/* accesses.c. Every instruction is surveyed before any is changed. */
void survey_access(struct checking *c, Value inst);
void instrument_access(struct checking *c, Value inst);
void instrument_copy(struct checking *c, Value call);
void instrument_fill(struct checking *c, Value call);
bool releases(const struct checking *c, Value inst);
struct check_site describe_operand(const struct checking *c, Value inst, unsigned index); /* that is an address */

static inline bool is_copy(Value inst)
{
    return ir_calls(inst, "llvm.memcpy") || ir_calls(inst, "llvm.memmove");
}

/* calls.c. CALL leaves out the first two arguments. A call is made conditional only in the end, so that blocks stay as
 * they are meanwhile. */
#define CALL(c, name, ...) call_service(c, offsetof(struct checked_services, name), VALUES((c)->item, ##__VA_ARGS__))
Value call_service(const struct checking *c, size_t offset, Value *args, unsigned count);
void only_if(struct checking *c, Value condition, Value call);
void guard_calls(const struct checking *c);

/* A call of a mark, whatever the types of its arguments. */
Value call_mark(const struct ir *ir, const char *name, Value *args, unsigned count);

/* Declares a mark that returns its first argument, which is a pointer of that type. */
Value declare_pointer_mark(const struct ir *ir, const char *name, Type pointer, Type second);

/* sites.c. These return the address of the struct. `subject` is what names a variable, or NULL. */
Value add_site(struct checking *c, Value inst, struct check_site site, Value subject);
Value describe_variable(const struct checking *c, Value variable, unsigned object);

void finish_sites(struct checking *c);
