/* The formatter behind the printf service. */
#pragma once
#include "compiler/abi.h"

#include <stdbool.h>
#include <stdio.h>

/* Writes the text of one call. Returns false if the format is bad, lacks an argument, or the text would pass
 * PRINTF_BUFFER_SIZE; what could be printed still is. Any words are safe, if only literals are marked as such. */
bool printf_format(FILE *out, const union printf_word *words, uint32_t count);

/* The string at an address that may be wild, to be freed; NULL if there is none. */
char *copy_untrusted(uintptr_t address, size_t limit);
