/* Makes the item function ask the device before each access that may be wrong, and tell it of barriers.
 * Takes:  the item function, inlined but with every access that its author wrote, and the marks of checking.h.
 * Leaves: calls of the services of abi.h, and no marks. */
#include "compiler/check/checking.h"

#include <sys/param.h>

enum { VARIABLE_ALIGNMENT = 16 }; /* so that whether an access is aligned does not depend on chance */

struct instrumenter {
    struct checking *c;
    const struct ir *ir;
    Value checker, item;
    struct map temporaries; /* a type -> a variable through which such values pass */
    struct map is_swapped;  /* the origins of exchanges */
};

#define CALL(in, name, ...) call_service(in, offsetof(struct checked_services, name), VALUES(__VA_ARGS__))

static Value call_service(const struct instrumenter *in, size_t offset, Value *rest, unsigned rest_count)
{
    const struct ir *ir = in->ir;
    unsigned count = rest_count + 1;
    Value args[count];
    Type types[count];
    FOR(i, count) {
        args[i] = i ? rest[i - 1] : in->checker;
        if (ir_is_kind(LLVMTypeOf(args[i]), LLVMPointerTypeKind))
            args[i] = ir_reinterpret(ir, args[i], ir->ptr);
        types[i] = LLVMTypeOf(args[i]);
    }
    Type result = offset == offsetof(struct checked_services, admit) ? ir->ptr : ir->none;
    Value service = ir_load_fixed(ir, ir->ptr, in->checker, offset);
    return LLVMBuildCall2(ir->b, LLVMFunctionType(result, types, count, false), service, args, count, "");
}

static Value temporary(struct instrumenter *in, Type type)
{
    if (!map_get(&in->temporaries, type))
        map_put(in->ir->arena, &in->temporaries, type, ir_variable(in->ir, type));
    return map_get(&in->temporaries, type);
}

static bool is_plainly_right(const struct ir *ir, Value pointer, Value size, struct check_site site)
{
    int64_t offset = 0, bytes;
    Value base = ir_strip_offsets(ir, pointer, &offset);
    bool reads_constant = LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) && site.access == CHECK_READ;
    return (LLVMIsAAllocaInst(base) || reads_constant) && ir_constant(size, &bytes) && bytes >= 0 && offset >= 0 &&
           (uint64_t)offset + bytes <= variable_size(ir, base) && offset % site.alignment == 0;
}

/* The origin to check an access by: the trusted one if it needs no check. */
static Value origin_for(const struct instrumenter *in, Value inst, Value pointer, Value size, struct check_site site)
{
    if (is_plainly_right(in->ir, pointer, size, site))
        return trusted_origin(in->c);
    Value origin = origin_of(in->c, pointer);
    ir_before(in->ir, inst);
    int64_t object = origin_object(origin);
    if (site.access & CHECK_WRITE && object < 64)
        in->c->layout->written_objects |= object < 0 ? UINT64_MAX : (uint64_t)1 << object;
    return origin;
}

static bool is_trusted(Value origin)
{
    return origin_object(origin) == TRUSTED_OBJECT;
}

static bool is_exchange(Value inst)
{
    return ir_opcode(inst) == LLVMAtomicCmpXchg ||
           (ir_opcode(inst) == LLVMAtomicRMW && LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpXchg);
}

static bool releases(const struct checking *c, Value inst)
{
    LLVMAtomicOrdering order =
        ir_opcode(inst) == LLVMAtomicCmpXchg ? LLVMGetCmpXchgSuccessOrdering(inst) : LLVMGetOrdering(inst);
    /* The functions of OpenCL C 1.x get this order but promise none. Their exchanges, which make locks, keep it. */
    if (order == LLVMAtomicOrderingAcquireRelease && ir_opcode(inst) == LLVMAtomicRMW)
        return is_exchange(inst) || c->names_memory_orders;
    return order >= LLVMAtomicOrderingRelease;
}

static Type value_type(Value access)
{
    return ir_opcode(access) == LLVMAtomicCmpXchg ? LLVMTypeOf(ir_operand(access, 1)) : ir_access_type(access);
}

