/* The passes over a SPIR-V module: find what defines each id, read what stands outside functions, read the functions,
 * make the kernels. */
#include "compiler/frontend/portable.h"
#include "compiler/frontend/spirv/reader.h"

#include <sys/param.h>

enum {
    MAX_MODULE_SIZE = 256 << 20,
    USUAL_BOUND = 1 << 22, /* on ids, which SPIR-V lets every module have */
    BASE_BUDGET = 1 << 22,
};

/* Clang's for spir64. */
#define TRIPLE "spir64-unknown-unknown"
#define DATA_LAYOUT "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

static void gather_operations(struct spirv *module)
{
    static const struct family *const families[] = {
        &spirv_annotations, &spirv_types,       &spirv_constants,  &spirv_symbols,   &spirv_lines,    &spirv_extended,
        &spirv_arithmetic,  &spirv_conversions, &spirv_composites, &spirv_addresses, &spirv_memory,   &spirv_atomics,
        &spirv_control,     &spirv_groups,      &spirv_images,     &spirv_pipes,     &spirv_enqueuing
    };
    FOR(f, COUNT(families))
        FOR(i, families[f]->count) {
            const struct operation *operation = &families[f]->operations[i];
            module->operations[operation->opcode] = operation;
            module->families[operation->opcode] = families[f];
        }
}

/* Returns the function that the next instruction is in. */
static struct function *follow_structure(const struct instruction *in, struct function *function)
{
    struct arena *arena = in->ir->arena;
    switch (OPCODE(in->at)) {
    case SpvOpFunction:
        DEMAND(in, !function, "the previous function has no end");
        function = in->result->function = NEW(arena, struct function, 1);
        function->id = in->result;
        list_add(arena, &in->module->functions, function);
        return function;
    case SpvOpFunctionEnd: DEMAND(in, function, "it stands outside a function"); return NULL;
    case SpvOpLabel:
        DEMAND(in, function, "it stands outside a function");
        in->result->label = NEW(arena, struct label, 1);
        in->result->label->id = in->result;
        list_add(arena, &function->labels, in->result->label);
        return function;
    default:
        if (function && !function->first_line && gives_line(in->module, in->at)) {
            function->first_line = in->at;
            in->module->has_lines = true;
        }
        return function;
    }
}

static void find_definitions(struct spirv *module)
{
    struct function *function = NULL;
    FOR_INSTRUCTIONS(at, module->il) {
        struct instruction in = open_instruction(module, at);
        if (in.result) {
            DEMAND(&in, !in.result->definition, "the id is defined twice");
            in.result->definition = at;
            in.result->owner = function;
        }
        function = follow_structure(&in, function);
        if (module->families[OPCODE(at)]->place == ANNOTATION)
            read_instruction(module, at);
    }
    if (function) {
        struct instruction in = open_instruction(module, function->id->definition);
        reject(&in, "the function has no end");
    }
}

static void read_declarations(struct spirv *module)
{
    bool is_in_function = false;
    FOR_INSTRUCTIONS(at, module->il) {
        if (!is_in_function && module->families[OPCODE(at)]->place != ANNOTATION)
            read_instruction(module, at);
        if (!is_in_function && OPCODE(at) == SpvOpVariable)
            initialize_variable(module, at);
        is_in_function = OPCODE(at) == SpvOpFunction || (is_in_function && OPCODE(at) != SpvOpFunctionEnd);
    }
}

static bool read_module(struct spirv *module)
{
    const struct ir *ir = module->ir;
    if (setjmp(module->way_out))
        return false;
    find_definitions(module);
    open_lines(module);

    /* Code that a declaration makes is thrown away with this function. */
    Value scratch = ir_define(ir, "", LLVMFunctionType(ir->none, NULL, 0, false));
    module->scratch = ir_here(ir);
    read_declarations(module);
    FOR_EACH(struct function *, function, module->functions)
        read_function(module, function);
    FOR_EACH(const uint32_t *, entry_point, module->entry_points)
        make_kernel(module, entry_point);
    LLVMDeleteFunction(scratch);
    return true;
}

static const char *find_fault(struct bytes il)
{
    const char *fault = il.size > MAX_MODULE_SIZE ? "the module is larger than the limit of 256 MiB" : spirv_check(il);
    if (!fault && ((const uint32_t *)il.data)[BOUND_WORD] > MAX(USUAL_BOUND, il.size / sizeof(uint32_t)))
        return "the SPIR-V module's bound on ids is far more than it can need";
    return fault;
}

LLVMModuleRef spirv_compile(struct job *job, const struct build_request *request, const struct options *options)
{
    const char *fault = find_fault(request->input);
    if (fault) {
        job_error(job, "%s", fault);
        return NULL;
    }
    struct ir ir;
    ir_open(&ir, LLVMModuleCreateWithNameInContext("", job_context(job)), &job->arena);
    LLVMSetTarget(ir.module, TRIPLE);
    LLVMSetDataLayout(ir.module, DATA_LAYOUT);

    struct spirv *module = NEW(&job->arena, struct spirv, 1);
    module->job = job;
    module->ir = &ir;
    module->options = options;
    module->il = request->input;
    module->bound = ((const uint32_t *)request->input.data)[BOUND_WORD];
    module->ids = NEW(&job->arena, struct id *, module->bound);
    module->budget = BASE_BUDGET + 4 * request->input.size;
    gather_operations(module);
    FOR(i, request->specialization_count)
        map_put(&job->arena, &module->specializations, (void *)(request->specializations[i].id + (uintptr_t)1),
                (void *)&request->specializations[i].value);

    bool is_read = read_module(module);
    close_lines(module);
    ir_close(&ir);
    return is_read && portable_verify(job, ir.module) ? ir.module : NULL;
}
