/* Some processors compute any bitwise function of three vectors in one instruction. LLVM only joins two operations that
 * nothing else uses, so a hash's majority function takes three. This maps logic as tools for FPGAs do: it lists the
 * cuts of each operation, and takes the one with the least area flow (Manohararajah et al., 2006).
 * Takes:  optimized vector code; no pass that combines instructions may follow. */
#include "compiler/late/late.h"

#include <stdio.h>
#include <sys/param.h>

enum { INPUTS = 3, MOST_CUTS = 12, NARROWEST_BITS = 128 };

/* Each input's own truth table. */
static const uint8_t columns[INPUTS] = { 0xF0, 0xCC, 0xAA };

/* A way to compute a value in one instruction. */
struct cut {
    Value inputs[INPUTS];
    unsigned count;
    uint8_t table;
    double cost; /* in instructions, with a share of those that make the inputs */
};

struct gate {
    struct cut cuts[MOST_CUTS]; /* the first is the value itself, the second its own instruction */
    unsigned count, best;
    double share; /* what each user pays for having it as an input */
};

struct mapper {
    const struct ir *ir;
    unsigned vector_bits;
    struct map gates; /* an instruction of the current block -> struct gate */
};

static bool is_all_ones(Value value)
{
    return value == LLVMConstAllOnes(LLVMTypeOf(value));
}

/* Other constants stay in LLVM's sight, since it learns which bits are zero from them. */
static bool is_gate(Value value)
{
    LLVMOpcode opcode = ir_opcode(value);
    Type type = LLVMTypeOf(value);
    if ((opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor) || !ir_is_vector(type))
        return false;
    unsigned element = ir_bits(LLVMGetElementType(type)), bits = element * LLVMGetVectorSize(type);
    return element >= 8 && bits >= NARROWEST_BITS && !(bits & (bits - 1)) && !LLVMIsAConstant(ir_operand(value, 0)) &&
           (!LLVMIsAConstant(ir_operand(value, 1)) || is_all_ones(ir_operand(value, 1)));
}

static struct cut as_input(Value value)
{
    return is_all_ones(value) ? (struct cut){ .table = 0xFF } : (struct cut){ { value }, 1, columns[0] };
}

/* Adds the inputs of `part` to `whole`, and gives its table in terms of those. False if there are too many. */
static bool absorb(struct cut *whole, const struct cut *part, uint8_t *table)
{
    uint8_t moved[INPUTS] = { 0 };
    FOR(i, part->count) {
        unsigned at = 0;
        while (at < whole->count && whole->inputs[at] != part->inputs[i])
            at++;
        if (at == INPUTS)
            return false;
        whole->inputs[at] = part->inputs[i];
        whole->count = MAX(whole->count, at + 1);
        moved[i] = columns[at];
    }
    *table = 0;
    FOR(row, 8) {
        unsigned old_row = 0;
        FOR(i, INPUTS)
            old_row = old_row << 1 | (moved[i] >> row & 1);
        *table |= (part->table >> old_row & 1) << row;
    }
    return true;
}

static void add_cut(const struct mapper *m, struct gate *gate, LLVMOpcode opcode, const struct cut *x,
                    const struct cut *y)
{
    struct cut cut = { .cost = 1 };
    uint8_t left, right;
    if (gate->count == MOST_CUTS || !absorb(&cut, x, &left) || !absorb(&cut, y, &right))
        return;
    cut.table = opcode == LLVMAnd ? left & right : opcode == LLVMOr ? left | right : left ^ right;
    FOR(i, cut.count) {
        const struct gate *source = map_get(&m->gates, cut.inputs[i]);
        cut.cost += source ? source->share : 0;
    }
    if (!gate->best || cut.cost < gate->cuts[gate->best].cost)
        gate->best = gate->count;
    gate->cuts[gate->count++] = cut;
}

/* Nothing, if the value has to be made in any case. */
static double share_of(Value inst, double cost)
{
    unsigned users = 0;
    FOR_USES(use, inst) {
        Value user = LLVMGetUser(use);
        if (!is_gate(user) || LLVMGetInstructionParent(user) != LLVMGetInstructionParent(inst))
            return 0;
        users++;
    }
    return cost / MAX(users, 1);
}

static struct gate gate_of(const struct mapper *m, Value value)
{
    const struct gate *gate = map_get(&m->gates, value);
    return gate ? *gate : (struct gate){ { as_input(value) }, 1 };
}

static void list_cuts(struct mapper *m, Value inst)
{
    struct gate *gate = NEW(m->ir->arena, struct gate, 1);
    struct gate x = gate_of(m, ir_operand(inst, 0)), y = gate_of(m, ir_operand(inst, 1));
    *gate = gate_of(m, inst);
    FOR(i, x.count)
        FOR(j, y.count)
            add_cut(m, gate, ir_opcode(inst), &x.cuts[i], &y.cuts[j]);
    gate->share = share_of(inst, gate->cuts[gate->best].cost);
    map_put(m->ir->arena, &m->gates, inst, gate);
}

static Value build_cut(const struct mapper *m, const char *intrinsic, const struct cut *cut, Type type)
{
    const struct ir *ir = m->ir;
    unsigned bits = 8 * ir_size(ir, type), piece_bits = MIN(bits, m->vector_bits), lanes = piece_bits / 32;
    char name[64];
    snprintf(name, sizeof name, "%s.%u", intrinsic, piece_bits);
    Value *pieces = NEW(ir->arena, Value, bits / piece_bits), inputs[INPUTS];
    FOR(piece, bits / piece_bits) {
        FOR(i, INPUTS) {
            Value words = ir_reinterpret(ir, cut->inputs[i < cut->count ? i : 0], LLVMVectorType(ir->i32, bits / 32));
            inputs[i] = ir_slice(ir, words, piece * lanes, lanes);
        }
        pieces[piece] =
            ir_intrinsic(ir, name, NULL, 0, VALUES(inputs[0], inputs[1], inputs[2], ir_i32(ir, cut->table)));
    }
    return ir_reinterpret(ir, ir_concat(ir, pieces, bits / piece_bits), type);
}

void fuse_logic(const struct ir *ir, const struct processor *target, Value function)
{
    FOR_BLOCKS(block, function) {
        struct mapper m = { ir, target->vector_bits };
        FOR_INSTS(inst, block)
            if (is_gate(inst))
                list_cuts(&m, inst);

        /* Backwards, so that a gate has lost its users by the time that we come to it. */
        IR_WALK(Value, inst, LLVMGetLastInstruction(block), LLVMGetPreviousInstruction) {
            const struct gate *gate = map_get(&m.gates, inst);
            if (gate && !LLVMGetFirstUse(inst)) {
                LLVMInstructionEraseFromParent(inst);
            } else if (gate && gate->best > 1) {
                ir_before(m.ir, inst);
                ir_replace(inst, build_cut(&m, target->ternary_logic, &gate->cuts[gate->best], LLVMTypeOf(inst)));
            }
        }
    }
}
