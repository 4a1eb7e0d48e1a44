#include "core/quoting.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The length of the well-formed UTF-8 character of several bytes at `text`, or zero. */
static int multibyte_length(const unsigned char *text)
{
    static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
    int length = text[0] >= 0xF8 ? 0 : text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : text[0] >= 0xC0 ? 2 : 0;
    uint32_t code = text[0] & 0x7F >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

void put_json_string(FILE *out, const char *string)
{
    (void)fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)string; *c;) {
        size_t length = *c >= ' ' && *c < 0x7F && *c != '"' && *c != '\\' ? 1 : multibyte_length(c);
        if (length)
            c += length, (void)fwrite(c - length, 1, length, out);
        else
            (void)fprintf(out, "\\u%04x", *c++);
    }
    (void)fputc('"', out);
}

void put_xml_text(FILE *out, const char *string)
{
    for (const unsigned char *c = (const unsigned char *)string; *c;) {
        size_t length = (*c >= ' ' && *c < 0x7F) || *c == '\n' ? 1 : multibyte_length(c);
        bool is_no_character = length == 3 && c[0] == 0xEF && c[1] == 0xBF && c[2] >= 0xBE;
        if (strchr("<>&\"", *c))
            (void)fprintf(out, "&#%d;", *c);
        else if (length && !is_no_character)
            (void)fwrite(c, 1, length, out);
        else
            (void)fputs("&#xFFFD;", out);
        c += length ? length : 1;
    }
}