static struct check_site describe_access(const struct checking *c, Value inst)
{
    Type type = value_type(inst);
    struct check_site site = { .size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(c->ir->module), type),
                               .alignment = LLVMGetAlignment(inst),
                               .access = ir_opcode(inst) == LLVMLoad ? CHECK_READ : CHECK_WRITE };
    if (!ir_is_plain_access(inst)) {
        site.access |= CHECK_ATOMIC;
        site.releases = site.access & CHECK_WRITE && releases(c, inst);
    }
    /* A struct or a vector may be read whole when only some of it was written. Not so an array, by vloadn. */
    bool is_one_object = ir_is_vector(type) ? site.alignment >= site.size : !ir_is_scalar(type);
    bool overwrites = ir_opcode(inst) == LLVMStore || (ir_opcode(inst) == LLVMAtomicRMW && is_exchange(inst));
    site.grain = overwrites ? 0 : is_one_object ? site.size : 1;
    return site;
}

static void call_copy(struct instrumenter *in, Value inst, const struct check_site sites[2], const Value origins[2],
                      const Value pointers[2], Value size)
{
    Value site = add_site(in->c, inst, sites[0]);
    add_site(in->c, inst, sites[1]);
    CALL(in, copy, in->item, site, origins[0], pointers[0], origins[1], pointers[1],
         ir_zext(in->ir, size, in->ir->i64));
}

static bool polls(Value load)
{
    bool is_compared = false;
    FOR_USES(use, load)
        is_compared |= ir_opcode(LLVMGetUser(use)) == LLVMICmp;
    return is_compared && LLVMGetVolatile(load);
}

static void check_access(struct instrumenter *in, Value inst)
{
    const struct ir *ir = in->ir;
    struct check_site site = describe_access(in->c, inst);
    Value pointer = ir_address(inst), size = ir_i64(ir, site.size), origin = origin_for(in, inst, pointer, size, site);
    if (is_trusted(origin))
        return;
    /* OpenCL C 1.x has no atomic load, so plain reads start loops around compare-and-exchange, and poll flags. */
    if (site.access == CHECK_READ && (map_get(&in->is_swapped, origin) || polls(inst)))
        site.access |= CHECK_ATOMIC;

    Value instead;
    if (ir_opcode(inst) == LLVMStore && ir_is_plain_access(inst)) {
        instead = temporary(in, value_type(inst));
        ir_after(ir, inst);
        CALL(in, store, in->item, add_site(in->c, inst, site), origin, pointer, instead);
        LLVMSetAlignment(inst, LLVMGetAlignment(instead));
    } else if (site.size > CHECK_LARGEST_VALUE) {
        instead = temporary(in, value_type(inst));
        call_copy(in, inst, (struct check_site[]){ { .alignment = 1, .access = CHECK_WRITE }, site },
                  (Value[]){ trusted_origin(in->c), origin }, (Value[]){ instead, pointer }, size);
        LLVMSetAlignment(inst, LLVMGetAlignment(instead));
    } else {
        instead = CALL(in, admit, in->item, add_site(in->c, inst, site), origin, pointer);
    }
    LLVMSetOperand(inst, ir_opcode(inst) == LLVMStore, instead);
}

static struct check_site describe_operand(Value call, unsigned index)
{
    LLVMAttributeRef aligned = ir_attribute(call, index + 1, "align");
    return (struct check_site){ .alignment = aligned ? LLVMGetEnumAttributeValue(aligned) : 1,
                                .access = index ? CHECK_READ : CHECK_WRITE };
}

static void check_copy(struct instrumenter *in, Value call)
{
    struct check_site sites[2];
    Value pointers[2], origins[2], size = ir_operand(call, 2);
    FOR(i, 2) {
        sites[i] = describe_operand(call, i);
        pointers[i] = ir_operand(call, i);
        origins[i] = origin_for(in, call, pointers[i], size, sites[i]);
    }
    if (is_trusted(origins[0]) && is_trusted(origins[1]))
        return;
    /* What is not one object is an async copy, whose elements are as large as they are aligned. */
    bool is_one_object = is_trusted(origins[0]) || ir_metadata(in->ir, call, WHOLE_COPY_MARK);
    sites[1].grain = is_one_object ? UINT32_MAX : sites[1].alignment;
    call_copy(in, call, sites, origins, pointers, size);
    LLVMInstructionEraseFromParent(call);
}

static void check_fill(struct instrumenter *in, Value call)
{
    const struct ir *ir = in->ir;
    struct check_site site = describe_operand(call, 0);
    Value pointer = ir_operand(call, 0), size = ir_operand(call, 2), origin = origin_for(in, call, pointer, size, site);
    if (is_trusted(origin))
        return;
    CALL(in, fill, in->item, add_site(in->c, call, site), origin, pointer, ir_zext(ir, ir_operand(call, 1), ir->i32),
         ir_zext(ir, size, ir->i64));
    LLVMInstructionEraseFromParent(call);
}

