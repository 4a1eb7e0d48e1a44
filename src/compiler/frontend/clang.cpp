#include "compiler/frontend/clang.h"
#include "compiler/frontend/limit_watcher.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace
{

/* The disk, less its devices, pipes and oversized files, which would block or exhaust the host. */
class WatchedDisk : public llvm::vfs::ProxyFileSystem
{
    const clang_job &job;

  public:
    explicit WatchedDisk(const clang_job &watcher) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), job(watcher)
    {
    }

    /* Clang would not survive the error for a folder that has been removed. */
    llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override
    {
        auto folder = ProxyFileSystem::getCurrentWorkingDirectory();
        return folder ? *folder : "/";
    }

    llvm::ErrorOr<llvm::vfs::Status> status(const Twine &path) override
    {
        if (job.looking_for)
            job.looking_for(job.context, path.str().c_str());
        return ProxyFileSystem::status(path);
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &path) override
    {
        auto found = status(path);
        if (found && found->isOther())
            return std::make_error_code(std::errc::operation_not_supported);
        if (found && found->getSize() > MAX_SOURCE_SIZE)
            return std::make_error_code(std::errc::file_too_large);
        return ProxyFileSystem::openFileForRead(path);
    }
};

std::unique_ptr<llvm::MemoryBuffer> buffer_of(const clang_file &file)
{
    return llvm::MemoryBuffer::getMemBufferCopy(StringRef(file.text, file.size), file.path);
}

IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system(const clang_job &job)
{
    auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::makeIntrusiveRefCnt<WatchedDisk>(job));
    both->pushOverlay(memory);
    for (const clang_file &file : ArrayRef(job.files, job.file_count))
        memory->addFile(file.path, 0, buffer_of(file));
    return both;
}

bool configure(CompilerInstance &clang, const clang_job &job, raw_ostream &log)
{
    std::vector<const char *> args = { "-triple",
                                       "spir64-unknown-unknown",
                                       "-O2",
                                       "-disable-llvm-passes",
                                       "-disable-llvm-verifier",
                                       "-fdeclare-opencl-builtins",
                                       "-nostdsysteminc",
                                       "-nobuiltininc",
                                       "-relaxed-aliasing",
                                       "-no-enable-noundef-analysis",
                                       "-fno-ident" };
    args.insert(args.end(), job.args, job.args + job.arg_count);

    DiagnosticOptions defaults;
    TextDiagnosticPrinter printer(log, defaults);
    DiagnosticsEngine engine(DiagnosticIDs::create(), defaults, &printer, false);
    if (!CompilerInvocation::CreateFromArgs(clang.getInvocation(), args, engine))
        return false;
    clang.setVirtualFileSystem(file_system(job));
    clang.createDiagnostics(new TextDiagnosticPrinter(log, clang.getDiagnosticOpts()));
    if (!clang.createTarget())
        return false;

    /* For spir64, Clang gives images, events and queues types that no CPU's back end takes. With no architecture it
     * makes them plain pointers, and keeps SPIR's address spaces, mangling and way of passing arguments. */
    const_cast<llvm::Triple &>(clang.getTarget().getTriple()).setArch(llvm::Triple::UnknownArch);
    return true;
}

/* By C99, an `inline` function is defined in some other file, so Clang drops the body of one that is also `noinline`.
 * It keeps that of a weak function. */
struct InlineBodies : ASTConsumer {
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group) {
            auto *function = dyn_cast<FunctionDecl>(declaration);
            if (function && function->doesThisDeclarationHaveABody() && function->hasAttr<NoInlineAttr>() &&
                function->getASTContext().GetGVALinkageForFunction(function) == GVA_AvailableExternally)
                function->addAttr(WeakAttr::CreateImplicit(function->getASTContext()));
        }
        return true;
    }
};

struct EmitAction : EmitLLVMOnlyAction {
    using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang, StringRef file) override
    {
        std::vector<std::unique_ptr<ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<InlineBodies>());
        consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(clang, file));
        return std::make_unique<MultiplexConsumer>(std::move(consumers));
    }
};

/* Not CompilerInstance::ExecuteAction, which would have Clang move deep recursion to small stacks of its own. */
std::unique_ptr<llvm::Module> emit(CompilerInstance &clang, llvm::LLVMContext *context, llvm::MemoryBufferRef source)
{
    EmitAction action(context);
    if (!action.BeginSourceFile(clang, FrontendInputFile(source, clang.getFrontendOpts().DashX)))
        return nullptr;
    /* Clang's own would crash or print on request. */
    clang.getPreprocessor().AddPragmaHandler("clang", new EmptyPragmaHandler("__debug"));
    clang.getPreprocessor().setPreprocessToken(true);
    clang.getPreprocessor().setTokenWatcher(LimitWatcher(clang.getPreprocessor()));
    llvm::consumeError(action.Execute());
    action.EndSourceFile();
    return clang.getDiagnostics().hasErrorOccurred() ? nullptr : action.takeModule();
}

} // namespace

LLVMModuleRef clang_compile(LLVMContextRef context, const clang_job *job)
{
    std::string text;
    llvm::raw_string_ostream log(text);
    auto source = buffer_of(job->source);
    CompilerInstance clang;
    auto module = configure(clang, *job, log) ? emit(clang, llvm::unwrap(context), *source) : nullptr;
    fwrite(text.data(), 1, text.size(), job->log);
    if (module)
        module->setTargetTriple(llvm::Triple("spir64-unknown-unknown"));
    return llvm::wrap(module.release());
}
