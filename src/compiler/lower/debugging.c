/* Makes the code of a program built with -g fit for a debugger. Its variables stay in memory, in one block for each
 * work-item, and the entry keeps a pointer to the running work-item's block. That survives the cut at barriers, as
 * LLVM's own records of variables do not. Three passes:
 *   prepare_debugging   before inlining, adds variables for the ids and for what lies in local memory;
 *   gather_variables    after inlining, makes the block;
 *   describe_variables  at the end, tells the debugger where each variable is. */
#include "compiler/frontend/portable.h"
#include "compiler/lower/lower.h"
#include "compiler/support/llvm_gaps.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <sys/param.h>

#define BLOCK_MARK "charcl.variables_at"

enum { DW_OP_DEREF = 0x06, DW_ATE_UNSIGNED = 0x08 };
enum { NAME_OPERAND = 1, TYPE_OPERAND = 3 };              /* of a variable */
enum { FUNCTION_NAME_OPERAND = 2, LINKAGE_NAME_OPERAND }; /* of a subprogram */

struct debugging {
    LLVMMetadataRef subprogram; /* the kernel's */
    struct list variables;
};

struct variable {
    LLVMMetadataRef description, expression, location;
    Value alloca;
};

static Value operand_of(const struct ir *ir, LLVMMetadataRef node, unsigned index)
{
    return ir_operand(LLVMMetadataAsValue(ir->context, node), index);
}

/* Adds a variable to the builder's function, and returns where it is kept. */
static Value add_variable(const struct ir *ir, LLVMDIBuilderRef di, const char *name, size_t length,
                          LLVMMetadataRef type, Type kept)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(LLVMGetBasicBlockParent(ir_here(ir)));
    unsigned line = LLVMDISubprogramGetLine(scope);
    LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(di, scope, name, length, LLVMDIScopeGetFile(scope), line,
                                                               type, false, LLVMDIFlagZero, 0);
    LLVMMetadataRef path =
        LLVMDIBuilderCreateExpression(di, &(uint64_t){ DW_OP_DEREF }, !ir_is_kind(kept, LLVMArrayTypeKind));
    Value alloca = ir_variable(ir, kept);
    LLVMDIBuilderInsertDeclareRecordBefore(di, alloca, variable, path,
                                           LLVMDIBuilderCreateDebugLocation(ir->context, line, 0, scope, NULL),
                                           LLVMGetNextInstruction(alloca));
    return alloca;
}

/* An array that has the name of a work-item function, and holds its results. */
static void add_id(const struct ir *ir, LLVMDIBuilderRef di, const char *name, const char *mangled)
{
    LLVMMetadataRef size_type = LLVMDIBuilderCreateBasicType(di, "size_t", 6, 64, DW_ATE_UNSIGNED, LLVMDIFlagZero);
    LLVMMetadataRef dims = LLVMDIBuilderGetOrCreateSubrange(di, 0, 3);
    Value array =
        add_variable(ir, di, name, strlen(name), LLVMDIBuilderCreateArrayType(di, 3 * 64, 0, size_type, &dims, 1),
                     LLVMArrayType2(ir->i64, 3));
    FOR(d, 3) {
        Value id = ir_call(ir, ir_declare(ir, mangled, ir->i64, TYPES(ir->i32)), VALUES(ir_i32(ir, d)));
        ir_store(ir, id, ir_advance(ir, array, d * sizeof(uint64_t)), sizeof(uint64_t));
    }
}

static LLVMMetadataRef description_of(const struct ir *ir, Value global)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef found = NULL;
    FOR(i, count)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == LLVMGetMDKindIDInContext(ir->context, "dbg", 3))
            found = LLVMDIGlobalVariableExpressionGetVariable(LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return found;
}

static void add_local_variables(const struct ir *ir, LLVMDIBuilderRef di, LLVMMetadataRef subprogram)
{
    FOR_GLOBALS(global, ir->module) {
        LLVMMetadataRef described = description_of(ir, global);
        if (!described || LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != SPACE_LOCAL ||
            LLVMDIVariableGetScope(described) != subprogram)
            continue;
        unsigned length;
        const char *name = LLVMGetMDString(operand_of(ir, described, NAME_OPERAND), &length);
        LLVMMetadataRef type = LLVMValueAsMetadata(operand_of(ir, described, TYPE_OPERAND));
        ir_store(ir, global, add_variable(ir, di, name, length, type, LLVMTypeOf(global)), sizeof(void *));
    }
}

