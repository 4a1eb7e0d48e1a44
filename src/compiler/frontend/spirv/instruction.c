/* Reads one instruction: its words, the ids that they name, and the checks that its row's form asks for. */
#include "compiler/frontend/spirv/reader.h"

#include <stdarg.h>
#include <string.h>

enum {
    MOST_DEPTH = 256,
    MOST_SCALARS_IN_VALUE = 1 << 16, /* LLVM gives each its own register */
};

void reject(const struct instruction *in, const char *format, ...)
{
    struct job *job = in->module->job;
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const char *name = opcode_name(OPCODE(in->at));
    job_error(job, "invalid SPIR-V: %s%s at word %td: %s",
              in->result ? job_format(job, "%%%u = ", in->result->number) : "",
              name ? name : job_format(job, "opcode %u", OPCODE(in->at)),
              in->at - (const uint32_t *)in->module->il.data, reason);
    longjmp(in->module->way_out, 1);
}

void spend(const struct instruction *in, uint64_t effort)
{
    DEMAND(in, effort <= in->module->budget, "types and constants expand to far more than the module's size");
    in->module->budget -= effort;
}

uint32_t take_word(struct instruction *in)
{
    DEMAND(in, has_more(in), "it has too few operands");
    return *in->next++;
}

const char *take_string(struct instruction *in)
{
    const char *text = (const char *)in->next, *end = memchr(text, 0, (in->end - in->next) * sizeof *in->next);
    DEMAND(in, end, "a string has no end");
    in->next += (end - text) / sizeof *in->next + 1;
    return text;
}

struct id *id_numbered(const struct instruction *in, uint32_t number)
{
    DEMAND(in, number && number < in->module->bound, "%%%u is outside the module's bound on ids", number);
    struct id **id = &in->module->ids[number];
    if (!*id) {
        *id = NEW(in->ir->arena, struct id, 1);
        (*id)->number = number;
    }
    return *id;
}

struct id *take_id(struct instruction *in)
{
    return id_numbered(in, take_word(in));
}

static void descend(const struct instruction *in)
{
    DEMAND(in, ++in->module->depth <= MOST_DEPTH, "definitions nest more than %d deep", MOST_DEPTH);
}

/* What stands outside functions is read when it is first needed, so its order does not matter. */
static struct id *resolve(const struct instruction *in, struct id *id)
{
    DEMAND(in, id->definition, "%%%u is never defined", id->number);
    if (id->state == UNREAD && !id->owner) {
        descend(in);
        read_instruction(in->module, id->definition);
        in->module->depth--;
    }
    DEMAND(in, id->state >= READ, "%%%u is used before it is defined", id->number);
    return id;
}

const struct type *type_of_id(const struct instruction *in, struct id *id)
{
    DEMAND(in, resolve(in, id)->type && in->module->families[OPCODE(id->definition)] == &spirv_types,
           "%%%u is not a type", id->number);
    return id->type;
}

const struct type *take_type(struct instruction *in)
{
    return type_of_id(in, take_id(in));
}

struct function *take_function(struct instruction *in)
{
    struct id *id = resolve(in, take_id(in));
    DEMAND(in, id->function, "%%%u is not a function", id->number);
    return id->function;
}

static Value read_again(const struct instruction *user, const struct id *id)
{
    descend(user);
    struct instruction in = open_instruction(user->module, id->definition);
    spend(user, 16 * (in.end - in.next));
    in.type = id->type, in.llvm = id->type->llvm;
    Value value = perform(&in);
    user->module->depth--;
    return value;
}

struct operand operand_of_id(struct instruction *in, struct id *id)
{
    DEMAND(in, resolve(in, id)->value, "%%%u is not a value", id->number);
    if (id->state == READ_AT_EACH_USE)
        return (struct operand){ read_again(in, id), id->type };
    DEMAND(in, !id->owner || (id->owner == in->module->function && (!in->result || in->result->owner)),
           "%%%u belongs to another function", id->number);
    if (id->owner && !LLVMIsAConstant(id->value))
        note_use(in, id);
    spend(in, id->weight);
    in->weight += id->weight;
    return (struct operand){ id->value, id->type };
}

uint64_t constant_of_id(struct instruction *in, struct id *id)
{
    Value value = operand_of_id(in, id).value;
    DEMAND(in, ir_constant(value, &(int64_t){ 0 }), "%%%u is not a constant integer", id->number);
    return LLVMConstIntGetZExtValue(value);
}

uint64_t take_constant(struct instruction *in)
{
    return constant_of_id(in, take_id(in));
}

