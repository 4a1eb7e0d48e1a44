#include "core/check/handles.h"
#include "core/check/report.h"
#include "core/kernel.h"
#include "core/log.h"

#include <stdlib.h>
#include <string.h>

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

/* A callback may be given such an object, and ask about it. */
bool handles_check_held(const struct object *object)
{
    if (object_user_refs(object) || object->is_lent || strncmp(log_entry_point(), "clGet", strlen("clGet")) == 0 ||
        check_is_skipped(FAULT_LIFETIME, NULL))
        return true;
    handles_report_released(object->kind);
    return false;
}

cl_int handles_check_arguments(const struct command *cmd)
{
    if (cmd->kind != COMMAND_LAUNCH)
        return CL_SUCCESS;
    const struct kernel_description *kernel = cmd->launch.description;
    for (cl_uint i = 0; i < kernel->arg_count; i++) {
        const struct object *object = cmd->launch.arguments->slots[i].object;
        if (!object || object_user_refs(object) ||
            (object->kind != OBJECT_DEAD && check_is_skipped(FAULT_LIFETIME, kernel->name)))
            continue;
        enum arg_kind kind = kernel->args[i].kind;
        report_released(cmd->launch.kernel->context,
                        kind == ARG_QUEUE     ? OBJECT_QUEUE
                        : kind == ARG_SAMPLER ? OBJECT_SAMPLER
                                              : OBJECT_MEMORY,
                        kernel, i);
        return CL_INVALID_KERNEL_ARGS;
    }
    return CL_SUCCESS;
}
