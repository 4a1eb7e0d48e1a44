/* Heat spreads over a plate whose rows are split between MPI ranks: mpirun -n 2 -bind-to core stencil
 *
 * MPI gives each rank its cores, and the rank's device has just those. The ranks share one kernel cache. */
#include "example.h"
#include <mpi.h>

enum { WIDTH = 512, HEIGHT = 480, STEPS = 100, ROW_BYTES = WIDTH * sizeof(float) };

/* A rank's strip has a row of its neighbour's above and below. The plate's edges keep their temperature. */
static const char source[] = "kernel void spread(global float *next, global const float *now, int width)\n"
                             "{\n"
                             "    int i = get_global_id(1) * width + get_global_id(0);\n"
                             "    next[i] = 0.25f * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);\n"
                             "}\n";

struct strip {
    int rank, ranks, first_row, rows;
    cl_mem now, next;
};

static void start_strip(const struct session *s, struct strip *strip, float (*cells)[WIDTH])
{
    cl_int status;
    for (int y = 0; y < strip->rows + 2; y++)
        for (int x = 0; x < WIDTH; x++)
            cells[y][x] = abs(x - WIDTH / 2) < 40 && abs(strip->first_row + y - HEIGHT / 2) < 40 ? 100 : 0;
    strip->now = clCreateBuffer(s->context, CL_MEM_COPY_HOST_PTR, (strip->rows + 2) * ROW_BYTES, cells, &status);
    check(status, "creating a buffer");
    strip->next = clCreateBuffer(s->context, CL_MEM_COPY_HOST_PTR, (strip->rows + 2) * ROW_BYTES, cells, &status);
    check(status, "creating a buffer");
}

/* On a CPU device mapping copies nothing, so MPI works on the buffer itself. */
static void exchange_edges(const struct session *s, const struct strip *strip)
{
    cl_int status;
    int above = strip->rank > 0 ? strip->rank - 1 : MPI_PROC_NULL;
    int below = strip->rank + 1 < strip->ranks ? strip->rank + 1 : MPI_PROC_NULL;
    float (*cells)[WIDTH] = clEnqueueMapBuffer(s->queue, strip->now, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                               (strip->rows + 2) * ROW_BYTES, 0, NULL, NULL, &status);
    check(status, "mapping");
    MPI_Sendrecv(cells[1], WIDTH, MPI_FLOAT, above, 0, cells[strip->rows + 1], WIDTH, MPI_FLOAT, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(cells[strip->rows], WIDTH, MPI_FLOAT, below, 0, cells[0], WIDTH, MPI_FLOAT, above, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    check(clEnqueueUnmapMemObject(s->queue, strip->now, cells, 0, NULL, NULL), "unmapping");
}

static void take_step(const struct session *s, struct strip *strip)
{
    size_t offset[] = { 1, 1 }, range[] = { WIDTH - 2, strip->rows };
    cl_mem written = strip->next;
    check(clSetKernelArg(s->kernel, 0, sizeof(cl_mem), &strip->next), "setting an argument");
    check(clSetKernelArg(s->kernel, 1, sizeof(cl_mem), &strip->now), "setting an argument");
    check(clSetKernelArg(s->kernel, 2, sizeof(cl_int), &(cl_int){ WIDTH }), "setting an argument");
    check(clEnqueueNDRangeKernel(s->queue, s->kernel, 2, offset, range, NULL, 0, NULL, NULL), "launching");
    strip->next = strip->now;
    strip->now = written;
}

static void report(const struct session *s, const struct strip *strip, float (*cells)[WIDTH])
{
    cl_uint units;
    double squares = 0, total;
    check(clGetDeviceInfo(s->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), "counting cores");
    check(clEnqueueReadBuffer(s->queue, strip->now, CL_TRUE, ROW_BYTES, strip->rows * ROW_BYTES, cells, 0, NULL, NULL),
          "reading the strip");
    for (int y = 0; y < strip->rows; y++)
        for (int x = 0; x < WIDTH; x++)
            squares += (double)cells[y][x] * cells[y][x];
    printf("Rank %d: %d rows on %u compute units\n", strip->rank, strip->rows, units);
    MPI_Reduce(&squares, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (strip->rank == 0)
        printf("Mean squared temperature: %.6f\n", total / (WIDTH * HEIGHT));
}

int main(int argc, char **argv)
{
    static float cells[HEIGHT + 2][WIDTH];
    struct strip strip;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){ 0 });
    MPI_Comm_rank(MPI_COMM_WORLD, &strip.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &strip.ranks);
    strip.first_row = HEIGHT * strip.rank / strip.ranks;
    strip.rows = HEIGHT * (strip.rank + 1) / strip.ranks - strip.first_row;

    struct session s = open_session(source, "spread");
    start_strip(&s, &strip, cells);
    for (int step = 0; step < STEPS; step++) {
        take_step(&s, &strip);
        exchange_edges(&s, &strip);
    }
    report(&s, &strip, cells);

    clReleaseMemObject(strip.now);
    clReleaseMemObject(strip.next);
    close_session(&s);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
