/* The one function of LLVM's that the compiler's arena calls, for targets that link none. */
#include <stdbool.h>
#include <stdlib.h>

_Noreturn void report_bad_alloc(const char *reason, bool diagnose) __asm__("_ZN4llvm22report_bad_alloc_errorEPKcb");

void report_bad_alloc(const char *reason, bool diagnose)
{
    (void)reason, (void)diagnose;
    abort();
}
