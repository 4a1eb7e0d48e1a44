#include "compiler/analysis/counted.h"

#include <stdlib.h>

enum { DEEPEST = 6, LONGEST_STEP = 1 << 20, MOST_ACCESSES = 64 };

static bool is_inside(const struct counted_loop *c, Value value)
{
    return is_in_loop(c->cfg, c->loop, value);
}

bool may_be_counted_loop(const struct cfg *cfg, const struct loop *loop)
{
    for (unsigned i = loop->header->index; i < loop->end; i++) {
        const struct node *node = cfg->nodes[i];
        bool leaves = false, is_last = i == loop->end - 1;
        FOR_EACH(struct node *, succ, node->succs)
            leaves |= !loop_contains(loop, succ);
        if (node->loop != loop || leaves != is_last || list_has(&node->succs, loop->header) != is_last)
            return false;
        FOR_INSTS(inst, node->block)
            if (ir_is_plain_access(inst) ? LLVMGetVolatile(inst) : ir_has_effect(inst))
                return false;
    }
    return true;
}

static bool is_multiply_add(Value inst)
{
    return ir_calls(inst, "llvm.fma.") || ir_calls(inst, "llvm.fmuladd.");
}

Value neutral_term(const struct ir *ir, Value inst, unsigned operand)
{
    Type type = LLVMTypeOf(inst);
    if (!ir_is_scalar(type) || ir_bits(type) < 8)
        return NULL;
    if (is_multiply_add(inst))
        return LLVMConstReal(type, operand ? 0.0 : -0.0);
    if (ir_calls(inst, "llvm.smin.") || ir_calls(inst, "llvm.smax.")) {
        Value least = ir_shl(ir, ir_const(type, 1), ir_const(type, ir_bits(type) - 1));
        return ir_calls(inst, "llvm.smax.") ? least : ir_not(ir, least);
    }
    if (ir_calls(inst, "llvm.umin.") || ir_calls(inst, "llvm.umax."))
        return ir_const(type, ir_calls(inst, "llvm.umin.") ? -1 : 0);
    switch (ir_opcode(inst)) {
    case LLVMFAdd: return LLVMConstReal(type, -0.0);
    case LLVMFMul: return LLVMConstReal(type, 1);
    case LLVMMul:  return ir_const(type, 1);
    case LLVMAnd:  return ir_const(type, -1);
    case LLVMFSub:
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMXor:  return LLVMConstNull(type);
    default:       return NULL;
    }
}

/* Returns the sum's state after `inst`. */
static Value follow(const struct ir *ir, struct counted_loop *c, struct carried *sum, Value inst, Value state)
{
    unsigned terms = is_multiply_add(inst) ? 2 : 1, uses = 0, at = 0;
    if (!neutral_term(ir, inst, 0))
        return state;
    FOR(i, terms + 1)
        if (ir_operand(inst, i) == state)
            uses++, at = i;
    bool subtracts = ir_opcode(inst) == LLVMSub || ir_opcode(inst) == LLVMFSub;
    if (uses != 1 || (terms == 2 ? at != 2 : subtracts && at))
        return state;
    Value choice = ir_only_user(inst);
    if (!choice || ir_opcode(choice) != LLVMSelect ||
        LLVMGetInstructionParent(choice) != LLVMGetInstructionParent(inst) ||
        ir_operand(choice, ir_operand(choice, 1) == inst ? 2 : 1) != state)
        choice = NULL;
    struct link *link = NEW(ir->arena, struct link, 1);
    *link = (struct link){ inst, at, terms, choice };
    list_add(ir->arena, &sum->links, link);
    map_put(ir->arena, &c->sum_of, inst, sum);
    map_put(ir->arena, &c->sum_of, choice ? choice : inst, sum);
    return choice ? choice : inst;
}

/* `states` has the state at the end of each earlier node. NULL if they do not meet in one. */
static Value state_at_start(const struct counted_loop *c, const struct node *node, const Value *states)
{
    unsigned first = c->loop->header->index;
    FOR_PHIS(phi, node->block) {
        bool joins = true;
        FOR_EACH(struct node *, pred, node->preds)
            joins &= ir_incoming(phi, pred->block) == states[pred->index - first];
        if (joins)
            return phi;
    }
    Value common = states[((struct node *)node->preds.items[0])->index - first];
    FOR_EACH(struct node *, pred, node->preds)
        common = states[pred->index - first] == common ? common : NULL;
    return common;
}

