/* Finds the object that each pointer derives from, so that an access which lands in another object is still wrong.
 * Where pointers merge, so do their origins. */
#include "compiler/check/checking.h"

enum { DEEPEST_ARITHMETIC = 8 };

static Value object_origin(const struct checking *c, uint64_t object)
{
    return ir_i64(c->ir, ~object);
}

Value trusted_origin(const struct checking *c)
{
    return object_origin(c, TRUSTED_OBJECT);
}

int64_t origin_object(Value origin)
{
    int64_t value;
    return ir_constant(origin, &value) && value < 0 ? ~value : -1;
}

Type variable_type(Value variable)
{
    return LLVMIsAAllocaInst(variable) ? LLVMGetAllocatedType(variable) : LLVMGlobalGetValueType(variable);
}

uint64_t variable_size(const struct ir *ir, Value variable)
{
    return LLVMIsAAllocaInst(variable) ? alloca_size(ir, variable) : ir_size(ir, variable_type(variable));
}

/* The argument block, the box, the built-ins' tables, images and pipes, and whatever these point to. */
static bool is_trusted(const struct checking *c, Value root)
{
    if (ir_opcode(root) == LLVMLoad) {
        int64_t offset = 0;
        return is_trusted(c, ir_strip_offsets(c->ir, ir_address(root), &offset));
    }
    if (ir_calls(root, ARGUMENT_MARK))
        return LLVMConstIntGetZExtValue(ir_operand(root, 1)) == TRUSTED_OBJECT;
    return LLVMIsAArgument(root) || ir_calls(root, "__charcl_") ||
           (LLVMIsAGlobalVariable(root) && !map_get(&c->is_authors, root));
}

bool is_drivers(const struct checking *c, Value pointer)
{
    Value root = ir_root(c->ir, pointer);
    return root && is_trusted(c, root);
}

/* NULL unless the root is an object by itself. */
static Value known_origin(struct checking *c, Value root)
{
    if (is_trusted(c, root))
        return trusted_origin(c);
    if (ir_calls(root, ARGUMENT_MARK))
        return object_origin(c, LLVMConstIntGetZExtValue(ir_operand(root, 1)));
    if (!LLVMIsAAllocaInst(root) && !LLVMIsAGlobalVariable(root))
        return NULL;
    Value origin = map_get(&c->origins, root);
    if (!origin) {
        origin = object_origin(c, FIRST_ARGUMENT_OBJECT + c->kernel->arg_count + c->variables.count);
        list_add(c->ir->arena, &c->variables, root);
        map_put(c->ir->arena, &c->origins, root, origin);
    }
    return origin;
}

/* Counts the pointers whose addresses go into an integer, and leaves one of them in `*pointer`. */
static unsigned find_pointers(Value integer, unsigned depth, Value *pointer)
{
    switch (ir_any_opcode(integer)) {
    case LLVMPtrToInt: *pointer = ir_operand(integer, 0); return 1;
    case LLVMAdd:
    case LLVMSub:
    case LLVMAnd:
    case LLVMOr:
        return depth == DEEPEST_ARITHMETIC ? 2
                                           : find_pointers(ir_operand(integer, 0), depth + 1, pointer) +
                                                 find_pointers(ir_operand(integer, 1), depth + 1, pointer);
    default: return 0;
    }
}

static Value origin_of_phi(struct checking *c, Value phi)
{
    ir_before(c->ir, phi);
    Value origin = LLVMBuildPhi(c->ir->b, c->ir->i64, "");
    map_put(c->ir->arena, &c->origins, phi, origin); /* first, since a loop leads back to it */
    FOR(i, LLVMCountIncoming(phi))
        LLVMAddIncoming(origin, &(Value){ origin_of(c, LLVMGetIncomingValue(phi, i)) },
                        &(Block){ LLVMGetIncomingBlock(phi, i) }, 1);
    return origin;
}

static Value derive_origin(struct checking *c, Value pointer)
{
    const struct ir *ir = c->ir;
    Value root = ir_root(ir, pointer), known = root ? known_origin(c, root) : NULL, source;
    if (known)
        return known;
    switch (ir_any_opcode(pointer)) {
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast: return origin_of(c, ir_operand(pointer, 0));
    case LLVMPHI:           return origin_of_phi(c, pointer);
    case LLVMSelect:        {
        Value yes = origin_of(c, ir_operand(pointer, 1)), no = origin_of(c, ir_operand(pointer, 2));
        ir_before(ir, pointer);
        return ir_select(ir, ir_operand(pointer, 0), yes, no);
    }
    case LLVMIntToPtr:
        if (find_pointers(ir_operand(pointer, 0), 0, &source) == 1)
            return origin_of(c, source);
        break;
    default: break;
    }
    if (LLVMIsUndef(pointer))
        return ir_i64(ir, 0);
    if (LLVMIsAInstruction(pointer))
        ir_after(ir, pointer);
    return ir_reinterpret(ir, pointer, ir->i64);
}

Value origin_of(struct checking *c, Value pointer)
{
    Value origin = map_get(&c->origins, pointer);
    if (!origin)
        map_put(c->ir->arena, &c->origins, pointer, origin = derive_origin(c, pointer));
    return origin;
}
