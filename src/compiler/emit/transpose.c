/* Records (short vectors, or runs of a struct's fields) lie side by side in memory, but a field of all lanes is one
 * vector. Each 16-byte segment of a register is loaded from where its records are, so that the shuffles that follow
 * never cross segments, which is slow. */
#include "compiler/emit/widen.h"

enum { SEGMENT_BYTES = 16, MOST_FIELDS = 4 };

struct layout {
    Type field;
    unsigned lanes, fields;
    unsigned segment; /* fields in a segment */
    unsigned piece;   /* fields in one access */
};

static struct layout layout_of(const struct widener *w, Value access, bool dense)
{
    Type record = ir_access_type(access), field = LLVMGetElementType(record);
    unsigned fields = LLVMGetVectorSize(record), segment = SEGMENT_BYTES / ir_size(w->ir, field);
    const struct processor *target = w->item->target;
    /* Processors with mask registers also pick from two whole registers at once. */
    if (dense && target->has_mask_registers && w->tile.lanes * ir_bits(field) >= target->vector_bits)
        segment = w->tile.lanes;
    return (struct layout){ field, w->tile.lanes, fields, segment, dense ? segment : fields };
}

/* The lane whose record begins at element `at` of register `index`. */
static unsigned lane_at(const struct layout *l, unsigned index, unsigned at)
{
    return at / l->segment * l->segment + (index * l->segment + at % l->segment) / l->fields;
}

/* Within each segment: the even or odd elements of x, then of y. */
static Value unzip(const struct ir *ir, const struct layout *l, Value x, Value y, unsigned odd)
{
    int picks[MAX_LANES];
    FOR(i, l->lanes) {
        unsigned from = 2 * (i % l->segment) + odd;
        picks[i] = i - i % l->segment + from % l->segment + from / l->segment * l->lanes;
    }
    return ir_shuffle(ir, x, y, picks, l->lanes);
}

/* Within each segment: the low or high halves of x and y, alternating. */
static Value zip(const struct ir *ir, const struct layout *l, Value x, Value y, unsigned high)
{
    int picks[MAX_LANES];
    FOR(i, l->lanes)
        picks[i] = i - i % l->segment + (high * l->segment + i % l->segment) / 2 + i % 2 * l->lanes;
    return ir_shuffle(ir, x, y, picks, l->lanes);
}

/* Each round sends the even elements to the first half of the registers, and the odd ones to the second. */
static void shuffle_rounds(const struct ir *ir, const struct layout *l, Value *v, bool to_fields)
{
    unsigned half = l->fields / 2;
    for (unsigned round = 1; round < l->fields; round *= 2) {
        Value next[MOST_FIELDS] = { 0 };
        FOR(i, half)
            FOR(side, 2) {
                if (to_fields)
                    next[side * half + i] = unzip(ir, l, v[2 * i], v[2 * i + 1], side);
                else
                    next[2 * i + side] = zip(ir, l, v[i], v[half + i], side);
            }
        FOR(i, l->fields)
            v[i] = next[i];
    }
}

Value load_records(const struct widener *w, Value load, const Value *addresses, bool dense)
{
    const struct ir *ir = w->ir;
    struct layout l = layout_of(w, load, dense);
    Value v[MOST_FIELDS], records = LLVMGetPoison(wide_type(w, LLVMTypeOf(load)));
    FOR(index, l.fields) {
        Value pieces[MAX_LANES];
        FOR(i, l.lanes / l.piece) {
            pieces[i] = ir_load(ir, LLVMVectorType(l.field, l.piece), addresses[lane_at(&l, index, i * l.piece)], 1);
            ir_copy_aliasing(ir, pieces[i], load);
        }
        v[index] = ir_concat(ir, pieces, l.lanes / l.piece);
    }
    shuffle_rounds(ir, &l, v, true);
    FOR(i, l.fields)
        records = ir_with_part(ir, records, i, v[i]);
    return records;
}

void store_records(const struct widener *w, Value store, Value records, const Value *addresses, bool dense)
{
    const struct ir *ir = w->ir;
    struct layout l = layout_of(w, store, dense);
    Value v[MOST_FIELDS];
    FOR(i, l.fields)
        v[i] = ir_part(ir, records, i);
    shuffle_rounds(ir, &l, v, false);
    for (unsigned segment = 0; segment < l.lanes; segment += l.segment) /* in the order of the lanes */
        FOR(index, l.fields)
            for (unsigned at = segment; at < segment + l.segment; at += l.piece)
                ir_copy_aliasing(
                    ir, ir_store(ir, ir_slice(ir, v[index], at, l.piece), addresses[lane_at(&l, index, at)], 1), store);
}
