/* What checked code and the device agree on. Checked code calls the device before each access that may be wrong, and
 * around each barrier. Its box's `services` point to a struct checked_services. */
#pragma once
#include "compiler/abi.h"

#include <stdbool.h>

/* The widest value that is read in place; anything larger is copied. */
enum { CHECK_LARGEST_VALUE = 128 };

/* Two bits, which make four kinds of access. */
enum { CHECK_READ = 0, CHECK_WRITE = 1, CHECK_ATOMIC = 2, CHECK_ACCESS_KINDS = 4 };

/* OpenCL C's CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE; and a warp's step, which not all lanes need take. */
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_STEP = 1 << 16 };

enum memory_space { MEMORY_PRIVATE, MEMORY_GLOBAL, MEMORY_CONSTANT, MEMORY_LOCAL };

/* What is wrong at a site, or would be if its value were unset. */
enum misuse {
    MISUSE_NONE,
    MISUSE_BRANCH,
    MISUSE_ADDRESS,
    MISUSE_PRINT,
    MISUSE_REDUCTION,
    MISUSE_UPDATE, /* an atomic operation computes with what the memory holds */
    MISUSE_DIVISION,
    MISUSE_ENDED,

    /* Stores, if they turn out to be to global memory. */
    MISUSE_RESULT,
    MISUSE_VECTOR_RESULT, /* some components may be padding to its author */
    MISUSE_COPY,          /* of what was just loaded from a buffer, so all of it may be */
};

/* An access, a barrier or another operation in the code. A kernel's sites form one array, which their texts follow. */
struct check_site {
    uint64_t place;   /* the same for all sites of one source line */
    uint64_t members; /* of a copy's source: bit i is set if byte i belongs to a struct's scalar member */
    uint32_t index;
    uint32_t text;              /* the distance from this struct to lines that show the site to its author */
    uint32_t line, file_length; /* of the first of those, which begins with a file's name; or zeros */
    uint32_t subject;           /* the distance to the name of a variable that is to blame, which may be empty */
    uint32_t size, alignment;
    uint32_t grain; /* a copy's source is unset if so many bytes in a row are */
    uint8_t access;
    uint8_t misuse;
    bool releases;     /* it is atomic, and publishes the work-item's earlier accesses */
    bool only_adds;    /* it is an atomic addition whose result is not used, so its order does not matter */
    bool is_read_back; /* it is a store, after which the work-item looks whether its value has won */
    bool is_in_arena;  /* its pointer's type is private or local */
};

struct check_variable {
    uint64_t size;
    uint32_t object;
    uint32_t space; /* an enum memory_space */
    char name[];
};

/* Objects are numbered: the driver's own memory, the kernel's arguments, then its variables. */
enum { TRUSTED_OBJECT, FIRST_ARGUMENT_OBJECT };

/* What a pointer derives from: the complement of an object's number or, where the compiler cannot tell, the address
 * that the pointer had when it was read from memory. */
typedef uint64_t check_origin;

/* `item` is the linear local id. A wrong access is not made. `unset` has a bit for each bit of a value or a variable,
 * which is set if nothing has given that one a value; NULL stands for zeros. */
#define CHECK_SERVICES(X)                                                                                              \
    /* Each work-item starts by telling where its variables are. A private one's `unset` is followed by a byte that    \
     * is not zero while the variable is alive. */                                                                     \
    X(void, declare, uint32_t item, const struct check_variable *variable, char *address, char *unset)                 \
    /* A pointer goes to memory or becomes an integer, and so parts from its origin. */                                \
    X(void, escape, uint32_t item, check_origin origin, char *pointer)                                                 \
    X(void, fill, uint32_t item, const struct check_site *site, check_origin origin, char *address, int byte,          \
      uint64_t size)                                                                                                   \
    /* The site is that of the write, and the next that of the read. */                                                \
    X(void, copy, uint32_t item, const struct check_site *site, check_origin to_origin, char *to,                      \
      check_origin from_origin, char *from, uint64_t size)                                                             \
    /* The code has found the site's misuse by itself. */                                                              \
    X(void, misuse, uint32_t item, const struct check_site *site)                                                      \
    /* An access is at an offset that lies outside an array of `size` bytes, which is part of something larger. */     \
    X(void, overrun, uint32_t item, const struct check_site *site, check_origin origin, char *address, int64_t offset, \
      uint64_t size)                                                                                                   \
    /* Coordinates are floats if the site's size is not zero. A sampler has its CLK_ bits, and is 0 if absent. */      \
    X(void, pixel, uint32_t item, const struct check_site *site, const struct image_descriptor *image,                 \
      uintptr_t sampler, uint32_t x, uint32_t y, uint32_t z)                                                           \
    X(void, fence, uint32_t item)                                                                                      \
    X(void, arrive, uint32_t item, const struct check_site *site, uint32_t fences)                                     \
    X(void, depart, uint32_t item)                                                                                     \
    X(void, sub_group_barrier, uint32_t item, const struct check_site *site, uint32_t fences, uint64_t lanes)

/* The device's state for a launch, which begins with its struct checked_services. */
struct checker;

/* For a load or an atomic operation. Puts any unset bits in place of the zeros at `unset`, and returns the address on
 * which to make it. */
typedef void *check_admit(struct checker *, uint32_t item, const struct check_site *site, check_origin origin,
                          char *address, char *unset);
typedef void check_store(struct checker *, uint32_t item, const struct check_site *site, check_origin origin,
                         char *address, const char *value, const char *unset);

/* A plain access up to this size calls the service with its size as the index, and any other the first. */
enum { CHECK_LARGEST_USUAL = 64 };

struct checked_services {
    struct kernel_services usual;
    check_admit *admit[CHECK_LARGEST_USUAL + 1];
    check_store *store[CHECK_LARGEST_USUAL + 1];
#define X(result, name, ...) result (*name)(struct checker *, __VA_ARGS__);
    CHECK_SERVICES(X)
#undef X
};
