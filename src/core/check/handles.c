#include "core/check/handles.h"
#include "core/check/report.h"
#include "core/event.h"
#include "core/kernel.h"
#include "core/log.h"

#include <stdlib.h>

enum { GRAVES = 1 << 15 };

void handles_bury(struct object *object)
{
    static struct object *_Atomic graves[GRAVES];
    static atomic_uint next;
    free(atomic_exchange(&graves[next++ % GRAVES], object));
}

static const char *kind_name(enum object_kind kind)
{
    switch (kind) {
    case OBJECT_DEVICE:         return "device";
    case OBJECT_CONTEXT:        return "context";
    case OBJECT_QUEUE:          return "queue";
    case OBJECT_EVENT:          return "event";
    case OBJECT_MEMORY:         return "memory object";
    case OBJECT_SAMPLER:        return "sampler";
    case OBJECT_PROGRAM:        return "program";
    case OBJECT_KERNEL:         return "kernel";
    case OBJECT_COMMAND_BUFFER: return "command-buffer";
    case OBJECT_SEMAPHORE:      return "semaphore";
    default:                    return "object";
    }
}

/* With a kernel, the object is its argument `index`. */
static void report_released(cl_context context, enum object_kind kind, const struct kernel_description *kernel,
                            unsigned index)
{
    struct report report = { FAULT_LIFETIME };
    report_add(&report, "use of a released %s in %s", kind_name(kind), log_entry_point());
    if (kernel)
        report_add(&report, "\n  it is argument %u '%.200s' of kernel '%.200s', and clSetKernelArg retains nothing",
                   index, kernel->args[index].name, kernel->name);
    if (!check_is_skipped(FAULT_LIFETIME, kernel ? kernel->name : NULL) &&
        report_is_new(hash_text((uintptr_t)context, report.text)))
        report_send(&report, context);
}

void handles_report_released(enum object_kind kind)
{
    report_released(NULL, kind, NULL, 0);
}

/* Where the check is skipped, an object serves for as long as it lives. */
static bool is_released(const void *handle, const char *kernel)
{
    const struct object *object = handle;
    if (!object || object->kind == OBJECT_INTERNAL || object_user_refs(object))
        return false;
    return object->kind == OBJECT_DEAD || !check_is_skipped(FAULT_LIFETIME, kernel);
}

static cl_int check_handle(cl_context context, const void *handle, enum object_kind kind, cl_int error)
{
    if (!is_released(handle, NULL))
        return CL_SUCCESS;
    report_released(context, kind, NULL, 0);
    return error;
}

static cl_int check_arguments(cl_context context, const struct launch_command *launch)
{
    const struct kernel_description *kernel = launch->kernel->description;
    for (cl_uint i = 0; i < kernel->arg_count; i++) {
        if (is_released(launch->arguments->slots[i].object, kernel->name)) {
            report_released(context, kernel->args[i].kind == ARG_QUEUE ? OBJECT_QUEUE : OBJECT_MEMORY, kernel, i);
            return CL_INVALID_KERNEL_ARGS;
        }
    }
    return check_handle(context, launch->kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
}

cl_int handles_check_command(cl_context context, const struct command *cmd, cl_uint num_waits, const cl_event *waits)
{
    for (cl_uint i = 0; i < num_waits; i++)
        TRY(check_handle(context, waits[i], OBJECT_EVENT, CL_INVALID_EVENT_WAIT_LIST));
    if (cmd->kind == COMMAND_LAUNCH)
        return check_arguments(context, &cmd->launch);
    if (cmd->kind == COMMAND_FILL)
        return check_handle(context, cmd->fill.dst.mem, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT);
    if (cmd->kind != COMMAND_COPY)
        return CL_SUCCESS;
    TRY(check_handle(context, cmd->copy.src.mem, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT));
    return check_handle(context, cmd->copy.dst.mem, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT);
}
