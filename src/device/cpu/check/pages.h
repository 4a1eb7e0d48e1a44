/* Whether the host's own memory can be used, found out without a signal. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SMALLEST_PAGE = 4096 };

bool page_allows(uintptr_t address, bool writes);

/* Whether all of a range is mapped, and its ends allow the access. */
bool range_allows(uintptr_t begin, size_t size, bool writes);
