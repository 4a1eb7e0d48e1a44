/* Source lines, from OpLine and from the sets of debug instructions. Those also tell where code was inlined from.
 *
 * Compilers get debug instructions wrong more often than any others, and they mean nothing to the program. So what
 * does not make sense here is passed over, never refused. */
#include "compiler/frontend/spirv/reader.h"

#include <llvm-c/DebugInfo.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <string.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name /* OpenCL.DebugInfo.100 has the same numbers */

enum { FIRST_OPERAND = 5, MOST_INLINING = 64, LONGEST_NAME = 4096 };

struct lines {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef no_file, signature;
    struct map files, inlined_functions; /* from their ids */

    /* Of the function that is being read. */
    LLVMMetadataRef function;
    struct map call_sites;
    LLVMMetadataRef scope, inlined_at, file;
    uint32_t line, column;
};

static const struct id *defined_by(const struct spirv *module, uint32_t number, SpvOp opcode)
{
    const struct id *id = number < module->bound ? module->ids[number] : NULL;
    return id && id->definition && OPCODE(id->definition) == opcode ? id : NULL;
}

static uint32_t word_at(const uint32_t *at, unsigned index)
{
    return at && index < LENGTH(at) ? at[index] : 0;
}

static uint32_t operand_at(const uint32_t *at, unsigned index)
{
    return word_at(at, FIRST_OPERAND + index);
}

static const uint32_t *debug_instruction(const struct spirv *module, uint32_t number, uint32_t kind)
{
    const struct id *id = defined_by(module, number, SpvOpExtInst);
    return id && word_at(id->definition, FIRST_OPERAND - 1) == kind ? id->definition : NULL;
}

static bool is_in_set(const struct spirv *module, const uint32_t *at, const char *prefix)
{
    const struct id *set = defined_by(module, word_at(at, 3), SpvOpExtInstImport);
    return set && strncmp(set->name, prefix, strlen(prefix)) == 0;
}

/* The non-semantic sets have constants where the older set has literals. */
static uint32_t number_at(const struct spirv *module, const uint32_t *at, unsigned index)
{
    if (!is_in_set(module, at, "NonSemantic."))
        return operand_at(at, index);
    const struct id *constant = defined_by(module, operand_at(at, index), SpvOpConstant);
    return constant ? word_at(constant->definition, 3) : 0;
}

static LLVMMetadataRef file_named_by(struct spirv *module, uint32_t string)
{
    struct lines *lines = module->lines;
    const struct id *id = defined_by(module, string, SpvOpString);
    if (!id)
        return lines->no_file;
    if (!map_get(&lines->files, id))
        map_put(module->ir->arena, &lines->files, id,
                LLVMDIBuilderCreateFile(lines->builder, id->name, strlen(id->name), "", 0));
    return map_get(&lines->files, id);
}

static LLVMMetadataRef file_of_source(struct spirv *module, uint32_t source)
{
    return file_named_by(module, operand_at(debug_instruction(module, source, DEBUG(Source)), 0));
}

static LLVMMetadataRef new_subprogram(const struct lines *lines, const char *name, LLVMMetadataRef file, uint32_t line)
{
    LLVMMetadataRef subprogram =
        LLVMDIBuilderCreateFunction(lines->builder, file, name, strnlen(name, LONGEST_NAME), "", 0, file, line,
                                    lines->signature, true, true, line, LLVMDIFlagZero, false);
    LLVMDIBuilderFinalizeSubprogram(lines->builder, subprogram);
    return subprogram;
}

static LLVMMetadataRef file_of_scope(struct spirv *module, uint32_t scope)
{
    const uint32_t *function = debug_instruction(module, scope, DEBUG(Function));
    const uint32_t *block = debug_instruction(module, scope, DEBUG(LexicalBlock));
    if (!block)
        block = debug_instruction(module, scope, DEBUG(LexicalBlockDiscriminator));
    return file_of_source(module, function ? operand_at(function, 2) : operand_at(block, 0));
}

/* The function that a scope of inlined code lies in. */
static LLVMMetadataRef inlined_function(struct spirv *module, uint32_t scope)
{
    struct lines *lines = module->lines;
    FOR(i, MOST_INLINING) {
        const uint32_t *block = debug_instruction(module, scope, DEBUG(LexicalBlock));
        if (!block)
            break;
        scope = operand_at(block, 3);
    }
    const void *key = (void *)(scope + (uintptr_t)1);
    if (!map_get(&lines->inlined_functions, key)) {
        const uint32_t *function = debug_instruction(module, scope, DEBUG(Function));
        const struct id *name = defined_by(module, operand_at(function, 0), SpvOpString);
        map_put(module->ir->arena, &lines->inlined_functions, key,
                new_subprogram(lines, name ? name->name : "", file_of_scope(module, scope),
                               number_at(module, function, 3)));
    }
    return map_get(&lines->inlined_functions, key);
}

static LLVMMetadataRef new_location(const struct spirv *module, LLVMMetadataRef scope, LLVMMetadataRef file,
                                    uint32_t line, uint32_t column, LLVMMetadataRef inlined_at)
{
    if (file != LLVMDIScopeGetFile(scope))
        scope = LLVMDIBuilderCreateLexicalBlockFile(module->lines->builder, scope, file, 0);
    return LLVMDIBuilderCreateDebugLocation(module->ir->context, line, column, scope, inlined_at);
}

