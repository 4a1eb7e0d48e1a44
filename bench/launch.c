/* Times one kernel and saves its outputs, or compares two saved outputs. Called by `run`:
 *   launch time FILE KERNEL OPTIONS LAUNCHES GLOBAL LOCAL SAVE_DIR OPENING WARM_UP_SECONDS ARG...
 *   launch compare TYPE TOLERANCE FILE FILE
 * The first OPENING samples are summed.
 * An ARG is "ROLE TYPE COUNT IMAGE_WIDTH FILL A B"; a scalar's value is A. */
#include "common.h"
#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define TYPES(X) X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong) X(float) X(double)
#define IS(a, b) (!strcmp(a, b))
#define SAMPLE_SECONDS 0.03 /* and two samples at least */
enum { MAX_ARGS = 32, MAX_SAMPLES = 256 };

static struct arg {
    const char *role, *type, *fill;
    size_t count, width, bytes;
    double a, b;
    cl_mem mem;
} args[MAX_ARGS];
static int arg_count, launches, dims;
static size_t global[3], local[3];
static cl_kernel kernel;

static size_t size_of(const char *type)
{
#define X(T)          \
    if (IS(type, #T)) \
        return sizeof(cl_##T);
    TYPES(X)
#undef X
    DIE("unknown type %s", type);
}

/* Uniform in [0, 1), and a pure function of the argument's position and the element's. */
static double noise(uint32_t seed, uint32_t i)
{
    uint32_t h = i * 0x9e3779b1u + (seed + 1) * 0x632be5abu;
    h = (h ^ h >> 16) * 0x85ebca6bu;
    h = (h ^ h >> 13) * 0xc2b2ae35u;
    return (h ^ h >> 16) * 0x1p-32;
}

static void fill(const struct arg *g, void *data)
{
    double base = g->a, step = 0, spread = 0;
    uint32_t count = g->count, seed = g - args;
    if (IS(g->fill, "rand"))
        spread = g->b - g->a;
    if (IS(g->fill, "ramp"))
        base = 0, step = g->a, spread = g->b;
#define X(T)                                 \
    if (IS(g->type, #T))                     \
        for (uint32_t i = 0; i < count; i++) \
            ((cl_##T *)data)[i] = base + step * i + spread * noise(seed, i);
    TYPES(X)
#undef X
}

static void create(struct arg *g)
{
    cl_mem_flags flags = IS(g->role, "in") ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    if (g->width) {
        cl_image_format format = { CL_RGBA, IS(g->type, "float") ? CL_FLOAT : CL_UNORM_INT8 };
        cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, g->width, g->count / 4 / g->width };
        g->mem = MAKE(clCreateImage(context, flags, &format, &desc, NULL, &err));
    } else {
        g->mem = MAKE(clCreateBuffer(context, flags, g->bytes, NULL, &err));
    }
}

/* Hands the argument's contents to `use`: in place for a buffer, through a copy for an image. */
static void visit(const struct arg *g, cl_map_flags flags, void use(const struct arg *, void *))
{
    if (g->width) {
        size_t origin[3] = { 0 }, region[3] = { g->width, g->count / 4 / g->width, 1 };
        void *data = malloc(g->bytes);
        if (flags == CL_MAP_READ)
            CHECK(clEnqueueReadImage(queue, g->mem, CL_TRUE, origin, region, 0, 0, data, 0, NULL, NULL));
        use(g, data);
        if (flags == CL_MAP_WRITE)
            CHECK(clEnqueueWriteImage(queue, g->mem, CL_TRUE, origin, region, 0, 0, data, 0, NULL, NULL));
        free(data);
    } else {
        void *data = MAKE(clEnqueueMapBuffer(queue, g->mem, CL_TRUE, flags, 0, g->bytes, 0, NULL, NULL, &err));
        use(g, data);
        CHECK(clEnqueueUnmapMemObject(queue, g->mem, data, 0, NULL, NULL));
    }
    CHECK(clFinish(queue));
}

static void reset(const char *role)
{
    for (int i = 0; i < arg_count; i++)
        if (IS(args[i].role, role))
            visit(&args[i], CL_MAP_WRITE, fill);
}

static double sample(void)
{
    double start = now();
    for (int i = 0; i < launches; i++)
        CHECK(clEnqueueNDRangeKernel(queue, kernel, dims, NULL, global, local[0] ? local : NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
    return now() - start;
}

static double fresh_sample(void)
{
    reset("inout");
    return sample();
}

/* An output is named by a hash of its contents, so identical answers are written only once. */
static const char *save_dir;
static void save(const struct arg *g, void *data)
{
    uint64_t hash = 0, word;
    for (size_t at = 0; at < g->bytes; at += 8) {
        word = 0;
        if (at + 8 <= g->bytes)
            memcpy(&word, (char *)data + at, 8);
        else
            memcpy(&word, (char *)data + at, g->bytes - at);
        hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15u + 1;
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/%d-%016llx", save_dir, (int)(g - args), (unsigned long long)hash);
    if (access(path, F_OK)) {
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(data, 1, g->bytes, file) != g->bytes || fclose(file))
            DIE("cannot write %s", path);
    }
    printf("output%d %s\n", (int)(g - args), path);
}

static const void *load(const char *path, size_t *bytes)
{
    struct stat info;
    int fd = open(path, O_RDONLY);
    void *data = fd < 0 || fstat(fd, &info) ? MAP_FAILED : mmap(NULL, info.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (data == MAP_FAILED)
        DIE("cannot read %s", path);
    *bytes = info.st_size;
    return data;
}

static int parse_sizes(char *text, size_t sizes[3])
{
    int count = 0;
    while (count < 3 && *text)
        sizes[count++] = strtoul(text, &text, 10);
    return count;
}

static const char *next_word(char **text)
{
    if (!*text)
        DIE("an argument's description is too short");
    return strsep(text, " ");
}

static void parse_arg(char *text, struct arg *g)
{
    g->role = next_word(&text);
    g->type = next_word(&text);
    g->count = strtoul(next_word(&text), NULL, 10);
    g->width = strtoul(next_word(&text), NULL, 10);
    g->fill = next_word(&text);
    g->a = strtod(next_word(&text), NULL);
    g->b = strtod(next_word(&text), NULL);
    g->bytes = g->count * size_of(g->type);
}

static void time_kernel(int argc, char **argv)
{
    size_t length;
    const char *text = load(argv[0], &length);
    char *source = strndup(text, length);
    launches = strtol(argv[3], NULL, 10);
    dims = parse_sizes(argv[4], global);
    parse_sizes(argv[5], local);
    save_dir = argv[6];
    if ((arg_count = argc - 9) > MAX_ARGS)
        DIE("too many arguments");

    /* The data comes first, so that no compilation can hide behind filling it. */
    find_device();
    open_queue();
    for (struct arg *g = args; g < args + arg_count; g++) {
        parse_arg(argv[9 + (g - args)], g);
        if (!IS(g->role, "scalar") && !IS(g->role, "local")) {
            create(g);
            visit(g, CL_MAP_WRITE, fill);
        }
    }

    double start = now();
    kernel = build(source, argv[2], argv[1]);
    for (int i = 0; i < arg_count; i++) {
        _Alignas(8) char value[8];
        if (args[i].mem)
            CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &args[i].mem));
        else if (IS(args[i].role, "local"))
            CHECK(clSetKernelArg(kernel, i, args[i].bytes, NULL));
        else
            fill(&args[i], value), CHECK(clSetKernelArg(kernel, i, args[i].bytes, value));
    }
    double built = now() - start, opening = sample();
    for (long left = strtol(argv[7], NULL, 10); left > 1; left--)
        opening += fresh_sample();

    while (now() - start - built < strtod(argv[8], NULL))
        fresh_sample();
    double times[MAX_SAMPLES];
    int n = 0, last = 0;
    for (start = now(); !last; n++) {
        /* The answer that is checked comes from the last timed sample, written over cleared outputs. */
        last = (n >= 1 && now() - start > SAMPLE_SECONDS) || n == MAX_SAMPLES - 1;
        if (last)
            reset("out");
        times[n] = fresh_sample();
    }
    printf("build %.9f\nopening %.9f\nsteady %.9f\n", built, opening, median(times, n));

    free(source);
    CHECK(clReleaseKernel(kernel));
    for (struct arg *g = args; g < args + arg_count; g++) {
        if (IS(g->role, "out") || IS(g->role, "inout"))
            visit(g, CL_MAP_READ, save);
        if (g->mem)
            CHECK(clReleaseMemObject(g->mem));
    }
    close_queue();
}

static double smaller(double x, double y)
{
    return !isfinite(x + y) ? 0 : fabs(x) < fabs(y) ? fabs(x) : fabs(y);
}

/* Integers may differ by the tolerance; floats by the tolerance times (their magnitude + the mean
 * magnitude), taking the smaller side's of each. A NaN or an infinity agrees with nothing. */
static void compare(const char *type, double tolerance, const char *path_a, const char *path_b)
{
    size_t bytes, bytes_b, bad = 0;
    const void *a = load(path_a, &bytes), *b = load(path_b, &bytes_b);
    size_t n = bytes / size_of(type);
    if (bytes != bytes_b)
        DIE("outputs differ in size");
#define X(T)                                                                                      \
    if (IS(type, #T)) {                                                                           \
        const cl_##T *x = a, *y = b;                                                              \
        if ((cl_##T)0.5 == 0) {                                                                   \
            for (size_t i = 0; i < n; i++)                                                        \
                bad += (x[i] > y[i] ? (uint64_t)x[i] - y[i] : (uint64_t)y[i] - x[i]) > tolerance; \
        } else {                                                                                  \
            double mean = 0;                                                                      \
            for (size_t i = 0; i < n; i++)                                                        \
                mean += smaller(x[i], y[i]) / n;                                                  \
            for (size_t i = 0; i < n; i++)                                                        \
                bad += !(fabs((double)x[i] - y[i]) <= tolerance * (smaller(x[i], y[i]) + mean));  \
        }                                                                                         \
    }
    TYPES(X)
#undef X
    printf("bad %zu\n", bad);
}

int main(int argc, char **argv)
{
    if (argc >= 11 && IS(argv[1], "time"))
        time_kernel(argc - 2, argv + 2);
    else if (argc == 6 && IS(argv[1], "compare"))
        compare(argv[2], strtod(argv[3], NULL), argv[4], argv[5]);
    else
        DIE("this program is meant to be called by `run`");
}
