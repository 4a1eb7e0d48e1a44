/* The passes, in the order in which pipeline.c runs them. Each file's header says what it takes and leaves. */
#pragma once
#include "compiler/support/build.h"
#include "compiler/lower/pipeline.h"

/* Runs LLVM's passes, named as `opt -passes` names them. */
void run_llvm(struct lowering *lowering, const char *passes);
void run_llvm_on(struct lowering *lowering, Value function, const char *passes);

/* Gives a function the form that ir/cfg.h asks for. */
void make_loops_canonical(struct lowering *lowering, Value function);

/* Ends the pipeline after the running pass. */
__attribute__((format(printf, 2, 3))) void refuse(struct lowering *lowering, const char *format, ...);

/* Tells the kernel's author something about the source line of `inst`, or about the kernel if that is NULL. */
__attribute__((format(printf, 3, 4))) void remark(const struct lowering *lowering, Value inst, const char *format, ...);

void isolate_kernel(struct lowering *lowering);
void prepare_debugging(struct lowering *lowering);
void mark_for_checks(struct lowering *lowering);
void lower_printf(struct lowering *lowering);
void use_fast_math(struct lowering *lowering);
void fold_space_casts(struct lowering *lowering);
void link_builtins(struct lowering *lowering);
void retarget(struct lowering *lowering);
void make_item_function(struct lowering *lowering);
void gather_variables(struct lowering *lowering);
void add_checks(struct lowering *lowering);
void resolve_primitives(struct lowering *lowering);
void guard_divisions(struct lowering *lowering);
void separate_objects(struct lowering *lowering);
void optimize_item(struct lowering *lowering);
void use_tallies(struct lowering *lowering);
void choose_tile(struct lowering *lowering);
void place_private_memory(struct lowering *lowering);
void cut_at_barriers(struct lowering *lowering);
void vectorize_regions(struct lowering *lowering);
void define_lane_operations(struct lowering *lowering);
void make_entry(struct lowering *lowering);
void optimize_entry(struct lowering *lowering);
void describe_variables(struct lowering *lowering);
void lower_sleef_calls(struct lowering *lowering);
