#include "compiler/store/container.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

enum { FORMAT = 1 };
static const char magic[8] = "CharCL\x1a";

struct container_header {
    char magic[8];
    XXH128_canonical_t checksum; /* of all that follows it */
    uint32_t format;
    uint32_t kind;
    uint64_t bitcode_size;
};

static_assert(sizeof(struct container_header) == 40 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "format 1");
static_assert(MODULE_OBJECT == 0 && MODULE_LIBRARY == 1 && MODULE_EXECUTABLE == 2, "format 1");

static XXH128_canonical_t checksum_of(struct bytes binary)
{
    size_t skipped = offsetof(struct container_header, format);
    XXH128_canonical_t checksum;
    XXH128_canonicalFromHash(&checksum, XXH3_128bits((const char *)binary.data + skipped, binary.size - skipped));
    return checksum;
}

struct bytes container_wrap(struct arena *arena, enum module_kind kind, struct bytes bitcode)
{
    struct container_header *header = arena_alloc(arena, sizeof *header + bitcode.size);
    struct bytes binary = { header, sizeof *header + bitcode.size };
    *header = (struct container_header){ .format = FORMAT, .kind = kind, .bitcode_size = bitcode.size };
    memcpy(header->magic, magic, sizeof magic);
    memcpy(header + 1, bitcode.data, bitcode.size);
    header->checksum = checksum_of(binary);
    return binary;
}

bool container_check(struct bytes binary, enum module_kind *kind)
{
    struct container_header header;
    if (binary.size < sizeof header)
        return false;
    memcpy(&header, binary.data, sizeof header);
    if (memcmp(header.magic, magic, sizeof magic) != 0 || header.format != FORMAT || header.kind > MODULE_EXECUTABLE ||
        header.bitcode_size != binary.size - sizeof header)
        return false;
    *kind = header.kind;
    return memcmp(checksum_of(binary).digest, header.checksum.digest, sizeof header.checksum) == 0;
}

struct bytes container_bitcode(struct bytes binary)
{
    size_t skipped = sizeof(struct container_header);
    return (struct bytes){ (const char *)binary.data + skipped, binary.size - skipped };
}

struct bytes container_checksum(struct bytes binary)
{
    const char *header = binary.data;
    return (struct bytes){ header + offsetof(struct container_header, checksum), sizeof(XXH128_canonical_t) };
}
