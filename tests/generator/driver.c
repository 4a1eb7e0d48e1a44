#include "generator/driver.h"
#include "generator/interpret.h"
#include "generator/values.h"
#include <CL/cl.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CL(call) ((status = (call)) ? errx(REFUSED, "error %d from %s", status, #call) : (void)0)
#define MAKE(function, ...)                                 \
    ({                                                      \
        __auto_type made_ = function(__VA_ARGS__, &status); \
        CL(status);                                         \
        made_;                                              \
    })

enum { FENCE = 1 << 20, SLACK_BYTE = 0xa5 };

/* Exactly the elements that the launch touches, with one end against an inaccessible page. */
struct fenced {
    unsigned char *mapping, *data;
    size_t open_size, size;
    cl_mem mem;
};

static cl_int status;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static cl_kernel build(const char *source, bool unoptimized)
{
    if (!context) {
        cl_platform_id platform;
        CL(clGetPlatformIDs(1, &platform, NULL));
        CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
        context = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
        queue = MAKE(clCreateCommandQueueWithProperties, context, device, NULL);
    }
    cl_program program = MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
    if (clBuildProgram(program, 1, &device, unoptimized ? "-cl-std=CL3.0 -w -cl-opt-disable" : "-cl-std=CL3.0 -w", NULL,
                       NULL)) {
        static char log[1 << 16];
        CL(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
        errx(REFUSED, "the build failed: %s", log);
    }
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    CL(clReleaseProgram(program));
    return kernel;
}

unsigned driver_sub_group_size(void)
{
    size_t local = MAX_GROUP, size;
    cl_kernel kernel = build("kernel void k(global uint *x) { *x = get_sub_group_size(); }", false);
    CL(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local, &local,
                               sizeof size, &size, NULL));
    CL(clReleaseKernel(kernel));
    return size;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* With field == layout->count, the size of an element. */
static size_t offset_of(const struct layout *layout, unsigned field)
{
    size_t offset = 0, widest = 1;
    FOR(f, field) {
        size_t size = size_of(layout->field[f]);
        offset = round_up(offset, size) + size;
        widest = size > widest ? size : widest;
    }
    if (field < layout->count)
        return round_up(offset, size_of(layout->field[field]));
    return round_up(offset, layout->form == VECTORS && field == 3 ? 4 * widest : widest);
}

static unsigned char *bytes_at(const struct fenced *buffer, const struct layout *layout, struct address at)
{
    return buffer->data + at.element * offset_of(layout, layout->count) + offset_of(layout, at.field);
}

static struct fenced create_buffer(const struct program *p, unsigned m)
{
    const struct layout *layout = &p->memories[m].layout;
    size_t count = memory_extent(m) ? memory_extent(m) : 1;
    struct fenced b = { .size = count * offset_of(layout, layout->count) };
    b.open_size = round_up(b.size, getpagesize());
    b.mapping = mmap(NULL, b.open_size + 2 * FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (b.mapping == MAP_FAILED || mprotect(b.mapping + FENCE, b.open_size, PROT_READ | PROT_WRITE))
        err(2, "mmap");
    b.data = memset(b.mapping + FENCE, SLACK_BYTE, b.open_size);
    if (mix(p->seed + m) % 3)
        b.data += b.open_size - b.size;
    FOR(e, count)
        FOR(f, layout->count) {
            struct address at = { m, f, e };
            uint64_t bits = to_bits(layout->field[f], memory_initial(at));
            memcpy(bytes_at(&b, layout, at), &bits, size_of(layout->field[f]));
        }
    b.mem = MAKE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, b.size, b.data);
    return b;
}

static bool holds_expected(const struct fenced *b, const struct layout *layout, unsigned m)
{
    FOR(e, b->size / offset_of(layout, layout->count))
        FOR(f, layout->count) {
            struct address at = { m, f, e };
            uint64_t got = 0, want = to_bits(layout->field[f], memory_final(at));
            memcpy(&got, bytes_at(b, layout, at), size_of(layout->field[f]));
            if (got != want) {
                warnx("field %u of m%u[%u] is %#jx, not %#jx (it was %#jx)", f, m, e, (uintmax_t)got, (uintmax_t)want,
                      (uintmax_t)to_bits(layout->field[f], memory_initial(at)));
                return false;
            }
        }
    const unsigned char *slack = b->data == b->mapping + FENCE ? b->data + b->size : b->mapping + FENCE;
    FOR(i, b->open_size - b->size)
        if (slack[i] != SLACK_BYTE) {
            warnx("a byte outside m%u changed", m);
            return false;
        }
    return true;
}

static bool check_and_release(const struct fenced *b, const struct layout *layout, unsigned m)
{
    void *mapped = MAKE(clEnqueueMapBuffer, queue, b->mem, CL_TRUE, CL_MAP_READ, 0, b->size, 0, NULL, NULL);
    bool right = holds_expected(b, layout, m);
    CL(clEnqueueUnmapMemObject(queue, b->mem, mapped, 0, NULL, NULL));
    CL(clFinish(queue));
    CL(clReleaseMemObject(b->mem));
    munmap(b->mapping, b->open_size + 2 * FENCE);
    return right;
}

static bool try_launch(const struct program *p, const struct launch *launch, cl_kernel kernel)
{
    struct usage usage = find_usage(p);
    struct fenced buffers[MAX_MEMORIES] = { 0 };
    cl_uint position = 0;
    if (interpret(p, launch).kind != NO_FAULT)
        errx(2, "the kernel is undefined");
    FOR(m, p->memory_count)
        if (usage.memory[m] && is_buffer(&p->memories[m])) {
            struct fenced *buffer = &buffers[launch->buffer_of[m]];
            if (!buffer->mem)
                *buffer = create_buffer(p, launch->buffer_of[m]);
            CL(clSetKernelArg(kernel, position++, sizeof(cl_mem), &buffer->mem));
        }
    FOR(v, p->variable_count)
        if (usage.variable[v] && p->variables[v].role == ARGUMENT) {
            enum scalar type = p->variables[v].type.scalar;
            CL(clSetKernelArg(kernel, position++, size_of(type), &(uint64_t){ to_bits(type, launch->arguments[v]) }));
        }
    cl_event done;
    CL(clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, launch->offset, launch->global,
                              p->uses_groups ? launch->local : NULL, 0, NULL, &done));
    CL(clWaitForEvents(1, &done));
    CL(clReleaseEvent(done));

    bool right = true;
    FOR(m, p->memory_count)
        if (buffers[m].mem)
            right &= check_and_release(&buffers[m], &p->memories[m].layout, m);
    return right;
}

enum verdict try_on_driver(const struct program *p)
{
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    if (!text)
        err(2, "open_memstream");
    print_program(text, p);
    fclose(text);
    cl_kernel kernel = build(source, p->unoptimized);
    free(source);

    bool right = true;
    for (unsigned i = 0; right && i < p->launch_count; i++)
        right = try_launch(p, &p->launches[i], kernel);
    CL(clReleaseKernel(kernel));
    return right ? RIGHT : WRONG;
}
