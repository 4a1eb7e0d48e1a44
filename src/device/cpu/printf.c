/* OpenCL C's printf formats. The C library sees only conversions that were rebuilt here, with the types they need. */
#include "device/cpu/printf.h"
#include "device/cpu/services.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SMALLEST_PAGE = 4096 };

/* %[flags][width][.precision][vN][length]letter */
struct conversion {
    char flags[6];
    int width, precision; /* a negative precision stands for none */
    unsigned bits;        /* the most that an integer has */
    char letter;
};

static int read_number(const char **text)
{
    int number = 0;
    for (; isdigit((unsigned char)**text); ++*text)
        if (number <= PRINTF_BUFFER_SIZE)
            number = number * 10 + (**text - '0');
    return number;
}

static bool take(const char **text, const char *word)
{
    bool found = !strncmp(*text, word, strlen(word));
    *text += found ? strlen(word) : 0;
    return found;
}

static unsigned read_length(const char **text, unsigned otherwise)
{
    static const struct {
        const char *name;
        unsigned bits;
    } lengths[] = { { "hh", 8 }, { "hl", 32 }, { "h", 16 }, { "ll", 64 }, { "l", 64 }, { "z", 64 }, { "t", 64 } };
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (take(text, lengths[i].name))
            return lengths[i].bits;
    return otherwise;
}

/* Reads what follows a percent sign. Returns the text after it, or NULL if it is no conversion. */
static const char *read_conversion(struct conversion *c, const char *text)
{
    *c = (struct conversion){ .precision = -1 };
    for (; *text && strchr("-+ #0", *text); text++)
        if (!strchr(c->flags, *text))
            c->flags[strlen(c->flags)] = *text;
    c->width = read_number(&text);
    if (take(&text, "."))
        c->precision = read_number(&text);
    bool is_vector = take(&text, "v") && read_number(&text);
    c->bits = read_length(&text, is_vector ? 64 : 32);
    c->letter = *text;
    bool fits = c->width <= PRINTF_BUFFER_SIZE && c->precision <= PRINTF_BUFFER_SIZE;
    return fits && c->letter && strchr("diouxXfFeEgGaAcsp", c->letter) ? text + 1 : NULL;
}

/* Copies a string from an address that may be bad or hold no terminator: the system reports what would fault. */
char *copy_untrusted(uintptr_t address, size_t limit)
{
    char *copy = malloc(limit + 1);
    size_t length = 0;
    while (copy && length < limit) {
        size_t piece = SMALLEST_PAGE - (address + length) % SMALLEST_PAGE;
        piece = piece < limit - length ? piece : limit - length;
        struct iovec to = { copy + length, piece }, from = { (void *)(address + length), piece };
        if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != (ssize_t)piece) {
            free(copy);
            return NULL;
        }
        if (memchr(copy + length, 0, piece))
            return copy;
        length += piece;
    }
    if (copy)
        copy[length] = 0;
    return copy;
}

/* The string that an argument's component points to, to be freed; NULL if there is none. */
static char *copy_string(union printf_word header, union printf_word word, size_t limit)
{
    if (header.header.is_literal)
        return strndup((const char *)word.integer, limit);
    return copy_untrusted(word.integer, limit);
}

static bool print_string(FILE *out, int width, char *string)
{
    bool printed = fprintf(out, "%*s", width, string ? string : "(not a string)") >= 0 && string;
    free(string);
    return printed;
}

static bool print_component(FILE *out, const struct conversion *c, union printf_word header, union printf_word word)
{
    unsigned bits = header.header.bits && header.header.bits < c->bits ? header.header.bits : c->bits;
    uint64_t at_top = word.integer << (64 - bits);
    int width = strchr(c->flags, '-') ? -c->width : c->width;
    char format[16];
    snprintf(format, sizeof format, "%%%s*.*%s%c", c->flags, strchr("diouxX", c->letter) ? "j" : "", c->letter);
    switch (c->letter) {
    case 'c': return fprintf(out, "%*c", width, (unsigned char)word.integer) >= 0;
    case 'p': return fprintf(out, "%#*jx", width, (uintmax_t)word.integer) >= 0;
    case 's':
        return print_string(out, width,
                            copy_string(header, word, c->precision < 0 ? PRINTF_BUFFER_SIZE : c->precision));
    case 'd':
    case 'i': return fprintf(out, format, width, c->precision, (intmax_t)at_top >> (64 - bits)) >= 0;
    case 'o':
    case 'u':
    case 'x':
    case 'X': return fprintf(out, format, width, c->precision, (uintmax_t)at_top >> (64 - bits)) >= 0;
    default:  return fprintf(out, format, width, c->precision, word.real) >= 0;
    }
}

/* The argument's own number of components counts, not the format's. */
static bool print_argument(FILE *out, const struct conversion *c, const union printf_word *argument)
{
    for (unsigned i = 1; i <= argument->header.components; i++) {
        if (i > 1)
            fputc(',', out);
        if (!print_component(out, c, *argument, argument[i]) || ftell(out) > PRINTF_BUFFER_SIZE)
            return false;
    }
    return true;
}

struct arguments_left {
    const union printf_word *next, *end;
};

/* Returns the header of the next argument, or NULL. */
static const union printf_word *next_argument(struct arguments_left *left)
{
    const union printf_word *argument = left->next;
    if (argument == left->end || argument->header.components >= left->end - argument)
        return NULL;
    left->next += 1 + argument->header.components;
    return argument;
}

/* A conversion that cannot be made is printed as it stands. */
static bool print_text(FILE *out, const char *text, struct arguments_left *left)
{
    bool good = true;
    while (*text && ftell(out) <= PRINTF_BUFFER_SIZE) {
        size_t plain = strcspn(text, "%");
        fwrite(text, 1, plain, out);
        text += plain;
        if (!take(&text, "%"))
            break;
        if (take(&text, "%")) {
            fputc('%', out);
            continue;
        }
        struct conversion conversion;
        const char *rest = read_conversion(&conversion, text);
        const union printf_word *argument = rest ? next_argument(left) : NULL;
        if (argument) {
            good &= print_argument(out, &conversion, argument);
            text = rest;
        } else {
            fputc('%', out);
            good = false;
        }
    }
    return good && !*text && !ferror(out);
}

bool printf_format(FILE *out, const union printf_word *words, uint32_t count)
{
    struct arguments_left left = { words, words + count };
    const union printf_word *first = next_argument(&left);
    char *format = first && first->header.components ? copy_string(first[0], first[1], PRINTF_BUFFER_SIZE) : NULL;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    bool good = false;
    if (format && plain) {
        locale_t hosts = uselocale(plain);
        good = print_text(out, format, &left);
        uselocale(hosts);
    }
    if (plain)
        freelocale(plain);
    free(format);
    return good;
}

/* The text goes to the host's stdout in one piece. */
int service_printf(const struct box *box, const union printf_word *words, abi_u32 count)
{
    (void)box;
    char *text = NULL;
    size_t size = 0;
    FILE *piece = open_memstream(&text, &size);
    if (!piece)
        return -1;
    bool good = printf_format(piece, words, count);
    if (fclose(piece) || !text || fwrite(text, 1, size, stdout) != size || fflush(stdout))
        good = false;
    free(text);
    return good ? 0 : -1;
}
