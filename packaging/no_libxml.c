/* Stands in for libxml2, which conda-forge's hwloc is linked with, and which would bring 40 MB of ICU along.
 * hwloc needs it only to read HWLOC_XMLFILE, and has a parser of its own for that. */
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
char *charcl_getenv(const char *name);
void charcl_no_libxml(void);

/* Chooses that parser for our copy of hwloc, and leaves the host's environment alone. */
char *charcl_getenv(const char *name)
{
    return strcmp(name, "HWLOC_LIBXML") == 0 ? "0" : getenv(name);
}

/* Every function of libxml2's. None is called, but all must exist. */
void charcl_no_libxml(void)
{
    abort();
}
