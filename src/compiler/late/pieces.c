/* Many of LLVM's passes take more than linear time in the length of a function or of a block, its register allocator
 * and its schedulers among them. So a very long function is compiled in pieces.
 * Takes:  vector code, just inlined.
 * Leaves: calls of new functions, in place of runs of its blocks that have one entry. */
#include "compiler/late/late.h"
#include "compiler/support/cfg.h"
#include "compiler/support/llvm_gaps.h"

#include <string.h>

#define PIECE_SUFFIX "piece."

/* In instructions. Values pass between pieces through memory, which hot code should seldom have to pay for. */
enum { PIECE = 3000, HOT_PIECE = 20000, BLOCKS_IN_A_PIECE = 4 };

struct cutter {
    const struct ir *ir;
    struct cfg cfg;
    unsigned *size_before; /* by node */
    unsigned longest;
};

static void split_long_blocks(const struct ir *ir, Value function, unsigned longest)
{
    struct list cuts = { 0 };
    Value start = ir_after_allocas(function);
    list_add(ir->arena, &cuts, start);
    FOR_BLOCKS(block, function) {
        unsigned size = 0;
        FOR_INSTS(inst, block)
            if (ir_opcode(inst) != LLVMPHI && ir_opcode(inst) != LLVMAlloca && ++size % longest == 0)
                list_add(ir->arena, &cuts, inst);
    }
    FOR_EACH(Value, cut, cuts)
        LLVMBuildBr(ir->b, ir_split_before(ir, cut));
}

/* The end of the node, or of the loop that it heads. */
static unsigned unit_end(const struct cutter *c, unsigned index)
{
    return node_is_header(c->cfg.nodes[index]) ? c->cfg.nodes[index]->loop->end : index + 1;
}

static unsigned size_of(const struct cutter *c, unsigned first, unsigned end)
{
    return c->size_before[end] - c->size_before[first];
}

static void make_piece(const struct cutter *c, unsigned first, unsigned end)
{
    Block *blocks = NEW(c->ir->arena, Block, end - first);
    FOR(i, end - first)
        blocks[i] = c->cfg.nodes[first + i]->block;
    Value piece = llvm_extract_blocks(blocks, end - first, PIECE_SUFFIX);
    if (!piece)
        return;
    ir_remove_attribute(piece, LLVMAttributeFunctionIndex, "alwaysinline");
    ir_add_attribute(c->ir, piece, LLVMAttributeFunctionIndex, "noinline", 0);
}

static void cut_between(const struct cutter *c, unsigned first, unsigned limit)
{
    for (unsigned end; first < limit; first = end) {
        end = unit_end(c, first);
        if (size_of(c, first, end) > c->longest) {
            cut_between(c, first + 1, end);
            continue;
        }
        while (end < limit && c->cfg.nodes[end]->dominator->index >= first &&
               size_of(c, first, unit_end(c, end)) <= c->longest)
            end = unit_end(c, end);
        if (size_of(c, first, end) >= c->longest / BLOCKS_IN_A_PIECE)
            make_piece(c, first, end);
    }
}

static void cut_function(const struct ir *ir, Value function, bool is_hot)
{
    struct cutter c = { ir, .longest = is_hot ? HOT_PIECE : PIECE };
    if (ir_length(function) < 2 * c.longest)
        return;
    ir_optimize(ir, function, "sroa,adce");
    if (ir_length(function) < 2 * c.longest)
        return;
    make_loops_canonical(ir, function);
    split_long_blocks(ir, function, c.longest / BLOCKS_IN_A_PIECE);
    c.cfg = cfg_build(ir, function);
    c.size_before = NEW(ir->arena, unsigned, c.cfg.count);
    FOR(i, c.cfg.count - 1) {
        c.size_before[i + 1] = c.size_before[i];
        FOR_INSTS(inst, c.cfg.nodes[i]->block)
            c.size_before[i + 1]++;
    }
    cut_between(&c, 1, c.cfg.count - 1);
}

void cut_long_functions(const struct ir *ir, bool is_hot)
{
    FOR_FUNCTIONS(function, ir->module)
        if (!LLVMIsDeclaration(function) && !strstr(ir_name(function), "." PIECE_SUFFIX))
            cut_function(ir, function, is_hot);
}
