#include "compiler/frontend/usage.h"
#include "compiler/builtins/library.h"
#include "compiler/frontend/portable.h"
#include "compiler/support/llvm_gaps.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_VECTOR_LENGTH = 256, MAX_DEPTH = 1 << 16 };
enum { MAX_CASES = 4096 }; /* of a switch, on which LLVM takes quadratic time */

static const char *readable(struct usage_walk *walk, Value symbol)
{
    char *name =
        llvm_demangle(ir_name(symbol) + (ir_name_starts(symbol, KERNEL_BODY_PREFIX) ? strlen(KERNEL_BODY_PREFIX) : 0));
    const char *copy = job_format(walk->job, "%s", name ? name : "");
    free(name);
    return copy;
}

static bool defers(struct usage_walk *walk)
{
    return walk->lacks && (*walk->lacks = true);
}

static bool refuse(struct usage_walk *walk, Value function, const char *what)
{
    return !defers(walk) &&
           job_error(walk->job, "'%s' uses %s, which OpenCL C does not have", readable(walk, function), what);
}

static bool refuse_undefined(struct usage_walk *walk, Value user, Value symbol)
{
    return !defers(walk) && job_error(walk->job, "'%s' uses '%s', which is declared but not defined",
                                      readable(walk, user), readable(walk, symbol));
}

static void add_local_variable(struct usage_walk *walk, struct usage *usage, Value variable)
{
    if (!map_get(&usage->is_listed, variable))
        list_add(&walk->job->arena, &usage->local_variables, variable);
    map_put(&walk->job->arena, &usage->is_listed, variable, variable);
}

/* This walk and LLVM's own are recursive. */
static bool descend(struct usage_walk *walk, Value symbol)
{
    return ++walk->depth <= MAX_DEPTH ||
           job_error(walk->job, "'%s' is reached through more than the limit of %d calls or variables",
                     readable(walk, symbol), MAX_DEPTH);
}

static bool visit_constant(struct usage_walk *walk, Value user, struct usage *usage, Value value)
{
    if (!LLVMIsAConstant(value) || LLVMIsAFunction(value))
        return true;
    if (!LLVMIsAGlobalVariable(value)) {
        FOR(i, ir_operand_count(value))
            if (!visit_constant(walk, user, usage, ir_operand(value, i)))
                return false;
        return true;
    }
    if (LLVMIsDeclaration(value))
        return refuse_undefined(walk, user, value);
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SPACE_LOCAL)
        add_local_variable(walk, usage, value);
    return usage_check_variable(walk, value);
}

bool usage_check_variable(struct usage_walk *walk, Value variable)
{
    if (map_get(&walk->seen, variable))
        return true;
    map_put(&walk->job->arena, &walk->seen, variable, variable);
    bool is_fit =
        descend(walk, variable) && visit_constant(walk, variable, &(struct usage){ 0 }, LLVMGetInitializer(variable));
    walk->depth--;
    return is_fit;
}

static bool is_collective(Value builtin)
{
    static const char *const words[] = { "barrier", "work_group_", "sub_group_", "wait_group_" };
    FOR(i, COUNT(words))
        if (strstr(ir_name(builtin), words[i]) && !strstr(ir_name(builtin), "get_"))
            return true;
    return false;
}

static bool visit_call(struct usage_walk *walk, Value function, struct usage *usage, Value call)
{
    Value callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee))
        return refuse(walk, function, LLVMIsAInlineAsm(callee) ? "inline assembly" : "a function pointer");
    if (LLVMIsDeclaration(callee)) {
        bool is_printf = strcmp(ir_name(callee), "printf") == 0; /* which a pass defines */
        usage->prints |= is_printf;
        usage->has_barriers |= is_collective(callee);
        return LLVMGetIntrinsicID(callee) || is_printf || builtins_define(ir_name(callee)) ||
               refuse_undefined(walk, function, callee);
    }
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        return job_error(walk->job, "'%s' calls '%s' with other types than it is defined with",
                         readable(walk, function), readable(walk, callee));
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)))
        return refuse(walk, function, "a variadic function");

    const struct usage *inner = descend(walk, callee) ? usage_of(walk, callee) : NULL;
    walk->depth--;
    if (!inner)
        return false;
    usage->inlined_size = MIN(usage->inlined_size + inner->inlined_size, UINT32_MAX);
    usage->size = MIN(usage->size + (inner->has_barriers ? inner->size : 0), UINT32_MAX);
    usage->has_barriers |= inner->has_barriers;
    list_add(&walk->job->arena, &usage->callees, (void *)inner);
    usage->private_size = MAX(usage->private_size, inner->private_size);
    usage->prints |= inner->prints;
    usage->has_loops |= inner->has_loops;
    usage->asks_to_unroll |= inner->asks_to_unroll;
    FOR_EACH(Value, variable, inner->local_variables)
        add_local_variable(walk, usage, variable);
    return true;
}

