/* What checked code carries for its reports: sites with their source lines, and the names of variables. */
#include "compiler/check/checking.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

enum { LONGEST_QUOTE = 200, MOST_CALLERS = 4, LONGEST_TEXT = 2048 };

struct site {
    struct check_site described;
    const char *text, *subject;
};

struct text {
    char bytes[LONGEST_TEXT];
    size_t length;
};

/* Control characters become blanks, so that no source can break a line or steer a terminal. */
static void append_plainly(struct text *text, const char *piece, size_t length)
{
    for (size_t i = 0; i < length && text->length + 1 < LONGEST_TEXT; i++)
        text->bytes[text->length++] = (unsigned char)piece[i] < ' ' || piece[i] == '\x7f' ? ' ' : piece[i];
}

static void append(struct text *text, const char *piece)
{
    size_t length = MIN(strlen(piece), LONGEST_TEXT - 1 - text->length);
    memcpy(text->bytes + text->length, piece, length);
    text->length += length;
}

/* The start of each line of a file whose source is embedded. */
static const struct list *lines_of(struct checking *c, LLVMMetadataRef file)
{
    struct list *lines = map_get(&c->source_lines, file);
    if (lines)
        return lines;
    map_put(c->ir->arena, &c->source_lines, file, lines = NEW(c->ir->arena, struct list, 1));
    unsigned size;
    const char *source = LLVMDIFileGetSource(file, &size);
    char *line = memcpy(NEW(c->ir->arena, char, size + 1), source, size);
    while (line)
        list_add(c->ir->arena, lines, strsep(&line, "\n"));
    return lines;
}

static void append_location(struct checking *c, struct text *text, LLVMMetadataRef location)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    unsigned length, number = LLVMDILocationGetLine(location);
    const char *name = LLVMDIFileGetFilename(file, &length);
    char digits[16];
    snprintf(digits, sizeof digits, ":%u", number);
    append_plainly(text, name, length);
    append(text, digits);

    const struct list *lines = lines_of(c, file);
    const char *line = number - 1 < lines->count ? lines->items[number - 1] : "";
    line += strspn(line, " \t");
    length = strcspn(line, "\r");
    if (length)
        append(text, ": ");
    append_plainly(text, line, MIN(length, LONGEST_QUOTE));
    if (length > LONGEST_QUOTE)
        append(text, "...");
}

static void locate_site(struct checking *c, struct check_site *site, struct text *text, Value inst)
{
    const char *kernel = c->kernel->name;
    uint64_t seed = XXH3_64bits(kernel, strlen(kernel));
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(inst);
    if (!location || !LLVMDIScopeGetFile(LLVMDILocationGetScope(location))) {
        append(text, "(no source line is known: build the program from source with CHARCL_CHECK=1)");
        site->place = seed + c->sites.count;
        return;
    }
    append_location(c, text, location);
    LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(location)), &site->file_length);
    site->line = LLVMDILocationGetLine(location);
    site->place = XXH3_64bits_withSeed(text->bytes, text->length, seed);
    for (unsigned i = 0; i < MOST_CALLERS && (location = LLVMDILocationGetInlinedAt(location)); i++) {
        if (c->has_stub && !LLVMDILocationGetInlinedAt(location))
            break;
        append(text, "\n    called from ");
        append_location(c, text, location);
    }
}

/* Inlining adds suffixes to an alloca's name. Clang puts its function's name before a global's, and may number it. */
static size_t find_name(Value variable, const char **name)
{
    *name = ir_name(variable);
    for (const char *dot = *name; LLVMIsAGlobalVariable(variable) && (dot = strchr(dot, '.'));)
        if (!isdigit((unsigned char)*++dot))
            *name = dot;
    return strcspn(*name, ".");
}

static const char *keep(const struct ir *ir, const char *text, size_t length)
{
    return memcpy(NEW(ir->arena, char, length + 1), text, length);
}

Value add_site(struct checking *c, Value inst, struct check_site described, Value subject)
{
    const struct ir *ir = c->ir;
    struct text text = { 0 };
    locate_site(c, &described, &text, inst);
    const char *name = "";
    size_t length = subject ? find_name(subject, &name) : 0;
    described.index = c->sites.count;
    struct site *site = NEW(ir->arena, struct site, 1);
    *site = (struct site){ described, keep(ir, text.bytes, text.length), keep(ir, name, length) };
    list_add(ir->arena, &c->sites, site);
    if (!c->site_table)
        c->site_table = LLVMAddGlobal(ir->module, ir->i8, "");
    return ir_advance(ir, c->site_table, described.index * sizeof described);
}

static Value constant_data(const struct ir *ir, const void *bytes, size_t size)
{
    Value data = LLVMConstStringInContext2(ir->context, bytes, size, true);
    Value global = LLVMAddGlobal(ir->module, LLVMTypeOf(data), "charcl.check.data");
    LLVMSetInitializer(global, data);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, sizeof(uint64_t));
    return global;
}

void finish_sites(struct checking *c)
{
    if (!c->site_table)
        return;
    size_t used = c->sites.count * sizeof(struct check_site), size = used;
    FOR_EACH(struct site *, site, c->sites)
        size += strlen(site->text) + strlen(site->subject) + 2;
    char *table = NEW(c->ir->arena, char, size);
    FOR_EACH(struct site *, site, c->sites) {
        size_t offset = site->described.index * sizeof site->described;
        site->described.text = used - offset;
        used = stpcpy(table + used, site->text) + 1 - table;
        site->described.subject = used - offset;
        used = stpcpy(table + used, site->subject) + 1 - table;
        memcpy(table + offset, &site->described, sizeof site->described);
    }
    LLVMReplaceAllUsesWith(c->site_table, constant_data(c->ir, table, size));
    LLVMDeleteGlobal(c->site_table);
}

Value describe_variable(const struct checking *c, Value variable, unsigned object)
{
    static const enum memory_space spaces[] = {
        [SPACE_PRIVATE] = MEMORY_PRIVATE,
        [SPACE_GLOBAL] = MEMORY_GLOBAL,
        [SPACE_CONSTANT] = MEMORY_CONSTANT,
        [SPACE_LOCAL] = MEMORY_LOCAL,
    };
    const char *name;
    size_t length = find_name(variable, &name), size = sizeof(struct check_variable) + length + 1;
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
    struct check_variable *described = arena_alloc(c->ir->arena, size);
    *described = (struct check_variable){ variable_size(c->ir, variable), object,
                                          space < COUNT(spaces) ? spaces[space] : MEMORY_GLOBAL };
    memcpy(described->name, name, length);
    return constant_data(c->ir, described, size);
}
