#include "compiler/llvm_gaps.h"

#include <cstring>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/ErrorHandling.h>
#include <new>

void llvm_on_no_memory(void (*handler)())
{
    std::set_new_handler(handler); /* of this library's own copy of the C++ library, not the host's */
    llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { std::get_new_handler()(); });
}

char *llvm_demangle(const char *name)
{
    return strdup(llvm::demangle(name).c_str());
}

/* The linker sends the registration of LLVM's static destructors here. They never run, since a job may be under way
 * when the host exits, and the host's own exit handlers may start one. */
extern "C" int __wrap___cxa_atexit(void (*)(void *), void *, void *)
{
    return 0;
}
