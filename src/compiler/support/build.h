/* Writes IR at the builder's place. Operations on constants fold. */
#pragma once
#include "compiler/kernel.h"
#include "compiler/support/ir.h"

/* VALUES(a, b) is the pair of arguments `array, count`. */
#define VALUES(...) (Value[]){ __VA_ARGS__ }, COUNT(((Value[]){ __VA_ARGS__ }))
#define TYPES(...) (Type[]){ __VA_ARGS__ }, COUNT(((Type[]){ __VA_ARGS__ }))

/* Places */
void ir_before(const struct ir *ir, Value inst); /* takes its source line too */
void ir_after(const struct ir *ir, Value inst);  /* and after any phis */
void ir_at_end(const struct ir *ir, Block block);
void ir_at_start(const struct ir *ir, Block block); /* after the phis */
Block ir_here(const struct ir *ir);
Block ir_new_block(const struct ir *ir, const char *name); /* follows the builder's */

/* Calls `rewrite` with the builder before each instruction of a function. If it returns another value, that
 * replaces the instruction. */
typedef Value ir_rewriter(const struct ir *ir, Value inst, void *context);
void ir_rewrite(const struct ir *ir, Value function, ir_rewriter *rewrite, void *context);
void ir_replace(Value inst, Value with);

/* Moves `inst` and what follows it to a new block, and leaves the builder at the open end of the old one. */
Block ir_split_before(const struct ir *ir, Value inst);

/* Constants. A vector type gets the number in each lane. */
Value ir_const(Type type, int64_t number);
Value ir_ramp(Type element, unsigned lanes, int64_t first, int64_t step);

static inline Value ir_i32(const struct ir *ir, int64_t number)
{
    return ir_const(ir->i32, number);
}

static inline Value ir_i64(const struct ir *ir, int64_t number)
{
    return ir_const(ir->i64, number);
}

/* Arithmetic */
#define IR_BINARY(name, Name)                                            \
    static inline Value ir_##name(const struct ir *ir, Value x, Value y) \
    {                                                                    \
        return LLVMBuild##Name(ir->b, x, y, "");                         \
    }
IR_BINARY(add, Add)
IR_BINARY(sub, Sub)
IR_BINARY(mul, Mul)
IR_BINARY(and, And)
IR_BINARY(or, Or)
IR_BINARY(xor, Xor)
IR_BINARY(shl, Shl)
IR_BINARY(lshr, LShr)
IR_BINARY(udiv, UDiv)
IR_BINARY(urem, URem)
#undef IR_BINARY

Value ir_compare(const struct ir *ir, LLVMIntPredicate predicate, Value x, Value y);
Value ir_equals(const struct ir *ir, Value x, int64_t number);
Value ir_select(const struct ir *ir, Value condition, Value yes, Value no);
Value ir_not(const struct ir *ir, Value x);
Value ir_both(const struct ir *ir, Value x, Value y);           /* `x && y`, where NULL stands for true */
Value ir_zext(const struct ir *ir, Value x, Type type);         /* or truncates */
Value ir_sext(const struct ir *ir, Value x, Type type);         /* or truncates */
Value ir_reinterpret(const struct ir *ir, Value x, Type type);  /* the same bits; pointers too */
Value ir_advance(const struct ir *ir, Value x, int64_t amount); /* an integer or, in bytes, a pointer */
Value ir_hide(const struct ir *ir, Value x);                    /* the same, in a register, but opaque to LLVM */

/* Vectors */
Value ir_splat(const struct ir *ir, Value scalar, unsigned lanes);
Value ir_shuffle(const struct ir *ir, Value x, Value y, const int *picks, unsigned count); /* y may be NULL; -1: any */
Value ir_permute(const struct ir *ir, Value x, Value picks); /* by a vector of lanes that is no constant */
Value ir_slice(const struct ir *ir, Value vector, unsigned first, unsigned count);
Value ir_concat(const struct ir *ir, const Value *vectors, unsigned count); /* a power of two of them */
Value ir_mask_bits(const struct ir *ir, Value mask);                        /* an integer with a bit for each lane */

/* Parts of a vector, an array or a struct */
Value ir_part(const struct ir *ir, Value whole, unsigned index);
Value ir_with_part(const struct ir *ir, Value whole, unsigned index, Value part);

/* Memory */
Value ir_offset(const struct ir *ir, Value pointer, Value bytes);
Value ir_load(const struct ir *ir, Type type, Value pointer, unsigned alignment);
Value ir_store(const struct ir *ir, Value value, Value pointer, unsigned alignment);
Value ir_load_fixed(const struct ir *ir, Type type, Value base, int64_t offset); /* of memory that never changes */

/* A variable of the builder's function, which a later pass keeps in registers. */
Value ir_variable(const struct ir *ir, Type type);
Value ir_get(const struct ir *ir, Value variable);
void ir_set(const struct ir *ir, Value variable, Value value);

/* Calls */
Value ir_declare(const struct ir *ir, const char *name, Type result, Type *params, unsigned count);
Value ir_define(const struct ir *ir, const char *name, Type type); /* internal; the builder goes to its first block */
Value ir_call(const struct ir *ir, Value function, Value *args, unsigned count);
Value ir_intrinsic(const struct ir *ir, const char *name, Type *overloads, unsigned overload_count, Value *args,
                   unsigned count);
Value ir_copy(const struct ir *ir, Value inst, const Value *operands); /* a clone with other operands */

/* Control. `if (condition) { ... ir_else ... } ir_end_if`; the value is that of the arm that ran, or NULL. */
enum likelihood { EVEN, LIKELY, UNLIKELY };
void ir_branch(const struct ir *ir, Value condition, Block yes, Block no, enum likelihood likelihood);

struct ir_if {
    Block otherwise, join, then_end;
    Value then_value;
};
struct ir_if ir_if(const struct ir *ir, Value condition, enum likelihood likelihood);
void ir_else(const struct ir *ir, struct ir_if *branch, Value then_value);
Value ir_end_if(const struct ir *ir, struct ir_if *branch, Value else_value);

/* `for (index = first; index < end; index += step)`, unsigned and without overflow. */
struct ir_loop {
    Value index, step, end;
    Block body, exit;
};
struct ir_loop ir_for(const struct ir *ir, Value first, Value end, int64_t step);
void ir_end_for(const struct ir *ir, const struct ir_loop *loop);
