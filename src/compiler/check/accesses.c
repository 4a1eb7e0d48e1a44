/* An access that plainly stays within a private variable is made as it stands, and so is the same access to the
 * variable's twin. The device admits or makes any other. */
#include "compiler/check/checking.h"

#include <string.h>

enum passing { VALUE, UNSET_BITS };

static Value temporary(struct checking *c, Type type, enum passing passing)
{
    if (!map_get(&c->temporaries[passing], type))
        map_put(c->ir->arena, &c->temporaries[passing], type, ir_variable(c->ir, type));
    return map_get(&c->temporaries[passing], type);
}

static bool is_plainly_right(const struct ir *ir, Value pointer, Value size, struct check_site site)
{
    int64_t offset = 0, bytes;
    Value base = ir_strip_offsets(ir, pointer, &offset);
    bool reads_constant = LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) && site.access == CHECK_READ;
    return (LLVMIsAAllocaInst(base) || reads_constant) && ir_constant(size, &bytes) && bytes >= 0 && offset >= 0 &&
           (uint64_t)offset + bytes <= variable_size(ir, base) && offset % site.alignment == 0;
}

/* Leaves the builder before the instruction. */
static Value origin_for(struct checking *c, Value inst, Value pointer, struct check_site site)
{
    Value origin = origin_of(c, pointer);
    ir_before(c->ir, inst);
    int64_t object = origin_object(origin);
    if (site.access & CHECK_WRITE && object < 64)
        c->layout->written_objects |= object < 0 ? UINT64_MAX : (uint64_t)1 << object;
    demand_set(c, inst, pointer, MISUSE_ADDRESS);
    return origin;
}

static bool is_exchange(Value inst)
{
    return ir_opcode(inst) == LLVMAtomicCmpXchg ||
           (ir_opcode(inst) == LLVMAtomicRMW && LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpXchg);
}

bool releases(const struct checking *c, Value inst)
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

static unsigned space_of(Value pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static bool is_in_arena(Value pointer)
{
    return space_of(pointer) == SPACE_PRIVATE || space_of(pointer) == SPACE_LOCAL;
}

struct check_site describe_operand(const struct checking *c, Value inst, unsigned index)
{
    struct check_site site = { .is_in_arena = is_in_arena(ir_operand(inst, index)) };
    if (ir_opcode(inst) == LLVMCall) {
        LLVMAttributeRef aligned = ir_attribute(inst, index + 1, "align");
        site.alignment = aligned ? LLVMGetEnumAttributeValue(aligned) : 1;
        site.access = index ? CHECK_READ : CHECK_WRITE;
        return site;
    }
    site.size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(c->ir->module), value_type(inst));
    site.alignment = LLVMGetAlignment(inst);
    site.access = ir_opcode(inst) == LLVMLoad ? CHECK_READ : CHECK_WRITE;
    if (!ir_is_plain_access(inst)) {
        site.access |= CHECK_ATOMIC;
        site.releases = site.access & CHECK_WRITE && releases(c, inst);
    }
    if (ir_opcode(inst) == LLVMAtomicCmpXchg || (ir_opcode(inst) == LLVMAtomicRMW && !is_exchange(inst)))
        site.misuse = MISUSE_UPDATE;
    site.only_adds =
        ir_opcode(inst) == LLVMAtomicRMW && !LLVMGetFirstUse(inst) &&
        (LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpAdd || LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpSub);
    return site;
}

static bool polls(Value load)
{
    bool is_compared = false;
    FOR_USES(use, load)
        is_compared |= ir_opcode(LLVMGetUser(use)) == LLVMICmp;
    return is_compared && LLVMGetVolatile(load);
}

static bool holds_struct(Type type)
{
    return ir_is_kind(type, LLVMArrayTypeKind) ? holds_struct(LLVMGetElementType(type))
                                               : ir_is_kind(type, LLVMStructTypeKind);
}

/* As a loop does that copies a struct by bytes or by words. */
static bool may_load_padding(const struct ir *ir, Value load)
{
    Value pointer = ir_address(load), root = ir_root(ir, pointer);
    bool is_variable = root && (LLVMIsAAllocaInst(root) || LLVMIsAGlobalVariable(root));
    if (is_variable && !holds_struct(variable_type(root)))
        return false;
    bool names_member = ir_opcode(pointer) == LLVMGetElementPtr && ir_operand_count(pointer) > 2;
    return !names_member && (LLVMTypeOf(load) == ir->i8 || is_variable);
}

static enum misuse misuse_of_storing(const struct ir *ir, Value value)
{
    if (ir_opcode(value) == LLVMLoad && may_load_padding(ir, value))
        return MISUSE_NONE;
    if (ir_opcode(value) == LLVMLoad && !is_in_arena(ir_address(value)))
        return MISUSE_COPY;
    return ir_is_vector(LLVMTypeOf(value)) ? MISUSE_VECTOR_RESULT : MISUSE_RESULT;
}

