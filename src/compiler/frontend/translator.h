/* Finds llvm-spirv, the program that translates SPIR-V. This file is in both libraries, since the device reports the
 * versions that can be built without loading the compiler. */
#pragma once
#include <limits.h>

enum { ALL_SPIRV_VERSIONS = 7 }; /* 1.0 to 1.6 */

struct translator {
    char path[PATH_MAX];
    unsigned version_count; /* it takes this many versions of SPIR-V, from 1.0 on; 0 if none was found */
};

const struct translator *translator_get(void);
