/* From a program's portable IR to the item function, with its meaning fixed. Each file's header says what its pass
 * takes and leaves; driver/pipeline.c has their order. */
#pragma once
#include "compiler/lower/item.h"
#include "compiler/support/job.h"

void isolate_kernel(const struct ir *ir, const char *name);
void keep_in_step(const struct ir *ir, bool is_checked);
void lower_printf(const struct ir *ir);
void use_fast_math(const struct ir *ir);
void fold_space_casts(const struct ir *ir);
void narrow_to_components(const struct ir *ir, Value function, bool loads_too);
void retarget(const struct ir *ir, const struct processor *target);
void fix_meaning(const struct ir *ir, const struct processor *target); /* with no target, fusion stays open */
void wrap_subscript(const struct ir *ir, Value inst);                  /* of an extractelement or an insertelement */
void separate_objects(const struct item *item);

/* Returns the local memory that the kernel's variables take. */
uint64_t resolve_primitives(const struct item *item);

/* `as_written` leaves variables in memory, for checks and debuggers to see. */
void prepare_functions(const struct ir *ir, bool as_written);

/* denormals.c. The second is for each function that is made later. */
void flush_denormals(const struct ir *ir);
void declare_denormal_mode(const struct ir *ir, Value function);

/* fold_away.c, for a whole program as it is built. Returns false, and logs why, if it cannot be compiled. */
bool fold_away(struct job *job, LLVMModuleRef module);

/* sharing.c. Returns the instructions that are left to compile. */
uint64_t choose_routines(const struct ir *ir, const char *kernel, const struct recipe *recipe, bool as_written);

/* routines.c. The second fills in each struct routine, from its function as it then is. */
void make_routines(struct item *item);
void describe_routines(const struct item *item);

void read_arguments_in_place(const struct item *item);

/* Whether an instruction may tell a work-item of another, or another of it. */
static inline bool is_synchronizing(Value inst)
{
    if (!ir_is_plain_access(inst))
        return ir_address(inst) || ir_opcode(inst) == LLVMFence;
    return LLVMGetVolatile(inst) && LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address(inst))) != SPACE_PRIVATE;
}

/* unset.c. The last returns whether that left constants to fold. */
void fill_variables(const struct ir *ir, Value function);
bool fills_unset_variable(Value inst);
bool settle_unset_variables(const struct ir *ir);

/* debugging.c. The first returns NULL if the program does not describe its source, which the others then accept. */
struct debugging *prepare_debugging(const struct ir *ir, const char *kernel, bool lines_only);
void gather_variables(struct debugging *debugging, const struct item *item);
void describe_variables(const struct debugging *debugging, const struct ir *ir);