static bool is_read_back(Value store)
{
    Value value = ir_operand(store, 0);
    if (!LLVMGetVolatile(store) || LLVMIsConstant(value))
        return false;
    FOR_USES(use, value) {
        Value user = LLVMGetUser(use);
        Value other = ir_opcode(user) == LLVMICmp ? ir_operand(user, ir_operand(user, 0) == value) : NULL;
        if (other && ir_opcode(other) == LLVMLoad && LLVMGetVolatile(other))
            return true;
    }
    return false;
}

void survey_access(struct checking *c, Value inst)
{
    const struct ir *ir = c->ir;
    if (is_exchange(inst))
        map_put(ir->arena, &c->is_swapped, origin_of(c, ir_address(inst)), inst);
    if (ir_opcode(inst) == LLVMStore)
        map_put(ir->arena, &c->misuses, inst, (void *)(uintptr_t)misuse_of_storing(ir, ir_operand(inst, 0)));
}

static void follow_plain_access(struct checking *c, Value inst, struct check_site site)
{
    const struct ir *ir = c->ir;
    Type type = unset_type(ir, value_type(inst));
    Value twin = twin_address(c, ir_address(inst));
    Value stored = ir_opcode(inst) == LLVMStore ? unset_of(c, ir_operand(inst, 0)) : NULL;
    check_alive(c, inst, ir_address(inst));
    if (!twin)
        return;
    if (stored)
        ir_store(ir, stored, twin, site.alignment);
    else if (site.access & CHECK_WRITE)
        LLVMBuildMemSet(ir->b, twin, ir_const(ir->i8, 0), ir_i64(ir, site.size), site.alignment);
    else if (unset_of(c, inst))
        define_unset(c, inst, ir_load(ir, type, twin, site.alignment));
}

static unsigned service_index(struct check_site site)
{
    return site.access & CHECK_ATOMIC || site.size > CHECK_LARGEST_USUAL ? 0 : site.size;
}

static void store_by_device(struct checking *c, Value store, struct check_site site, Value origin)
{
    const struct ir *ir = c->ir;
    Value value = ir_operand(store, 0), bits = unset_of(c, value), passed = temporary(c, LLVMTypeOf(value), VALUE);
    Value unset = bits ? temporary(c, LLVMTypeOf(bits), UNSET_BITS) : NULL;
    if (bits)
        ir_set(ir, unset, bits);
    site.is_read_back = is_read_back(store);
    site.misuse = (uintptr_t)map_get(&c->misuses, store);
    ir_after(ir, store);
    CALL(c, store[service_index(site)], add_site(c, store, site, map_get(&c->suspects, value)), origin,
         ir_address(store), passed, unset);
    LLVMSetOperand(store, 1, passed);
    LLVMSetAlignment(store, LLVMGetAlignment(passed));
}

static void call_copy(struct checking *c, Value inst, const struct check_site sites[2], const Value origins[2],
                      const Value pointers[2], Value size)
{
    Value site = add_site(c, inst, sites[0], NULL);
    add_site(c, inst, sites[1], NULL);
    CALL(c, copy, site, origins[0], pointers[0], origins[1], pointers[1], ir_zext(c->ir, size, c->ir->i64));
}

static void load_by_copy(struct checking *c, Value load, struct check_site site, Value origin)
{
    Value passed = temporary(c, LLVMTypeOf(load), VALUE);
    call_copy(c, load, (struct check_site[]){ { .alignment = 1, .access = CHECK_WRITE }, site },
              (Value[]){ trusted_origin(c), origin }, (Value[]){ passed, ir_address(load) }, ir_i64(c->ir, site.size));
    LLVMSetOperand(load, 0, passed);
    LLVMSetAlignment(load, LLVMGetAlignment(passed));
}

static void ask_admission(struct checking *c, Value inst, struct check_site site, Value origin)
{
    /* OpenCL C 1.x has no atomic load, so plain reads start loops around compare-and-exchange, and poll flags. */
    if (site.access == CHECK_READ && (map_get(&c->is_swapped, origin) || polls(inst)))
        site.access |= CHECK_ATOMIC;
    for (unsigned i = ir_opcode(inst) != LLVMStore; i < ir_operand_count(inst); i++)
        if (ir_operand(inst, i) != ir_address(inst))
            demand_set(c, inst, ir_operand(inst, i), MISUSE_RESULT);
    Value unset = unset_of(c, inst) ? temporary(c, LLVMTypeOf(unset_of(c, inst)), UNSET_BITS) : NULL;
    if (unset)
        ir_set(c->ir, unset, LLVMConstNull(LLVMGetAllocatedType(unset)));
    Value address = CALL(c, admit[service_index(site)], add_site(c, inst, site, NULL), origin, ir_address(inst), unset);
    LLVMSetOperand(inst, ir_opcode(inst) == LLVMStore, address);
    if (unset)
        define_unset(c, inst, ir_get(c->ir, unset));
    if (ir_is_plain_access(inst))
        LLVMSetAlignment(inst, 1); /* that check may be skipped */
}

