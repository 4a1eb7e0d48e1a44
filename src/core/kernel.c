#include "core/kernel.h"
#include "core/log.h"
#include "core/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static size_t arguments_size(const struct kernel_description *description)
{
    return sizeof(struct arguments) + description->arg_count * (sizeof(struct arg_slot) + sizeof(struct extent)) +
           ABI_ALIGNMENT + description->args_size;
}

static void destroy_arguments(struct object *object)
{
    spares_give(&((struct arguments *)object)->kernel->spare_arguments, object);
}

/* Lays out a block of arguments_size bytes, and fills it from `source`, if there is one. */
static struct arguments *init_arguments(struct arguments *arguments, cl_kernel kernel, const struct arguments *source)
{
    if (!arguments)
        return NULL;
    cl_uint count = kernel->description->arg_count;
    struct extent *extents = (struct extent *)&arguments->slots[count];
    char *end = (char *)&extents[count], *block = end + -(uintptr_t)end % ABI_ALIGNMENT;
    if (source) {
        memcpy(&arguments->kernel, &source->kernel, end - (char *)&arguments->kernel);
        memcpy(block, source->block, kernel->description->args_size);
    } else {
        memset(arguments, 0, arguments_size(kernel->description));
        arguments->unset_count = count;
    }
    object_init(&arguments->base, OBJECT_INTERNAL, destroy_arguments);
    arguments->kernel = kernel;
    arguments->extents = extents;
    arguments->block = block;
    return arguments;
}

struct arguments *arguments_copy(const struct arguments *source)
{
    return init_arguments(malloc(arguments_size(source->kernel->description)), source->kernel, source);
}

static size_t saturating_add(size_t a, size_t b)
{
    return a + MIN(b, SIZE_MAX - a);
}

static void lay_out_local_arguments(struct arguments *arguments)
{
    const struct kernel_description *description = arguments->kernel->description;
    size_t total = 0;
    uint64_t offset = 0;
    for (cl_uint i = 0; i < description->arg_count; i++) {
        if (description->args[i].kind == ARG_LOCAL) {
            memcpy(arguments->block + description->args[i].offset, &offset, sizeof offset);
            total = saturating_add(total, arguments->slots[i].local_size);
            offset += roundup(arguments->slots[i].local_size, ABI_ALIGNMENT); /* if this wraps, `total` is refused */
        }
    }
    arguments->local_size = total;
    arguments->padded_local_size = offset;
}

void arguments_set(struct arguments *arguments, cl_uint index, const struct arg_value *value)
{
    const struct kernel_arg *arg = &arguments->kernel->description->args[index];
    struct arg_slot *slot = &arguments->slots[index];
    arguments->unset_count -= !slot->is_set;
    *slot = (struct arg_slot){ .object = value->object, .is_set = true };
    arguments->extents[index] = value->extent;
    if (arg->kind == ARG_LOCAL) {
        slot->local_size = value->word;
        lay_out_local_arguments(arguments);
    } else if (value->bytes) {
        memcpy(arguments->block + arg->offset, value->bytes, arg->size);
    } else {
        memcpy(arguments->block + arg->offset, &value->word, sizeof value->word);
    }
}

const struct kernel_description *kernel_description_in(cl_kernel kernel, const struct module *executable)
{
    if (executable == program_first_executable(kernel->program))
        return kernel->description;
    return program_find_kernel(executable, kernel->description->name);
}

size_t kernel_local_size(const struct kernel_description *description, const struct arguments *arguments)
{
    return saturating_add(description->local_size, arguments->local_size);
}

cl_int kernel_set_argument(cl_kernel kernel, cl_uint index, const struct arg_value *value)
{
    struct arguments *current = kernel->arguments;
    if (atomic_load(&current->base.refs) > 1) {
        struct arguments *copy = spares_take(&kernel->spare_arguments, arguments_size(kernel->description));
        REQUIRE(copy, CL_OUT_OF_HOST_MEMORY);
        kernel->arguments = init_arguments(copy, kernel, current);
        object_release(&current->base);
    }
    arguments_set(kernel->arguments, index, value);
    return CL_SUCCESS;
}

static void destroy_kernel(struct object *object)
{
    cl_kernel kernel = (cl_kernel)object;
    free(kernel->arguments);
    spares_free(&kernel->spare_arguments);
    program_detach(kernel->program);
    object_release(&kernel->program->base);
    object_free(object);
}

static cl_int new_kernel(cl_kernel *result, cl_program program, const struct kernel_description *description,
                         const struct arguments *arguments)
{
    cl_kernel kernel = malloc(sizeof *kernel);
    REQUIRE(kernel, CL_OUT_OF_HOST_MEMORY);
    *kernel = (struct _cl_kernel){ .context = program->context, .program = program, .description = description };
    object_init(&kernel->base, OBJECT_KERNEL, destroy_kernel);
    object_retain(&program->base);
    program_attach(program);
    if (!(kernel->arguments = init_arguments(malloc(arguments_size(description)), kernel, arguments))) {
        destroy_kernel(&kernel->base);
        return CL_OUT_OF_HOST_MEMORY;
    }
    *result = kernel;
    return CL_SUCCESS;
}

cl_int kernel_create(cl_kernel *result, cl_program program, const struct kernel_description *description)
{
    return new_kernel(result, program, description, NULL);
}

cl_int kernel_clone(cl_kernel *result, cl_kernel source)
{
    return new_kernel(result, source->program, source->description, source->arguments);
}
