/* The little that we need of LLVM and that its C interface lacks. */
#pragma once
#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The handler must not return. */
void llvm_on_no_memory(void (*handler)(void));

/* A readable form of a function's name, which the caller frees. */
char *llvm_demangle(const char *name);

/* LLVMSetFastMathFlags only adds flags. */
void llvm_replace_math_flags(LLVMValueRef inst, unsigned flags);

/* Of `count` pairs of a function's blocks, the index of one whose first does not dominate its second; else `count`. */
size_t llvm_find_undominated(LLVMValueRef function, const LLVMBasicBlockRef *pairs, size_t count);

/* Moves blocks, of which only the first is entered from outside, to a new function that is called in their place. Its
 * name is the old one's, a dot and the suffix. Returns NULL if they cannot move. */
LLVMValueRef llvm_extract_blocks(LLVMBasicBlockRef *blocks, unsigned count, const char *suffix);

/* Visits, in order, each offset at which a new source line begins in the section of an object file's symbol. */
typedef void llvm_line_visitor(void *context, uint64_t offset, const char *file, unsigned line);
void llvm_visit_lines(LLVMBinaryRef object, const char *symbol, llvm_line_visitor *visit, void *context);

void llvm_erase_record(LLVMDbgRecordRef record);

/* Clang puts a variable's address space in its location, as DW_OP_xderef, which gdb cannot read. These remove it: from
 * the locations of globals; and from that of a variable which moves to an offset from a stored pointer. */
void llvm_drop_address_classes(LLVMModuleRef module);
LLVMMetadataRef llvm_behind_pointer(LLVMMetadataRef expression, uint64_t offset);

#ifdef __cplusplus
}
#endif