static void place_without_line(const struct ir *ir, Value inst)
{
    ir_before(ir, inst);
    LLVMSetCurrentDebugLocation2(ir->b, NULL);
}

/* Clang calls a kernel's body from a stub of the same name. The stub becomes the loop over work-items, so a breakpoint
 * on the name belongs in the body alone. */
static void name_body(const struct ir *ir, LLVMMetadataRef stub, Value body)
{
    static const char name[] = "work-items";
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(ir->context, LLVMGetSubprogram(body)), LINKAGE_NAME_OPERAND, NULL);
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(ir->context, stub), FUNCTION_NAME_OPERAND,
                                 LLVMMDStringInContext2(ir->context, name, sizeof name - 1));
}

struct debugging *prepare_debugging(const struct ir *ir, const char *kernel, bool lines_only)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(LLVMGetNamedFunction(ir->module, kernel));
    if (!subprogram)
        return NULL;
    struct debugging *debugging = NEW(ir->arena, struct debugging, 1);
    debugging->subprogram = subprogram;
    llvm_drop_address_classes(ir->module);

    LLVMDIBuilderRef di = LLVMCreateDIBuilder(ir->module);
    FOR_FUNCTIONS(function, ir->module) {
        if (!ir_name_starts(function, KERNEL_BODY_PREFIX) || !LLVMGetSubprogram(function))
            continue;
        name_body(ir, subprogram, function);
        if (lines_only)
            continue;
        place_without_line(ir, ir_after_allocas(function));
        add_id(ir, di, "get_global_id", "_Z13get_global_idj");
        add_id(ir, di, "get_local_id", "_Z12get_local_idj");
        add_local_variables(ir, di, LLVMGetSubprogram(function));
    }
    LLVMDisposeDIBuilder(di);
    return debugging;
}

/* Removes all records, and lists the variables that they give a place in memory. */
static void take_records(const struct ir *ir, Value inst, struct list *variables)
{
    IR_WALK(LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(inst), LLVMGetNextDbgRecord) {
        Value place =
            LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare ? LLVMDbgVariableRecordGetValue(record, 0) : NULL;
        if (LLVMIsAAllocaInst(place)) {
            struct variable *variable = NEW(ir->arena, struct variable, 1);
            *variable =
                (struct variable){ LLVMDbgVariableRecordGetVariable(record), LLVMDbgVariableRecordGetExpression(record),
                                   LLVMDbgRecordGetDebugLoc(record), place };
            list_add(ir->arena, variables, variable);
        }
        llvm_erase_record(record);
    }
}

/* Moves the variables into one alloca, which it returns. */
static Value make_block(const struct ir *ir, Value function, const struct list *variables)
{
    struct list allocas = { 0 };
    struct map offsets = { 0 }; /* plus one */
    uint64_t size = 0;
    unsigned alignment = 1;
    FOR_EACH(struct variable *, variable, *variables) {
        Value alloca = variable->alloca;
        if (!map_get(&offsets, alloca)) {
            size = roundup(size, LLVMGetAlignment(alloca));
            map_put(ir->arena, &offsets, alloca, (void *)(size + 1));
            list_add(ir->arena, &allocas, alloca);
            size += alloca_size(ir, alloca);
            alignment = MAX(alignment, LLVMGetAlignment(alloca));
        }
        variable->expression = llvm_behind_pointer(variable->expression, (uintptr_t)map_get(&offsets, alloca) - 1);
    }
    place_without_line(ir, ir_after_allocas(function));
    Value block = ir_variable(ir, LLVMArrayType2(ir->i8, size));
    LLVMSetAlignment(block, alignment);
    FOR_EACH(Value, alloca, allocas)
        ir_replace(alloca, ir_advance(ir, block, (uintptr_t)map_get(&offsets, alloca) - 1));
    return block;
}

