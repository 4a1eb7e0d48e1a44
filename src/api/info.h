/* Answering clGet*Info queries. */
#pragma once
#include <charcl/opencl.h>

/* The caller's last three arguments. */
struct info {
    size_t size;
    void *value;
    size_t *size_ret;
};

/* Answers with one value of the type that the specification names, or with several in a row. */
#define INFO(out, type, ...) info_bytes(out, (type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ }))

cl_int info_bytes(struct info out, const void *bytes, size_t size);
cl_int info_handle(struct info out, void *handle); /* which may be NULL */
cl_int info_string(struct info out, const char *string);

/* Applies the size rules alone, for an answer that the caller writes in place if `out.value` is not NULL. */
cl_int info_reserve(struct info out, size_t size);

/* The answer to a name that the query does not have. */
cl_int info_unknown(cl_uint name);
