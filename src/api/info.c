#include "api/info.h"
#include "core/check/mode.h"
#include "core/log.h"
#include "core/object.h"

#include <string.h>

cl_int info_reserve(struct info out, size_t size)
{
    REQUIRE_OR_SAY(!out.value || out.size >= size, CL_INVALID_VALUE,
                   "the query's answer takes %zu bytes, and has room for %zu", size, out.size);
    if (out.size_ret)
        *out.size_ret = size;
    return CL_SUCCESS;
}

cl_int info_bytes(struct info out, const void *bytes, size_t size)
{
    TRY(info_reserve(out, size));
    if (out.value && size)
        memcpy(out.value, bytes, size);
    return CL_SUCCESS;
}

cl_int info_handle(struct info out, void *handle)
{
    if (handle && checks_are_on)
        ((struct object *)handle)->is_lent = true;
    return INFO(out, void *, handle);
}

cl_int info_string(struct info out, const char *string)
{
    return info_bytes(out, string, strlen(string) + 1);
}

cl_int info_unknown(cl_uint name)
{
    log_line("CL_INVALID_VALUE: the query has no parameter 0x%04X", name);
    return CL_INVALID_VALUE;
}
