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

struct position {
    LLVMMetadataRef file;
    uint32_t line, column; /* line 0 is none */
};

struct lines {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef no_file, signature;
    struct map files, inlined_functions; /* from their ids */

    /* Of the function that is being read, if it has lines. */
    LLVMMetadataRef function;
    struct map call_sites;
    LLVMMetadataRef scope, inlined_at;
    struct position position;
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

/* Compilers also give the file's name in place of a source. */
static LLVMMetadataRef file_of_source(struct spirv *module, uint32_t number)
{
    const uint32_t *source = debug_instruction(module, number, DEBUG(Source));
    return file_named_by(module, source ? operand_at(source, 0) : number);
}

bool gives_line(const struct spirv *module, const uint32_t *at)
{
    return OPCODE(at) == SpvOpLine || (OPCODE(at) == SpvOpExtInst && word_at(at, FIRST_OPERAND - 1) == DEBUG(Line) &&
                                       is_in_set(module, at, "NonSemantic.Shader.DebugInfo."));
}

static struct position position_of(struct spirv *module, const uint32_t *at)
{
    if (at && OPCODE(at) == SpvOpExtInst)
        return (struct position){ file_of_source(module, operand_at(at, 0)), number_at(module, at, 1),
                                  number_at(module, at, 3) };
    return (struct position){ file_named_by(module, word_at(at, 1)), word_at(at, 2), word_at(at, 3) };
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
        const uint32_t *part = debug_instruction(module, scope, DEBUG(LexicalBlockDiscriminator));
        if (!block && !part)
            break;
        scope = block ? operand_at(block, 3) : operand_at(part, 2);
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

static LLVMMetadataRef new_location(const struct spirv *module, LLVMMetadataRef scope, struct position position,
                                    LLVMMetadataRef inlined_at)
{
    if (position.file != LLVMDIScopeGetFile(scope))
        scope = LLVMDIBuilderCreateLexicalBlockFile(module->lines->builder, scope, position.file, 0);
    return LLVMDIBuilderCreateDebugLocation(module->ir->context, position.line, position.column, scope, inlined_at);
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
        struct position position = { file_of_scope(module, scope), number_at(module, at, 0) };
        map_put(module->ir->arena, &lines->call_sites, at,
                new_location(module, outer ? inlined_function(module, scope) : lines->function, position, outer));
    }
    return map_get(&lines->call_sites, at);
}

static bool keeps_lines(const struct spirv *module)
{
    return module->lines && module->lines->function && module->label;
}

static void move_to(struct spirv *module, struct position position)
{
    struct lines *lines = module->lines;
    lines->position = position;
    LLVMSetCurrentDebugLocation2(
        module->ir->b, position.line ? new_location(module, lines->scope, position, lines->inlined_at) : NULL);
}

static void enter_scope(struct spirv *module, uint32_t scope, uint32_t inlined_at)
{
    struct lines *lines = module->lines;
    lines->inlined_at = call_site(module, inlined_at, 0);
    lines->scope = lines->inlined_at ? inlined_function(module, scope) : lines->function;
    move_to(module, lines->position);
}

void forget_line(struct spirv *module)
{
    if (module->lines) {
        module->lines->position.line = 0;
        enter_scope(module, 0, 0);
    }
}

void ensure_line(struct spirv *module)
{
    const struct ir *ir = module->ir;
    LLVMMetadataRef function = LLVMGetSubprogram(LLVMGetBasicBlockParent(ir_here(ir)));
    if (function && !LLVMGetCurrentDebugLocation2(ir->b))
        LLVMSetCurrentDebugLocation2(
            ir->b, LLVMDIBuilderCreateDebugLocation(ir->context, LLVMDISubprogramGetLine(function), 0, function, NULL));
}

void begin_lines(struct spirv *module, Value llvm, const struct function *like)
{
    struct lines *lines = module->lines;
    if (!lines)
        return;
    const char *name = like->id->kernel_name ? like->id->kernel_name : like->id->name ? like->id->name : ir_name(llvm);
    struct position start = position_of(module, like->first_line);
    bool is_kernel = llvm != like->llvm; /* into which all lines are inlined */
    lines->function = like->first_line || is_kernel ? new_subprogram(lines, name, start.file, start.line) : NULL;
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
    if (!is_known || !keeps_lines(module) || !in->result->owner)
        return;
    switch (word_at(at, FIRST_OPERAND - 1)) {
    case DEBUG(Scope):   enter_scope(module, operand_at(at, 0), operand_at(at, 1)); break;
    case DEBUG(NoScope): enter_scope(module, 0, 0); break;
    case DEBUG(Line):    move_to(module, position_of(module, at)); break;
    case DEBUG(NoLine):  move_to(module, (struct position){ 0 }); break;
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
    if (keeps_lines(in->module))
        move_to(in->module, position_of(in->module, OPCODE(in->at) == SpvOpLine ? in->at : NULL));
    return NULL;
}

static const struct operation operations[] = {
    { SpvOpLine, "-*", read_line },
    { SpvOpNoLine, "-*", read_line },
};
FAMILY(spirv_lines, DECLARATION, operations);
