/* A test's device, context and queue. The fixture frees whatever is made through it, from any thread, and fails the
 * test if anything still holds the context after that. */
#pragma once
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct fixture {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order */
    struct cleanup *_Atomic cleanups;
    const char *scratch_folder;
};

struct fixture *fixture_create(void);
void fixture_destroy(struct fixture *t);

/* Fills in the platform, the device and a new context and queue. */
void open_device(struct fixture *t);

/* Calls release(object) when the test ends, latest first. Returns the object. */
void *defer(struct fixture *t, void (*release)(void *), void *object);

/* Hands the fixture one reference to an OpenCL object, and returns the object. */
#define OWN(t, object)                                              \
    ((__typeof__(object))defer(t,                                   \
                               _Generic(object,                     \
                                   cl_device_id: release_device,    \
                                   cl_context: release_context,     \
                                   cl_command_queue: release_queue, \
                                   cl_mem: release_mem,             \
                                   cl_sampler: release_sampler,     \
                                   cl_program: release_program,     \
                                   cl_kernel: release_kernel,       \
                                   cl_event: release_event),        \
                               object))
void release_device(void *), release_context(void *), release_queue(void *), release_mem(void *);
void release_sampler(void *), release_program(void *), release_kernel(void *), release_event(void *);

/* These three call a function whose last parameter, left out here, receives the status.
 * CHECKED expects success; MAKE also gives the new object to the fixture; EXPECT_REFUSED expects NULL and `error`. */
#define CHECKED(function, ...)                                                \
    ({                                                                        \
        cl_int status_ = 1;                                                   \
        __auto_type made_ = function(__VA_ARGS__, &status_);                  \
        EXPECT_THAT(!status_ && made_, #function " gave status %d", status_); \
        made_;                                                                \
    })
#define MAKE(t, function, ...) OWN(t, CHECKED(function, __VA_ARGS__))
#define EXPECT_REFUSED(error, function, ...)                                                  \
    ({                                                                                        \
        cl_int status_ = 1;                                                                   \
        EXPECT_THAT(!function(__VA_ARGS__, &status_), #function " did not return NULL");      \
        expect_equal(__FILE__, __LINE__, "the status of " #function, status_, #error, error); \
    })

/* The answer to a clGet*Info query, which must have exactly that type's size:
 * QUERY(cl_uint, clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT). */
#define QUERY(type, function, ...)                                          \
    ({                                                                      \
        type answer_;                                                       \
        size_t size_ = 0;                                                   \
        EXPECT_OK(function(__VA_ARGS__, sizeof answer_, &answer_, &size_)); \
        EXPECT_EQ(size_, sizeof(type));                                     \
        answer_;                                                            \
    })
#define QUERY_TEXT(t, function, ...)                            \
    ({                                                          \
        size_t size_ = 0;                                       \
        EXPECT_OK(function(__VA_ARGS__, 0, NULL, &size_));      \
        char *answer_ = allocate(t, size_ + 1);                 \
        EXPECT_OK(function(__VA_ARGS__, size_, answer_, NULL)); \
        answer_;                                                \
    })

/* Zeroed memory, aligned for any OpenCL type. */
void *allocate(struct fixture *t, size_t size);
__attribute__((format(printf, 2, 3))) char *text(struct fixture *t, const char *format, ...);

/* A path in a folder that is empty when the test starts and removed when it ends. */
char *scratch_path(struct fixture *t, const char *name);
void write_file(const char *path, const void *data, size_t size);

/* A file's bytes, followed by a zero. `size` may be NULL. Stored samples are under TESTS_DIR. */
char *read_file(struct fixture *t, const char *path, size_t *size);