/* Clang takes these as extensions. */
static bool check_type(struct usage_walk *walk, Value function, Type type)
{
    if (ir_is_kind(ir_scalar_type(type), LLVMFP128TypeKind))
        return refuse(walk, function, "long double");
    return !ir_is_vector(type) || ir_part_count(type) <= MAX_VECTOR_LENGTH || refuse(walk, function, "a huge vector");
}

static bool is_unrolling_hint(Value hint)
{
    unsigned length;
    const char *name =
        LLVMIsAMDNode(hint) && ir_operand_count(hint) ? LLVMGetMDString(ir_operand(hint, 0), &length) : NULL;
    return name && memmem(name, length, ".unroll.", strlen(".unroll.")) &&
           !memmem(name, length, "disable", strlen("disable"));
}

/* A branch to an earlier block is taken to close a loop. */
static void visit_branch(struct usage_walk *walk, struct usage *usage, Value branch)
{
    Block block = LLVMGetInstructionParent(branch);
    map_put(&walk->job->arena, &walk->seen, block, block);
    FOR(i, LLVMGetNumSuccessors(branch))
        usage->has_loops |= map_get(&walk->seen, LLVMGetSuccessor(branch, i)) != NULL;
    Value hints = ir_metadata(walk->ir, branch, "llvm.loop");
    FOR(i, hints ? ir_operand_count(hints) : 0)
        usage->asks_to_unroll |= is_unrolling_hint(ir_operand(hints, i));
}

static bool visit_instruction(struct usage_walk *walk, Value function, struct usage *usage, Value inst,
                              uint64_t *frame_size)
{
    int64_t count;
    usage->inlined_size++;
    usage->size++;
    FOR(i, ir_operand_count(inst))
        if (!check_type(walk, function, LLVMTypeOf(ir_operand(inst, i))) ||
            !visit_constant(walk, function, usage, ir_operand(inst, i)))
            return false;
    switch (ir_opcode(inst)) {
    case LLVMCall:       return visit_call(walk, function, usage, inst);
    case LLVMBr:         visit_branch(walk, usage, inst); return true;
    case LLVMCallBr:     return refuse(walk, function, "inline assembly");
    case LLVMIndirectBr: return refuse(walk, function, "a computed goto");
    case LLVMSwitch:
        return LLVMGetNumSuccessors(inst) - 1 <= MAX_CASES ||
               job_error(walk->job, "'%s' needs %u case labels in one switch, but the limit is %d",
                         readable(walk, function), LLVMGetNumSuccessors(inst) - 1, MAX_CASES);
    case LLVMAlloca:
        if (!ir_constant(ir_operand(inst, 0), &count))
            return refuse(walk, function, "an array of variable length");
        *frame_size += MIN(ir_size(walk->ir, LLVMGetAllocatedType(inst)), UINT32_MAX) * MIN((uint64_t)count, INT32_MAX);
        *frame_size = MIN(*frame_size, UINT32_MAX);
        return true;
    default: return true;
    }
}

const struct usage *usage_of(struct usage_walk *walk, Value function)
{
    struct usage *usage = map_get(&walk->seen, function);
    if (usage && !usage->is_known)
        refuse(walk, function, "recursion");
    if (usage)
        return usage->is_known ? usage : NULL;

    uint64_t frame_size = 0;
    usage = NEW(&walk->job->arena, struct usage, 1);
    map_put(&walk->job->arena, &walk->seen, function, usage);
    FOR_ALL_INSTS(inst, function)
        if (!visit_instruction(walk, function, usage, inst, &frame_size))
            return NULL;
    usage->private_size += frame_size;
    usage->is_known = true;
    return usage;
}

uint64_t usage_code_size(const struct usage_walk *walk, const struct usage *usage)
{
    uint64_t size = usage->size;
    struct map seen = { 0 };
    struct list reached = { 0 };
    list_add(&walk->job->arena, &reached, (void *)usage);
    FOR_EACH(const struct usage *, caller, reached)
        FOR_EACH(struct usage *, callee, caller->callees) {
            if (map_get(&seen, callee))
                continue;
            map_put(&walk->job->arena, &seen, callee, callee);
            list_add(&walk->job->arena, &reached, callee);
            size += callee->has_barriers ? 0 : callee->size;
        }
    return size;
}
