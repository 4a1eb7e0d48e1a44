/* charcl-doctor: says why programs do not see the driver, or why it cannot build.
 * It is linked with nothing but the C library, so that it starts however much else is missing. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <err.h>
#include <glob.h>
#include <gnu/libc-version.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PLATFORMS = 64 };

static void *loader;
static bool is_healthy = true;

#define CALL(function, ...) ((__typeof__(function) *)dlsym(loader, #function))(__VA_ARGS__)

__attribute__((format(printf, 2, 3))) static void say(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%-8s", label);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

#define FAULT(...) (is_healthy = false, say("FAULT", __VA_ARGS__))

static char *join(const char *folder, const char *name)
{
    char *path;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        err(EXIT_FAILURE, NULL);
    return path;
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Another vendor's broken driver is worth a line, but is no fault of ours. */
static void try_driver(const char *library, const char *named_by)
{
    if (dlopen(library, RTLD_LAZY | RTLD_LOCAL))
        say("ok", "%s names %s", named_by, library);
    else
        say("skipped", "%s: %s", named_by, dlerror());
}

static void try_icd_file(const char *path)
{
    char library[PATH_MAX];
    FILE *file = fopen(path, "r");
    if (!file) {
        say("skipped", "%s: %m", path);
        return;
    }
    if (fgets(library, sizeof library, file) && strtok(library, "\n")) {
        if (strchr(library, '\r'))
            say("skipped", "%s: its line ends in a carriage return, which loaders take for part of the name", path);
        else
            try_driver(library, path);
    } else {
        say("skipped", "%s: it is empty", path);
    }
    fclose(file);
}

static void try_vendors_folder(const char *folder)
{
    glob_t files;
    char *pattern = join(folder, "*.icd");
    if (glob(pattern, 0, NULL, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++)
            try_icd_file(files.gl_pathv[i]);
        globfree(&files);
    } else {
        say("note", "there is no .icd file in %s", folder);
    }
    free(pattern);
}

/* A conda environment has its own loader, which reads the environment's folder and not the system's. */
static char *default_vendors_folder(void)
{
    char origin[PATH_MAX];
    if (setting("OPENCL_VENDOR_PATH"))
        return strdup(setting("OPENCL_VENDOR_PATH"));
    char *beside = dlinfo(loader, RTLD_DI_ORIGIN, origin) == 0 ? join(origin, "../etc/OpenCL/vendors") : NULL;
    char *folder = beside ? realpath(beside, NULL) : NULL;
    free(beside);
    return folder ? folder : strdup("/etc/OpenCL/vendors");
}

/* Repeats the loader's search, since the loader skips what it cannot open without a word. */
static void try_vendors(void)
{
    struct stat status;
    const char *chosen = setting("OCL_ICD_VENDORS"), *suffix = chosen ? strrchr(chosen, '.') : NULL;
    char *folder = default_vendors_folder();
    if (!chosen) {
        try_vendors_folder(folder);
    } else if (stat(chosen, &status) == 0 && S_ISDIR(status.st_mode)) {
        try_vendors_folder(chosen);
    } else if (suffix && strcmp(suffix, ".icd") == 0) {
        char *listed = join(folder, chosen);
        try_icd_file(!strchr(chosen, '/') && access(listed, R_OK) == 0 ? listed : chosen);
        free(listed);
    } else {
        try_driver(chosen, "OCL_ICD_VENDORS");
    }
    free(folder);
}

