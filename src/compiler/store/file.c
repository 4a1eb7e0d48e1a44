#include "compiler/store/file.h"

#include <sys/stat.h>
#include <unistd.h>

struct bytes read_whole_file(struct arena *arena, int file, size_t limit)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size > limit)
        return (struct bytes){ 0 };
    char *data = arena_alloc(arena, status.st_size);
    return pread(file, data, status.st_size, 0) == status.st_size ? (struct bytes){ data, status.st_size }
                                                                  : (struct bytes){ 0 };
}
