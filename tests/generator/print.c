#include "generator/values.h"
#include <stdarg.h>

static const char *const scalar_names[] = { "char", "uchar", "short", "ushort", "int",
                                            "uint", "long",  "ulong", "float",  "double" };
static const char *const space_names[] = { "global ", "global const ", "constant ", "local ", "private ", "" };
static const char *const operation_names[] = { "+",   "-",     "*", "/",  "%", "&",  "|",  "^",  "<<", ">>", "min",
                                               "max", "mul24", "<", "<=", ">", ">=", "==", "!=", "&&", "||" };
static const char *const atomic_names[] = { [ADD] = "add", [SUB] = "sub", [AND] = "and", [OR] = "or",
                                            [XOR] = "xor", [MIN] = "min", [MAX] = "max" };
static const char *const query_names[] = { "global_id",          "global_size",   "global_offset", "local_id",
                                           "local_size",         "group_id",      "num_groups",    "sub_group_id",
                                           "sub_group_local_id", "sub_group_size" };
static const char *const collective_names[] = {
    "reduce_add", "reduce_max", "scan_inclusive_add", "scan_exclusive_add", "any", "broadcast", "shuffle"
};

static const struct program *program;
static FILE *out;
static int depth;
static const struct function *function; /* being printed, or NULL for the kernel */

static void print_expression(const struct node *node);
static void print_statement(const struct node *node);

static void print_type(struct type type)
{
    fputs(scalar_names[type.scalar], out);
    if (type.lanes > 1)
        fprintf(out, "%u", type.lanes);
}

static void print_layout(const struct layout *layout)
{
    if (layout->form == STRUCTS)
        fprintf(out, "struct s%ju_%u", (uintmax_t)program->number, layout->id);
    else
        print_type((struct type){ layout->field[0], layout->count });
}

/* Like printf, with %s, %u, %e for an expression, %t for a type, %l for a layout, %v for a variable's number,
 * %m for a memory's, %f for a function's, %b for a statement in braces, and a line break that indents. */
static void say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    for (; *format; format++) {
        unsigned ref;
        switch (*format == '%' ? *++format : 0) {
        case 's': fputs(va_arg(args, const char *), out); break;
        case 'u': fprintf(out, "%u", va_arg(args, unsigned)); break;
        case 'e': print_expression(va_arg(args, const struct node *)); break;
        case 't': print_type(va_arg(args, struct type)); break;
        case 'l': print_layout(va_arg(args, const struct layout *)); break;
        case 'v':
            ref = va_arg(args, unsigned);
            fprintf(out, "%c%u", "nuaxiw"[program->variables[ref].role], ref);
            break;
        case 'm':
            ref = va_arg(args, unsigned);
            fprintf(out, "%c%u", program->memories[ref].is_pointer ? 'p' : 'm', ref);
            break;
        case 'f': fprintf(out, "f%ju_%u", (uintmax_t)program->number, va_arg(args, unsigned)); break;
        case 'b':
            fputc('{', out);
            depth++;
            print_statement(va_arg(args, const struct node *));
            depth--;
            say("\n}");
            break;
        default: fprintf(out, "%c%*s", *format, *format == '\n' ? 4 * depth : 0, "");
        }
    }
    va_end(args);
}

static void print_number(enum scalar type, uint64_t value)
{
    if (is_real(type))
        fprintf(out, "%a%s", to_real(value), type == FLOAT ? "f" : "");
    else if (type >= INT && is_signed(type) && value == ~0ull << (8 * size_of(type) - 1))
        fputs(type == INT ? "INT_MIN" : "LONG_MIN", out);
    else if (is_signed(type) || type < INT)
        fprintf(out, "%jd%s", (intmax_t)value, type == LONG ? "L" : "");
    else
        fprintf(out, "%ju%s", (uintmax_t)value, type == ULONG ? "UL" : "u");
}

static bool needs_vload(const struct node *node)
{
    return node->kind == ELEMENT && node->type.lanes > program->memories[node->ref].layout.count;
}

