#include "compiler/recipe/text.h"
#include "compiler/support/containers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROWS "ragged short few"
#define BLANKS " \t\r\n,"

/* A member of the recipe, and the name that it goes by. */
struct field {
    const char *name;
    enum { FLAG, NUMBER, ARG_SET, SIZES } form;
    size_t offset, size;
    const char *words; /* that stand for a NUMBER, from 1 up */
};

#define AT(member) offsetof(struct recipe, member), sizeof((struct recipe){ 0 }.member)

static const struct field fields[] = {
    { "tuned", FLAG, AT(tuned) },
    { "small", FLAG, AT(is_small) },
    { "checked", FLAG, AT(checked) },
#define X(name, words) { #name, NUMBER, AT(choices.name), words },
    CHOICES(X)
#undef X
        { "group-rows", NUMBER, AT(geometry.of_groups), ROWS },
    { "range-rows", NUMBER, AT(geometry.of_range), ROWS },
    { "large-ids", FLAG, AT(geometry.large_ids) },
    { "large-buffers", FLAG, AT(geometry.large_buffers) },
    { "many-rows", FLAG, AT(has_rows) },
    { "uniform", FLAG, AT(uniform_groups) },
    { "disjoint", FLAG, AT(disjoint) },
    { "streamed", ARG_SET, AT(streamed) },
    { "dims", SIZES, AT(range.dims) },
    { "offset", SIZES, AT(range.offset) },
    { "global", SIZES, AT(range.global_size) },
    { "local", SIZES, AT(range.local_size) },
    { "groups", SIZES, AT(range.group_count) },
};

static uint64_t get(const struct recipe *recipe, size_t offset, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, (const char *)recipe + offset, size);
    return value;
}

static bool set(struct recipe *recipe, size_t offset, size_t size, uint64_t value)
{
    memcpy((char *)recipe + offset, &value, size);
    return get(recipe, offset, size) == value;
}

static uint32_t known_bit(size_t offset)
{
    return 1U << (offset - offsetof(struct recipe, range)) / sizeof(abi_u64);
}

/* The word that stands for `number`, with those after it; or "". */
static const char *word_for(const char *words, uint64_t number)
{
    while (*words && --number)
        words += strcspn(words, " "), words += strspn(words, " ");
    return words;
}

__attribute__((format(printf, 2, 3))) static void put(struct recipe_text *out, const char *format, ...)
{
    size_t length = strlen(out->text);
    va_list values;
    va_start(values, format);
    vsnprintf(out->text + length, sizeof out->text - length, format + (!length && *format == ' '), values);
    va_end(values);
}

static void write_sizes(struct recipe_text *out, const struct recipe *recipe, const struct field *field)
{
    if (!(recipe->known_range & (known_bit(field->offset + field->size) - known_bit(field->offset))))
        return;
    put(out, " %s", field->name);
    for (size_t at = field->offset; at < field->offset + field->size; at += sizeof(abi_u64)) {
        put(out, at == field->offset ? "=" : ",");
        if (recipe->known_range & known_bit(at))
            put(out, "%" PRIu64, get(recipe, at, sizeof(abi_u64)));
        else
            put(out, "?");
    }
}

static void write_value(struct recipe_text *out, const struct field *field, uint64_t value)
{
    const char *word = field->words ? word_for(field->words, value) : NULL;
    put(out, " %s", field->name);
    if (field->form == ARG_SET)
        FOR_BITS(i, value)
            put(out, "%c%u", i == (unsigned)__builtin_ctzll(value) ? '=' : ',', i);
    else if (word)
        put(out, "=%.*s", (int)strcspn(word, " "), word);
    else if (field->form == NUMBER)
        put(out, "=%" PRIu64, value);
}

static void write_fields(struct recipe_text *out, const struct recipe *recipe)
{
    for (const struct field *field = fields; field < fields + COUNT(fields); field++)
        if (field->form == SIZES)
            write_sizes(out, recipe, field);
        else if (get(recipe, field->offset, field->size))
            write_value(out, field, get(recipe, field->offset, field->size));
    FOR_BITS(i, recipe->known_args)
        put(out, recipe->args[i] > UINT32_MAX ? " arg%u=0x%" PRIx64 : " arg%u=%" PRIu64, i, recipe->args[i]);
}

