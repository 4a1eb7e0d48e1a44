#include "compiler/late/load.h"
#include "compiler/lower/extract.h"
#include "compiler/target/target.h"

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <stdlib.h>
#include <string.h>

/* Looks only in the libraries that this one is linked with (SLEEF, libm, libgcc and libc), never in the host. */
static void *library_function(const char *name)
{
    Dl_info self;
    void *library = dladdr(&charcl_compiler, &self) ? dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return NULL;
    void *function = dlsym(library, name);
    dlclose(library);
    return function;
}

static void *address_of(const char *name, const struct shared_variable *variables)
{
    if (strncmp(name, VARIABLE_PREFIX, strlen(VARIABLE_PREFIX)) == 0)
        return variables[strtoul(name + strlen(VARIABLE_PREFIX), NULL, 10)].address;
    return library_function(name);
}

static LLVMErrorRef define_symbols(LLVMOrcDefinitionGeneratorRef generator, void *variables,
                                   LLVMOrcLookupStateRef *state, LLVMOrcLookupKind kind, LLVMOrcJITDylibRef dylib,
                                   LLVMOrcJITDylibLookupFlags flags, LLVMOrcCLookupSet wanted, size_t count)
{
    (void)generator, (void)state, (void)kind, (void)flags;
    LLVMErrorRef error = NULL;
    for (size_t i = 0; i < count && !error; i++) {
        const char *name = LLVMOrcSymbolStringPoolEntryStr(wanted[i].Name);
        LLVMOrcCSymbolMapPair symbol = {
            wanted[i].Name, { (uintptr_t)address_of(name, variables), { LLVMJITSymbolGenericFlagsExported } }
        };
        if (!symbol.Sym.Address)
            return LLVMCreateStringError(name);
        LLVMOrcRetainSymbolStringPoolEntry(symbol.Name);
        error = LLVMOrcJITDylibDefine(dylib, LLVMOrcAbsoluteSymbols(&symbol, 1));
    }
    return error;
}

static void log_error(void *job, LLVMErrorRef error)
{
    char *message = LLVMGetErrorMessage(error);
    job_error(job, "cannot load generated code: %s", message);
    LLVMDisposeErrorMessage(message);
}

static void drop_error(void *context, LLVMErrorRef error)
{
    (void)context;
    LLVMConsumeError(error);
}

static LLVMOrcObjectLayerRef create_layer(void *has_debug_info, LLVMOrcExecutionSessionRef session, const char *triple)
{
    (void)triple;
    /* One reservation for all sections keeps them within reach of each other's relative addresses. */
    LLVMOrcObjectLayerRef layer =
        LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManagerReserveAlloc(session, true);
    if (has_debug_info)
        LLVMOrcRTDyldObjectLinkingLayerRegisterJITEventListener(layer, LLVMCreateGDBRegistrationListener());
    return layer;
}

static LLVMErrorRef create_jit(LLVMOrcLLJITRef *jit, struct bytes object)
{
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMTargetMachineRef machine = target_create_bare_machine();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder,
                                                  LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine));
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_layer,
                                                    memmem(object.data, object.size, ".debug_line", 11));
    return LLVMOrcCreateLLJIT(jit, builder);
}

void *load_object(struct job *job, struct bytes object, const char *symbol, const struct shared_variable *variables,
                  loaded_object *loaded)
{
    LLVMOrcLLJITRef jit;
    LLVMErrorRef error = create_jit(&jit, object);
    if (error) {
        log_error(job, error);
        return NULL;
    }
    LLVMOrcExecutionSessionRef session = LLVMOrcLLJITGetExecutionSession(jit);
    LLVMOrcJITDylibRef dylib = LLVMOrcLLJITGetMainJITDylib(jit);
    LLVMOrcExecutionSessionSetErrorReporter(session, log_error, job);
    LLVMOrcJITDylibAddGenerator(dylib,
                                LLVMOrcCreateCustomCAPIDefinitionGenerator(define_symbols, (void *)variables, NULL));

    LLVMOrcExecutorAddress address = 0;
    error =
        LLVMOrcLLJITAddObjectFile(jit, dylib, LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data, object.size, ""));
    if (!error)
        error = LLVMOrcLLJITLookup(jit, &address, symbol);
    LLVMOrcExecutionSessionSetErrorReporter(session, drop_error, NULL); /* the JIT outlives the job */
    if (error) {
        log_error(job, error);
        unload_object(jit);
        return NULL;
    }
    *loaded = jit;
    return (void *)address;
}

void unload_object(loaded_object loaded)
{
    LLVMConsumeError(LLVMOrcDisposeLLJIT(loaded));
}