void gather_variables(struct debugging *debugging, const struct item *item)
{
    const struct ir *ir = item->ir;
    if (!debugging)
        return;
    struct list none = { 0 }; /* checks need pointers to be out of memory, so checked code has only lines */
    FOR_ALL_INSTS(inst, item->function) {
        take_records(ir, inst, item->recipe->checked ? &none : &debugging->variables);
        if (ir_calls(inst, "llvm.lifetime."))
            LLVMInstructionEraseFromParent(inst);
    }
    if (item->recipe->checked)
        return;

    Value block = make_block(ir, item->function, &debugging->variables);
    Value mark = ir_declare(ir, BLOCK_MARK, ir->none, TYPES(ir->ptr)), start = ir_after_allocas(item->function);
    FOR_ALL_INSTS(inst, item->function) {
        /* Each statement keeps its accesses, and its place among the others. */
        if (ir_is_plain_access(inst) && (ir_opcode(inst) == LLVMStore || ir_root(ir, ir_address(inst)) == block))
            LLVMSetVolatile(inst, true);
        Value before = LLVMGetPreviousInstruction(inst);
        bool may_start_region = ir_opcode(inst) != LLVMPHI && ir_opcode(inst) != LLVMAlloca &&
                                (!before || ir_opcode(before) == LLVMPHI || ir_calls(before, BARRIER_NAME));
        if (inst == start || may_start_region) {
            place_without_line(ir, inst);
            ir_call(ir, mark, VALUES(block));
        }
    }
    ir_optimize(item->ir, item->function, "sroa,lower-constant-intrinsics");
}

static bool is_in_body(Value inst)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(inst);
    return location && LLVMDILocationGetInlinedAt(location);
}

static Value start_of_body(Value entry)
{
    FOR_ALL_INSTS(inst, entry)
        if (is_in_body(inst) && LLVMGetDebugLocLine(inst) && ir_opcode(inst) != LLVMPHI)
            return inst;
    return NULL;
}

/* gdb's `next` would run to the end once it left the body's frame, so the loops over work-items count as the body's.
 * A breakpoint on the kernel's name goes to the body's lowest address, so a jump on its first line goes in front of
 * them. */
static void extend_body(const struct ir *ir, Value entry)
{
    Value start = start_of_body(entry);
    if (!start)
        return;
    LLVMMetadataRef inner = LLVMInstructionGetDebugLoc(start), call;
    while (LLVMDILocationGetInlinedAt(call = LLVMDILocationGetInlinedAt(inner)))
        inner = call;
    LLVMMetadataRef nowhere = LLVMDIBuilderCreateDebugLocation(ir->context, 0, 0, LLVMDILocationGetScope(inner), call);

    Block rest = ir_split_before(ir, start), before = ir_here(ir);
    ir_at_end(ir, LLVMGetEntryBasicBlock(entry));
    Block first = ir_new_block(ir, "first");
    ir_at_end(ir, first);
    LLVMBuildBr(ir->b, rest);
    ir_at_end(ir, before);
    LLVMSetCurrentDebugLocation2(ir->b, NULL);
    LLVMBuildBr(ir->b, first);
    FOR_ALL_INSTS(inst, entry)
        if (inst_block != LLVMGetEntryBasicBlock(entry) && !is_in_body(inst))
            LLVMInstructionSetDebugLoc(inst, nowhere);
}

void describe_variables(const struct debugging *debugging, const struct ir *ir)
{
    if (!debugging)
        return;
    Value entry = LLVMGetNamedFunction(ir->module, KERNEL_ENTRY_NAME);
    LLVMSetSubprogram(entry, debugging->subprogram);
    place_without_line(ir, ir_after_allocas(entry));
    Value current = ir_variable(ir, ir->ptr);
    struct list marks = ir_calls_of(ir, BLOCK_MARK);
    FOR_EACH(Value, mark, marks) {
        place_without_line(ir, mark);
        if (LLVMGetBasicBlockParent(ir_here(ir)) == entry)
            ir_store(ir, ir_operand(mark, 0), current, sizeof(void *));
        LLVMInstructionEraseFromParent(mark);
    }
    extend_body(ir, entry);
    LLVMDIBuilderRef di = LLVMCreateDIBuilder(ir->module);
    FOR_EACH(struct variable *, variable, debugging->variables)
        LLVMDIBuilderInsertDeclareRecordBefore(di, current, variable->description, variable->expression,
                                               variable->location, LLVMGetNextInstruction(current));
    LLVMDisposeDIBuilder(di);
}
