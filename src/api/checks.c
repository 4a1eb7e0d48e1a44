#include "api/checks.h"

cl_int retain_handle(void *handle, enum object_kind kind, cl_int invalid)
{
    REQUIRE(object_is(handle, kind), invalid);
    object_user_retain(handle);
    return CL_SUCCESS;
}

cl_int release_handle(void *handle, enum object_kind kind, cl_int invalid)
{
    REQUIRE(object_is(handle, kind), invalid);
    REQUIRE(object_user_release(handle), invalid);
    return CL_SUCCESS;
}

cl_int check_wait_list(cl_command_queue queue, cl_uint num_waits, const cl_event *waits)
{
    REQUIRE(!num_waits == !waits, CL_INVALID_EVENT_WAIT_LIST);
    for (cl_uint i = 0; i < num_waits; i++) {
        REQUIRE(is_event(waits[i]), CL_INVALID_EVENT_WAIT_LIST);
        REQUIRE(same_context(queue, waits[i]), CL_INVALID_CONTEXT);
    }
    return CL_SUCCESS;
}

bool property_is_repeated(const cl_properties *list, const cl_properties *entry)
{
    for (; list != entry; list += 2)
        if (*list == *entry)
            return true;
    return false;
}
