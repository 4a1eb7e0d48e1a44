#include "compiler/support/ir.h"

#include <string.h>

void ir_open(struct ir *ir, LLVMModuleRef module, struct arena *arena)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    *ir = (struct ir){
        .context = context,
        .module = module,
        .b = LLVMCreateBuilderInContext(context),
        .arena = arena,
        .none = LLVMVoidTypeInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .ptr = LLVMPointerTypeInContext(context, 0),
    };
}

void ir_close(struct ir *ir)
{
    LLVMDisposeBuilder(ir->b);
}

bool ir_is_scalar(Type type)
{
    return ir_bits(type) != 0;
}

uint64_t ir_size(const struct ir *ir, Type type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), type);
}

unsigned ir_bits(Type type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind:    return 16;
    case LLVMFloatTypeKind:   return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return 64;
    default:                  return 0;
    }
}

unsigned ir_part_count(Type type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind:  return LLVMGetArrayLength2(type);
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    default:                 return 0;
    }
}

Type ir_part_type(Type type, unsigned index)
{
    return ir_is_kind(type, LLVMStructTypeKind) ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
}

const char *ir_name(Value value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool ir_name_starts(Value value, const char *prefix)
{
    return !strncmp(ir_name(value), prefix, strlen(prefix));
}

bool ir_constant(Value value, int64_t *result)
{
    if (!LLVMIsAConstantInt(value) || ir_is_vector(LLVMTypeOf(value)) || ir_bits(LLVMTypeOf(value)) > 64)
        return false;
    *result = LLVMConstIntGetSExtValue(value);
    return true;
}

struct list ir_users(const struct ir *ir, Value value)
{
    struct list users = { 0 };
    struct map seen = { 0 };
    FOR_USES(use, value) {
        Value user = LLVMGetUser(use);
        if (!map_get(&seen, user))
            list_add(ir->arena, &users, user);
        map_put(ir->arena, &seen, user, user);
    }
    return users;
}

Value ir_only_user(Value value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

Value ir_after_allocas(Value function)
{
    Value inst = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (ir_opcode(inst) == LLVMAlloca)
        inst = LLVMGetNextInstruction(inst);
    return inst;
}

unsigned ir_length(Value function)
{
    unsigned length = 0;
    FOR_ALL_INSTS(inst, function)
        length++;
    return length;
}

Value ir_incoming(Value phi, Block from)
{
    FOR(i, LLVMCountIncoming(phi))
        if (LLVMGetIncomingBlock(phi, i) == from)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

Value ir_callee(Value value)
{
    return ir_opcode(value) == LLVMCall ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool ir_calls(Value value, const char *prefix)
{
    Value callee = ir_callee(value);
    return callee && ir_name_starts(callee, prefix);
}

bool ir_is_pure_call(Value call)
{
    Value callee = ir_callee(call);
    LLVMAttributeRef memory = callee ? ir_attribute(callee, LLVMAttributeFunctionIndex, "memory") : NULL;
    return memory && LLVMGetEnumAttributeValue(memory) == 0;
}

struct list ir_calls_of(const struct ir *ir, const char *name)
{
    Value function = LLVMGetNamedFunction(ir->module, name);
    return function ? ir_users(ir, function) : (struct list){ 0 };
}

Value ir_address(Value inst)
{
    switch (ir_opcode(inst)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return ir_operand(inst, 0);
    case LLVMStore:         return ir_operand(inst, 1);
    default:                return NULL;
    }
}

Type ir_access_type(Value inst)
{
    return LLVMTypeOf(ir_opcode(inst) == LLVMStore ? ir_operand(inst, 0) : inst);
}

bool ir_is_plain_access(Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    return (opcode == LLVMLoad || opcode == LLVMStore) && LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic;
}

bool ir_has_effect(Value inst)
{
    switch (ir_opcode(inst)) {
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMFence:         return true;
    case LLVMLoad:          return !ir_is_plain_access(inst);
    case LLVMCall:          return !ir_is_pure_call(inst);
    default:                return false;
    }
}

int64_t ir_gep_step(const struct ir *ir, Value gep, unsigned index, int64_t *scale)
{
    Type outer = NULL, type = LLVMGetGEPSourceElementType(gep);
    int64_t field = 0;
    for (unsigned i = 2; i <= index; i++) {
        outer = type;
        ir_constant(ir_operand(gep, i), &field);
        type = ir_part_type(outer, field);
    }
    bool is_field = outer && ir_is_kind(outer, LLVMStructTypeKind);
    *scale = is_field ? 0 : ir_size(ir, type);
    return is_field ? LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), outer, field) : 0;
}

LLVMOpcode ir_any_opcode(Value value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : ir_opcode(value);
}

Value ir_strip_offsets(const struct ir *ir, Value pointer, int64_t *offset)
{
    for (;; pointer = ir_operand(pointer, 0)) {
        LLVMOpcode opcode = ir_any_opcode(pointer);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast)
            return pointer;
        uint64_t sum = 0;
        for (unsigned i = 1; i < ir_operand_count(pointer); i++) {
            int64_t index, scale;
            if (!ir_constant(ir_operand(pointer, i), &index))
                return pointer;
            sum += ir_gep_step(ir, pointer, i, &scale);
            sum += (uint64_t)index * scale;
        }
        *offset = (int64_t)(*offset + sum);
    }
}

Value ir_root(const struct ir *ir, Value pointer)
{
    enum { MOST_MERGES = 64 };
    void *room[MOST_MERGES]; /* passes ask too often for the arena to keep each answer's */
    struct list sources = { room, .capacity = MOST_MERGES };
    Value root = NULL;
    list_add(ir->arena, &sources, pointer);
    FOR_EACH(Value, item, sources) {
        Value source = item;
        LLVMOpcode opcode;
        while ((opcode = ir_any_opcode(source)) == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast)
            source = ir_operand(source, 0);
        if (opcode == LLVMPHI || opcode == LLVMSelect) {
            for (unsigned i = opcode == LLVMSelect; i < ir_operand_count(source); i++)
                if (!list_has(&sources, ir_operand(source, i)))
                    list_add(ir->arena, &sources, ir_operand(source, i));
        } else if (!LLVMIsUndef(source)) {
            if (root && root != source)
                return NULL;
            root = source;
        }
        if (sources.count > MOST_MERGES)
            return NULL;
    }
    return root;
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void ir_add_attribute(const struct ir *ir, Value function, LLVMAttributeIndex index, const char *name, uint64_t value)
{
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(ir->context, attribute_kind(name), value);
    (LLVMIsAFunction(function) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(function, index, attribute);
}

void ir_set_text_attribute(Value function, const char *key, const char *value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(context, key, strlen(key), value, strlen(value)));
}

void ir_remove_attribute(Value function, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = attribute_kind(name);
    (LLVMIsAFunction(function) ? LLVMRemoveEnumAttributeAtIndex : LLVMRemoveCallSiteEnumAttribute)(function, index,
                                                                                                   kind);
}

void ir_copy_attributes(Value to, Value from, LLVMAttributeIndex index)
{
    LLVMAttributeRef attributes[LLVMGetAttributeCountAtIndex(from, index) + 1];
    LLVMGetAttributesAtIndex(from, index, attributes);
    FOR(i, COUNT(attributes) - 1)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

LLVMAttributeRef ir_attribute(Value function, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = attribute_kind(name);
    return (LLVMIsAFunction(function) ? LLVMGetEnumAttributeAtIndex : LLVMGetCallSiteEnumAttribute)(function, index,
                                                                                                    kind);
}

static unsigned metadata_kind(const struct ir *ir, const char *kind)
{
    return LLVMGetMDKindIDInContext(ir->context, kind, strlen(kind));
}

Value ir_metadata(const struct ir *ir, Value inst, const char *kind)
{
    return LLVMGetMetadata(inst, metadata_kind(ir, kind));
}

void ir_set_metadata(const struct ir *ir, Value inst, const char *kind, Value node)
{
    LLVMSetMetadata(inst, metadata_kind(ir, kind), node);
}

void ir_mark(const struct ir *ir, Value inst, const char *kind)
{
    ir_set_metadata(ir, inst, kind, LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, NULL, 0)));
}

void ir_mark_with(const struct ir *ir, Value inst, const char *kind, Value constant)
{
    LLVMMetadataRef content = LLVMValueAsMetadata(constant);
    ir_set_metadata(ir, inst, kind, LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, &content, 1)));
}

