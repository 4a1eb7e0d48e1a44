/* OpenCL C's scalar arithmetic. A value is 64 bits: an integer extended by its sign, or a double that its type can
 * hold exactly. The functions that return bool return false where OpenCL C defines no result. `operate` still gives
 * the one that CharCL promises. */
#pragma once
#include "generator/tree.h"

unsigned size_of(enum scalar type);
bool is_signed(enum scalar type);
bool is_real(enum scalar type);

double to_real(uint64_t value);
uint64_t from_real(double real);
uint64_t wrap(enum scalar type, uint64_t integer);

/* As it is stored in memory, in the low bytes. */
uint64_t to_bits(enum scalar type, uint64_t value);
bool is_nan(enum scalar type, uint64_t bits);

bool convert(enum scalar to, enum scalar from, uint64_t value, uint64_t *result);
bool operate(enum operation op, struct type type, uint64_t a, uint64_t b, uint64_t *result);

uint64_t multiply_add(enum scalar type, bool is_fused, uint64_t a, uint64_t b, uint64_t c);

uint64_t mix(uint64_t x);
