/* An entry is the file FOLDER/X/KEY, where X is the key's first digit. It holds a checksum, then the value. */
#include "compiler/store/cache.h"
#include "compiler/store/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SHARDS = 16, KEY_DIGITS = 32, DEFAULT_MIB = 1024, DISK_BLOCK = 4096 };

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

cache_key cache_key_of(struct writer *facts)
{
    /* This library's notes hold its build id. */
    const char *base = (const char *)&__ehdr_start;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(base + __ehdr_start.e_phoff);
    FOR(i, __ehdr_start.e_phnum)
        if (segments[i].p_type == PT_NOTE)
            put_bytes(facts, (struct bytes){ base + segments[i].p_vaddr, segments[i].p_memsz });
    return XXH3_128bits(facts->data, facts->size);
}

static uint64_t shard_budget(void)
{
    const char *setting = getenv("CHARCL_CACHE_SIZE");
    char *end;
    uint64_t mib = setting ? strtoull(setting, &end, 10) : 0;
    if (!setting || end == setting || *end || mib > UINT32_MAX)
        mib = DEFAULT_MIB;
    return (mib << 20) / SHARDS;
}

static bool find_path(char path[PATH_MAX], cache_key key)
{
    static const struct {
        const char *variable, *below;
    } places[] = { { "CHARCL_CACHE_DIR", "" }, { "XDG_CACHE_HOME", "/charcl" }, { "HOME", "/.cache/charcl" } };
    FOR(i, COUNT(places)) {
        const char *folder = secure_getenv(places[i].variable);
        if (folder && *folder)
            return shard_budget() &&
                   snprintf(path, PATH_MAX, "%s%s/%x/%016" PRIx64 "%016" PRIx64, folder, places[i].below,
                            (unsigned)(key.high64 >> 60), key.high64, key.low64) < PATH_MAX - NAME_MAX;
    }
    return false;
}

/* Depends on the key, so that one entry cannot pass for another. */
static uint64_t checksum_of(cache_key key, struct bytes value)
{
    return XXH3_64bits_withSeed(value.data, value.size, key.low64);
}

bool cache_has(cache_key key)
{
    char path[PATH_MAX];
    return find_path(path, key) && access(path, R_OK) == 0;
}

struct bytes cache_read(struct arena *arena, cache_key key)
{
    char path[PATH_MAX];
    int file = find_path(path, key) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return (struct bytes){ 0 };
    /* Entries are machine code, so another user's are not to be trusted. */
    struct stat status;
    struct reader entry = { 0 };
    if (fstat(file, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0))
        entry.left = read_whole_file(arena, file, shard_budget());
    futimens(file, NULL); /* the least recently used go first */
    close(file);
    uint64_t checksum = get_number(&entry);
    return !entry.failed && checksum == checksum_of(key, entry.left) ? entry.left : (struct bytes){ 0 };
}

struct stored_file {
    const char *name;
    struct timespec used;
    uint64_t size;
};

static int latest_first(const void *first, const void *second)
{
    const struct timespec *a = &((const struct stored_file *)first)->used;
    const struct timespec *b = &((const struct stored_file *)second)->used;
    return a->tv_sec != b->tv_sec ? (a->tv_sec < b->tv_sec ? 1 : -1) : (int)(b->tv_nsec - a->tv_nsec);
}

/* Entries, and what writers that were killed left behind; never a file of the user's. */
static int is_ours(const struct dirent *file)
{
    return strspn(file->d_name, "0123456789abcdef") == KEY_DIGITS &&
           (!file->d_name[KEY_DIGITS] || strncmp(file->d_name + KEY_DIGITS, ".new-", 5) == 0);
}

static uint64_t size_on_disk(uint64_t size)
{
    return (size / DISK_BLOCK + 1) * DISK_BLOCK;
}

static void trim(const char *shard, uint64_t budget)
{
    struct dirent **names;
    int folder = open(shard, O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    int count = scandirat(folder, ".", &names, is_ours, NULL);
    struct stored_file *files = count > 0 ? calloc(count, sizeof *files) : NULL;
    if (files) {
        for (int i = 0; i < count; i++) {
            struct stat status = { 0 };
            fstatat(folder, names[i]->d_name, &status, AT_SYMLINK_NOFOLLOW);
            files[i] = (struct stored_file){ names[i]->d_name, status.st_mtim, size_on_disk(status.st_size) };
        }
        qsort(files, count, sizeof *files, latest_first);
        uint64_t total = 0;
        for (int i = 0; i < count; i++)
            if ((total += files[i].size) > budget)
                unlinkat(folder, files[i].name, 0);
    }
    for (int i = 0; i < count; i++)
        free(names[i]);
    if (count >= 0)
        free(names);
    free(files);
    close(folder);
}

static void make_folders_above(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
}

static int create_beside(char name[PATH_MAX], const char *path)
{
    stpcpy(stpcpy(name, path), ".new-XXXXXX");
    return mkostemp(name, O_CLOEXEC);
}

void cache_write(cache_key key, struct bytes value)
{
    char path[PATH_MAX], temporary[PATH_MAX];
    uint64_t budget = shard_budget(), checksum = checksum_of(key, value);
    if (!find_path(path, key) || size_on_disk(value.size) > budget / 2)
        return;
    int file = create_beside(temporary, path);
    if (file < 0) {
        make_folders_above(path);
        if ((file = create_beside(temporary, path)) < 0)
            return;
    }
    struct iovec parts[] = { { &checksum, sizeof checksum }, { (void *)value.data, value.size } };
    bool whole = writev(file, parts, COUNT(parts)) == (ssize_t)(sizeof checksum + value.size);
    if (close(file) != 0 || !whole || rename(temporary, path) != 0)
        unlink(temporary);

    /* Keys are random, so a shard is looked over about once for each sixteenth of its budget that is written. */
    if (key.low64 % (budget / 16) < size_on_disk(value.size)) {
        *strrchr(path, '/') = '\0';
        trim(path, budget - budget / 8);
    }
}
