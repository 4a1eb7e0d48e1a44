/* Handles that the application uses after it has released them. */
#pragma once
#include "core/command.h"

/* Frees a destroyed object only when many others have followed, so that its handle stays readable and unique. */
void handles_bury(struct object *object);

/* Reports that the running entry point has been given a handle of that kind whose object is gone. */
__attribute__((cold)) void handles_report_released(enum object_kind kind);

/* Refuses a command of the application's that refers to an object which it has released. Otherwise the outcome would
 * depend on whether an earlier command still holds that object. */
cl_int handles_check_command(cl_context context, const struct command *cmd, cl_uint num_waits, const cl_event *waits);
