/* The disk cache saves work, and never changes a result. */
#include "support/programs.h"

#include <glob.h>
#include <sys/stat.h>

struct census {
    size_t files, bytes;
    uint64_t inodes; /* summed: it changes when an entry is written anew */
};

static void open_with_empty_cache(struct fixture *t)
{
    setenv("CHARCL_CACHE_DIR", scratch_path(t, "new/cache"), 1);
    unsetenv("CHARCL_CACHE_SIZE");
    open_device(t);
}

static struct census visit_entries(struct fixture *t, const char *folder, void (*visit)(const char *path, size_t size))
{
    struct census census = { 0 };
    glob_t found = { 0 };
    glob(text(t, "%s/*/*", scratch_path(t, folder)), 0, NULL, &found);
    FOR(i, found.gl_pathc) {
        struct stat status;
        EXPECT_OK(stat(found.gl_pathv[i], &status));
        census = (struct census){ i + 1, census.bytes + status.st_size, census.inodes + status.st_ino };
        if (visit)
            visit(found.gl_pathv[i], status.st_size);
    }
    globfree(&found);
    return census;
}

PROCESS_TEST(repeated_build_writes_nothing_and_keeps_its_warnings)
{
    open_with_empty_cache(t);
    EXPECT_EQ(build_result(t, STORES("2.5f"), ""), 2);
    struct census first = visit_entries(t, "new/cache", NULL);
    EXPECT_EQ(first.files, 2); /* the build, and the kernel's code */

    cl_program again = built(t, program_from(t, STORES("2.5f")), "");
    EXPECT_EQ(result_of(t, again), 2);
    EXPECT_CONTAINS(build_log(t, again), "warning");
    EXPECT_EQ(visit_entries(t, "new/cache", NULL).inodes, first.inodes);
}

PROCESS_TEST(header_that_changes_or_appears_is_noticed)
{
    open_with_empty_cache(t);
    const char *source = "#include \"x.h\"\n" STORES("X");
    const char *options = text(t, "-I \"%s\" -I \"%s\"", scratch_path(t, "early"), scratch_path(t, ""));
    write_file(scratch_path(t, "x.h"), "#define X 1", 11);
    EXPECT_EQ(build_result(t, source, options), 1);
    write_file(scratch_path(t, "x.h"), "#define X 2", 11);
    EXPECT_EQ(build_result(t, source, options), 2);
    EXPECT_OK(mkdir(scratch_path(t, "early"), 0700));
    EXPECT_EQ(build_result(t, source, options), 2);
    write_file(scratch_path(t, "early/x.h"), "#define X 3", 11);
    EXPECT_EQ(build_result(t, source, options), 3);
}

PROCESS_TEST(build_that_tells_the_time_is_not_kept)
{
    open_with_empty_cache(t);
    built(t, program_from(t, STORES("__TIME__[7]")), "");
    EXPECT_EQ(visit_entries(t, "new/cache", NULL).files, 0);
}

static void cut_short(const char *path, size_t size)
{
    EXPECT_OK(truncate(path, size / 2));
}

static void overwrite(const char *path, size_t size)
{
    FILE *file = fopen(path, "r+");
    EXPECT(file && !fseek(file, size / 2, SEEK_SET) && fputs("damage", file) >= 0 && !fclose(file));
}

PROCESS_TEST(damaged_entries_are_made_anew)
{
    open_with_empty_cache(t);
    EXPECT_EQ(build_result(t, STORES("4"), ""), 4);
    size_t intact = visit_entries(t, "new/cache", cut_short).bytes;
    EXPECT_EQ(build_result(t, STORES("4"), ""), 4);
    EXPECT_EQ(visit_entries(t, "new/cache", overwrite).bytes, intact);
    EXPECT_EQ(build_result(t, STORES("4"), ""), 4);
}

PROCESS_TEST(cache_stays_within_its_size_and_spares_other_files)
{
    open_with_empty_cache(t);
    setenv("CHARCL_CACHE_SIZE", "1", 1);
    const char *source = repeated(t, "constant int a[] = { X, ", "0x7654321, ", 4000, "};");
    EXPECT(!mkdir(scratch_path(t, "new"), 0700) && !mkdir(scratch_path(t, "new/cache"), 0700));
    FOR(shard, 16) {
        EXPECT_OK(mkdir(scratch_path(t, text(t, "new/cache/%zx", shard)), 0700));
        write_file(scratch_path(t, text(t, "new/cache/%zx/notes", shard)), "", 0);
    }
    FOR(i, 100) /* some 2 MiB */
        built(t, program_from(t, source), text(t, "-DX=%zu", i));
    size_t bytes = visit_entries(t, "new/cache", NULL).bytes;
    EXPECT_THAT(bytes > 200 << 10 && bytes <= 1 << 20, "the cache holds %zu bytes", bytes);
    FOR(shard, 16)
        EXPECT_OK(access(scratch_path(t, text(t, "new/cache/%zx/notes", shard)), F_OK));
}

PROCESS_TEST(cache_is_in_the_xdg_folder_unless_it_is_off)
{
    unsetenv("CHARCL_CACHE_DIR");
    setenv("XDG_CACHE_HOME", scratch_path(t, "xdg"), 1);
    setenv("CHARCL_CACHE_SIZE", "0", 1);
    open_device(t);
    EXPECT_EQ(build_result(t, STORES("5"), ""), 5);
    EXPECT(access(scratch_path(t, "xdg"), F_OK) != 0);
    unsetenv("CHARCL_CACHE_SIZE");
    EXPECT_EQ(build_result(t, STORES("5"), ""), 5);
    EXPECT_EQ(visit_entries(t, "xdg/charcl", NULL).files, 2);
}
