#include "generator/memory.h"
#include "generator/values.h"
#include <string.h>

enum { NOBODY = -1, SEVERAL = -2 };

struct cell {
    uint64_t value;
    unsigned stamp; /* the launch or group that the rest belongs to; an older cell is as new */
    unsigned how;   /* it was last written */
    struct accessor reader, writer;
    bool has_unlike_writes; /* barriers order those for one group, but another's could come between them */
};

static const struct program *program;
static struct cell cells[MAX_MEMORIES][MAX_ELEMENTS * MAX_LANES];
static size_t extents[MAX_MEMORIES];
static unsigned launch_stamp, group_stamp;

void memory_start_launch(const struct program *p)
{
    program = p;
    launch_stamp = ++group_stamp;
    memset(extents, 0, sizeof extents);
}

void memory_start_group(void)
{
    group_stamp++;
}

size_t memory_extent(unsigned memory)
{
    return extents[memory];
}

uint64_t memory_initial(struct address at)
{
    const struct memory *memory = &program->memories[at.memory];
    enum scalar type = memory->layout.field[at.field];
    uint64_t noise = mix(mix(program->seed + at.memory) + at.element * MAX_LANES + at.field);
    if (is_real(type)) { /* large ones have all their digits, so that it shows how a result was rounded */
        double real = (double)(int64_t)wrap(memory->small_values ? CHAR : LONG, noise);
        return from_real(memory->small_values ? real / 8 : type == FLOAT ? (float)real * 0x1p-52f : real * 0x1p-52);
    }
    return wrap(type, memory->small_values ? noise % 37 : noise);
}

static struct cell *find_cell(struct address at, int item)
{
    const struct memory *memory = &program->memories[at.memory];
    size_t element = at.element + (memory->space == PRIVATE ? item * memory->length : 0);
    struct cell *cell = &cells[at.memory][element * memory->layout.count + at.field];
    unsigned stamp = is_buffer(memory) ? launch_stamp : group_stamp;
    if (cell->stamp != stamp)
        *cell = (struct cell){ is_buffer(memory) ? memory_initial(at) : 0, stamp, PLAIN_WRITE, { NOBODY }, { NOBODY } };
    return cell;
}

uint64_t memory_final(struct address at)
{
    return find_cell(at, 0)->value;
}

enum fault_kind memory_reach(unsigned memory, int64_t end)
{
    const struct memory *m = &program->memories[memory];
    if (end < 0 || end > (is_buffer(m) ? MAX_ELEMENTS : m->length))
        return OUT_OF_BOUNDS;
    if ((size_t)end > extents[memory])
        extents[memory] = end;
    return NO_FAULT;
}

static enum fault_kind race(struct accessor earlier, struct accessor now)
{
    if (earlier.group == NOBODY)
        return NO_FAULT;
    if (earlier.group != now.group)
        return RACE_BETWEEN_GROUPS;
    return earlier.item == now.item || earlier.epoch < now.epoch ? NO_FAULT : RACE_IN_GROUP;
}

/* An accessor that races with whatever races with either. */
static struct accessor merge(struct accessor earlier, struct accessor now)
{
    enum fault_kind relation = race(earlier, now);
    if (relation == RACE_BETWEEN_GROUPS)
        now.group = SEVERAL;
    if (relation == RACE_IN_GROUP)
        now.item = SEVERAL;
    return now;
}

enum fault_kind memory_read(struct address at, struct accessor who, uint64_t *value)
{
    if (at.element < 0 || memory_reach(at.memory, at.element + 1))
        return OUT_OF_BOUNDS;
    struct cell *cell = find_cell(at, who.item);
    if (program->memories[at.memory].space == LOCAL && cell->writer.group == NOBODY)
        return UNINITIALIZED;
    cell->reader = merge(cell->reader, who);
    *value = cell->value;
    return race(cell->writer, who);
}

enum fault_kind memory_write(struct address at, struct accessor who, unsigned how, uint64_t value)
{
    if (at.element < 0 || memory_reach(at.memory, at.element + 1))
        return OUT_OF_BOUNDS;
    const struct memory *memory = &program->memories[at.memory];
    struct cell *cell = find_cell(at, who.item);

    /* Like atomics commute. So do stores of one value, which real kernels rely on to raise a flag. */
    bool commutes = cell->how == how && (how != PLAIN_WRITE || cell->value == value);
    if (race(cell->reader, who))
        return race(cell->reader, who);
    cell->has_unlike_writes |= !commutes && cell->writer.group != NOBODY;
    if (race(cell->writer, who) && (!commutes || (cell->has_unlike_writes && cell->writer.group != who.group)))
        return race(cell->writer, who);
    if (how != PLAIN_WRITE) {
        if (memory->space == LOCAL && cell->writer.group == NOBODY)
            return UNINITIALIZED;
        operate(how, (struct type){ memory->layout.field[at.field], 1 }, cell->value, value, &value); /* it wraps */
    }
    cell->value = value;
    /* After an unlike write of its own, a work-item's atomic no longer commutes with the others'. */
    cell->how = commutes || cell->writer.group == NOBODY || cell->writer.epoch < who.epoch ? how : PLAIN_WRITE;
    cell->writer = merge(cell->writer, who);
    return NO_FAULT;
}
