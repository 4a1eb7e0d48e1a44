#include "compiler/store/interface.h"

#include <string.h>

/* A key holds the driver's build, so structs are stored as they lie in memory, followed by what they point to. */
#define PUT_STRUCT(out, value) put_bytes(out, (struct bytes){ &(value), sizeof(value) })
#define GET_STRUCT(in, value) get_struct(in, &(value), sizeof(value))

static void get_struct(struct reader *in, void *value, size_t size)
{
    struct bytes bytes = get_bytes(in);
    in->failed |= bytes.size != size;
    if (!in->failed)
        memcpy(value, bytes.data, size);
}

static void put_kernel(struct writer *out, const struct kernel_description *kernel)
{
    PUT_STRUCT(out, *kernel);
    put_string(out, kernel->name);
    put_string(out, kernel->attributes);
    put_number(out, kernel->arg_count);
    FOR(i, kernel->arg_count) {
        PUT_STRUCT(out, kernel->args[i]);
        put_string(out, kernel->args[i].name);
        put_string(out, kernel->args[i].type_name);
    }
}

static void get_kernel(struct arena *arena, struct reader *in, struct kernel_description *kernel)
{
    GET_STRUCT(in, *kernel);
    kernel->name = get_string(in);
    kernel->attributes = get_string(in);
    kernel->arg_count = get_count(in);
    struct kernel_arg *args = NEW(arena, struct kernel_arg, kernel->arg_count);
    FOR(i, kernel->arg_count) {
        GET_STRUCT(in, args[i]);
        args[i].name = get_string(in);
        args[i].type_name = get_string(in);
    }
    kernel->args = args;
}

struct bytes interface_write(struct arena *arena, const struct interface *interface)
{
    struct writer out = { arena };
    put_number(&out, interface->variables_size);
    put_number(&out, interface->kernel_count);
    put_number(&out, interface->block_count);
    put_number(&out, interface->constructor_count);
    FOR(i, interface_total(interface))
        put_kernel(&out, &interface->kernels[i]);
    put_number(&out, interface->parts != NULL);
    FOR(i, interface->parts ? interface_total(interface) : 0) { /* an empty one stands for the one before it */
        bool is_new = i == 0 || interface->parts[i].data != interface->parts[i - 1].data;
        put_bytes(&out, is_new ? interface->parts[i] : (struct bytes){ "", 0 });
    }
    return written(&out);
}

bool interface_read(struct arena *arena, struct bytes bytes, struct interface *interface)
{
    struct reader in = { bytes };
    interface->variables_size = get_number(&in);
    interface->kernel_count = get_count(&in);
    interface->block_count = get_count(&in);
    interface->constructor_count = get_count(&in);
    interface->kernels = NEW(arena, struct kernel_description, interface_total(interface));
    FOR(i, interface_total(interface))
        get_kernel(arena, &in, &interface->kernels[i]);
    interface->parts = get_number(&in) ? NEW(arena, struct bytes, interface_total(interface)) : NULL;
    FOR(i, interface->parts ? interface_total(interface) : 0) {
        struct bytes part = get_bytes(&in);
        interface->parts[i] = part.size || i == 0 ? part : interface->parts[i - 1];
    }
    return !in.failed;
}
