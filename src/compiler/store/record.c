#include "compiler/store/record.h"

#include <string.h>

static void append(struct writer *writer, const void *data, size_t size)
{
    if (size > writer->capacity - writer->size) {
        writer->capacity = 2 * writer->size + size + 256;
        char *larger = arena_alloc(writer->arena, writer->capacity);
        writer->data = writer->size ? memcpy(larger, writer->data, writer->size) : larger;
    }
    if (size)
        memcpy(writer->data + writer->size, data, size);
    writer->size += size;
}

void put_number(struct writer *writer, uint64_t number)
{
    append(writer, &number, sizeof number);
}

void put_bytes(struct writer *writer, struct bytes bytes)
{
    put_number(writer, bytes.size);
    append(writer, bytes.data, bytes.size);
}

void put_string(struct writer *writer, const char *string)
{
    put_bytes(writer, (struct bytes){ string, strlen(string) + 1 });
}

static struct bytes take(struct reader *reader, uint64_t size)
{
    reader->failed |= size > reader->left.size;
    if (reader->failed)
        return (struct bytes){ "", 0 };
    const char *data = reader->left.data;
    reader->left = (struct bytes){ data + size, reader->left.size - size };
    return (struct bytes){ data, size };
}

uint64_t get_number(struct reader *reader)
{
    uint64_t number = 0;
    struct bytes bytes = take(reader, sizeof number);
    memcpy(&number, bytes.data, bytes.size);
    return number;
}

struct bytes get_bytes(struct reader *reader)
{
    return take(reader, get_number(reader));
}

const char *get_string(struct reader *reader)
{
    struct bytes bytes = get_bytes(reader);
    const char *string = bytes.data;
    reader->failed |= !bytes.size || string[bytes.size - 1];
    return reader->failed ? "" : string;
}

uint32_t get_count(struct reader *reader)
{
    uint64_t count = get_number(reader);
    reader->failed |= count > reader->left.size / sizeof(uint64_t);
    return reader->failed ? 0 : count;
}

struct bytes copy_bytes(struct arena *arena, struct bytes bytes)
{
    void *copy = arena_alloc(arena, bytes.size);
    return (struct bytes){ bytes.size ? memcpy(copy, bytes.data, bytes.size) : copy, bytes.size };
}