/* The prefix's own loader comes first, as it does for the other programs there. */
static bool open_loader(const char *prefix)
{
    Dl_info found;
    char *own = join(prefix, "lib/libOpenCL.so.1");
    loader = dlopen(access(own, F_OK) == 0 ? own : "libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    free(own);
    if (!loader || !dladdr(dlsym(loader, "clGetPlatformIDs"), &found)) {
        FAULT("there is no ICD loader: %s", dlerror());
        say("", "Install ocl-icd-libopencl1 (Debian, Ubuntu) or ocl-icd (Fedora, RHEL, conda-forge).");
        say("", "PyOpenCL's wheels bring their own, and need neither.");
        return false;
    }
    say("ok", "the ICD loader is %s", found.dli_fname);
    return true;
}

static cl_platform_id find_platform(void)
{
    cl_platform_id platforms[MOST_PLATFORMS], ours = NULL;
    cl_uint count = 0;
    CALL(clGetPlatformIDs, MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        char version[256] = "";
        CALL(clGetPlatformInfo, platforms[i], CL_PLATFORM_VERSION, sizeof version, version, NULL);
        say("ok", "programs see the platform %s", version);
        if (!ours && strstr(version, "CharCL"))
            ours = platforms[i];
    }
    return ours;
}

static bool try_library(const char *folder, const char *name)
{
    char *path = join(folder, name);
    const char *error = dlopen(path, RTLD_NOW | RTLD_LOCAL) ? NULL : dlerror();
    if (!error) {
        say("ok", "%s loads", path);
    } else {
        FAULT("%s does not load: %s", name, error);
        if (strstr(error, "version `GLIBC_"))
            say("", "It was built for a newer C library. The packages of scripts/package run on glibc 2.28.");
        else if (strstr(error, "failed to map segment"))
            say("", "Its file system may be mounted noexec, or the address space limited (ulimit -v).");
        else if (strstr(error, "No such file") && !strstr(error, "libcharcl"))
            say("", "Install the package that holds this library; docs/installing.md lists them.");
    }
    free(path);
    return !error;
}

static bool succeeded(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        FAULT("%s failed with OpenCL error %d; CHARCL_LOG=1 may say why", what, status);
    return status == CL_SUCCESS;
}

static void try_kernel(cl_context context, cl_device_id device, cl_program program)
{
    float x = 8;
    cl_int status;
    cl_command_queue queue = CALL(clCreateCommandQueueWithProperties, context, device, NULL, NULL);
    cl_mem buffer = CALL(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof x, &x, NULL);
    cl_kernel kernel = CALL(clCreateKernel, program, "root", NULL);
    if (!(status = CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer)) &&
        !(status = CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &(size_t){ 1 }, NULL, 0, NULL, NULL)))
        status = CALL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, sizeof x, &x, 0, NULL, NULL);
    if (succeeded(status, "running a kernel")) {
        if (x > 1.999f && x < 2.001f)
            say("ok", "a kernel builds and runs");
        else
            FAULT("a kernel gave %g for the cube root of 8", x);
    }
    CALL(clReleaseKernel, kernel);
    CALL(clReleaseMemObject, buffer);
    CALL(clReleaseCommandQueue, queue);
}

static void try_platform(cl_platform_id platform)
{
    const char *source = "kernel void root(global float *x) { *x = cbrt(*x); }";
    cl_device_id device;
    cl_int status = CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = status ? NULL : CALL(clCreateContext, NULL, 1, &device, NULL, NULL, &status);
    if (!succeeded(status, "opening the device"))
        return;
    cl_program program = CALL(clCreateProgramWithSource, context, 1, &source, NULL, NULL);
    if (succeeded(CALL(clBuildProgram, program, 1, &device, "", NULL, NULL), "building a kernel")) {
        try_kernel(context, device, program);
    } else {
        static char log[1 << 16];
        CALL(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stdout);
    }
    CALL(clReleaseProgram, program);
    CALL(clReleaseContext, context);
}

/* An installed driver is in lib/charcl, and a build folder's in lib. */
static char *driver_folder(const char *prefix)
{
    char *built = join(prefix, "lib/libcharcl.so");
    bool is_build_folder = access(built, F_OK) == 0;
    free(built);
    return join(prefix, is_build_folder ? "lib" : "lib/charcl");
}

static void advise(const char *prefix, const char *folder)
{
    char *script = join(prefix, "register");
    say("", "To show it to them: export OCL_ICD_VENDORS='%s/libcharcl.so'", folder);
    say("", "The Khronos loader takes that path in OCL_ICD_FILENAMES.");
    if (access(script, X_OK) == 0)
        say("", "To use the folder %s/etc/OpenCL/vendors, first run %s", prefix, script);
    free(script);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        puts("Usage: charcl-doctor\nCheck that OpenCL programs see the CharCL driver, and that it runs a kernel.");
        return strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ? EXIT_SUCCESS : 2;
    }
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        err(EXIT_FAILURE, "/proc/self/exe");
    const char *prefix = dirname(dirname(self));
    setvbuf(stdout, NULL, _IOLBF, 0); /* some driver may crash */
    printf("CharCL " CHARCL_VERSION " in %s, on glibc %s\n", prefix, gnu_get_libc_version());

    /* The loader goes first: once our libraries are open, it would find them by their bare names. */
    cl_platform_id platform = NULL;
    if (open_loader(prefix)) {
        try_vendors();
        platform = find_platform();
    }
    char *folder = driver_folder(prefix);
    bool driver_loads = try_library(folder, "libcharcl.so");
    try_library(folder, "libcharcl-compiler.so");
    if (platform) {
        try_platform(platform);
    } else if (loader) {
        FAULT("programs do not see CharCL");
        if (driver_loads)
            advise(prefix, folder);
    }
    free(folder);
    return is_healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}
