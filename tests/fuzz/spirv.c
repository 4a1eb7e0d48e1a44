/* The reader refuses a module with a log, or makes IR of it that LLVM's verifier accepts. */
#include "compiler/frontend/spirv/spirv.h"
#include "compiler/frontend/spirv/words.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static char *args[64];
    memcpy(args, *argv, *argc * sizeof *args);
    args[(*argc)++] = "-seed_inputs=" SEED;
    *argv = args;
    return 0;
}

static uint32_t *any_instruction(struct bytes il, unsigned *seed)
{
    const uint32_t *chosen = NULL;
    unsigned count = 0;
    FOR_INSTRUCTIONS(at, il)
        if (rand_r(seed) % ++count == 0)
            chosen = at;
    return (uint32_t *)chosen;
}

/* Most changes to bytes only break the framing. These keep it. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    struct bytes il = { data, size };
    if (spirv_check(il) || rand_r(&seed) % 16 == 0)
        return LLVMFuzzerMutate(data, size, room);
    uint32_t *at = any_instruction(il, &seed), *other = any_instruction(il, &seed), *end = (uint32_t *)(data + size);
    uint32_t *word = at + (LENGTH(at) > 1 ? 1 + rand_r(&seed) % (LENGTH(at) - 1) : 0), length = LENGTH(at);
    switch (rand_r(&seed) % 8) {
    case 0: *at = length << 16 | rand_r(&seed) % 410; break;
    case 1: *at = length << 16 | OPCODE(other); break;
    case 2: *word += rand_r(&seed) % 9 - 4; break;
    case 3: LLVMFuzzerMutate((uint8_t *)word, sizeof *word, sizeof *word); break;
    case 4: memmove(at, at + length, (end - at - length) * sizeof *at); return size - length * sizeof *at;
    case 5:
        if (size + sizeof *at > room)
            break;
        memmove(at + length, at + length - 1, (end - at - length + 1) * sizeof *at);
        *at += 1 << 16;
        return size + sizeof *at;
    default: *word = other[LENGTH(other) > 2 ? 1 + rand_r(&seed) % 2 : 0];
    }
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes il = { data, size };
    if (!spirv_check(il) && spirv_specialization_size(il, 1) > sizeof(uint64_t))
        abort();

    struct job job = { 0 };
    job.log = open_memstream(&job.log_text, &job.log_size);
    struct build_request request = { INPUT_SPIRV, il, .specializations = &(struct specialization){ 1, 8, -3ul }, 1 };
    bool is_read = spirv_compile(&job, &request, &(struct options){ 0 });
    if (is_read == job.has_failed || strstr(job_log(&job), "error: the program is ill-formed") == job_log(&job)) {
        fputs(job_log(&job), stderr);
        abort();
    }
    fclose(job.log);
    free(job.log_text);
    LLVMContextDispose(job.context);
    arena_free(&job.arena);
    return 0;
}