/* On each way through a pass, every link that runs must count. */
static bool find_links(const struct ir *ir, struct counted_loop *c, struct carried *sum)
{
    unsigned first = c->loop->header->index, count = c->loop->end - first;
    Value *states = NEW(ir->arena, Value, count);
    FOR(i, count) {
        const struct node *node = c->cfg->nodes[first + i];
        if (!(states[i] = i ? state_at_start(c, node, states) : sum->phi))
            return false;
        map_put(ir->arena, &c->sum_of, states[i], sum);
        FOR_INSTS(inst, node->block)
            states[i] = follow(ir, c, sum, inst, states[i]);
    }
    return sum->links.count && states[count - 1] == sum->next;
}

static bool classify(const struct ir *ir, struct counted_loop *c, struct carried *carried)
{
    Value phi = carried->phi, next = carried->next;
    LLVMOpcode opcode = ir_opcode(next);
    bool by_constant = (opcode == LLVMAdd || opcode == LLVMLShr) && ir_operand(next, 0) == phi &&
                       ir_constant(ir_operand(next, 1), &carried->step);
    carried->kind = opcode == LLVMLShr ? SHIFTED : COUNTER;
    if (by_constant || (opcode == LLVMGetElementPtr && ir_strip_offsets(ir, next, &carried->step) == phi))
        return carried->step && carried->step > -LONGEST_STEP && carried->step < LONGEST_STEP &&
               ir_bits(LLVMTypeOf(phi)) >= 8;
    carried->kind = SUM;
    return find_links(ir, c, carried);
}

/* Only the last state of a sum or of a counter may leave the loop, and nothing may look at a sum before. */
static bool keeps_to_itself(const struct counted_loop *c, Value inst)
{
    const struct carried *sum = map_get(&c->sum_of, inst);
    bool is_last = false;
    FOR_EACH(struct carried *, carried, c->carried)
        is_last |= carried->next == inst && carried->kind != SHIFTED;
    FOR_USES(use, inst) {
        Value user = LLVMGetUser(use);
        if (is_inside(c, user) ? sum && map_get(&c->sum_of, user) != sum : !is_last)
            return false;
    }
    return true;
}

static bool has_own_terms(const struct counted_loop *c, const struct link *link)
{
    FOR(i, link->terms + 1)
        if (i != link->sum_at && map_get(&c->sum_of, ir_operand(link->inst, i)))
            return false;
    return true;
}

static bool has_scalar_form(Value inst)
{
    if (ir_is_plain_access(inst))
        return ir_is_scalar(ir_access_type(inst));
    return LLVMIsATerminatorInst(inst) ||
           (ir_opcode(inst) == LLVMPHI ? ir_is_scalar(LLVMTypeOf(inst)) : has_vector_form(inst));
}

static bool find_test(struct counted_loop *c)
{
    static const unsigned char opposites[] = {
        [LLVMIntEQ] = LLVMIntNE,   [LLVMIntNE] = LLVMIntEQ,   [LLVMIntUGT] = LLVMIntULE, [LLVMIntUGE] = LLVMIntULT,
        [LLVMIntULT] = LLVMIntUGE, [LLVMIntULE] = LLVMIntUGT, [LLVMIntSGT] = LLVMIntSLE, [LLVMIntSGE] = LLVMIntSLT,
        [LLVMIntSLT] = LLVMIntSGE, [LLVMIntSLE] = LLVMIntSGT,
    };
    Value branch = LLVMGetBasicBlockTerminator(c->latch), test = LLVMGetCondition(branch);
    if (ir_opcode(test) != LLVMICmp || is_inside(c, ir_operand(test, 1)))
        return false;
    bool stays = LLVMGetSuccessor(branch, 0) == c->loop->header->block;
    c->exit = LLVMGetSuccessor(branch, stays);
    c->tested = ir_operand(test, 0), c->bound = ir_operand(test, 1);
    c->predicate = stays ? LLVMGetICmpPredicate(test) : opposites[LLVMGetICmpPredicate(test)];
    FOR_EACH(struct carried *, carried, c->carried)
        if (carried->kind == COUNTER && (carried->phi == c->tested || carried->next == c->tested))
            c->counter = carried;
    if (!c->counter || !ir_is_kind(LLVMTypeOf(c->tested), LLVMIntegerTypeKind) || ir_bits(LLVMTypeOf(c->tested)) > 64)
        return false;
    int64_t step = c->counter->step, bound;
    bool rises = c->predicate == LLVMIntSLT || c->predicate == LLVMIntULT;
    bool falls = c->predicate == LLVMIntSGT || c->predicate == LLVMIntUGT;
    /* A longer step must not be able to jump over the end of its type. */
    bool is_far_from_end = rises && ir_bits(LLVMTypeOf(c->tested)) >= 32 && ir_constant(c->bound, &bound) &&
                           bound >= 0 && bound < SMALL_OBJECT;
    return (llabs(step) == 1 || is_far_from_end) && (c->predicate == LLVMIntNE || (step > 0 ? rises : falls));
}

