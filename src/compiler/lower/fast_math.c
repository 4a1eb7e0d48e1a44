/* -cl-fast-relaxed-math and -cl-unsafe-math-optimizations widen the error limits of some float functions.
 * Takes:  IR without the built-ins, in which Clang has given calls under those options the `afn` flag.
 * Leaves: such calls going to a faster built-in, where the library has one within the wider limits. */
#include "compiler/builtins/library.h"
#include "compiler/lower/lower.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *exact, *fast;
} variants[] = {
    { "sin", "native_sin" },
    { "cos", "native_cos" },
    { "tan", "native_tan" },
    { "pow", "__charcl_relaxed_pow" },
    { "powr", "__charcl_relaxed_powr" },
};

/* A mangled name is _Z, the name's length, the name and the parameters. */
static bool name_fast_variant(const char *mangled, char *name, size_t size)
{
    FOR(i, COUNT(variants)) {
        int length = snprintf(name, size, "_Z%zu%s", strlen(variants[i].exact), variants[i].exact);
        if (strncmp(mangled, name, length) == 0) {
            snprintf(name, size, "_Z%zu%s%s", strlen(variants[i].fast), variants[i].fast, mangled + length);
            return true;
        }
    }
    return false;
}

void use_fast_math(const struct ir *ir)
{
    FOR_FUNCTIONS(function, ir->module) {
        char name[96];
        if (!LLVMIsDeclaration(function) || !name_fast_variant(ir_name(function), name, sizeof name) ||
            !builtins_define(name))
            continue;
        struct list users = ir_users(ir, function);
        FOR_EACH(Value, call, users) {
            if (ir_callee(call) != function || !(LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc))
                continue;
            Value fast = LLVMGetOrInsertFunction(ir->module, name, strlen(name), LLVMGlobalGetValueType(function));
            LLVMSetFunctionCallConv(fast, LLVMGetFunctionCallConv(function));
            LLVMSetOperand(call, ir_operand_count(call) - 1, fast);
        }
    }
}
