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
enum { ROUNDS = 4 }; /* of each launch, which a driver that shuffles its variants runs differently each time */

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
static cl_program program;

static void build(const char *source, bool unoptimized)
{
    if (!context) {
        cl_platform_id platform;
        CL(clGetPlatformIDs(1, &platform, NULL));
        CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
        context = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
        queue = MAKE(clCreateCommandQueueWithProperties, context, device, NULL);
    }
    if (program)
        CL(clReleaseProgram(program));
    program = MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
    if (clBuildProgram(program, 1, &device, unoptimized ? "-cl-std=CL3.0 -w -cl-opt-disable" : "-cl-std=CL3.0 -w", NULL,
                       NULL)) {
        static char log[1 << 16];
        CL(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
        errx(REFUSED, "the build failed: %s", log);
    }
}

struct rules driver_rules(void)
{
    size_t local = MAX_GROUP, size;
    float numbers[] = { 1 + 0x1p-13f, 1 - 0x1p-13f, -1 }; /* the product rounds to 1 */
    build("kernel void k(global float *x) { x[0] = x[0] * x[1] + x[2], x[1] = get_sub_group_size(); }", false);
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    cl_mem mem = MAKE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers);
    CL(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local, &local,
                               sizeof size, &size, NULL));
    CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &mem));
    CL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ 1 }, NULL, 0, NULL, NULL));
    CL(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    CL(clReleaseMemObject(mem));
    CL(clReleaseKernel(kernel));
    return (struct rules){ size, .contracts = numbers[0] != 0 };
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
            if (got != want && !(is_nan(layout->field[f], got) && is_nan(layout->field[f], want))) {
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

/* `seen` gets the loose results. */
static bool run_launch(const struct program *p, const struct launch *launch, cl_kernel kernel, cl_uint seen[MAX_ITEMS])
{
    struct usage usage = find_usage(p, p->body);
    struct fenced buffers[MAX_MEMORIES] = { 0 };
    cl_uint position = 0;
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
    cl_mem loose = MAKE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, MAX_ITEMS * sizeof *seen, seen);
    if (usage.observes)
        CL(clSetKernelArg(kernel, position, sizeof(cl_mem), &loose));
    cl_event done;
    CL(clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, launch->offset, launch->global,
                              p->uses_groups ? launch->local : NULL, 0, NULL, &done));
    CL(clWaitForEvents(1, &done));
    CL(clReleaseEvent(done));
    CL(clEnqueueReadBuffer(queue, loose, CL_TRUE, 0, MAX_ITEMS * sizeof *seen, seen, 0, NULL, NULL));
    CL(clReleaseMemObject(loose));

    bool right = true;
    FOR(m, p->memory_count)
        if (buffers[m].mem)
            right &= check_and_release(&buffers[m], &p->memories[m].layout, m);
    return right;
}

static bool try_launch(const struct program *p, const struct launch *launch, cl_kernel kernel)
{
    cl_uint seen[ROUNDS][MAX_ITEMS] = { 0 };
    if (interpret(p, launch).kind != NO_FAULT)
        errx(2, "the kernel is undefined");
    FOR(round, ROUNDS) {
        if (!run_launch(p, launch, kernel, seen[round]))
            return false;
        FOR(i, MAX_ITEMS)
            if (seen[round][i] != seen[0][i]) {
                warnx("seen[%u] was %#x in one run, and %#x in another", i, seen[0][i], seen[round][i]);
                return false;
            }
    }
    return true;
}

void driver_build(const struct program *programs, unsigned count)
{
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    if (!text)
        err(2, "open_memstream");
    print_programs(text, programs, count);
    fclose(text);
    build(source, programs->unoptimized);
    free(source);
}

enum verdict driver_try(const struct program *p)
{
    char name[32];
    snprintf(name, sizeof name, "k%ju", (uintmax_t)p->number);
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    bool right = true;
    for (unsigned i = 0; right && i < p->launch_count; i++)
        right = try_launch(p, &p->launches[i], kernel);
    CL(clReleaseKernel(kernel));
    return right ? RIGHT : WRONG;
}
