/* What the runtime knows of an executable, as bytes for the cache. */
#pragma once
#include "compiler/store/record.h"

struct interface {
    struct kernel_description *kernels; /* the author's, then blocks, then constructors */
    uint32_t kernel_count, block_count, constructor_count;
    size_t variables_size;
    struct bytes *parts; /* or NULL. For each kernel, a binary that holds it and is quicker to open than the whole */
};

static inline uint32_t interface_total(const struct interface *interface)
{
    return interface->kernel_count + interface->block_count + interface->constructor_count;
}

struct bytes interface_write(struct arena *arena, const struct interface *interface);

/* The descriptions' strings point into `bytes`. */
bool interface_read(struct arena *arena, struct bytes bytes, struct interface *interface);
