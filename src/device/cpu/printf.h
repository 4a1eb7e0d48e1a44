/* A kernel's printf. */
#pragma once
#include "compiler/abi.h"

#include <stdbool.h>
#include <stdio.h>

/* Writes the text of one call. Returns false if the format is bad, lacks an argument, or the text would pass
 * PRINTF_BUFFER_SIZE; what could be printed still is. Any words are safe, if only literals are marked as such. */
bool printf_format(FILE *out, const union printf_word *words, uint32_t count);

/* The service: the text goes to the host's stdout in one piece. */
int service_printf(const struct box *box, const union printf_word *words, abi_u32 count);
