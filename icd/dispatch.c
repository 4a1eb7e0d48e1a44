/* What the ICD loader sees of the driver. */
#include "api/checks.h"

#include <CL/cl_icd.h>
#include <string.h>

typedef void function(void);

/* Functions of absent extensions ignore all arguments but errcode_ret, so one stands in for all of a length. */
static cl_int no_operation(void)
{
    return CL_INVALID_OPERATION;
}

#define IGNORED(name) __attribute__((unused)) uintptr_t name
#define NO_OBJECT(length, ...)                                                                  \
    static void *no_object_##length(__VA_ARGS__, cl_int *errcode_ret)                           \
    {                                                                                           \
        set_error(errcode_ret, CL_INVALID_CONTEXT); /* it shares nothing with a graphics API */ \
        return NULL;                                                                            \
    }
NO_OBJECT(3, IGNORED(a), IGNORED(b))
NO_OBJECT(4, IGNORED(a), IGNORED(b), IGNORED(c))
NO_OBJECT(5, IGNORED(a), IGNORED(b), IGNORED(c), IGNORED(d))
NO_OBJECT(6, IGNORED(a), IGNORED(b), IGNORED(c), IGNORED(d), IGNORED(e))

struct dispatch_table {
#define ENTRY(name) function *name;
#define ABSENT(name, stand_in) function *name;
#include "slots.h" // NOLINT(readability-duplicate-include)
#undef ENTRY
#undef ABSENT
};

struct dispatch_table dispatch_table = {
#define ENTRY(name) (function *)name,
#define ABSENT(name, stand_in) (function *)stand_in,
#include "slots.h" // NOLINT(readability-duplicate-include)
#undef ENTRY
#undef ABSENT
};

_Static_assert(offsetof(struct dispatch_table, clSetContextDestructorCallback) ==
                   offsetof(cl_icd_dispatch, clSetContextDestructorCallback),
               "the slots must match the loader's");

/* While the log is on, the application gets twins of the entry points, which tell the log their names. No entry point
 * takes more than 16 arguments, each is an integer or a pointer, and the calling convention lets a caller pass extra.
 */
#define WORDS(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(h), X(i), X(j), X(k), X(l), X(m), X(n), X(o), X(p)
#define PARAMETER(word) uintptr_t word
#define ARGUMENT(word) word

__attribute__((noinline)) static uintptr_t call_by_name(WORDS(PARAMETER), const char *name, function *entry_point)
{
    const char *former = log_enter(name);
    uintptr_t result = ((uintptr_t (*)(WORDS(PARAMETER)))entry_point)(WORDS(ARGUMENT));
    log_enter(former);
    return result;
}

#define TWIN(twin, name)                                               \
    static uintptr_t twin(WORDS(PARAMETER))                            \
    {                                                                  \
        return call_by_name(WORDS(ARGUMENT), #name, (function *)name); \
    }
#define ENTRY(name) TWIN(in_slot_##name, name)
#define ABSENT(name, stand_in)
#include "slots.h" // NOLINT(readability-duplicate-include)
#undef ENTRY
#define ENTRY(name) TWIN(by_address_##name, name)
#include "extension_functions.h"
#undef ENTRY

__attribute__((constructor)) static void choose_twins(void)
{
    if (!log_enabled())
        return;
#define ENTRY(name) dispatch_table.name = (function *)in_slot_##name;
#include "slots.h" // NOLINT(readability-duplicate-include)
#undef ENTRY
}

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

void *clGetExtensionFunctionAddress(const char *name)
{
    static const struct {
        const char *name;
        function *address, *twin;
    } functions[] = {
#define ENTRY(name) { #name, (function *)name, (function *)by_address_##name },
#include "extension_functions.h" // NOLINT(readability-duplicate-include)
#undef ENTRY
    };
    for (size_t i = 0; name && i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return (void *)(log_enabled() ? functions[i].twin : functions[i].address);
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return object_is(platform, OBJECT_PLATFORM) ? clGetExtensionFunctionAddress(name) : NULL;
}