struct recipe_text recipe_write(const struct recipe *recipe)
{
    struct recipe_text out = { "" };
    if (!recipe->tuned)
        put(&out, "plain");
    write_fields(&out, recipe);
    return out;
}

struct recipe_text choices_write(struct choices choices)
{
    struct recipe_text out = { "" };
    write_fields(&out, &(struct recipe){ .choices = choices });
    return out;
}

/* Each of these moves `*text` past what it takes. */

static bool take(const char **text, char wanted)
{
    bool is_there = **text == wanted;
    *text += is_there;
    return is_there;
}

static bool take_word(const char **text, const char *word)
{
    size_t length = strcspn(word, " ");
    return length && strncmp(*text, word, length) == 0 && strchr(BLANKS "=", (*text)[length]) && (*text += length);
}

static bool take_number(const char **text, uint64_t *number)
{
    const char *digits = *text + (**text == '-');
    errno = 0;
    *number = strtoull(*text, (char **)text, strncmp(digits, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)*digits) && !errno;
}

/* A comma may also stand between words. */
static bool take_comma(const char **text)
{
    return **text == ',' && (isdigit((unsigned char)(*text)[1]) || (*text)[1] == '?') && take(text, ',');
}

static bool take_sizes(const char **text, struct recipe *recipe, const struct field *field)
{
    size_t at = field->offset;
    do {
        uint64_t size = 0;
        bool is_known = !take(text, '?');
        if (at == field->offset + field->size || **text == '-' || (is_known && !take_number(text, &size)))
            return false;
        set(recipe, at, sizeof size, size);
        recipe->known_range = is_known ? recipe->known_range | known_bit(at) : recipe->known_range & ~known_bit(at);
        at += sizeof size;
    } while (take_comma(text));
    return true;
}

static bool take_value(const char **text, const struct field *field, uint64_t *value)
{
    *value = 0;
    if (field->form == ARG_SET) {
        for (uint64_t index; take_number(text, &index) && index < MAX_SPECIALIZED_ARGS;) {
            *value |= 1U << index;
            if (!take_comma(text))
                return true;
        }
        return false;
    }
    if (!field->words)
        return take_number(text, value) && (field->form != FLAG || *value <= 1);
    while (*word_for(field->words, ++*value))
        if (take_word(text, word_for(field->words, *value)))
            return true;
    return false;
}

static bool take_field(const char **text, struct recipe *recipe, const struct field *field)
{
    uint64_t value = 1;
    if (!take(text, '='))
        return field->form == FLAG && set(recipe, field->offset, field->size, value);
    if (field->form == SIZES)
        return take_sizes(text, recipe, field);
    return take_value(text, field, &value) && set(recipe, field->offset, field->size, value);
}

static bool take_arg(const char **text, struct recipe *recipe)
{
    uint64_t index;
    if (strncmp(*text, "arg", 3) != 0 || (*text += 3, !take_number(text, &index)) || index >= MAX_SPECIALIZED_ARGS)
        return false;
    recipe->known_args |= 1U << index;
    return take(text, '=') && take_number(text, &recipe->args[index]);
}

static bool take_any(const char **text, struct recipe *recipe)
{
    if (take_word(text, "plain")) {
        recipe->tuned = false;
        return true;
    }
    FOR(i, COUNT(fields))
        if (take_word(text, fields[i].name))
            return take_field(text, recipe, &fields[i]);
    return take_arg(text, recipe);
}

const char *recipe_read(struct recipe *recipe, const char *text)
{
    while (*(text += strspn(text, BLANKS))) {
        const char *word = text;
        if (!take_any(&text, recipe) || !strchr(BLANKS, *text))
            return word;
    }
    return NULL;
}

bool recipe_text_is_whole(const char *text)
{
    struct recipe from_plain = { 0 }, from_tuned = { .tuned = true };
    return !recipe_read(&from_plain, text) && !recipe_read(&from_tuned, text) && from_plain.tuned == from_tuned.tuned;
}
