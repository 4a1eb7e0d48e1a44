/* Writes the control flow that linearize.c planned. Masks and phis travel in variables, which LLVM later turns
 * into registers; every other value is still dominated by its definition. */
#include "compiler/emit/widen.h"

#include <llvm-c/DebugInfo.h>

struct flow {
    struct widener w;
    Value entry_mask[MAX_COPIES];
    struct place {
        Block block;
        Value mask[MAX_COPIES]; /* variables, unless the block is converged */
    } *places;                  /* by node */
    const struct loop *common;  /* the loop whose passes with all lanes are being written, or NULL */
    Block masked_header;        /* where that goes on once a lane has left */
    struct map phis;            /* a phi -> struct wide of variables */
};

void bet_on(struct widener *w, Value condition)
{
    if (!w->give_up)
        w->give_up = LLVMAppendBasicBlockInContext(w->ir->context, w->function, "give_up");
    Block won = ir_new_block(w->ir, "won");
    ir_branch(w->ir, condition, won, w->give_up, LIKELY);
    ir_at_end(w->ir, won);
}

static void declare_phi(struct flow *f, Value phi)
{
    const struct widener *w = &f->w;
    enum shape_kind kind = shape_of(w->analysis, phi).kind;
    struct wide *variables = NEW(w->ir->arena, struct wide, 1);
    map_put(w->ir->arena, &f->phis, phi, variables);
    FOR(row, kind == VARYING ? 0 : rows_of(w, phi)) {
        variables->base[row] = ir_variable(w->ir, LLVMTypeOf(phi));
        variables->valid[row] = kind == PROBABLE ? ir_variable(w->ir, w->ir->i1) : NULL;
    }
    bool has_pairs = is_paired(w, phi);
    Type type = has_pairs ? LLVMVectorType(LLVMTypeOf(phi), 2 * w->tile.lanes) : wide_type(w, LLVMTypeOf(phi));
    FOR(i, kind == AFFINE ? 0 : rows_of(w, phi) * w->tile.vectors >> has_pairs)
        variables->vector[i] = ir_variable(w->ir, type);
}

static void read_phi(struct flow *f, Value phi)
{
    const struct wide *variables = map_get(&f->phis, phi);
    struct wide *wide = define_wide(&f->w, phi);
    FOR(row, MAX_ROWS) {
        wide->base[row] = variables->base[row] ? ir_get(f->w.ir, variables->base[row]) : NULL;
        wide->valid[row] = variables->valid[row] ? ir_get(f->w.ir, variables->valid[row]) : NULL;
    }
    bool has_pairs = is_paired(&f->w, phi);
    for (size_t i = 0; i < MAX_COPIES && variables->vector[i]; i++)
        if (has_pairs)
            split_pair(&f->w, ir_get(f->w.ir, variables->vector[i]), &wide->vector[2 * i]);
        else
            wide->vector[i] = ir_get(f->w.ir, variables->vector[i]);
}

/* `masks`: the lanes to write, where others may be waiting; else NULL. */
static void write_phi(struct flow *f, Value phi, Value value, const Value *masks)
{
    const struct widener *w = &f->w;
    const struct wide *variables = map_get(&f->phis, phi);
    for (unsigned row = 0; row < MAX_ROWS && variables->base[row]; row++) {
        Value valid = valid_of(w, value, row);
        ir_set(w->ir, variables->base[row], base_of(w, value, row));
        if (variables->valid[row])
            ir_set(w->ir, variables->valid[row], valid ? valid : ir_const(w->ir->i1, true));
    }
    bool has_pairs = is_paired(w, phi); /* then no others are waiting */
    for (unsigned i = 0; i < MAX_COPIES && variables->vector[i]; i++) {
        Value variable = variables->vector[i], vector = has_pairs ? pair_of(w, value, 2 * i) : vector_of(w, value, i);
        ir_set(w->ir, variable, masks ? blend(w, masks[i], vector, ir_get(w->ir, variable)) : vector);
    }
}

static const struct set *waiting_at(const struct flow *f, const struct node *node)
{
    return &f->w.analysis->plans[node->index].waiting;
}

/* Hands the lanes in `masks` to the block at the end of an edge. All running lanes write its phis, which saves a mask:
 * those that go elsewhere write them again if they ever arrive. */
