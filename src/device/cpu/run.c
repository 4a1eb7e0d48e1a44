/* Running each kind of command. */
#include "core/queue.h"
#include "device/cpu/launch.h"
#include "device/cpu/transfer.h"

bool device_runs_at_once(const struct command *cmd)
{
    switch (cmd->kind) {
    case COMMAND_NOTHING: return true;
    case COMMAND_COPY:    return transfer_is_brief(cmd->copy.shape);
    case COMMAND_FILL:    return transfer_is_brief(cmd->fill.shape);
    case COMMAND_LAUNCH:
    case COMMAND_NATIVE:  return false;
    }
    return false;
}

cl_int device_run(cl_event event, const struct command *cmd)
{
    switch (cmd->kind) {
    case COMMAND_NOTHING: return CL_COMPLETE;
    case COMMAND_LAUNCH:  return launch_run_command(event, &cmd->launch);
    case COMMAND_NATIVE:  cmd->native->function(cmd->native->block); return CL_COMPLETE;
    case COMMAND_COPY:    transfer_copy(event->queue->device, &cmd->copy); return CL_COMPLETE;
    case COMMAND_FILL:    transfer_fill(event->queue->device, &cmd->fill); return CL_COMPLETE;
    }
    return CL_INVALID_OPERATION;
}
