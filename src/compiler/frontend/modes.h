/* Finds the integer arguments that only pick among a kernel's variations. They take few values, and code for one of
 * them can be many times shorter than code for all. */
#pragma once
#include "compiler/support/ir.h"

/* Whether all that is done with a parameter is to compare it with constants, and with several. */
bool is_mode(Value parameter);
