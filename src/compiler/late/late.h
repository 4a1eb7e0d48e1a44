/* What is done to vector code before LLVM's back end gets it. Each file's header says what its pass takes and leaves;
 * driver/pipeline.c has their order. */
#pragma once
#include "compiler/lower/item.h"

void cut_long_functions(const struct ir *ir, bool is_hot);
void avoid_locks(const struct ir *ir, Value function);
void clean_up(const struct ir *ir, Value function, bool is_hot);
void fuse_logic(const struct ir *ir, const struct processor *target, Value function);
void shorten_sums(const struct ir *ir, Value function);
void widen_masks(const struct ir *ir, Value function);
void hide_masks_of_narrow_stores(const struct ir *ir, Value function);
void lower_sleef_calls(const struct ir *ir, const struct processor *target);