void instrument_access(struct checking *c, Value inst)
{
    bool is_store = ir_opcode(inst) == LLVMStore;
    Value pointer = ir_address(inst);
    struct check_site site = describe_operand(c, inst, is_store);
    if (is_plainly_right(c->ir, pointer, ir_i64(c->ir, site.size), site)) {
        follow_plain_access(c, inst, site);
        return;
    }
    if (is_drivers(c, pointer)) {
        if (is_store && space_of(pointer) == SPACE_GLOBAL) /* to an image or a pipe */
            demand_set(c, inst, ir_operand(inst, 0), MISUSE_RESULT);
        return;
    }
    Value origin = origin_for(c, inst, pointer, site);
    if (is_store && ir_is_plain_access(inst))
        store_by_device(c, inst, site, origin);
    else if (site.size > CHECK_LARGEST_VALUE)
        load_by_copy(c, inst, site, origin);
    else
        ask_admission(c, inst, site, origin);
}

static bool needs_no_device(const struct checking *c, Value call, unsigned index)
{
    Value pointer = ir_operand(call, index);
    return is_drivers(c, pointer) ||
           is_plainly_right(c->ir, pointer, ir_operand(call, 2), describe_operand(c, call, index));
}

/* Of a copy or a fill. */
static void follow_plain_call(struct checking *c, Value call)
{
    const struct ir *ir = c->ir;
    Value to = twin_address(c, ir_operand(call, 0)), size = ir_operand(call, 2);
    Value from = is_copy(call) ? twin_address(c, ir_operand(call, 1)) : NULL;
    FOR(i, 1 + is_copy(call))
        check_alive(c, call, ir_operand(call, i));
    if (to && from)
        LLVMBuildMemMove(ir->b, to, 1, from, 1, size);
    else if (to)
        LLVMBuildMemSet(ir->b, to, ir_const(ir->i8, 0), size, 1);
}

/* Of the first 64 bytes. An array, a vector or a union is often used in part. */
static uint64_t scalar_members(const struct ir *ir, Type type, uint64_t offset)
{
    if (offset >= 64 || ir_is_scalar(type))
        return offset >= 64 ? 0 : ~(UINT64_MAX << ir_size(ir, type)) << offset;
    const char *name = ir_is_kind(type, LLVMStructTypeKind) ? LLVMGetStructName(type) : NULL;
    uint64_t bytes = 0;
    FOR(i, name && strncmp(name, "struct.", strlen("struct.")) == 0 ? ir_part_count(type) : 0)
        bytes |= scalar_members(ir, ir_part_type(type, i),
                                offset + LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), type, i));
    return bytes;
}

/* Known only if the copy is of a variable, or of an element of one. */
static uint64_t members_copied(const struct ir *ir, Value call)
{
    Value root = ir_root(ir, ir_operand(call, 1));
    int64_t size;
    if (!root || !(LLVMIsAAllocaInst(root) || LLVMIsAGlobalVariable(root)) || !ir_constant(ir_operand(call, 2), &size))
        return 0;
    Type type = variable_type(root);
    while (ir_is_kind(type, LLVMArrayTypeKind))
        type = LLVMGetElementType(type);
    return ir_size(ir, type) == (uint64_t)size ? scalar_members(ir, type, 0) : 0;
}

void instrument_copy(struct checking *c, Value call)
{
    if (needs_no_device(c, call, 0) && needs_no_device(c, call, 1)) {
        follow_plain_call(c, call);
        return;
    }
    struct check_site sites[2];
    Value pointers[2], origins[2];
    FOR(i, 2) {
        sites[i] = describe_operand(c, call, i);
        pointers[i] = ir_operand(call, i);
        origins[i] = origin_for(c, call, pointers[i], sites[i]);
    }
    /* What is not one object is an async copy, whose elements are as large as they are aligned. */
    sites[1].grain = ir_metadata(c->ir, call, WHOLE_COPY_MARK) ? UINT32_MAX : sites[1].alignment;
    sites[1].members = members_copied(c->ir, call);
    call_copy(c, call, sites, origins, pointers, ir_operand(call, 2));
    LLVMInstructionEraseFromParent(call);
}

void instrument_fill(struct checking *c, Value call)
{
    const struct ir *ir = c->ir;
    if (needs_no_device(c, call, 0)) {
        follow_plain_call(c, call);
        return;
    }
    struct check_site site = describe_operand(c, call, 0);
    Value pointer = ir_operand(call, 0), origin = origin_for(c, call, pointer, site);
    CALL(c, fill, add_site(c, call, site, NULL), origin, pointer, ir_zext(ir, ir_operand(call, 1), ir->i32),
         ir_zext(ir, ir_operand(call, 2), ir->i64));
    LLVMInstructionEraseFromParent(call);
}
