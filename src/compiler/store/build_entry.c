#include "compiler/store/build_entry.h"
#include "compiler/store/file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { MAX_DEPENDENCY_SIZE = 64 << 20 }; /* no build that includes a larger file succeeds */

/* Tells apart a missing file, a folder and each content that a file may have. */
static uint64_t fingerprint(struct arena *arena, const char *path, struct bytes *text)
{
    struct stat status;
    *text = (struct bytes){ "", 0 };
    if (stat(path, &status) != 0)
        return 0;
    int file = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return status.st_mode & S_IFMT;
    struct bytes content = read_whole_file(arena, file, MAX_DEPENDENCY_SIZE);
    close(file);
    if (content.data)
        *text = content;
    return XXH3_64bits_withSeed(text->data, text->size, status.st_size);
}

void depend_on_text(struct dependencies *dependencies, struct bytes text)
{
    dependencies->on_time |= memmem(text.data, text.size, "__DATE__", 8) || memmem(text.data, text.size, "__TIME", 6);
}

void depend_on_path(struct dependencies *dependencies, const char *path)
{
    struct bytes text;
    put_string(&dependencies->paths, path);
    put_number(&dependencies->paths, fingerprint(dependencies->paths.arena, path, &text));
    depend_on_text(dependencies, text);
}

struct bytes build_entry_write(struct arena *arena, const struct build_entry *entry,
                               const struct dependencies *dependencies)
{
    struct writer out = { arena };
    put_bytes(&out, written(&dependencies->paths));
    put_string(&out, entry->log);
    put_bytes(&out, entry->interface);
    put_bytes(&out, entry->binary);
    return written(&out);
}

bool build_entry_read(struct arena *arena, struct bytes bytes, struct build_entry *entry)
{
    struct reader in = { bytes }, paths = { get_bytes(&in) };
    while (paths.left.size) {
        struct bytes text;
        const char *path = get_string(&paths);
        if (get_number(&paths) != fingerprint(arena, path, &text) || paths.failed)
            return false;
    }
    entry->log = get_string(&in);
    entry->interface = get_bytes(&in);
    entry->binary = get_bytes(&in);
    return !in.failed;
}