static void send_lanes(struct flow *f, const struct node *from, const struct node *to, const Value *masks)
{
    const struct widener *w = &f->w;
    bool joins_others = set_has(waiting_at(f, from), to->index);
    if (!to->block)
        return;
    FOR_PHIS(phi, to->block)
        write_phi(f, phi, ir_incoming(phi, from->block), joins_others ? w->mask : NULL);
    FOR(copy, is_converged(w->analysis, to) ? 0 : w->copies) {
        Value variable = f->places[to->index].mask[copy];
        Value lanes = masks[copy] ? masks[copy] : ir_const(LLVMGetAllocatedType(variable), true);
        ir_set(w->ir, variable, joins_others ? ir_or(w->ir, ir_get(w->ir, variable), lanes) : lanes);
    }
}

static void clear_place(struct flow *f, const struct node *node)
{
    const struct ir *ir = f->w.ir;
    if (!node->block)
        return;
    FOR(copy, is_converged(f->w.analysis, node) ? 0 : f->w.copies)
        ir_set(ir, f->places[node->index].mask[copy], LLVMConstNull(wide_type(&f->w, ir->i1)));
    FOR_PHIS(phi, node->block) /* or the last iteration's values would stay alive */
        write_phi(f, phi, LLVMGetPoison(LLVMTypeOf(phi)), NULL);
}

/* Goes on with the first block at which lanes may be waiting. Blocks that others could have left lanes at, on
 * other paths to there, start empty. */
static void jump(struct flow *f, const struct node *from, struct node *const *targets, unsigned count)
{
    const struct ir *ir = f->w.ir;
    struct node **nodes = f->w.analysis->cfg.nodes;
    unsigned next = next_node(f->w.analysis, from, targets, count);
    const struct set *waiting = waiting_at(f, nodes[next]);
    FOR(i, waiting->count) {
        bool is_filled = set_has(waiting_at(f, from), waiting->items[i]);
        FOR(t, count)
            is_filled |= targets[t]->index == waiting->items[i];
        if (!is_filled)
            clear_place(f, nodes[waiting->items[i]]);
    }
    LLVMBuildBr(ir->b, f->places[next].block);
}

/* How likely a conditional branch is to take its first edge. */
static enum likelihood likelihood_of(const struct ir *ir, Value branch)
{
    enum { DECISIVE = 50 };
    Value weights = ir_metadata(ir, branch, "prof");
    if (!weights || LLVMGetNumSuccessors(branch) != 2)
        return EVEN;
    unsigned count = ir_operand_count(weights);
    uint64_t yes = LLVMConstIntGetZExtValue(ir_operand(weights, count - 2)),
             no = LLVMConstIntGetZExtValue(ir_operand(weights, count - 1));
    return yes > DECISIVE * no ? LIKELY : no > DECISIVE * yes ? UNLIKELY : EVEN;
}

static void skip_if_empty(struct flow *f, const struct node *node)
{
    const struct ir *ir = f->w.ir;
    const struct node *pred = node->preds.items[0];
    enum likelihood first_edge =
        node->preds.count == 1 ? likelihood_of(ir, LLVMGetBasicBlockTerminator(pred->block)) : EVEN;
    bool is_rare = first_edge == (pred->succs.items[0] == node ? UNLIKELY : LIKELY);
    Block body = ir_new_block(ir, "active"), skip = ir_new_block(ir, "skip");
    ir_branch(ir, any_lane(&f->w, f->w.mask, f->w.copies), body, skip, is_rare ? UNLIKELY : EVEN);
    ir_at_end(ir, skip);
    jump(f, node, NULL, 0);
    ir_at_end(ir, body);
}

static void write_branch(struct flow *f, const struct node *node, Value terminator)
{
    struct widener *w = &f->w;
    const struct ir *ir = w->ir;
    struct node *const *succs = (struct node *const *)node->succs.items;
    if (w->results && ir_opcode(terminator) == LLVMRet)
        keep_results(w, ir_operand(terminator, 0));
    if (node->succs.count == 1 || succs[0] == succs[1]) {
        send_lanes(f, node, succs[0], w->mask);
        jump(f, node, succs, 1);
        return;
    }
    Value condition = LLVMGetCondition(terminator);
    if (w->analysis->plans[node->index].diverges) {
        Value masks[2][MAX_COPIES];
        FOR(copy, w->copies) {
            Value taken = LLVMBuildFreeze(ir->b, vector_of(w, condition, copy), ""); /* idle lanes may hold poison */
            masks[0][copy] = w->mask[copy] ? ir_and(ir, w->mask[copy], taken) : taken;
            masks[1][copy] = w->mask[copy] ? ir_and(ir, w->mask[copy], ir_not(ir, taken)) : ir_not(ir, taken);
        }
        FOR(i, 2)
            send_lanes(f, node, succs[i], masks[i]);
        jump(f, node, succs, 2);
        return;
    }
    Block no = ir_new_block(ir, ""), edges[] = { ir_new_block(ir, ""), no };
    ir_branch(ir, base_of(w, condition, 0), edges[0], edges[1], likelihood_of(ir, terminator));
    FOR(i, 2) {
        ir_at_end(ir, edges[i]);
        send_lanes(f, node, succs[i], w->mask);
        jump(f, node, succs + i, 1);
    }
}

