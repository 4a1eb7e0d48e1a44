/* Whatever the text, only the options that we know reach Clang. */
#include "compiler/frontend/options.h"

#include <stdlib.h>
#include <string.h>

static void check_clang_args(struct list args)
{
    for (unsigned i = 0; i < args.count; i++) {
        const char *arg = args.items[i];
        bool has_value = !strcmp(arg, "-D") || !strcmp(arg, "-U") || !strcmp(arg, "-I");
        bool is_switch = !strncmp(arg, "-cl-", 4) || !strncmp(arg, "-W", 2) || !strcmp(arg, "-w");
        i += has_value;
        if (has_value ? i == args.count || !*(const char *)args.items[i] : !is_switch)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    for (enum option_stage stage = FOR_COMPILER; stage <= FOR_LINKER; stage++) {
        struct arena arena = { 0 };
        struct options options;
        if (options_parse(&arena, &options, text, stage))
            check_clang_args(options.clang_args);
        else if (!options.error || strlen(options.culprit) > size + strlen("-enable-link-options"))
            abort();
        arena_free(&arena);
    }
    free(text);
    return 0;
}
