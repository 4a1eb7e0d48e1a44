/* to_local and its like tell a pointer's space from the running thread's arenas. A pointer whose type names its space
 * needs no such test, which it would fail if another work-item's thread had made it.
 * Takes:  IR without the built-ins.
 * Leaves: no call that turns a pointer back to the space that it has just been cast from. */
#include "compiler/lower/lower.h"

void fold_space_casts(const struct ir *ir)
{
    static const char *const casts[] = { "__to_global", "__to_local", "__to_private" };
    FOR(i, COUNT(casts)) {
        struct list calls = ir_calls_of(ir, casts[i]);
        FOR_EACH(Value, call, calls) {
            Value generic = ir_operand(call, 0);
            if (LLVMIsAAddrSpaceCastInst(generic) && LLVMTypeOf(ir_operand(generic, 0)) == LLVMTypeOf(call))
                ir_replace(call, ir_operand(generic, 0));
        }
    }
}
