#include "compiler/frontend/options.h"

#include <string.h>

enum { BOTH = FOR_COMPILER | FOR_LINKER };

static const struct switch_option {
    const char *name;
    unsigned stages;
    bool for_clang;
    unsigned flags;
} switches[] = {
    { "-cl-single-precision-constant", FOR_COMPILER, true },
    { "-cl-fp32-correctly-rounded-divide-sqrt", FOR_COMPILER, true },
    { "-cl-uniform-work-group-size", FOR_COMPILER, true, OPTION_UNIFORM_GROUPS },
    { "-cl-mad-enable", BOTH, true },
    { "-cl-no-signed-zeros", BOTH, true },
    { "-cl-unsafe-math-optimizations", BOTH, true, OPTION_UNSAFE_MATH },
    { "-cl-finite-math-only", BOTH, true, OPTION_FINITE_MATH },
    { "-cl-fast-relaxed-math", BOTH, true, OPTION_UNSAFE_MATH | OPTION_FINITE_MATH },
    { "-w", BOTH, true },
    { "-cl-denorms-are-zero", BOTH, false, OPTION_FLUSH_DENORMALS },
    { "-g", BOTH, false, OPTION_DEBUG },
    { "-cl-opt-disable", BOTH, false, OPTION_NO_OPTIMIZATION },
    { "-create-library", FOR_LINKER, false, OPTION_LIBRARY },
    { "-enable-link-options", FOR_LINKER, false, OPTION_LINK_OPTIONS },
    /* These permit what we have no use for, or ask for what we always do. */
    { "-cl-no-subgroup-ifp", BOTH },
    { "-cl-kernel-arg-info", BOTH },
    { "-cl-strict-aliasing", FOR_COMPILER },
    /* Not in the specification, but programs written for other drivers pass them. */
    { "-O0", FOR_COMPILER, false, OPTION_NO_OPTIMIZATION },
    { "-O1", FOR_COMPILER },
    { "-O2", FOR_COMPILER },
    { "-O3", FOR_COMPILER },
};

static const struct dialect dialects[] = {
    { "CL1.2", "CL1.2", 120 }, /* the default */
    { "CL1.0", "CL1.0", 100 },
    { "CL1.1", "CL1.1", 110 },
    { "CL2.0", "CL2.0", 200 },
    { "CL3.0", "CL3.0", 300 },
    { "CL3.1", "CL3.0", 310 },
    { "CLC++", "CLC++1.0", 200, true },
    { "CLC++1.0", "CLC++1.0", 200, true },
    { "CLC++2021", "CLC++2021", 300, true },
};

static bool refuse(struct options *options, const char *error, const char *culprit)
{
    options->error = error;
    options->culprit = culprit;
    return false;
}

static const char *after(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

/* Besides ASCII's blanks: a continued line, a byte-order mark, and the no-break space of text copied from a page. */
static const char *after_blank(const char *text)
{
    static const char *const blanks[] = {
        " ", "\t", "\r", "\n", "\f", "\v", "\\\r", "\\\n", "\xef\xbb\xbf", "\xc2\xa0"
    };
    FOR(i, COUNT(blanks))
        if (after(text, blanks[i]))
            return after(text, blanks[i]);
    return NULL;
}

/* Copies one word without its quotes. Single quotes group only at the start of a word or a path, since -DX='a' is a
 * character. A backslash protects a quote or a blank, and is itself anywhere else. Returns NULL if a quote is open. */
static const char *read_word(const char *in, char *word)
{
    char quote = 0, *out = word;
    for (; *in && (quote || !after_blank(in)); in++) {
        bool starts_path = out == word || (out == word + 2 && after(word, "-I"));
        if (*in == '\\' && (in[1] == '"' || (in[1] == ' ' && !quote)))
            *out++ = *++in;
        else if (*in == quote)
            quote = 0;
        else if (!quote && (*in == '"' || (*in == '\'' && starts_path)))
            quote = *in;
        else
            *out++ = *in;
    }
    return quote ? NULL : in;
}

static bool split(struct arena *arena, struct options *options, const char *text, struct list *words)
{
    char *word = arena_alloc(arena, strlen(text) + 1);
    while (*text) {
        if (after_blank(text)) {
            text = after_blank(text);
            continue;
        }
        if (!(text = read_word(text, word)))
            return refuse(options, "a quote is not closed in", word);
        list_add(arena, words, word);
        word += strlen(word) + 1;
    }
    return true;
}

static bool take_dialect(struct options *options, const char *name)
{
    FOR(i, COUNT(dialects)) {
        if (strcasecmp(name, dialects[i].name) == 0) {
            options->dialect = &dialects[i];
            return true;
        }
    }
    return refuse(options, "unknown language version", name);
}

static bool take_word(struct arena *arena, struct options *options, char *word, enum option_stage stage)
{
    FOR(i, COUNT(switches)) {
        if (strcmp(word, switches[i].name) == 0 && (switches[i].stages & stage)) {
            options->flags |= switches[i].flags;
            if (switches[i].for_clang)
                list_add(arena, &options->clang_args, word);
            return true;
        }
    }
    if (stage == FOR_COMPILER && after(word, "-cl-std="))
        return take_dialect(options, after(word, "-cl-std="));
    if (!after(word, "-W") || strchr(word, ','))
        return refuse(options, "unknown option", word);
    list_add(arena, &options->clang_args, word);
    return true;
}

/* -D, -U and -I have their value joined on, or in the next word. */
static bool take_value(struct arena *arena, struct options *options, const char *word, char *value)
{
    if (!value || (!*value && word[1] != 'I'))
        return refuse(options, "a value must follow", word);
    if (word[1] == 's') {
        options->source_name = value;
    } else {
        list_add(arena, &options->clang_args, word[1] == 'D' ? "-D" : word[1] == 'U' ? "-U" : "-I");
        list_add(arena, &options->clang_args, *value ? value : ".");
    }
    return true;
}

bool options_parse(struct arena *arena, struct options *options, const char *text, enum option_stage stage)
{
    struct list words = { 0 };
    *options = (struct options){ .dialect = dialects };
    if (!split(arena, options, text, &words))
        return false;
    for (unsigned i = 0; i < words.count; i++) {
        char *word = words.items[i];
        bool has_value = after(word, "-D") || after(word, "-U") || after(word, "-I") || strcmp(word, "-s") == 0;
        if (has_value && stage == FOR_COMPILER) {
            if (!take_value(arena, options, word, word[2] ? word + 2 : ++i < words.count ? words.items[i] : NULL))
                return false;
        } else if (!take_word(arena, options, word, stage)) {
            return false;
        }
    }
    if ((options->flags & OPTION_LINK_OPTIONS) && !(options->flags & OPTION_LIBRARY))
        return refuse(options, "-create-library must go with", "-enable-link-options");
    return true;
}
