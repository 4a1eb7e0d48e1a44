/* Pipes, whose instructions have the operands of the functions that Clang calls. */
#include "compiler/frontend/spirv/reader.h"

static Value call_in_group(struct instruction *in)
{
    const char *symbol = job_format(in->module->job, "__%s_%s_pipe", group_of(in), in->operation->name);
    return call_symbol(in, symbol, &in->x[1], in->count - 1);
}

static const struct operation pipes[] = {
    { SpvOpReadPipe, "I:hpII", call_named, 0, "__read_pipe_2" },
    { SpvOpWritePipe, "I:hpII", call_named, 0, "__write_pipe_2" },
    { SpvOpReservedReadPipe, "I:hhIpII", call_named, 0, "__read_pipe_4" },
    { SpvOpReservedWritePipe, "I:hhIpII", call_named, 0, "__write_pipe_4" },
    { SpvOpReserveReadPipePackets, "h:hIII", call_named, 0, "__reserve_read_pipe" },
    { SpvOpReserveWritePipePackets, "h:hIII", call_named, 0, "__reserve_write_pipe" },
    { SpvOpCommitReadPipe, "-:hhII", call_named, 0, "__commit_read_pipe" },
    { SpvOpCommitWritePipe, "-:hhII", call_named, 0, "__commit_write_pipe" },
    { SpvOpIsValidReserveId, "B:h", call_named, 0, "_Z19is_valid_reserve_id13ocl_reserveid" },
    { SpvOpGetNumPipePackets, "I:hII", call_named, 0, "__get_pipe_num_packets_ro" },
    { SpvOpGetMaxPipePackets, "I:hII", call_named, 0, "__get_pipe_max_packets_ro" },
    { SpvOpGroupReserveReadPipePackets, "h:IhIII", call_in_group, 0, "reserve_read" },
    { SpvOpGroupReserveWritePipePackets, "h:IhIII", call_in_group, 0, "reserve_write" },
    { SpvOpGroupCommitReadPipe, "-:IhhII", call_in_group, 0, "commit_read" },
    { SpvOpGroupCommitWritePipe, "-:IhhII", call_in_group, 0, "commit_write" },
};
FAMILY(spirv_pipes, STATEMENT, pipes);
