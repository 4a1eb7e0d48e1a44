/* Handles that the application uses after it has released them. */
#pragma once
#include "core/check/mode.h"
#include "core/command.h"

/* Frees a destroyed object only when many others have followed, so that its handle stays readable and unique. */
void handles_bury(struct object *object);

/* Reports that the running entry point has been given a handle of that kind whose object is gone. */
__attribute__((cold)) void handles_report_released(enum object_kind kind);

/* These two refuse, and report, an object that the application has released but that something else still holds.
 * Otherwise the outcome would depend on whether an earlier command has ended. */
bool handles_check_held(const struct object *object);
cl_int handles_check_arguments(const struct command *cmd);
