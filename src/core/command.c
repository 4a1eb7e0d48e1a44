#include "core/command.h"
#include "core/kernel.h"

typedef void visitor(struct object *);

static inline void visit_launch_refs(const struct launch_command *launch, visitor *visit)
{
    for (cl_uint i = 0; i < launch->kernel->description->arg_count; i++)
        visit(launch->arguments->slots[i].object);
    visit((struct object *)launch->default_queue);
    visit(&launch->arguments->base);
    visit(&launch->kernel->base);
}

static inline void visit_copy_refs(const struct copy *copy, visitor *visit)
{
    visit((struct object *)copy->src.mem);
    visit((struct object *)copy->dst.mem);
    visit(copy->owner);
}

static inline void visit_refs(const struct command *cmd, visitor *visit)
{
    switch (cmd->kind) {
    case COMMAND_NOTHING: visit(cmd->held); break;
    case COMMAND_LAUNCH:  visit_launch_refs(&cmd->launch, visit); break;
    case COMMAND_NATIVE:  visit(&cmd->native->base); break;
    case COMMAND_COPY:    visit_copy_refs(&cmd->copy, visit); break;
    case COMMAND_FILL:    visit((struct object *)cmd->fill.dst.mem); break;
    case COMMAND_REPLAY:  visit((struct object *)cmd->replay); break;
    case COMMAND_SIGNAL:
    case COMMAND_WAIT:    visit((struct object *)cmd->semaphores); break;
    }
}

void command_retain(const struct command *cmd)
{
    visit_refs(cmd, object_retain);
}

void command_release(const struct command *cmd)
{
    visit_refs(cmd, object_release);
}