static bool suits(const struct instruction *in, const struct type *type, char letter)
{
    if (letter == '=' || letter == '^')
        return type->llvm == (letter == '=' ? in->llvm : in->types[in->count - 1]->llvm);
    return is_of_class(type, letter) && (!strchr("ifbnq", letter) || lanes_of(type->llvm) == lanes_of(in->llvm));
}

struct operand take_operand(struct instruction *in, char letter)
{
    struct id *id = take_id(in);
    struct operand operand = operand_of_id(in, id);
    DEMAND(in, suits(in, operand.type, letter), "the operand %%%u has the wrong type", id->number);
    return operand;
}

static uint32_t continuation_of(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpTypeStruct:            return SpvOpTypeStructContinuedINTEL;
    case SpvOpConstantComposite:     return SpvOpConstantCompositeContinuedINTEL;
    case SpvOpSpecConstantComposite: return SpvOpSpecConstantCompositeContinuedINTEL;
    case SpvOpCompositeConstruct:    return OP_COMPOSITE_CONSTRUCT_CONTINUED;
    default:                         return UINT32_MAX;
    }
}

/* Operands that do not fit in one instruction go on in the next ones. */
static void join_continuations(struct instruction *in)
{
    const uint32_t *end = (const uint32_t *)in->module->il.data + in->module->il.size / sizeof *end, *last = in->end;
    while (last < end && OPCODE(last) == continuation_of(OPCODE(in->at)))
        last += LENGTH(last);
    if (last == in->end)
        return;
    uint32_t *joined = NEW(in->ir->arena, uint32_t, last - in->at);
    in->next = joined;
    for (const uint32_t *at = in->at; at < last; at += LENGTH(at))
        joined = mempcpy(joined, at + 1, (LENGTH(at) - 1) * sizeof *at);
    in->end = joined;
}

static bool has_type(const struct instruction *in)
{
    return !strchr("-#", *in->operation->form);
}

struct instruction open_instruction(struct spirv *module, const uint32_t *at)
{
    struct instruction in = { module, module->ir, at, at + 1, at + LENGTH(at) };
    in.operation = OPCODE(at) < OPCODE_LIMIT ? module->operations[OPCODE(at)] : NULL;
    DEMAND(&in, in.operation, "this device does not have the instruction");
    join_continuations(&in);
    if (has_type(&in))
        take_word(&in);
    if (*in.operation->form != '-')
        in.result = take_id(&in);
    return in;
}

Value perform(struct instruction *in)
{
    const char *form = in->operation->form;
    DEMAND(in, !has_type(in) || is_of_class(in->type, *form), "the result has the wrong type");
    for (const char *letter = form + 1 + (form[1] == ':'); *letter && *letter != '*'; letter++) {
        struct operand operand = take_operand(in, *letter);
        in->x[in->count] = operand.value;
        in->types[in->count++] = operand.type;
    }
    Value value = in->operation->read ? in->operation->read(in) : NULL;
    DEMAND(in, !has_more(in) || strchr(form, '*'), "it has too many operands");
    if (!has_type(in) || !value || in->type->kind == SpvOpTypeVoid)
        return NULL;
    DEMAND(in, LLVMTypeOf(value) == in->llvm, "the result has the wrong type");
    DEMAND(in, LLVMIsAConstant(value) || in->type->scalars <= MOST_SCALARS_IN_VALUE,
           "the value holds more than %d scalars", MOST_SCALARS_IN_VALUE);
    /* Constants fold as they are built, and an undefined result must not become undefined behaviour. */
    return LLVMIsUndef(value) ? LLVMConstNull(in->llvm) : value;
}

static void define(const struct instruction *in, Value value)
{
    struct id *id = in->result;
    bool is_constant = value && LLVMIsAConstant(value);
    id->value = value;
    id->block = ir_here(in->ir);
    if (is_constant)
        id->weight = 1 + (ir_operand_count(value) && !LLVMIsAGlobalValue(value) ? in->weight : 0);
    /* Outside functions, a value that takes code to compute is computed wherever it is used. */
    id->state = value && !is_constant && !id->owner ? READ_AT_EACH_USE : READ;
}

void read_instruction(struct spirv *module, const uint32_t *at)
{
    struct instruction in = open_instruction(module, at);
    if (in.result && in.result->state != UNREAD)
        return;
    DEMAND(&in,
           module->families[OPCODE(at)]->place <= DECLARATION || (module->label && (!in.result || in.result->owner)),
           "it stands outside a block");
    if (in.result)
        in.result->state = BEING_READ;
    if (in.result && has_type(&in)) {
        in.type = in.result->type = type_of_id(&in, id_numbered(&in, at[1]));
        in.llvm = in.type->llvm;
    }
    Value value = perform(&in);
    if (in.result)
        define(&in, value);
}