static LLVMMetadataRef call_site(struct spirv *module, uint32_t number, unsigned depth)
{
    struct lines *lines = module->lines;
    const uint32_t *at = debug_instruction(module, number, DEBUG(InlinedAt));
    if (!at || depth == MOST_INLINING)
        return NULL;
    if (!map_get(&lines->call_sites, at)) {
        unsigned columns = is_in_set(module, at, "NonSemantic.Shader.DebugInfo.200");
        uint32_t scope = operand_at(at, 1 + columns);
        LLVMMetadataRef outer = call_site(module, operand_at(at, 2 + columns), depth + 1);
        map_put(module->ir->arena, &lines->call_sites, at,
                new_location(module, outer ? inlined_function(module, scope) : lines->function,
                             file_of_scope(module, scope), number_at(module, at, 0), 0, outer));
    }
    return map_get(&lines->call_sites, at);
}

static void update_location(struct spirv *module)
{
    const struct lines *lines = module->lines;
    bool is_known = lines && lines->line && module->label;
    LLVMSetCurrentDebugLocation2(module->ir->b, is_known ? new_location(module, lines->scope, lines->file, lines->line,
                                                                        lines->column, lines->inlined_at)
                                                         : NULL);
}

static void set_line(struct spirv *module, LLVMMetadataRef file, uint32_t line, uint32_t column)
{
    module->lines->file = file;
    module->lines->line = line;
    module->lines->column = column;
    update_location(module);
}

static void set_scope(struct spirv *module, uint32_t scope, uint32_t inlined_at)
{
    struct lines *lines = module->lines;
    lines->inlined_at = call_site(module, inlined_at, 0);
    lines->scope = lines->inlined_at ? inlined_function(module, scope) : lines->function;
    update_location(module);
}

void forget_line(struct spirv *module)
{
    if (module->lines) {
        module->lines->line = 0;
        set_scope(module, 0, 0);
    }
}

void ensure_line(struct spirv *module)
{
    const struct lines *lines = module->lines;
    if (lines && !LLVMGetCurrentDebugLocation2(module->ir->b))
        LLVMSetCurrentDebugLocation2(module->ir->b, LLVMDIBuilderCreateDebugLocation(
                                                        module->ir->context, LLVMDISubprogramGetLine(lines->function),
                                                        0, lines->function, NULL));
}

void begin_lines(struct spirv *module, Value llvm, const struct function *like)
{
    struct lines *lines = module->lines;
    if (!lines)
        return;
    const char *name = like->id->kernel_name ? like->id->kernel_name : like->id->name ? like->id->name : ir_name(llvm);
    lines->function =
        new_subprogram(lines, name, file_named_by(module, word_at(like->first_line, 1)), word_at(like->first_line, 2));
    lines->call_sites = (struct map){ 0 };
    LLVMSetSubprogram(llvm, lines->function);
    forget_line(module);
}

void read_debug_instruction(struct instruction *in)
{
    struct spirv *module = in->module;
    const uint32_t *at = in->at;
    bool is_known =
        is_in_set(module, at, "NonSemantic.Shader.DebugInfo.") || is_in_set(module, at, "OpenCL.DebugInfo.");
    if (!is_known || !module->label || !in->result->owner)
        return;
    switch (take_word(in)) {
    case DEBUG(Scope):   set_scope(module, operand_at(at, 0), operand_at(at, 1)); break;
    case DEBUG(NoScope): set_scope(module, 0, 0); break;
    case DEBUG(NoLine):  set_line(module, NULL, 0, 0); break;
    case DEBUG(Line):
        set_line(module, file_of_source(module, operand_at(at, 0)), number_at(module, at, 1), number_at(module, at, 3));
        break;
    }
}

void open_lines(struct spirv *module)
{
    static const char version[] = "Debug Info Version", unknown[] = "program.spv";
    const struct ir *ir = module->ir;
    if (!module->has_lines)
        return;
    struct lines *lines = module->lines = NEW(ir->arena, struct lines, 1);
    lines->builder = LLVMCreateDIBuilder(ir->module);
    lines->no_file = LLVMDIBuilderCreateFile(lines->builder, unknown, strlen(unknown), "", 0);
    LLVMDIBuilderCreateCompileUnit(lines->builder, LLVMDWARFSourceLanguageOpenCL, lines->no_file, "", 0, false, "", 0,
                                   0, "", 0, LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    lines->signature = LLVMDIBuilderCreateSubroutineType(lines->builder, lines->no_file, NULL, 0, LLVMDIFlagZero);
    LLVMAddModuleFlag(ir->module, LLVMModuleFlagBehaviorWarning, version, strlen(version),
                      LLVMValueAsMetadata(ir_i32(ir, LLVMDebugMetadataVersion())));
}

void close_lines(struct spirv *module)
{
    if (module->lines) {
        LLVMDIBuilderFinalize(module->lines->builder);
        LLVMDisposeDIBuilder(module->lines->builder);
    }
}

static Value read_line(struct instruction *in)
{
    const uint32_t *at = OPCODE(in->at) == SpvOpLine ? in->at : NULL;
    if (in->module->lines)
        set_line(in->module, file_named_by(in->module, word_at(at, 1)), word_at(at, 2), word_at(at, 3));
    return NULL;
}

static const struct operation operations[] = {
    { SpvOpLine, "-*", read_line },
    { SpvOpNoLine, "-*", read_line },
};
FAMILY(spirv_lines, DECLARATION, operations);
