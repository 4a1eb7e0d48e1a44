/* All that libcharcl-compiler.so exports: one table of functions. Bytes and options go in; kernel descriptions and
 * code come out. Every function may be called from any thread, however small its stack. */
#pragma once
#include "compiler/kernel.h"

#include <sched.h>

#define COMPILER_SYMBOL "charcl_compiler"

struct bytes {
    const void *data;
    size_t size;
};

enum module_kind { MODULE_OBJECT, MODULE_LIBRARY, MODULE_EXECUTABLE };

/* The result of a build. It never changes, but for the values of its program-scope variables. */
struct module {
    enum module_kind kind;
    struct bytes binary; /* portable, and good in every later release */

    /* An executable's kernels: `kernel_count` that its author wrote, then `block_count` made of enqueued blocks.
     * Where a kernel passes a block's kernel to a built-in, the pointer's value is an index into this array. */
    const struct kernel_description *const *kernels;
    uint32_t kernel_count, block_count;
    size_t variables_size; /* of the program-scope variables in global memory */
    bool has_constructors; /* which run before the first kernel does */
};

struct variable_place {
    void *address;
    size_t size;
};

enum build_status { BUILD_OK, BUILD_BAD_OPTIONS, BUILD_BAD_INPUT, BUILD_FAILED, BUILD_NO_MEMORY };

struct build_result {
    enum build_status status;
    struct module *module; /* with BUILD_OK; the caller releases it */
    char *log;             /* or NULL; the caller frees it */
};

struct header {
    const char *name;
    struct bytes text;
};

/* The value of one of a SPIR-V module's specialization constants. */
struct specialization {
    uint32_t id, size;
    uint64_t value;
};

enum input_kind { INPUT_SOURCE, INPUT_SPIRV, INPUT_BINARY };

struct build_request {
    enum input_kind input_kind;
    struct bytes input;
    const char *name;        /* of the source in diagnostics, or NULL */
    const char *options;     /* or NULL */
    enum module_kind output; /* an object or an executable */
    const struct header *headers;
    size_t header_count;
    const struct specialization *specializations;
    size_t specialization_count;
    bool wants_lines; /* keep source lines, for a report */
};

enum view { VIEW_REPORT, VIEW_IR, VIEW_ASSEMBLY };

struct given_arg {
    const char *name; /* or its index */
    uint64_t value;
};

struct inspection {
    enum view view;
    const char *stage;  /* after which VIEW_IR looks */
    const char *kernel; /* or NULL for all */
    const char *cpu;    /* to plan for, or NULL for the host */
    bool is_detailed;   /* VIEW_REPORT tells of the fast lines too */

    /* The launch. Without these, it is a large one whose buffers do not overlap. */
    const char *recipe;   /* see recipe/text.h */
    struct ndrange range; /* its groups are not counted, and its local size may be zeros */
    const struct given_arg *args;
    unsigned arg_count;
};

/* What the compiler needs of the driver that has loaded it. */
struct compiler_host {
    cpu_set_t cpus; /* that the process may use */
    unsigned compute_units;

    /* Or NULL. `start` is zero for what takes no time. */
    void (*trace)(const char *name, const char *kernel, const char *recipe, uint64_t start);
};

struct compiler {
    const char *version; /* CHARCL_VERSION, which the caller's must equal */

    struct build_result (*build)(const struct build_request *request);

    /* Makes an executable or, given -create-library, a library out of the binaries of objects and libraries. */
    struct build_result (*link)(const struct bytes *binaries, size_t count, const char *options);

    /* Tells whether `binary` is an intact module's, and of which kind. */
    bool (*check_binary)(struct bytes binary, enum module_kind *kind);

    /* Says why `il` is no SPIR-V module for this device, or returns NULL. Its instructions are checked by `build`. */
    const char *(*check_spirv)(struct bytes il);

    /* The size of a specialization constant in a checked module, or 0 if it has none with that id. */
    size_t (*specialization_size)(struct bytes il, uint32_t id);

    /* Compiles an executable's kernels. Gives no module, but the view as the log. */
    struct build_result (*inspect)(const struct module *module, const struct inspection *inspection);

    /* Finds a variable in an executable's global memory; its address is NULL if there is none of that name. Returns
     * false if the variables cannot be loaded. */
    bool (*find_variable)(const struct module *module, const char *name, struct variable_place *found);

    /* Frees the module with its descriptions, code and variables, as soon as no compilation needs them. */
    void (*release)(struct module *module);

    /* The host must last. */
    void (*attach)(const struct compiler_host *host);

    /* The rest take one of a module's kernels. This starts to make the code for a launch that is yet to run. */
    void (*prepare)(const struct kernel_description *kernel, const struct launch_facts *facts);

    /* Called before each leg of a launch. It waits only if there is no code at all for that launch. */
    struct selection (*select)(const struct kernel_description *kernel, const struct launch_facts *facts);

    /* Called after a leg whose selection had a `leg_time`. */
    void (*report_lap)(const struct kernel_description *kernel, const struct launch_facts *facts,
                       const struct lap *lap);
};

extern const struct compiler charcl_compiler;
