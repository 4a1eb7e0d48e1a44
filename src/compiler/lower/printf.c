/* printf is variadic, and only here are its arguments' real types known. Recording them lets the device print safely
 * whatever the format claims.
 * Takes:  portable IR, from source or SPIR-V, before built-ins are linked.
 * Leaves: in place of each call, one of the printf service with the words that abi.h describes. */
#include "compiler/lower/lower.h"

#include <string.h>

static bool is_printf_call(Value inst)
{
    Value callee = ir_callee(inst);
    return callee && LLVMIsDeclaration(callee) && !strcmp(ir_name(callee), "printf");
}

/* Zero for what cannot be printed, such as a struct. */
static unsigned component_count(Type type)
{
    return ir_is_vector(type) ? ir_part_count(type) : ir_is_scalar(type);
}

static unsigned word_count(Value call)
{
    unsigned count = 0;
    FOR(i, LLVMGetNumArgOperands(call))
        count += 1 + component_count(LLVMTypeOf(ir_operand(call, i)));
    return count;
}

static bool is_literal(const struct ir *ir, Value value)
{
    if (!ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
        return false;
    int64_t offset = 0;
    Value global = LLVMIsAGlobalVariable(ir_strip_offsets(ir, value, &offset));
    Value text = global && LLVMIsGlobalConstant(global) ? LLVMGetInitializer(global) : NULL;
    if (!text || offset)
        return false;
    if (!LLVMIsAConstantDataSequential(text) || !LLVMIsConstantString(text))
        return LLVMIsNull(text) && ir_size(ir, LLVMTypeOf(text));
    size_t size;
    const char *bytes = LLVMGetAsString(text, &size);
    return memchr(bytes, 0, size);
}

static Value to_word(const struct ir *ir, Value x)
{
    switch (LLVMGetTypeKind(LLVMTypeOf(x))) {
    case LLVMIntegerTypeKind: return ir_zext(ir, x, ir->i64);
    case LLVMPointerTypeKind: return ir_reinterpret(ir, x, ir->i64);
    default:                  return ir_reinterpret(ir, LLVMBuildFPCast(ir->b, x, LLVMDoubleTypeInContext(ir->context), ""), ir->i64);
    }
}

static void put(const struct ir *ir, Value words, unsigned *count, Value word)
{
    ir_store(ir, word, ir_advance(ir, words, sizeof(abi_u64) * (*count)++), sizeof(abi_u64));
}

static void lower_call(const struct ir *ir, Value call, Value words)
{
    unsigned count = 0;
    ir_before(ir, call);
    FOR(i, LLVMGetNumArgOperands(call)) {
        Value argument = ir_operand(call, i);
        Type type = LLVMTypeOf(argument), scalar = ir_scalar_type(type);
        union printf_word word = { .header = {
                                       .components = component_count(type),
                                       .bits = ir_is_kind(scalar, LLVMIntegerTypeKind) ? ir_bits(scalar) : 64,
                                       .is_literal = is_literal(ir, argument),
                                   } };
        put(ir, words, &count, ir_i64(ir, word.integer));
        FOR(c, word.header.components)
            put(ir, words, &count, to_word(ir, ir_is_vector(type) ? ir_part(ir, argument, c) : argument));
    }
    Value service = ir_declare(ir, "__charcl_service_printf", ir->i32, TYPES(ir->ptr, ir->i32));
    ir_replace(call, ir_call(ir, service, VALUES(words, ir_i32(ir, count))));
}

/* The calls of one function share an array, since each work-item may need its own. */
static void lower_calls_in(const struct ir *ir, Value function)
{
    struct list calls = { 0 };
    unsigned most_words = 0;
    FOR_ALL_INSTS(inst, function)
        if (is_printf_call(inst) && LLVMTypeOf(inst) == ir->i32) {
            list_add(ir->arena, &calls, inst);
            most_words = word_count(inst) > most_words ? word_count(inst) : most_words;
        }
    if (!calls.count)
        return;
    ir_before(ir, calls.items[0]);
    Value words = ir_variable(ir, LLVMArrayType2(ir->i64, most_words));
    FOR_EACH(Value, call, calls)
        lower_call(ir, call, words);
}

void lower_printf(const struct ir *ir)
{
    if (!LLVMGetNamedFunction(ir->module, "printf"))
        return;
    FOR_FUNCTIONS(function, ir->module)
        lower_calls_in(ir, function);
}
