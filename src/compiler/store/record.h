/* Writes numbers and runs of bytes one after another, and reads them back with every bound checked. */
#pragma once
#include "compiler/compiler.h"
#include "compiler/support/containers.h"

struct writer {
    struct arena *arena;
    char *data;
    size_t size, capacity;
};

void put_number(struct writer *writer, uint64_t number);
void put_bytes(struct writer *writer, struct bytes bytes);
void put_string(struct writer *writer, const char *string);

static inline struct bytes written(const struct writer *writer)
{
    return (struct bytes){ writer->data, writer->size };
}

/* Past the end, or past damage, it gives zeros and empty values and sets `failed`. */
struct reader {
    struct bytes left;
    bool failed;
};

uint64_t get_number(struct reader *reader);
struct bytes get_bytes(struct reader *reader);
const char *get_string(struct reader *reader);

/* A number of items that follow, which is never more than can fit in what is left. */
uint32_t get_count(struct reader *reader);

struct bytes copy_bytes(struct arena *arena, struct bytes bytes);
