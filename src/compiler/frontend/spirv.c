#include "compiler/frontend/spirv.h"
#include "compiler/frontend/portable.h"
#include "compiler/frontend/spirv_words.h"
#include "compiler/frontend/translator.h"
#include "compiler/support/ir.h"
#include "compiler/store/file.h"
#include "compiler/store/record.h"

#include <signal.h>
#include <spawn.h>
#include <spirv-tools/libspirv.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_MODULE_SIZE = 256 << 20, TRANSLATOR_SECONDS = 300 };

/* Clang's for spir64. The translator spells the same layout otherwise, which the linker would warn of. */
#define DATA_LAYOUT "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

static bool validate(struct job *job, struct bytes il)
{
    spv_diagnostic diagnostic = NULL;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    bool is_valid = spvValidateBinary(context, il.data, il.size / sizeof(uint32_t), &diagnostic) == SPV_SUCCESS;
    if (!is_valid)
        job_error(job, "invalid SPIR-V: %s", diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return is_valid;
}

/* The translator aborts on what it cannot take, so it gets a process of its own. Its exit status is not looked at,
 * since a host that ignores SIGCHLD or reaps all children takes that away. */
static int run_translator(const int files[3])
{
    char *const args[] = {
        (char *)translator_get()->path, "-r", "--spirv-target-env=CL2.0", "/proc/self/fd/0", "-o", "-", NULL
    };
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    pid_t child;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    FOR(i, 3)
        posix_spawn_file_actions_adddup2(&actions, files[i], i);
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    int error = posix_spawn(&child, args[0], &actions, &attributes, args, (char *[]){ NULL });
    if (!error) {
        prlimit(child, RLIMIT_CORE, &(struct rlimit){ 0, 0 }, NULL);
        prlimit(child, RLIMIT_CPU, &(struct rlimit){ TRANSLATOR_SECONDS, TRANSLATOR_SECONDS }, NULL);
        waitpid(child, NULL, 0);
    }
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static struct bytes translate(struct job *job, struct bytes il)
{
    int files[3];
    FOR(i, 3)
        files[i] = memfd_create("charcl-spirv", MFD_CLOEXEC);
    bool has_run = write(files[0], il.data, il.size) == (ssize_t)il.size && run_translator(files) == 0;
    struct bytes bitcode = read_whole_file(&job->arena, files[1], INT_MAX);
    struct bytes messages = read_whole_file(&job->arena, files[2], INT_MAX);
    FOR(i, 3)
        close(files[i]);
    if (!has_run)
        job_error(job, "cannot run %s", translator_get()->path);
    else if (!bitcode.size)
        job_error(job, "%s cannot translate the module\n%.*s", translator_get()->path, (int)messages.size,
                  messages.size ? (const char *)messages.data : "");
    return bitcode;
}

static LLVMFastMathFlags allowed_math(LLVMModuleRef module, const struct options *options)
{
    static const char contraction[] = "opencl.enable.FP_CONTRACT";
    LLVMFastMathFlags flags =
        LLVMGetNamedMetadata(module, contraction, strlen(contraction)) ? LLVMFastMathAllowContract : 0;
    if (options->flags & OPTION_FINITE_MATH)
        flags |= LLVMFastMathNoNaNs | LLVMFastMathNoInfs;
    if (options->flags & OPTION_UNSAFE_MATH)
        flags |= LLVMFastMathAll & ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs);
    return flags;
}

/* What Clang would have made of the options. */
static void apply_options(struct job *job, LLVMModuleRef module, const struct options *options)
{
    static const char uniform[] = "uniform-work-group-size";
    LLVMFastMathFlags math = allowed_math(module, options);
    FOR_FUNCTIONS(function, module) {
        if (options->flags & OPTION_UNIFORM_GROUPS)
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                    LLVMCreateStringAttribute(job_context(job), uniform, strlen(uniform), "true", 4));
        FOR_ALL_INSTS(inst, function)
            if (LLVMCanValueUseFastMathFlags(inst))
                LLVMSetFastMathFlags(inst, LLVMGetFastMathFlags(inst) | math);
    }
}

LLVMModuleRef spirv_compile(struct job *job, const struct build_request *request, const struct options *options)
{
    const char *fault = request->input.size > MAX_MODULE_SIZE ? "the module is larger than the limit of 256 MiB"
                                                              : spirv_check(request->input);
    if (fault) {
        job_error(job, "%s", fault);
        return NULL;
    }
    struct bytes il = copy_bytes(&job->arena, request->input);
    FOR(i, request->specialization_count)
        spirv_specialize((uint32_t *)il.data, il.size / sizeof(uint32_t), request->specializations[i]);
    spirv_drop_sampling_hints((uint32_t *)il.data, il.size / sizeof(uint32_t));

    struct bytes bitcode = validate(job, il) ? translate(job, il) : (struct bytes){ 0 };
    LLVMModuleRef module = bitcode.size ? portable_parse(job, bitcode) : NULL;
    if (module) {
        LLVMSetDataLayout(module, DATA_LAYOUT);
        apply_options(job, module, options);
    }
    return module;
}