static void note_escape(struct instrumenter *in, Value inst)
{
    Value pointer = ir_operand(inst, 0);
    if (!ir_is_kind(LLVMTypeOf(pointer), LLVMPointerTypeKind))
        return;
    Value origin = origin_of(in->c, pointer);
    ir_before(in->ir, inst);
    if (!is_trusted(origin))
        CALL(in, escape, in->item, origin, pointer);
}

static void replace_mark(struct instrumenter *in, Value mark)
{
    if (ir_calls(mark, DEPART_MARK))
        CALL(in, depart, in->item);
    else if (ir_calls(mark, ARRIVE_MARK))
        CALL(in, arrive, in->item, add_site(in->c, mark, (struct check_site){ 0 }), ir_operand(mark, 0));
    else
        CALL(in, sub_group_barrier, in->item, add_site(in->c, mark, (struct check_site){ 0 }), ir_operand(mark, 0),
             ir_operand(mark, 1));
    LLVMInstructionEraseFromParent(mark);
}

static void instrument(struct instrumenter *in, Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    ir_before(in->ir, inst);
    if (opcode == LLVMStore || opcode == LLVMPtrToInt)
        note_escape(in, inst);
    if (ir_address(inst))
        check_access(in, inst);
    else if (opcode == LLVMGetElementPtr)
        ir_drop_poison_flags(inst); /* an address out of bounds must still be an address */
    else if (opcode == LLVMFence && releases(in->c, inst))
        CALL(in, fence, in->item);
    else if (ir_calls(inst, "llvm.memcpy") || ir_calls(inst, "llvm.memmove"))
        check_copy(in, inst);
    else if (ir_calls(inst, "llvm.memset"))
        check_fill(in, inst);
    else if (ir_calls(inst, ARRIVE_MARK) || ir_calls(inst, DEPART_MARK) || ir_calls(inst, SUB_GROUP_MARK))
        replace_mark(in, inst);
}

static void declare_variables(const struct instrumenter *in)
{
    unsigned object = FIRST_ARGUMENT_OBJECT + in->c->kernel->arg_count;
    ir_after(in->ir, in->item);
    FOR_EACH(Value, variable, in->c->variables) {
        if (LLVMIsAAllocaInst(variable) || !LLVMIsDeclaration(variable))
            LLVMSetAlignment(variable, MAX(LLVMGetAlignment(variable), VARIABLE_ALIGNMENT));
        CALL(in, declare, in->item, describe_variable(in->c, variable, object++), variable);
    }
    in->c->layout->checked_objects = object;
}

static void read_box(struct instrumenter *in, Value function)
{
    const struct ir *ir = in->ir;
    ir_before(ir, ir_after_allocas(function));
    in->checker = ir_load_fixed(ir, ir->ptr, LLVMGetParam(function, ITEM_BOX), offsetof(struct box, services));
    in->item = ir_call(ir, ir_declare(ir, "__charcl_local_linear_id", ir->i32, NULL, 0), NULL, 0);
}

void add_checks(struct checking *c, const struct item *item, struct code_layout *layout)
{
    const struct ir *ir = c->ir;
    c->layout = layout;
    struct instrumenter in = { c, ir };
    ir_optimize(ir, item->function, "unreachableblockelim,mem2reg,lower-constant-intrinsics");
    FOR_GLOBALS(global, ir->module)
        if (list_has(&c->constants, global))
            LLVMSetGlobalConstant(global, true);

    struct list insts = { 0 };
    FOR_ALL_INSTS(inst, item->function)
        list_add(ir->arena, &insts, inst);
    read_box(&in, item->function);
    FOR_EACH(Value, inst, insts)
        if (is_exchange(inst))
            map_put(ir->arena, &in.is_swapped, origin_of(c, ir_address(inst)), inst);
    FOR_EACH(Value, inst, insts)
        instrument(&in, inst);
    declare_variables(&in);
    finish_sites(c);

    FOR_ALL_INSTS(inst, item->function)
        if (ir_calls(inst, ARGUMENT_MARK))
            ir_replace(inst, ir_operand(inst, 0));
    ir_optimize(ir, NULL, "globaldce,function(sroa)");
}