static void print_components(const struct node *node)
{
    if (subscript_of(node)) {
        say("[%e]", subscript_of(node));
        return;
    }
    say(".s");
    FOR(n, node->type.lanes)
        say("%u", node->field + n);
}

static void print_element(const struct node *node)
{
    const struct layout *layout = &program->memories[node->ref].layout;
    if (needs_vload(node))
        say("vload%u(0, &%m[%e])", node->type.lanes, node->ref, node->kid[0]);
    else
        say("%m[%e]", node->ref, node->kid[0]);
    if (node->type.lanes < layout->count)
        print_components(node);
}

static void print_expression(const struct node *node)
{
    struct node *const *kid = node->kid;
    bool is_promoted = node->type.scalar < INT && node->type.lanes == 1;
    switch (node->kind) {
    case CONSTANT:
        if (is_promoted || node->type.lanes > 1)
            say("(%t)", node->type);
        print_number(node->type.scalar, node->value);
        break;
    case BINARY:
        if (node->op >= MIN && node->op <= MUL24) {
            say("%s(%e, %e)", operation_names[node->op], kid[0], kid[1]);
            break;
        }
        if (is_promoted)
            say("(%t)", node->type);
        say("(%e %s %e)", kid[0], operation_names[node->op], kid[1]);
        break;
    case SELECT:
        if (is_promoted)
            say("(%t)", node->type);
        say("(%e ? %e : %e)", kid[0], kid[1], kid[2]);
        break;
    case VECTOR:
        say("((%t)(", node->type);
        FOR(i, node->count)
            say(i + 1 < node->count ? "%e, " : "%e))", kid[i]);
        break;
    case VARIABLE: say("%v", node->ref); break;
    case QUERY:    say(node->op < SUB_GROUP_ID ? "get_%s(%u)" : "get_%s()", query_names[node->op], node->ref); break;
    case CONVERT:  say(node->type.lanes > 1 ? "convert_%t(%e)" : "(%t)%e", node->type, kid[0]); break;
    case BITS:     say("BITS(%t, %e)", node->type, kid[0]); break;
    case FUSED:    say("%s(%e, %e, %e)", node->op == FMA ? "fma" : "CONTRACTED", kid[0], kid[1], kid[2]); break;
    case BUILT_IN: say(loose_functions[node->op].format, kid[0], kid[1], kid[2]); break;
    case LANE:
        say(kid[0]->kind == VARIABLE ? "%e" : "(%e)", kid[0]);
        print_components(node);
        break;
    default: print_element(node);
    }
}

static void print_collective(const struct node *node)
{
    enum collective op = node->op & ~IN_SUB_GROUP;
    say("\n%e = %s_group_%s(%e", node->kid[0], node->op & IN_SUB_GROUP ? "sub" : "work", collective_names[op],
        node->kid[1]);
    if (node->count > 2)
        say(", %e", node->kid[2]);
    say(op == ANY ? ") != 0;" : ");");
}

static void print_atomic(const struct node *node)
{
    struct node *const *kid = node->kid;
    struct type type = kid[0]->type, wrapping = { type.scalar | 1, 1 };
    const char *family = type.scalar < LONG ? "atomic" : "atom";
    if (node->field == ONE_CALL) {
        say(node->count > 2 ? "\n%e = " : "\n", kid[2]);
        say("%s_%s(&%e, %e);", family, atomic_names[node->op], kid[0], kid[1]);
        return;
    }
    say("\n{ __auto_type at = &%e; %t by = %e, expected, old = %s;", kid[0], type, kid[1],
        node->field == SWAP_FROM_READ ? "*at" : "0");
    say("\n  do expected = old; while ((old = %s_cmpxchg(at, expected, ", family);
    if (node->op >= MIN)
        say("%s(expected, by)", operation_names[node->op]);
    else
        say("(%t)((%t)expected %s by)", type, wrapping, operation_names[node->op]);
    say(node->count > 2 ? ")) != expected); %e = old; }" : ")) != expected); }", kid[2]);
}

/* What the callee names, and what it returns. */
static struct usage callee_usage(const struct node *call)
{
    struct usage usage = find_usage(program, call->kid[1]);
    usage.variable[program->functions[call->ref].result] = true;
    return usage;
}

