#include "api/checks.h"
#include "api/info.h"
#include "core/check/history.h"
#include "core/failure.h"

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    cl_event event = NULL;
    set_error(errcode_ret, is_context(context) ? event_create_user(&event, context) : CL_INVALID_CONTEXT);
    return event;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    REQUIRE(is_event(event) && event->type == CL_COMMAND_USER, CL_INVALID_EVENT);
    REQUIRE(status <= CL_COMPLETE, CL_INVALID_VALUE);
    bool is_first_time = atomic_exchange(&event->unmet, 0);
    REQUIRE(is_first_time, CL_INVALID_OPERATION);
    event_complete(event, status);
    return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event)
{
    return retain_handle(event, OBJECT_EVENT, CL_INVALID_EVENT);
}

cl_int clReleaseEvent(cl_event event)
{
    return release_handle(event, OBJECT_EVENT, CL_INVALID_EVENT);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    REQUIRE(count && events, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(is_event(events[i]), CL_INVALID_EVENT);
        REQUIRE(same_context(events[0], events[i]), CL_INVALID_CONTEXT);
    }
    for (cl_uint i = 0; i < count; i++)
        object_retain(&events[i]->base); /* their callbacks may release them */
    bool any_failed = false;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = count; i--;) { /* the last is likely to finish last, and then we sleep only once */
        if (event_wait(events[i]) != CL_COMPLETE)
            error = CL_OUT_OF_RESOURCES;
        any_failed |= event_status(events[i]) != CL_COMPLETE;
        object_release(&events[i]->base);
    }
    REQUIRE(!any_failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    return error;
}

cl_int clSetEventCallback(cl_event event, cl_int status, event_notify *notify, void *data)
{
    REQUIRE(is_event(event), CL_INVALID_EVENT);
    REQUIRE(notify, CL_INVALID_VALUE);
    REQUIRE(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE, CL_INVALID_VALUE);
    return event_on_status(event, status, notify, data);
}

static cl_int info_status(struct info out, cl_event event)
{
    cl_int status = event_status(event);
    TRY(INFO(out, cl_int, status));
    if (status <= CL_COMPLETE)
        host_learns(&event->past);
    if (status < 0 && out.value)
        failure_seen(event);
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_event(event), CL_INVALID_EVENT);
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:            return info_handle(out, event->queue);
    case CL_EVENT_CONTEXT:                  return info_handle(out, event->context);
    case CL_EVENT_COMMAND_TYPE:             return INFO(out, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return info_status(out, event);
    case CL_EVENT_REFERENCE_COUNT:          return INFO(out, cl_uint, object_user_refs(&event->base));
    default:                                return info_unknown(name);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_event(event), CL_INVALID_EVENT);
    REQUIRE(event->is_timed && event_status(event) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE);
    host_learns(&event->past);
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:   return INFO(out, cl_ulong, event->times[TIME_QUEUED]);
    case CL_PROFILING_COMMAND_SUBMIT:   return INFO(out, cl_ulong, event->times[TIME_SUBMITTED]);
    case CL_PROFILING_COMMAND_START:    return INFO(out, cl_ulong, event->times[TIME_STARTED]);
    case CL_PROFILING_COMMAND_END:      return INFO(out, cl_ulong, event->times[TIME_ENDED]);
    case CL_PROFILING_COMMAND_COMPLETE: return INFO(out, cl_ulong, event->times[TIME_COMPLETED]);
    default:                            return info_unknown(name);
    }
}
