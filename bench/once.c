/* Builds the kernel k(global uint *out, global uint *in, int n) from standard input, and runs it once. For `growth`. */
#include "common.h"
#include <sys/resource.h>

enum { ITEMS = 1024, GROUP = 64, BUFFER_SIZE = 1 << 20 };

int main(void)
{
    char *source = NULL;
    if (getdelim(&source, &(size_t){ 0 }, 0, stdin) < 0)
        DIE("no source on standard input");
    find_device();
    open_queue();
    cl_kernel kernel = build(source, "", "k");
    void *zeros = calloc(1, BUFFER_SIZE);
    for (int i = 0; i < 2; i++) {
        cl_mem buffer = MAKE(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BUFFER_SIZE, zeros, &err));
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffer));
    }
    CHECK(clSetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){ 3 }));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ ITEMS }, &(size_t){ GROUP }, 0, NULL, NULL));
    close_queue();

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("seconds %.3f\nmebibytes %ld\n", (double)clock() / CLOCKS_PER_SEC, usage.ru_maxrss >> 10);
    free(zeros);
    free(source);
}