/* Whether all lanes of the tile find a condition to be `wanted`. */
static Value all_agree(const struct widener *w, Value condition, bool wanted)
{
    const struct ir *ir = w->ir;
    bool is_scalar_test = shape_of(w->analysis, condition).kind != VARYING;
    Value all = NULL;
    FOR(i, is_scalar_test ? rows_of(w, condition) : w->copies) {
        Value found = LLVMBuildFreeze(ir->b, (is_scalar_test ? base_of : vector_of)(w, condition, i), "");
        found = ir_both(ir, is_scalar_test ? valid_of(w, condition, i) : NULL, wanted ? found : ir_not(ir, found));
        all = all ? ir_and(ir, all, found) : found;
    }
    return is_scalar_test ? all : all_lanes(w, all);
}

static void repeat_with_all_lanes(struct flow *f, const struct node *latch, Value branch)
{
    const struct ir *ir = f->w.ir;
    const struct node *header = f->common->header;
    Block some = ir_new_block(ir, "some"), all = ir_new_block(ir, "all");
    ir_branch(ir, all_agree(&f->w, LLVMGetCondition(branch), latch->succs.items[0] == header), all, some, EVEN);
    ir_at_end(ir, all);
    send_lanes(f, latch, header, f->w.mask);
    LLVMBuildBr(ir->b, f->places[header->index].block);
    ir_at_end(ir, some);
    f->places[header->index].block = f->masked_header;
}

static bool has_all_lanes(const struct flow *f, const struct node *node)
{
    const struct set *waiting = waiting_at(f, node);
    return f->common && (!waiting->count || waiting->items[0] >= f->common->end);
}

static Value mask_at(const struct flow *f, const struct node *node, unsigned copy)
{
    return is_converged(f->w.analysis, node) ? f->entry_mask[copy] : ir_get(f->w.ir, f->places[node->index].mask[copy]);
}

static void write_block(struct flow *f, const struct node *node)
{
    struct widener *w = &f->w;
    ir_at_end(w->ir, f->places[node->index].block);
    FOR(copy, w->copies)
        w->mask[copy] = has_all_lanes(f, node) ? NULL : mask_at(f, node, copy);
    if (!has_all_lanes(f, node) && is_skipped_when_empty(w->analysis, node))
        skip_if_empty(f, node);

    FOR_INSTS(inst, node->block) {
        LLVMSetCurrentDebugLocation2(w->ir->b, LLVMInstructionGetDebugLoc(inst));
        if (f->common && node->index == f->common->end - 1 && LLVMIsATerminatorInst(inst))
            repeat_with_all_lanes(f, node, inst);
        if (ir_opcode(inst) == LLVMPHI)
            read_phi(f, inst);
        else if (LLVMIsATerminatorInst(inst))
            write_branch(f, node, inst);
        else if (!ir_is_plain_access(inst))
            widen_operation(w, inst);
        else
            (ir_opcode(inst) == LLVMLoad ? widen_load : widen_store)(w, inst);
    }
}

/* Writes the loop for as long as all lanes run it. Its values leave through phis, so the masked copy can follow. */
static void write_common_passes(struct flow *f, const struct loop *loop)
{
    const struct ir *ir = f->w.ir;
    unsigned first = loop->header->index, count = loop->end - first;
    ir_at_end(ir, f->places[first].block);
    Value present = NULL;
    FOR(copy, f->w.copies)
        present = present ? ir_and(ir, present, mask_at(f, loop->header, copy)) : mask_at(f, loop->header, copy);
    Block *masked = NEW(ir->arena, Block, count);
    f->masked_header = f->places[first].block = ir_new_block(ir, "masked");
    for (unsigned i = count; i--;) {
        masked[i] = f->places[first + i].block;
        f->places[first + i].block = ir_new_block(ir, "common");
    }
    ir_branch(ir, all_lanes(&f->w, present), f->places[first].block, f->masked_header, EVEN);
    f->common = loop;
    FOR(i, count)
        write_block(f, f->w.analysis->cfg.nodes[first + i]);
    f->common = NULL;
    FOR(i, count)
        f->places[first + i].block = masked[i];
}

