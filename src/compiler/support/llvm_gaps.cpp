#include "compiler/support/llvm_gaps.h"

#include <cstring>
#include <llvm-c/Core.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <new>

void llvm_on_no_memory(void (*handler)())
{
    std::set_new_handler(handler); /* of this library's own copy of the C++ library, not the host's */
    llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { std::get_new_handler()(); });
}

char *llvm_demangle(const char *name)
{
    return strdup(llvm::demangle(name).c_str());
}

void llvm_replace_math_flags(LLVMValueRef inst, unsigned flags)
{
    llvm::unwrap<llvm::Instruction>(inst)->copyFastMathFlags(llvm::FastMathFlags());
    LLVMSetFastMathFlags(inst, flags);
}

size_t llvm_find_undominated(LLVMValueRef function, const LLVMBasicBlockRef *pairs, size_t count)
{
    llvm::DominatorTree tree(*llvm::unwrap<llvm::Function>(function));
    size_t i = 0;
    while (i < count && tree.dominates(llvm::unwrap(pairs[2 * i]), llvm::unwrap(pairs[2 * i + 1])))
        i++;
    return i;
}

LLVMValueRef llvm_extract_blocks(LLVMBasicBlockRef *blocks, unsigned count, const char *suffix)
{
    llvm::ArrayRef run(reinterpret_cast<llvm::BasicBlock **>(blocks), count);
    llvm::CodeExtractor extractor(run, nullptr, false, nullptr, nullptr, nullptr, false, false, nullptr, suffix);
    return llvm::wrap(extractor.extractCodeRegion(llvm::CodeExtractorAnalysisCache(*run[0]->getParent())));
}

void llvm_visit_lines(LLVMBinaryRef object, const char *symbol, llvm_line_visitor *visit, void *context)
{
    auto &file = *llvm::cast<llvm::object::ObjectFile>(llvm::object::unwrap(object));
    auto dwarf = llvm::DWARFContext::create(file);
    for (llvm::object::SymbolRef each : file.symbols()) {
        if (llvm::cantFail(each.getName()) != symbol)
            continue;
        llvm::object::SectionRef section = *llvm::cantFail(each.getSection());
        for (const auto &[offset, place] :
             dwarf->getLineInfoForAddressRange({ 0, section.getIndex() }, section.getSize()))
            visit(context, offset, place.FileName.c_str(), place.Line);
    }
}

void llvm_erase_record(LLVMDbgRecordRef record)
{
    llvm::unwrap(record)->eraseFromParent();
}

void llvm_drop_address_classes(LLVMModuleRef module)
{
    for (llvm::GlobalVariable &global : llvm::unwrap(module)->globals())
        if (auto *described = global.getMetadata(llvm::LLVMContext::MD_dbg))
            described->replaceOperandWith(1, llvm::DIExpression::get(global.getContext(), {}));
}

LLVMMetadataRef llvm_behind_pointer(LLVMMetadataRef expression, uint64_t offset)
{
    using llvm::DIExpression;
    unsigned space;
    const DIExpression *whole = llvm::unwrap<DIExpression>(expression);
    const DIExpression *rest = DIExpression::extractAddressClass(whole, space);
    return llvm::wrap(DIExpression::prepend(rest ? rest : DIExpression::get(whole->getContext(), {}),
                                            DIExpression::DerefBefore, offset));
}

/* The linker sends the registration of LLVM's static destructors here. They never run, since a job may be under way
 * when the host exits, and the host's own exit handlers may start one. */
extern "C" int __wrap___cxa_atexit(void (*)(void *), void *, void *)
{
    return 0;
}