/* Whether a number or an address grows by the same in each pass, but for wrapping around. */
static bool has_exact_growth(const struct item *item, const struct counted_loop *c, Value value, int64_t *growth,
                             unsigned depth)
{
    int64_t x = 0, y = 0, by = 0;
    *growth = 0;
    if (!is_inside(c, value))
        return true;
    FOR_EACH(struct carried *, carried, c->carried)
        if (carried->phi == value)
            return *growth = carried->step, carried->kind == COUNTER && ir_bits(LLVMTypeOf(value)) >= 32;
    LLVMOpcode opcode = ir_opcode(value);
    if (!depth || ir_bits(LLVMTypeOf(value)) < 32 || opcode == LLVMPHI ||
        !has_exact_growth(item, c, ir_operand(value, 0), &x, depth - 1))
        return false;
    if (opcode == LLVMGetElementPtr) {
        struct address address = address_of(item, value, 1);
        FOR_EACH(struct term *, term, address.terms) {
            if (term->scale >= LONGEST_STEP || !has_exact_growth(item, c, term->value, &y, depth - 1))
                return false;
            x += y * term->scale;
        }
    } else if (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(value))) {
        if (!has_exact_growth(item, c, ir_operand(value, 1), &y, depth - 1))
            return false;
        x += opcode == LLVMSub ? -y : y;
    } else if (opcode == LLVMMul || opcode == LLVMShl) {
        if (!ir_constant(ir_operand(value, 1), &by) || by < 0 || by >= (opcode == LLVMShl ? 20 : LONGEST_STEP))
            return false;
        x *= opcode == LLVMShl ? 1 << by : by;
    } else if (opcode != LLVMSExt && opcode != LLVMZExt && opcode != LLVMTrunc && opcode != LLVMAddrSpaceCast) {
        return false;
    }
    *growth = x;
    return llabs(x) < LONGEST_STEP;
}

static bool may_meet_in_other_pass(const struct item *item, const struct counted_loop *c, Value store, Value other,
                                   unsigned lanes)
{
    const struct ir *ir = item->ir;
    if (are_in_different_objects(ir, store, other))
        return false;
    struct address x = address_in_detail(item, ir_address(store)), y = address_in_detail(item, ir_address(other));
    int64_t growth, size = (int64_t)ir_size(ir, ir_access_type(store)),
                    other_size = (int64_t)ir_size(ir, ir_access_type(other));
    if (!differ_by_constant(&x, &y) || !has_exact_growth(item, c, ir_address(store), &growth, DEEPEST))
        return true;
    for (int64_t passes = 1 - (int64_t)lanes; passes < lanes; passes++) {
        int64_t distance = (int64_t)((uint64_t)y.offset - x.offset + passes * growth);
        if (passes && distance < size && distance > -other_size)
            return true;
    }
    return false;
}

static bool has_separate_passes(const struct item *item, const struct counted_loop *c, unsigned lanes)
{
    struct list accesses = { 0 };
    for (unsigned i = c->loop->header->index; i < c->loop->end; i++)
        FOR_INSTS(inst, c->cfg->nodes[i]->block) {
            if (!keeps_to_itself(c, inst) || !has_scalar_form(inst))
                return false;
            if (ir_is_plain_access(inst))
                list_add(item->ir->arena, &accesses, inst);
        }
    FOR_EACH(struct carried *, carried, c->carried)
        FOR_EACH(struct link *, link, carried->links)
            if (!has_own_terms(c, link))
                return false;
    FOR_EACH(Value, store, accesses)
        FOR(i, ir_opcode(store) == LLVMStore ? accesses.count : 0)
            if (i == MOST_ACCESSES || may_meet_in_other_pass(item, c, store, accesses.items[i], lanes))
                return false;
    return true;
}

struct counted_loop *as_counted_loop(const struct item *item, const struct cfg *cfg, const struct loop *loop,
                                     unsigned lanes)
{
    const struct ir *ir = item->ir;
    if (!may_be_counted_loop(cfg, loop))
        return NULL;
    struct counted_loop *c = NEW(ir->arena, struct counted_loop, 1);
    c->cfg = cfg, c->loop = loop;
    c->before = loop->header->dominator->block, c->latch = cfg->nodes[loop->end - 1]->block;
    FOR_PHIS(phi, loop->header->block) {
        struct carried *carried = NEW(ir->arena, struct carried, 1);
        *carried = (struct carried){ phi, ir_incoming(phi, c->latch) };
        list_add(ir->arena, &c->carried, carried);
        if (!classify(ir, c, carried))
            return NULL;
    }
    return find_test(c) && has_separate_passes(item, c, lanes) ? c : NULL;
}
