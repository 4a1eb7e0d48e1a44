/* Draws a Julia set with a kernel: picture [FILE.png] */
#include "example.h"
#include <png.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080 };

static const char source[] = "kernel void julia(global uchar4 *pixels)\n"
                             "{\n"
                             "    int x = get_global_id(0), y = get_global_id(1), steps = 0;\n"
                             "    int width = get_global_size(0), height = get_global_size(1);\n"
                             "    float2 z = (float2)(x - width / 2, height / 2 - y) * (1.9f / height);\n"
                             "    for (; steps < 400 && dot(z, z) < 256; steps++)\n"
                             "        z = (float2)(z.x * z.x - z.y * z.y - 0.8f, 2 * z.x * z.y + 0.156f);\n"
                             "    float depth = steps == 400 ? 0 : steps + 4 - log2(log2(dot(z, z)));\n"
                             "    float3 colour = 0.5f - 0.5f * cos(sqrt(depth) * (float3)(0.25f, 0.33f, 0.45f));\n"
                             "    pixels[y * width + x] = (uchar4)(convert_uchar3_sat(255 * colour), 255);\n"
                             "}\n";

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

static void draw(const struct session *s, cl_uchar4 pixels[HEIGHT][WIDTH])
{
    cl_int status;
    size_t size = sizeof(cl_uchar4[HEIGHT][WIDTH]), range[] = { WIDTH, HEIGHT };
    cl_mem buffer = clCreateBuffer(s->context, CL_MEM_WRITE_ONLY, size, NULL, &status);
    check(status, "creating a buffer");
    check(clSetKernelArg(s->kernel, 0, sizeof buffer, &buffer), "setting the argument");
    check(clEnqueueNDRangeKernel(s->queue, s->kernel, 2, NULL, range, NULL, 0, NULL, NULL), "launching");
    check(clEnqueueReadBuffer(s->queue, buffer, CL_TRUE, 0, size, pixels, 0, NULL, NULL), "reading the picture");
    clReleaseMemObject(buffer);
}

int main(int argc, char **argv)
{
    static cl_uchar4 pixels[HEIGHT][WIDTH];
    const char *path = argc > 1 ? argv[1] : "picture.png";

    double start = milliseconds();
    struct session s = open_session(source, "julia");
    double built = milliseconds();
    draw(&s, pixels);
    double drawn = milliseconds();

    char name[1024];
    check(clGetDeviceInfo(s.device, CL_DEVICE_NAME, sizeof name, name, NULL), "naming the device");
    close_session(&s);

    png_image image = { .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA };
    if (!png_image_write_to_file(&image, path, 0, pixels, 0, NULL)) {
        fprintf(stderr, "cannot write %s: %s\n", path, image.message);
        return EXIT_FAILURE;
    }
    printf("Device: %s\nBuilt in %.0f ms, drew %d x %d pixels in %.0f ms: %s\n", name, built - start, WIDTH, HEIGHT,
           drawn - built, path);
    return EXIT_SUCCESS;
}