static void print_call(const struct node *call)
{
    const unsigned *parameters = program->functions[call->ref].parameters;
    struct usage usage = callee_usage(call);
    say("\n%e = %f(%e, %e", call->kid[0], call->ref, call->kid[2], call->kid[3]);
    FOR(m, program->memory_count)
        if (usage.memory[m])
            say(", %m", m);
    FOR(v, program->variable_count)
        if (usage.variable[v] && v != parameters[0] && v != parameters[1])
            say(", %v", v);
    say(usage.observes ? ", seen);" : ");");
}

static void print_statement(const struct node *node)
{
    struct node *const *kid = node->kid;
    switch (node->kind) {
    case BLOCK:
        FOR(i, node->count)
            print_statement(kid[i]);
        break;
    case ASSIGN:
        if (needs_vload(kid[0]))
            say("\nvstore%u(%e, 0, &%m[%e]);", kid[0]->type.lanes, kid[1], kid[0]->ref, kid[0]->kid[0]);
        else
            say("\n%e = %e;", kid[0], kid[1]);
        break;
    case IF:
        say("\nif (%e) %b", kid[0], kid[1]);
        if (kid[2]->kind != BLOCK || kid[2]->count)
            say(" else %b", kid[2]);
        break;
    case LOOP:
        if (node->op)
            say("\ndo %b while (%e = %e, %e);", kid[3], kid[0], kid[1], kid[2]);
        else
            say("\nfor (; %e; %e = %e) %b", kid[2], kid[0], kid[1], kid[3]);
        break;
    case SWITCH:
        say("\nswitch (%e) {", kid[0]);
        FOR(arm, node->count - 2)
            say("\ncase %u: %b", arm, kid[1 + arm]);
        say("\ndefault: %b\n}", kid[node->count - 1]);
        break;
    case COPY:       say("\n%m[%e] = %m[%e];", kid[0]->ref, kid[0]->kid[0], kid[1]->ref, kid[1]->kid[0]); break;
    case POINT:      say("\n%m = &%m[%e];", node->ref, kid[0]->ref, kid[0]->kid[0]); break;
    case ATOMIC:     print_atomic(node); break;
    case COLLECTIVE: print_collective(node); break;
    case BARRIER:    say("\nbarrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"); break;
    case BREAK:      say("\nbreak;"); break;
    case CONTINUE:   say("\ncontinue;"); break;
    case RETURN:     say(function ? "\nreturn %v;" : "\nreturn;", function ? function->result : 0); break;
    case CALL:       print_call(node); break;
    case LOOSE:      say("\n{ _Pragma(\"OPENCL FP_CONTRACT ON\") %b }", kid[0]); break;
    case OBSERVE:    say("\nOBSERVE(%e);", kid[0]); break;
    case GOTO:       say("\ngoto label%u;", node->ref); break;
    default:         say("\nlabel%u:;", node->ref);
    }
}

static void print_launch(const struct launch *launch, const struct usage *usage)
{
    const size_t *sizes[] = { launch->global, launch->local, launch->offset };
    const char *names[] = { "// global", ", local", ", offset" };
    FOR(s, COUNT(sizes)) {
        if (sizes[s] == launch->local && !program->uses_groups)
            continue;
        say(names[s]);
        FOR(d, launch->dimensions)
            fprintf(out, " %zu", sizes[s][d]);
    }
    FOR(v, program->variable_count)
        if (usage->variable[v] && program->variables[v].role == ARGUMENT) {
            say(", %v = ", v);
            print_number(program->variables[v].type.scalar, launch->arguments[v]);
        }
    FOR(m, program->memory_count)
        if (usage->memory[m] && launch->buffer_of[m] != m)
            say(", %m = %m", m, launch->buffer_of[m]);
    say("\n");
}

static void print_structs(const struct usage *usage)
{
    bool printed[MAX_MEMORIES] = { 0 };
    FOR(m, program->memory_count) {
        const struct layout *layout = &program->memories[m].layout;
        if (!usage->memory[m] || layout->form != STRUCTS || printed[layout->id])
            continue;
        printed[layout->id] = true;
        say("%l {", layout);
        FOR(f, layout->count)
            say(" %s s%u;", scalar_names[layout->field[f]], f);
        say(" };\n");
    }
}

