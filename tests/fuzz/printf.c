/* Any format, with any arguments, prints a bounded text and touches no memory that it should not. */
#include "device/cpu/printf.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 64 };

/* The input is the format, a zero, and the words of the other arguments. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *format = strndup((const char *)data, size);
    size_t used = strlen(format) < size ? strlen(format) + 1 : size;
    size_t count = (size - used) / sizeof(union printf_word);
    count = count < MAX_WORDS ? count : MAX_WORDS;

    union printf_word *words = calloc(2 + count, sizeof *words);
    words[0] = (union printf_word){ .header = { .components = 1, .bits = 64, .is_literal = true } };
    words[1].integer = (uintptr_t)format;
    memcpy(words + 2, data + used, count * sizeof *words);
    for (size_t i = 2; i < 2 + count; i += 1 + words[i].header.components)
        words[i].header.is_literal = false; /* the compiler's promise, which no kernel can forge */

    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    printf_format(out, words, 2 + count);
    fclose(out);
    if (length > 3 * PRINTF_BUFFER_SIZE + size)
        abort();
    free(text);
    free(words);
    free(format);
    return 0;
}
