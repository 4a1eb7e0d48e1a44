/* Stands in for libxml2, which conda-forge's hwloc is linked with, and which would bring 40 MB of ICU along.
 * hwloc needs it only to read HWLOC_XMLFILE, and turns to a parser of its own when it is told ENOSYS. */
#include <errno.h>
#include <stddef.h>

#pragma GCC visibility push(default)
void *charcl_no_libxml(void);
void **charcl_no_libxml_handler(void);

void *charcl_no_libxml(void)
{
    errno = ENOSYS;
    return NULL;
}

/* The one function whose result hwloc uses unchecked. */
void **charcl_no_libxml_handler(void)
{
    static void *handler;
    return &handler;
}
