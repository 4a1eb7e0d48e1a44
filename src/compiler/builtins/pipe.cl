/* Pipes, under the names that Clang calls. Nothing here waits for another work-item, which may be a lane of the same
 * vector. A reservation is its packet count in the high half and its first slot in the low half. */
#include "compiler/builtins/generate.h"

typedef __global struct pipe_descriptor *pipe_ref;
#define COUNTER(field) ((volatile __global atomic_ulong *)&(field))
#define NO_RESERVATION ULONG_MAX

HELPER ulong load(volatile __global atomic_ulong *counter)
{
    return __opencl_atomic_load(counter, memory_order_seq_cst, memory_scope_device);
}

/* Takes `count` packets at one end, which may get `lead` packets ahead of the other. */
HELPER ulong reserve(pipe_ref p, __global struct pipe_end *end, __global struct pipe_end *other, uint lead, uint count)
{
    ulong first = load(COUNTER(end->reserved));
    do {
        if (!count || first + count > load(COUNTER(other->published)) + lead)
            return NO_RESERVATION;
    } while (!__opencl_atomic_compare_exchange_strong(COUNTER(end->reserved), &first, first + count,
                                                      memory_order_seq_cst, memory_order_seq_cst, memory_scope_device));
    return (ulong)count << 32 | first % p->capacity;
}

HELPER ulong reserve_read(pipe_ref p, uint count)
{
    return reserve(p, &p->read, &p->write, 0, count);
}

HELPER ulong reserve_write(pipe_ref p, uint count)
{
    return reserve(p, &p->write, &p->read, p->capacity, count);
}

/* Commits come in any order, so the other end learns of them when no reservation is left open. */
HELPER void commit(__global struct pipe_end *end, ulong reservation)
{
    if (reservation == NO_RESERVATION)
        return;
    ulong count = reservation >> 32;
    ulong done = __opencl_atomic_fetch_add(COUNTER(end->committed), count, memory_order_seq_cst, memory_scope_device);
    if (done + count == load(COUNTER(end->reserved)))
        __opencl_atomic_fetch_max(COUNTER(end->published), done + count, memory_order_seq_cst, memory_scope_device);
}

/* Null if the reservation has no such packet, or the pipe was made for smaller ones. */
HELPER __global char *find_packet(pipe_ref p, ulong reservation, uint index, uint size)
{
    if (reservation == NO_RESERVATION || index >= reservation >> 32 || size > p->packet_size)
        return 0;
    ulong slot = (reservation & UINT_MAX) + index;
    return p->packets + (slot < p->capacity ? slot : slot - p->capacity) * p->packet_size;
}

HELPER bool leads_work_group(void)
{
    return get_local_linear_id() == 0;
}

HELPER bool leads_sub_group(void)
{
    return get_sub_group_local_id() == 0;
}

#define work_group_from_leader(x) work_group_broadcast(x, 0, 0, 0)
#define sub_group_from_leader(x) sub_group_broadcast(x, 0)
#define read_packet(packet, value, size) __builtin_memcpy(value, packet, size)
#define write_packet(packet, value, size) __builtin_memcpy(packet, value, size)

#define GROUP_FUNCTIONS(group, way)                                                                    \
    reserve_id_t __##group##_reserve_##way##_pipe(pipe_ref p, uint count, uint size, uint alignment)   \
    {                                                                                                  \
        ulong reservation = leads_##group() ? reserve_##way(p, count) : 0;                             \
        return AS(reserve_id_t, group##_from_leader(reservation));                                     \
    }                                                                                                  \
    void __##group##_commit_##way##_pipe(pipe_ref p, reserve_id_t id, uint size, uint alignment)       \
    {                                                                                                  \
        group##_barrier(CLK_GLOBAL_MEM_FENCE);                                                         \
        if (leads_##group())                                                                           \
            commit(&p->way, AS(ulong, id));                                                            \
    }

#define PIPE_FUNCTIONS(way, access)                                                                           \
    reserve_id_t __reserve_##way##_pipe(pipe_ref p, uint count, uint size, uint alignment)                    \
    {                                                                                                         \
        return AS(reserve_id_t, reserve_##way(p, count));                                                     \
    }                                                                                                         \
    void __commit_##way##_pipe(pipe_ref p, reserve_id_t id, uint size, uint alignment)                        \
    {                                                                                                         \
        commit(&p->way, AS(ulong, id));                                                                       \
    }                                                                                                         \
    int __##way##_pipe_4(pipe_ref p, reserve_id_t id, uint index, void *value, uint size, uint alignment)     \
    {                                                                                                         \
        __global char *packet = find_packet(p, AS(ulong, id), index, size);                                   \
        if (!packet)                                                                                          \
            return -1;                                                                                        \
        way##_packet(packet, value, size);                                                                    \
        return 0;                                                                                             \
    }                                                                                                         \
    int __##way##_pipe_2(pipe_ref p, void *value, uint size, uint alignment)                                  \
    {                                                                                                         \
        ulong reservation = size <= p->packet_size ? reserve_##way(p, 1) : NO_RESERVATION;                    \
        int result = __##way##_pipe_4(p, AS(reserve_id_t, reservation), 0, value, size, alignment);           \
        commit(&p->way, reservation);                                                                         \
        return result;                                                                                        \
    }                                                                                                         \
    uint __get_pipe_num_packets_##access(pipe_ref p, uint size, uint alignment)                               \
    {                                                                                                         \
        ulong taken = load(COUNTER(p->read.committed));                                                       \
        return __builtin_elementwise_min(load(COUNTER(p->write.committed)) - taken, (ulong)p->capacity);      \
    }                                                                                                         \
    uint __get_pipe_max_packets_##access(pipe_ref p, uint size, uint alignment)                               \
    {                                                                                                         \
        return p->capacity;                                                                                   \
    }                                                                                                         \
    GROUP_FUNCTIONS(work_group, way)                                                                          \
    GROUP_FUNCTIONS(sub_group, way)

PIPE_FUNCTIONS(read, ro)
PIPE_FUNCTIONS(write, wo)

BUILTIN bool is_valid_reserve_id(reserve_id_t id)
{
    return AS(ulong, id) != NO_RESERVATION;
}
