/* Tells LLVM which accesses cannot overlap. Each object gets an alias scope; unlike `noalias` parameters, scopes do
 * not let accesses cross barriers and fences. Types say nothing, since real kernels read memory as several.
 * Takes:  the item function, with its primitives resolved.
 * Leaves: scopes on the accesses whose object is known, and no type-based metadata. */
#include "compiler/lower/lower.h"

enum {
    SCOPE_PRIVATE,
    SCOPE_SHARED, /* the buffers that may overlap one another */
    SCOPE_FIRST_OWN,
    SCOPES = 32, /* further objects share scopes, which only claims less */
};

struct scopes {
    const struct item *item;
    struct map of_root; /* -> its scope + 1 */
    unsigned own_count;
    LLVMMetadataRef nodes[SCOPES];
};

static bool is_own_object(const struct item *item, Value root, int arg)
{
    if (arg >= 0)
        return item->recipe->disjoint;
    return loads_box_field(item, root, offsetof(struct box, local_begin)) ||
           loads_box_field(item, root, offsetof(struct box, local_args));
}

/* A bit for the scope of the object that a pointer is in; zero if that is unknown. */
static uint32_t scope_of(struct scopes *s, Value pointer)
{
    const struct ir *ir = s->item->ir;
    Value root = ir_root(ir, pointer);
    if (!root)
        return 0;
    if (ir_opcode(root) == LLVMAlloca)
        return 1 << SCOPE_PRIVATE;
    int arg = loaded_argument(s->item, root);
    if (arg >= 0 && s->item->kernel->args[arg].kind != ARG_GLOBAL && s->item->kernel->args[arg].kind != ARG_CONSTANT)
        return 0;
    if (!is_own_object(s->item, root, arg))
        return arg >= 0 ? 1 << SCOPE_SHARED : 0;

    uintptr_t scope = (uintptr_t)map_get(&s->of_root, root);
    if (!scope) {
        scope = SCOPE_FIRST_OWN + s->own_count++ % (SCOPES - SCOPE_FIRST_OWN);
        map_put(ir->arena, &s->of_root, root, (void *)scope);
    }
    return 1u << scope;
}

static uint32_t scopes_touched(struct scopes *s, Value inst)
{
    if (ir_calls(inst, "llvm.memset"))
        return scope_of(s, ir_operand(inst, 0));
    if (ir_calls(inst, "llvm.memcpy") || ir_calls(inst, "llvm.memmove")) {
        uint32_t to = scope_of(s, ir_operand(inst, 0)), from = scope_of(s, ir_operand(inst, 1));
        return to && from ? to | from : 0;
    }
    return ir_is_plain_access(inst) ? scope_of(s, ir_address(inst)) : 0;
}

static Value scope_list(const struct scopes *s, uint32_t bits)
{
    LLVMContextRef context = s->item->ir->context;
    LLVMMetadataRef list[SCOPES];
    unsigned count = 0;
    FOR_BITS(i, bits)
        list[count++] = s->nodes[i];
    return LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, list, count));
}

static void make_scopes(struct scopes *s)
{
    LLVMContextRef context = s->item->ir->context;
    LLVMMetadataRef name = LLVMMDStringInContext2(context, "objects", 7),
                    domain = LLVMMDNodeInContext2(context, &name, 1);
    FOR(i, SCOPES) {
        LLVMMetadataRef scope[] = { LLVMMDStringInContext2(context, &(char){ 'A' + i }, 1), domain };
        s->nodes[i] = LLVMMDNodeInContext2(context, scope, COUNT(scope));
    }
}

void separate_objects(const struct item *item)
{
    const struct ir *ir = item->ir;
    struct scopes s = { item };
    make_scopes(&s);
    uint32_t all = 0;
    FOR_ALL_INSTS(inst, item->function)
        all |= scopes_touched(&s, inst);

    FOR_ALL_INSTS(inst, item->function) {
        /* Hosts pass memory that is aligned for its scalars only. */
        if (ir_is_plain_access(inst) && ir_is_vector(ir_access_type(inst))) {
            unsigned element = ir_size(ir, ir_scalar_type(ir_access_type(inst)));
            LLVMSetAlignment(inst, LLVMGetAlignment(inst) < element ? LLVMGetAlignment(inst) : element);
        }
        if (!LLVMHasMetadata(inst))
            continue;
        ir_set_metadata(ir, inst, "tbaa", NULL);
        ir_set_metadata(ir, inst, "tbaa.struct", NULL);
    }
    FOR_ALL_INSTS(inst, item->function) {
        uint32_t touched = scopes_touched(&s, inst);
        if (touched) {
            ir_set_metadata(ir, inst, "alias.scope", scope_list(&s, touched));
            ir_set_metadata(ir, inst, "noalias", scope_list(&s, all & ~touched));
        }
    }
}
