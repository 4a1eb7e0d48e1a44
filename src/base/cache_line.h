#pragma once

enum { CACHE_LINE = 64 };