static void print_function(const struct node *call)
{
    struct usage usage = callee_usage(call);
    const struct variable *variables = program->variables;
    function = &program->functions[call->ref];
    const unsigned *parameters = function->parameters;
    say("%s%t %f(%t %v, %t %v", function->is_noinline ? "__attribute__((noinline)) " : "",
        variables[function->result].type, call->ref, variables[parameters[0]].type, parameters[0],
        variables[parameters[1]].type, parameters[1]);
    FOR(m, program->memory_count)
        if (usage.memory[m])
            say(", %s%l *%m", space_names[program->memories[m].space], &program->memories[m].layout, m);
    FOR(v, program->variable_count)
        if (usage.variable[v] && v != parameters[0] && v != parameters[1])
            say(", %t %v", variables[v].type, v);
    struct node body = { BLOCK, .count = 2, .kid = { call->kid[1], &(struct node){ RETURN } } };
    say("%s)\n%b\n", usage.observes ? ", global uint *seen" : "", &body);
    function = NULL;
}

static void print_signature(const struct usage *usage)
{
    const char *separator = "";
    if (program->requires_sub_group_size)
        say("__attribute__((intel_reqd_sub_group_size(%u)))\n", program->rules.sub_group_size);
    fprintf(out, "kernel void k%ju(", (uintmax_t)program->number);
    FOR(m, program->memory_count)
        if (usage->memory[m] && is_buffer(&program->memories[m])) {
            say("%s%s%l *%m", separator, space_names[program->memories[m].space], &program->memories[m].layout, m);
            separator = ", ";
        }
    FOR(v, program->variable_count)
        if (usage->variable[v] && program->variables[v].role == ARGUMENT) {
            say("%s%t %v", separator, program->variables[v].type, v);
            separator = ", ";
        }
    say(usage->observes ? "%sglobal uint *seen)\n" : ")\n", separator);
}

static void print_declarations(const struct usage *usage)
{
    FOR(m, program->memory_count) {
        const struct memory *memory = &program->memories[m];
        if (!usage->memory[m] || is_buffer(memory))
            continue;
        say("\n%s%l ", space_names[memory->space], &memory->layout);
        if (memory->is_pointer)
            say("*%m = %m;", m, memory->target);
        else
            say(memory->space == LOCAL ? "%m[%u];" : "%m[%u] = { 0 };", m, memory->length);
    }
    FOR(v, program->variable_count)
        if (usage->variable[v] && program->variables[v].role != ARGUMENT)
            say("\n%t %v = 0;", program->variables[v].type, v);
}

static void print_program(const struct program *p)
{
    struct usage usage = find_usage(p, p->body);
    program = p;
    FOR(i, p->launch_count)
        print_launch(&p->launches[i], &usage);
    print_structs(&usage);
    FOR(f, p->function_count)
        if (usage.call[f])
            print_function(usage.call[f]);
    print_signature(&usage);
    say("{");
    depth++;
    print_declarations(&usage);
    print_statement(p->body);
    depth--;
    say("\n}\n");
}

void print_programs(FILE *file, const struct program *programs, unsigned count)
{
    static const char prelude[] =
        "#pragma OPENCL FP_CONTRACT OFF\n"
        "#define CONTRACTED(x, y, z) ({ __auto_type a = x; __typeof__(a) b = y, c = z; \\\n"
        "                               ({ _Pragma(\"OPENCL FP_CONTRACT ON\") a * b + c; }); })\n"
        "#define BITS(type, x) ({ __auto_type real = x; real != real ? 0 : as_##type(real); })\n"
        "#define OBSERVE(x) seen[get_global_linear_id()] = seen[get_global_linear_id()] * 33 + x\n"
        "constant float table[8] = { 0.0f, -0.0f, 0.1f, -3e9f, 1e-40f, 1e30f, INFINITY, NAN };\n";
    fputs(prelude, out = file);
    FOR(i, count)
        print_program(&programs[i]);
}
