/* Running each kind of command. */
#include "core/check/mode.h"
#include "core/command_buffer.h"
#include "core/semaphore.h"
#include "device/cpu/check/check.h"
#include "device/cpu/launch.h"
#include "device/cpu/transfer.h"

bool device_runs_at_once(const struct command *cmd)
{
    switch (cmd->kind) {
    case COMMAND_NOTHING:
    case COMMAND_SIGNAL:
    case COMMAND_WAIT:    return true;
    case COMMAND_COPY:    return transfer_is_brief(cmd->copy.shape);
    case COMMAND_FILL:    return transfer_is_brief(cmd->fill.shape);
    case COMMAND_LAUNCH:
    case COMMAND_REPLAY:
    case COMMAND_NATIVE:  return false;
    }
    return false;
}

/* A kernel with children interrupts this, and the scheduler calls it again when they are done. */
static cl_int replay(cl_event event, const struct recording *recording)
{
    cl_int status = CL_COMPLETE;
    size_t count = recording->count;
    for (size_t next = event->steps_left ? count - event->steps_left : 0; status == CL_COMPLETE && next < count;
         next++) {
        event->steps_left = count - next - 1;
        status = device_run(event, &recording->commands[next]);
    }
    return status;
}

cl_int device_run(cl_event event, const struct command *cmd)
{
    if (checks_are_on && !check_transfer(event, cmd))
        return CL_OUT_OF_RESOURCES;
    switch (cmd->kind) {
    case COMMAND_NOTHING: return CL_COMPLETE;
    case COMMAND_LAUNCH:  return launch_run(event, &cmd->launch);
    case COMMAND_NATIVE:  cmd->native->function(cmd->native->block); return CL_COMPLETE;
    case COMMAND_COPY:    transfer_copy(event->queue->device, &cmd->copy); return CL_COMPLETE;
    case COMMAND_FILL:    transfer_fill(event->queue->device, &cmd->fill); return CL_COMPLETE;
    case COMMAND_REPLAY:  return replay(event, cmd->replay);
    case COMMAND_SIGNAL:  return semaphores_signal(cmd->semaphores);
    case COMMAND_WAIT:    return semaphores_wait(cmd->semaphores, event);
    }
    return CL_INVALID_OPERATION;
}
