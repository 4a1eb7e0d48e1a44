#include "core/build.h"
#include "core/compiler.h"

#include <stdlib.h>
#include <string.h>

static void destroy_build(struct object *object)
{
    struct build *build = (struct build *)object;
    if (build->module)
        compiler_get()->release(build->module);
    free(build->log);
    free(build);
}

static struct build *new_build(cl_build_status status, const char *options, size_t room)
{
    size_t size = strlen(options) + 1;
    struct build *build = malloc(sizeof *build + size + room);
    if (build) {
        *build = (struct build){ .status = status };
        object_init(&build->base, OBJECT_INTERNAL, destroy_build);
        memcpy(build->options, options, size);
    }
    return build;
}

struct build *build_begin(const char *options)
{
    return new_build(CL_BUILD_IN_PROGRESS, options ? options : "", 0);
}

struct build *build_from_binary(struct bytes binary, enum module_kind kind)
{
    const size_t gap = _Alignof(max_align_t); /* holds the empty options */
    struct build *build = new_build(CL_BUILD_NONE, "", gap + binary.size);
    if (build) {
        build->binary = (struct bytes){ memcpy((char *)(build + 1) + gap, binary.data, binary.size), binary.size };
        build->kind = kind;
    }
    return build;
}

void build_end(struct build *build, struct build_result result)
{
    build->status = result.status == BUILD_OK ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    build->log = result.log;
    build->module = result.module;
    if (result.module) {
        build->binary = result.module->binary;
        build->kind = result.module->kind;
    }
}
