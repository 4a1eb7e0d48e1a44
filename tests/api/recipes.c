/* Recipes as text, and the launches that charcl-cc can be told of. */
#include "support/programs.h"

static const char cc[] = TESTS_BUILD_DIR "/../bin/charcl-cc";
static const char source[] = "kernel void k(global int *y, global const int *x, int n, float a, short s)\n"
                             "{ y[get_global_id(0)] = x[get_global_id(0) * n] + s; }\n";

static const char *source_file(struct fixture *t)
{
    write_file(scratch_path(t, "k.cl"), source, strlen(source));
    return scratch_path(t, "k.cl");
}

#define SHOWN(t, status, ...)                                                   \
    ({                                                                          \
        const char *shown_;                                                     \
        int status_ = RUN_PROGRAM(t, &shown_, cc, source_file(t), __VA_ARGS__); \
        EXPECT_THAT(status_ == (status), "status %d: %s", status_, shown_);     \
        shown_;                                                                 \
    })

static char *recipe_in(struct fixture *t, const char *report)
{
    EXPECT_CONTAINS(report, "recipe: ");
    const char *words = strstr(report, "recipe: ") + strlen("recipe: ");
    return text(t, "%.*s", (int)strcspn(words, "\n"), words);
}

TEST(launch_decides_the_code_that_is_shown)
{
    EXPECT_CONTAINS(SHOWN(t, 0, "--report"), "gather");
    const char *report = SHOWN(t, 0, "--global=4096,8", "--local", "64x1", "--arg=n=1", "--arg=4=-1");
    EXPECT_THAT(!strstr(report, "gather"), "%s", report);
    EXPECT_CONTAINS(report,
                    "disjoint dims=2 offset=0,0,0 global=4096,8,1 local=64,1,1 groups=64,8,1 arg2=1 arg4=65535");
    EXPECT_CONTAINS(SHOWN(t, 0, "--global=1048576"), "local=256,1,1");
}

TEST(reported_recipe_gives_the_same_code)
{
    const char *recipe = recipe_in(t, SHOWN(t, 0, "--global=1000", "--arg=n=2"));
    EXPECT_TEXT(SHOWN(t, 0, "-S", "--recipe", recipe), SHOWN(t, 0, "-S", "--global=1000", "--arg=n=2"));
}

TEST(every_word_is_written_as_it_was_read)
{
    static const char words[] = " group-rows=ragged range-rows=short large-ids many-rows uniform disjoint streamed=0,1 "
                                "dims=2 offset=?,7,0 global=2,?,1 local=?,4,? groups=1,?,1 arg2=4294967295 arg4=3";
    EXPECT_CONTAINS(recipe_in(t, SHOWN(t, 0, "--recipe", text(t, "tuned%s", words))), words);
}

TEST(words_amend_the_default_unless_they_are_a_whole_recipe)
{
    const char *amended = recipe_in(t, SHOWN(t, 0, "--recipe=lanes=4,vectors=2,rows=1"));
    EXPECT_CONTAINS(amended, "tuned lanes=4 vectors=2 rows=1");
    EXPECT_CONTAINS(amended, "disjoint");
    EXPECT(!strstr(SHOWN(t, 0, "--recipe=tuned"), "disjoint") &&
           !strstr(SHOWN(t, 0, "--recipe=disjoint=0"), "disjoint"));
    EXPECT_CONTAINS(SHOWN(t, 0, "--recipe=plain"), "recipe: plain");
}

TEST(what_no_launch_could_be_is_refused)
{
    static const char *const recipes[] = { "fast",     "lanes",       "lanes=3",        "lanes=300", "lanes=4x",
                                           "axis=w",   "arg0=1",      "arg9=1",         "arg40=1",   "local=0",
                                           "dims=1,1", "streamed=32", "local=4096,2,1", "tuned=2",   "global=-1" };
    FOR(i, COUNT(recipes)) {
        trying("%s", recipes[i]);
        EXPECT_CONTAINS(SHOWN(t, 1, "--recipe", recipes[i]), "error: ");
    }
    static const char *const options[] = { "--global=0", "--global=1,2,3,4", "--global=4,", "--local=4",
                                           "--arg=2",    "--arg=2=x",        "--recipe" };
    FOR(i, COUNT(options)) {
        trying("%s", options[i]);
        SHOWN(t, 2, options[i]);
    }
    EXPECT_CONTAINS(SHOWN(t, 1, "--arg=a=1"), "no integer");
    EXPECT_CONTAINS(SHOWN(t, 1, "--arg=m=1"), "no argument 'm'");
    EXPECT_CONTAINS(SHOWN(t, 1, "--global=10", "--local=4"), "divides");
}