struct list ir_global_metadata(const struct ir *ir, Value global, const char *kind)
{
    size_t count;
    struct list items = { 0 };
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    FOR(i, count) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != metadata_kind(ir, kind))
            continue;
        Value node = LLVMMetadataAsValue(ir->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        items.count = items.capacity = LLVMGetMDNodeNumOperands(node);
        items.items = NEW(ir->arena, void *, items.count);
        LLVMGetMDNodeOperands(node, (Value *)items.items);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return items;
}

void ir_set_global_metadata(const struct ir *ir, Value global, const char *kind, const Value *items, unsigned count)
{
    LLVMMetadataRef *operands = NEW(ir->arena, LLVMMetadataRef, count);
    FOR(i, count)
        operands[i] = LLVMValueAsMetadata(items[i]);
    LLVMGlobalSetMetadata(global, metadata_kind(ir, kind), LLVMMDNodeInContext2(ir->context, operands, count));
}

Value ir_text(const struct ir *ir, const char *text)
{
    return LLVMMetadataAsValue(ir->context, LLVMMDStringInContext2(ir->context, text, strlen(text)));
}

void ir_copy_aliasing(const struct ir *ir, Value to, Value from)
{
    ir_set_metadata(ir, to, "alias.scope", ir_metadata(ir, from, "alias.scope"));
    ir_set_metadata(ir, to, "noalias", ir_metadata(ir, from, "noalias"));
}

void ir_drop_poison_flags(Value inst)
{
    switch (ir_opcode(inst)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        LLVMSetNSW(inst, false);
        LLVMSetNUW(inst, false);
        break;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:          LLVMSetExact(inst, false); break;
    case LLVMOr:            LLVMSetIsDisjoint(inst, false); break;
    case LLVMUIToFP:
    case LLVMZExt:          LLVMSetNNeg(inst, false); break;
    case LLVMICmp:          LLVMSetICmpSameSign(inst, false); break;
    case LLVMGetElementPtr: LLVMGEPSetNoWrapFlags(inst, 0); break;
    case LLVMCall:
        if (ir_calls(inst, "llvm.abs.") || ir_calls(inst, "llvm.ctlz.") || ir_calls(inst, "llvm.cttz."))
            LLVMSetOperand(inst, 1, LLVMConstNull(LLVMTypeOf(ir_operand(inst, 1))));
        break;
    default: break;
    }
}
