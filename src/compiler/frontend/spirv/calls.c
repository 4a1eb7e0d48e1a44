/* Calls OpenCL C's built-ins, by the names that Clang gives them. The library says which exist, and with which types.
 */
#include "compiler/builtins/library.h"
#include "compiler/frontend/spirv/reader.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_ARGUMENTS = 10 };

Value fit(const struct instruction *in, Value x, Type type)
{
    Type from = LLVMTypeOf(x);
    if (holds_integers(from) && holds_integers(type) && lanes_of(from) == lanes_of(type))
        return ir_zext(in->ir, x, type);
    DEMAND(in, from == type || (ir_is_kind(from, LLVMPointerTypeKind) && ir_is_kind(type, LLVMPointerTypeKind)),
           "an operand or the result has the wrong type");
    return ir_reinterpret(in->ir, x, type);
}

static Value declare_built_in(const struct ir *ir, const char *symbol)
{
    Value function = LLVMGetNamedFunction(ir->module, symbol);
    if (function)
        return builtins_define(symbol) ? function : NULL;
    Type type = builtins_type(ir->context, symbol);
    if (type)
        set_up_function(ir, function = LLVMAddFunction(ir->module, symbol, type), LLVMSPIRFUNCCallConv);
    return function;
}

Value call_function(const struct instruction *in, Value function, const Value *args, unsigned count)
{
    DEMAND(in, count == LLVMCountParams(function), "it has the wrong number of operands");
    Value *fitted = NEW(in->ir->arena, Value, count);
    FOR(i, count)
        fitted[i] = fit(in, args[i], LLVMTypeOf(LLVMGetParam(function, i)));
    Value call = ir_call(in->ir, function, fitted, count);
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

Value call_symbol(const struct instruction *in, const char *symbol, const Value *args, unsigned count)
{
    Value function = declare_built_in(in->ir, symbol);
    DEMAND(in, function, "it does not take operands of these types (there is no %s)", symbol);
    return call_function(in, function, args, count);
}

/* A name in the Itanium ABI's form, which writes a type that is not basic only once and refers to it after that. */
struct mangling {
    const struct instruction *in;
    const char *text;
    const void *seen[3 * MOST_ARGUMENTS];
    unsigned seen_count;
};

#define APPEND(m, format, ...) ((m)->text = job_format((m)->in->module->job, "%s" format, (m)->text, __VA_ARGS__))

static char letter_of(Type scalar, bool is_unsigned)
{
    switch (ir_bits(scalar) + !holds_integers(scalar)) {
    case 8:      return is_unsigned ? 'h' : 'c';
    case 16:     return is_unsigned ? 't' : 's';
    case 32:     return is_unsigned ? 'j' : 'i';
    case 64:     return is_unsigned ? 'm' : 'l';
    case 32 + 1: return 'f';
    case 64 + 1: return 'd';
    default:     return 0;
    }
}

static void mangle_number(struct mangling *m, Type type, bool is_unsigned)
{
    Type scalar = ir_scalar_type(type);
    char letter[2] = { ir_is_kind(scalar, LLVMPointerTypeKind) ? 0 : letter_of(scalar, is_unsigned) };
    const char *name = ir_is_kind(scalar, LLVMHalfTypeKind) ? "Dh" : *letter ? letter : "?";
    if (type == scalar) {
        APPEND(m, "%s", name);
        return;
    }
    const void *key = (const char *)type + (is_unsigned && holds_integers(type));
    FOR(i, m->seen_count)
        if (m->seen[i] == key) {
            i ? APPEND(m, "S%u_", i - 1) : APPEND(m, "%s", "S_");
            return;
        }
    m->seen[m->seen_count++] = key;
    APPEND(m, "Dv%u_%s", lanes_of(type), name);
}

/* No built-in has two pointers or opaque types that are the same, so those only take their places in the count. */
static void mangle_argument(struct mangling *m, const struct argument *arg)
{
    Type type = LLVMTypeOf(arg->value);
    if (arg->type_name) {
        APPEND(m, "%zu%s", strlen(arg->type_name), arg->type_name);
        m->seen_count++;
    } else if (arg->pointee) {
        unsigned space = LLVMGetPointerAddressSpace(type);
        APPEND(m, "P%s%.0u%s", space ? "U3AS" : "", space, arg->is_const ? "K" : "");
        mangle_number(m, arg->pointee, arg->is_unsigned);
        m->seen_count += 2;
    } else {
        mangle_number(m, type, arg->is_unsigned);
    }
}

Value call_overload(const struct instruction *in, const char *name, const struct argument *args, unsigned count)
{
    struct mangling m = { in, job_format(in->module->job, "_Z%zu%s%s", strlen(name), name, count ? "" : "v") };
    Value values[MOST_ARGUMENTS];
    FOR(i, count) {
        mangle_argument(&m, &args[i]);
        values[i] = args[i].value;
    }
    return call_symbol(in, m.text, values, count);
}

Value call_with_signs(const struct instruction *in, const char *name, const char *signs, const Value *args,
                      unsigned count)
{
    struct argument described[MOST_ARGUMENTS];
    FOR(i, count) {
        char sign = signs[MIN(i, strlen(signs) - 1)];
        Value value = sign == 'j' || sign == 'm' ? fit(in, args[i], sign == 'j' ? in->ir->i32 : in->ir->i64) : args[i];
        if (LLVMTypeOf(value) == in->ir->i1)
            value = fit(in, value, in->ir->i32);
        described[i] = (struct argument){ value, sign != 's' };
    }
    return call_overload(in, name, described, count);
}

Value call_named(struct instruction *in)
{
    const struct operation *row = in->operation;
    Value result = row->signs ? call_with_signs(in, row->name, row->signs, in->x, in->count)
                              : call_symbol(in, row->name, in->x, in->count);
    return in->result ? fit(in, result, in->llvm) : NULL;
}
