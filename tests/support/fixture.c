#include "support/test.h"
#include <ftw.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/stat.h>

struct cleanup {
    void (*release)(void *);
    void *object;
    struct cleanup *next;
};

#define RELEASER(name, function)     \
    void name(void *object)          \
    {                                \
        EXPECT_OK(function(object)); \
    }
RELEASER(release_device, clReleaseDevice)
RELEASER(release_context, clReleaseContext)
RELEASER(release_queue, clReleaseCommandQueue)
RELEASER(release_mem, clReleaseMemObject)
RELEASER(release_sampler, clReleaseSampler)
RELEASER(release_program, clReleaseProgram)
RELEASER(release_kernel, clReleaseKernel)
RELEASER(release_event, clReleaseEvent)

void *defer(struct fixture *t, void (*release)(void *), void *object)
{
    struct cleanup *cleanup = malloc(sizeof *cleanup);
    EXPECT(cleanup && object);
    *cleanup = (struct cleanup){ release, object };
    cleanup->next = atomic_exchange(&t->cleanups, cleanup);
    return object;
}

struct fixture *fixture_create(void)
{
    struct fixture *t = calloc(1, sizeof *t);
    EXPECT(t);
    return t;
}

void fixture_destroy(struct fixture *t)
{
    if (t->queue)
        clFinish(t->queue); /* commands may still use memory that is about to go */
    for (struct cleanup *cleanup = t->cleanups, *next; cleanup; cleanup = next) {
        next = cleanup->next;
        cleanup->release(cleanup->object);
        free(cleanup);
    }
    free(t);
}

static void CL_CALLBACK note_destruction(cl_context context, void *destroyed)
{
    (void)context;
    *(atomic_bool *)destroyed = true;
}

/* Every object holds its context, so a context that outlives its last handle means that one of them leaked. */
static void release_last_of_context(void *context)
{
    static atomic_bool destroyed;
    destroyed = false;
    EXPECT_OK(clSetContextDestructorCallback(context, note_destruction, &destroyed));
    release_context(context);
    EXPECT_THAT(EVENTUALLY(destroyed), "an object of the context leaked");
}

void open_device(struct fixture *t)
{
    EXPECT_OK(clGetPlatformIDs(1, &t->platform, NULL));
    EXPECT_OK(clGetDeviceIDs(t->platform, CL_DEVICE_TYPE_DEFAULT, 1, &t->device, NULL));
    t->context = defer(t, release_last_of_context, CHECKED(clCreateContext, NULL, 1, &t->device, NULL, NULL));
    t->queue = MAKE(t, clCreateCommandQueueWithProperties, t->context, t->device, NULL);
}

void *allocate(struct fixture *t, size_t size)
{
    void *memory;
    EXPECT_EQ(posix_memalign(&memory, sizeof(cl_long16), size), 0);
    return defer(t, free, memset(memory, 0, size));
}

char *text(struct fixture *t, const char *format, ...)
{
    char *result;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&result, format, args);
    va_end(args);
    EXPECT(length >= 0);
    return defer(t, free, result);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_tree(void *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *scratch_path(struct fixture *t, const char *name)
{
    if (!t->scratch_folder)
        t->scratch_folder = defer(t, remove_tree, mkdtemp(text(t, "%s/scratch-XXXXXX", TESTS_BUILD_DIR)));
    return text(t, "%s/%s", t->scratch_folder, name);
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    EXPECT_THAT(file, "cannot create %s", path);
    size_t written = fwrite(data, 1, size, file);
    EXPECT_THAT(fclose(file) == 0 && written == size, "cannot write %s", path);
}

char *read_file(struct fixture *t, const char *path, size_t *size)
{
    struct stat status;
    EXPECT_THAT(stat(path, &status) == 0, "cannot find %s", path);
    char *data = allocate(t, status.st_size + 1);
    FILE *file = fopen(path, "rb");
    EXPECT_THAT(file, "cannot open %s", path);
    size_t length = fread(data, 1, status.st_size, file);
    fclose(file);
    if (size)
        *size = length;
    return data;
}
