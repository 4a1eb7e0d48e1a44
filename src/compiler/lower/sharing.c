/* Chooses the functions that stay functions. Inlining all would make compile time grow with the call tree rather than
 * with the source, but a call hides shapes and constants, and the vector registers must be saved around it.
 * Takes:  the kernel and its callees, with their variables in registers.
 * Leaves: each function marked `alwaysinline` or `noinline`. */
#include "compiler/builtins/library.h"
#include "compiler/lower/lower.h"

#include <sys/param.h>

/* A function stays if it is this long, and if its further copies would together be that long. By whether the code is
 * tuned, and then by reluctance: one for a function that is not `noinline`, and one if a call would lose much. */
static const struct threshold {
    uint64_t size, copied;
} thresholds[2][3] = {
    { { 32, 32 }, { 100, 1500 }, { 100, 6000 } },
    { { 32, 32 }, { 1000, 4000 }, { 1000, 64000 } },
};

/* Tuned code knows the formats and options that make most of a long built-in function dead. */
enum { FOLDED_BUILTIN = 100 };

struct facts {
    uint64_t size;    /* with what is inlined into it */
    bool is_bound;    /* to the kernel's own body, by a barrier, an operation across lanes or a local variable */
    bool has_atomics; /* which only there can be joined, or run apart from the lanes that wait for them */
};

struct sharer {
    const struct ir *ir;
    const struct recipe *recipe;
    bool inlines_all;
    struct map facts;
    uint64_t kept_size;
};

static bool names_local_variable(Value value)
{
    if (LLVMIsAGlobalVariable(value))
        return LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SPACE_LOCAL;
    FOR(i, LLVMIsAConstantExpr(value) ? ir_operand_count(value) : 0)
        if (names_local_variable(ir_operand(value, i)))
            return true;
    return false;
}

static bool binds(Value inst)
{
    FOR(i, ir_operand_count(inst))
        if (names_local_variable(ir_operand(inst, i)))
            return true;
    return ir_calls(inst, BARRIER_NAME) || ir_calls(inst, LANES_PREFIX) || ir_calls(inst, "__charcl_scratch");
}

/* The variable that it points to could neither become registers nor be interleaved. */
static bool may_take_private_pointer(Value function)
{
    FOR(i, LLVMCountParams(function)) {
        Type type = LLVMTypeOf(LLVMGetParam(function, i));
        if (ir_is_kind(type, LLVMPointerTypeKind) &&
            (LLVMGetPointerAddressSpace(type) == SPACE_PRIVATE || LLVMGetPointerAddressSpace(type) == SPACE_GENERIC))
            return true;
    }
    return false;
}

static bool stays(const struct sharer *s, Value function, const struct facts *facts, bool is_builtin)
{
    bool is_asked = !is_builtin && ir_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    bool loses_much = facts->has_atomics || (!is_builtin && may_take_private_pointer(function));
    struct threshold least = thresholds[s->recipe->tuned][!is_asked + loses_much];
    uint64_t calls = 0;
    FOR_USES(use, function)
        calls++;
    return !s->inlines_all && !facts->is_bound && facts->size >= least.size &&
           calls * facts->size >= facts->size + least.copied;
}

static void mark(const struct ir *ir, Value function, bool is_inlined)
{
    ir_remove_attribute(function, LLVMAttributeFunctionIndex, is_inlined ? "noinline" : "alwaysinline");
    ir_add_attribute(ir, function, LLVMAttributeFunctionIndex, is_inlined ? "alwaysinline" : "noinline", 0);
}

/* As a caller sees them. */
static const struct facts *facts_of(struct sharer *s, Value function)
{
    struct facts *facts = map_get(&s->facts, function);
    if (facts)
        return facts;
    map_put(s->ir->arena, &s->facts, function, facts = NEW(s->ir->arena, struct facts, 1));
    FOR_ALL_INSTS(inst, function) {
        Value callee = ir_callee(inst);
        struct facts part = { 1, binds(inst), is_synchronizing(inst) };
        if (callee && !LLVMIsDeclaration(callee)) {
            bool is_bound = part.is_bound;
            part = *facts_of(s, callee);
            part.is_bound |= is_bound;
        }
        facts->size = MIN(facts->size + part.size, UINT32_MAX);
        facts->is_bound |= part.is_bound;
        facts->has_atomics |= part.has_atomics;
    }

    bool is_builtin = builtins_define(ir_name(function));
    if (is_builtin && s->recipe->tuned)
        facts->size = MIN(facts->size, FOLDED_BUILTIN);
    bool is_kept = stays(s, function, facts, is_builtin);
    mark(s->ir, function, !is_kept);
    if (is_kept) {
        s->kept_size += facts->size;
        facts->size = LLVMCountParams(function) + 1;
    }
    return facts;
}

uint64_t choose_routines(const struct ir *ir, const char *kernel, const struct recipe *recipe, bool as_written)
{
    struct sharer s = { ir, recipe, as_written };
    uint64_t size = facts_of(&s, LLVMGetNamedFunction(ir->module, kernel))->size;
    return size + s.kept_size;
}