/* A vector starts at a multiple of its lanes, which lets LLVM fold the low bits of ids. */
static Value with_known_zeros(const struct widener *w, unsigned index, Value param)
{
    unsigned axis = w->tile.axis, multiple = w->analysis->scope == WHOLE_TILE ? tile_columns(w->tile) : w->tile.lanes;
    uint64_t offset, group;
    if (index == ITEM_GLOBAL_X + axis && !w->item->linear &&
        known_box_field(w->item, offsetof(struct ndrange, offset[axis]), &offset) &&
        known_box_field(w->item, offsetof(struct ndrange, local_size[axis]), &group))
        multiple |= offset | group;
    else if (index != ITEM_X + axis && index != ITEM_LANE)
        return param;
    return ir_and(w->ir, param, ir_const(LLVMTypeOf(param), -(int64_t)(multiple & -multiple)));
}

static void define_parameters(struct flow *f)
{
    struct widener *w = &f->w;
    const struct ir *ir = w->ir;
    Value extra = LLVMGetParam(w->function, ITEM_PARAMS);
    FOR(i, ITEM_PARAMS) {
        Value scalar = LLVMGetParam(w->analysis->function, i), param = LLVMGetParam(w->function, i);
        struct wide *wide = define_wide(w, scalar);
        wide->base[0] = param = with_known_zeros(w, i, param);
        for (unsigned row = 1; row < rows_of(w, scalar); row++)
            wide->base[row] = i == ITEM_FRAME ? ir_offset(ir, wide->base[row - 1], extra)
                                              : LLVMBuildNSWAdd(ir->b, param, ir_const(LLVMTypeOf(param), row), "");
    }
    if (w->analysis->scope == ONE_VECTOR && !fills_rows_with(w->item, w->tile, w->tile.lanes))
        f->entry_mask[0] = ir_compare(ir, LLVMIntSLT, ir_ramp(ir->i32, w->tile.lanes, 0, 1), broadcast(w, extra));
}

static void declare_places(struct flow *f)
{
    const struct widener *w = &f->w;
    const struct cfg *cfg = &w->analysis->cfg;
    f->places = NEW(w->ir->arena, struct place, cfg->count);
    FOR(i, cfg->count) {
        const struct node *node = cfg->nodes[i];
        f->places[i].block = LLVMAppendBasicBlockInContext(w->ir->context, w->function, "");
        FOR(copy, is_converged(w->analysis, node) ? 0 : w->copies)
            f->places[i].mask[copy] = ir_variable(w->ir, wide_type(w, w->ir->i1));
        if (node->block)
            FOR_PHIS(phi, node->block)
                declare_phi(f, phi);
    }
}

/* Leaves the builder where the function returns. */
static struct widener write_body(const struct analysis *a, const struct plan *plan, Value function, Value results)
{
    const struct ir *ir = a->ir;
    struct flow f = { { a->item, ir, a, plan, a->tile, a->tile.vectors * a->tile.rows, function,
                        keeps_own_types(a->item, a->tile), gathers_from_buffers(a), .results = results } };
    define_parameters(&f);
    receive_arguments(&f.w);
    declare_places(&f);
    LLVMBuildBr(ir->b, f.places[0].block);
    FOR(i, a->cfg.count - 1) {
        const struct node *node = a->cfg.nodes[i];
        if (node_is_header(node) && has_common_passes(a, node->loop))
            write_common_passes(&f, node->loop);
        write_block(&f, node);
    }
    ir_at_end(ir, f.places[a->cfg.count - 1].block);
    return f.w;
}

Value widen(const struct analysis *a, const struct plan *plan, bool *has_bets)
{
    const struct ir *ir = a->ir;
    bool whole = a->scope == WHOLE_TILE;
    Value function =
        define_like(ir, a->function, scope_name(a->scope), whole ? ir->i1 : ir->none, TYPES(whole ? ir->i64 : ir->i32));
    Block give_up = write_body(a, plan, function, NULL).give_up;
    LLVMBuildRet(ir->b, whole ? ir_const(ir->i1, true) : NULL);
    if (give_up) {
        ir_at_end(ir, give_up);
        LLVMBuildRet(ir->b, ir_const(ir->i1, false));
    }
    *has_bets = give_up;
    guard_divisions(ir, function);
    return function;
}

void widen_routine(const struct analysis *a, const struct plan *plan, Value into)
{
    const struct ir *ir = a->ir;
    Type type = LLVMGetReturnType(LLVMGlobalGetValueType(into));
    Value results = type == ir->none ? NULL : ir_variable(ir, type);
    write_body(a, plan, into, results);
    LLVMBuildRet(ir->b, results ? ir_get(ir, results) : NULL);
    guard_divisions(ir, into);
}
