#include "compiler/builtins/library.h"
#include "compiler/builtins/pack.h"
#include "compiler/support/embed.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

EMBED(packs, BUILTINS_PATH); /* one after another */

struct chunk {
    const char *bitcode;
    size_t size;
};

static int compare_hash(const void *key, const void *element)
{
    uint64_t a = *(const uint64_t *)key, b = ((const struct pack_symbol *)element)->hash;
    return (a > b) - (a < b);
}

static struct chunk find_chunk(const char *name)
{
    uint64_t hash = XXH3_64bits(name, strlen(name));
    for (const char *at = packs; at < packs_end; at += ((const struct pack *)at)->size) {
        const struct pack *pack = (const struct pack *)at;
        const struct pack_symbol *symbols = (const struct pack_symbol *)(pack + 1);
        const struct pack_symbol *found = bsearch(&hash, symbols, pack->symbol_count, sizeof *symbols, compare_hash);
        if (found)
            return (struct chunk){ (const char *)(symbols + pack->symbol_count) + found->offset, found->size };
    }
    return (struct chunk){ 0 };
}

bool builtins_define(const char *name)
{
    return find_chunk(name).bitcode;
}

/* The chunk is read lazily. */
static LLVMModuleRef open_chunk(LLVMContextRef context, struct chunk chunk)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(chunk.bitcode, chunk.size, "", false);
    LLVMModuleRef module;
    return LLVMGetBitcodeModuleInContext2(context, buffer, &module) ? NULL : module;
}

LLVMTypeRef builtins_type(LLVMContextRef context, const char *name)
{
    struct chunk chunk = find_chunk(name);
    LLVMModuleRef module = chunk.bitcode ? open_chunk(context, chunk) : NULL;
    LLVMValueRef function = module ? LLVMGetNamedFunction(module, name) : NULL;
    LLVMTypeRef type = function ? LLVMGlobalGetValueType(function) : NULL;
    LLVMDisposeModule(module);
    return type;
}

static struct chunk first_missing(LLVMValueRef symbol, LLVMValueRef (*next)(LLVMValueRef))
{
    struct chunk chunk = { 0 };
    for (size_t length; symbol && !chunk.bitcode; symbol = next(symbol))
        if (LLVMIsDeclaration(symbol))
            chunk = find_chunk(LLVMGetValueName2(symbol, &length));
    return chunk;
}

/* The linker takes from the chunk only what the module declares. */
static bool link_chunk(LLVMModuleRef module, struct chunk chunk)
{
    LLVMModuleRef source = open_chunk(LLVMGetModuleContext(module), chunk);
    return source && !LLVMLinkModules2(module, source);
}

bool builtins_link(LLVMModuleRef module)
{
    for (;;) {
        struct chunk chunk = first_missing(LLVMGetFirstFunction(module), LLVMGetNextFunction);
        if (!chunk.bitcode)
            chunk = first_missing(LLVMGetFirstGlobal(module), LLVMGetNextGlobal);
        if (!chunk.bitcode)
            return true;
        if (!link_chunk(module, chunk))
            return false;
    }
}
