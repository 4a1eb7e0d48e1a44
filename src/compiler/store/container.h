/* Program binaries, as docs/binaries.md describes them. Users store these: every format stays readable for ever. */
#pragma once
#include "compiler/compiler.h"
#include "compiler/support/containers.h"

struct bytes container_wrap(struct arena *arena, enum module_kind kind, struct bytes bitcode);

/* Tells whether a binary is intact and of a known format. */
bool container_check(struct bytes binary, enum module_kind *kind);

/* These two take a binary that has been checked. */
struct bytes container_bitcode(struct bytes binary);
struct bytes container_checksum(struct bytes binary);
