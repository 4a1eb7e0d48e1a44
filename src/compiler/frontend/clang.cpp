#include "compiler/frontend/clang.h"

#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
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

/* Sees every token, and ends the source at the first one past a limit. The parser recurses on nested source, and
 * later stages on long chains of operators, which the parser reads in a loop. */
class LimitWatcher
{
    Preprocessor &preprocessor;
    const char *stack_base = static_cast<const char *>(__builtin_frame_address(0));
    unsigned tokens = 0, macro_tokens = 0, parsed_tokens = 0, operators = 0, tests = 0, initializer_depth = 0;
    unsigned types = 0, dimensions = 0;
    tok::TokenKind previous = tok::unknown;
    bool after_tag = false, ended = false;

    void count_operators(const Token &token)
    {
        if (token.is(tok::l_brace) && (previous == tok::equal || initializer_depth))
            initializer_depth++;
        else if (token.is(tok::r_brace) && initializer_depth)
            initializer_depth--;
        else if (token.isOneOf(tok::semi, tok::r_brace) || (token.is(tok::comma) && initializer_depth))
            operators = tests = 0;
        else if (tok::getPunctuatorSpelling(token.getKind()) && !token.isOneOf(tok::r_paren, tok::r_square))
            operators++;
        prec::Level level = getBinOpPrecedence(token.getKind(), true, false);
        tests += (level >= prec::Assignment && level <= prec::LogicalAnd) || level == prec::Equality ||
                 level == prec::Relational;
    }

    /* Types nest through their names, with no bracket to show it. */
    void count_types(const Token &token)
    {
        types += token.is(tok::kw_typedef) || (token.is(tok::l_brace) && after_tag && previous != tok::r_paren);
        after_tag = token.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_class) ||
                    (after_tag && !token.isOneOf(tok::semi, tok::l_brace, tok::equal));
        if (token.is(tok::l_square))
            dimensions = previous == tok::r_square ? dimensions + 1 : 1;
    }

    const char *broken_limit() const
    {
        if (tokens > MAX_TOKENS)
            return "the source expands to more than the limit of 16,777,216 tokens";
        if (macro_tokens > MAX_MACRO_TOKENS)
            return "one use of a macro takes more than the limit of 2,097,152 tokens";
        if (tests > MAX_STATEMENT_TESTS)
            return "this statement has more than the limit of 5,000 comparisons, logical operators and assignments";
        if (operators > MAX_STATEMENT_OPERATORS)
            return "this statement has more than the limit of 50,000 operators";
        if (types > MAX_TYPES)
            return "the source has more than the limit of 8,192 typedefs, structs and unions";
        if (dimensions > MAX_DIMENSIONS ||
            stack_base - static_cast<const char *>(__builtin_frame_address(0)) > MAX_PARSER_STACK)
            return "the source is nested too deeply";
        return nullptr;
    }

  public:
    explicit LimitWatcher(Preprocessor &watched) : preprocessor(watched)
    {
    }

    void operator()(const Token &token)
    {
        bool for_parser = preprocessor.getTokenCount() != parsed_tokens;
        parsed_tokens = preprocessor.getTokenCount();
        unsigned weight = token.isAnnotation() ? 1 : 1 + token.getLength() / 32; /* ## and # make long ones */
        tokens += weight;
        macro_tokens = for_parser ? 0 : macro_tokens + weight;
        if (for_parser) {
            count_operators(token);
            count_types(token);
            previous = token.getKind();
        }
        DiagnosticsEngine &engine = preprocessor.getDiagnostics();
        if (engine.getNumWarnings() >= MAX_WARNINGS)
            engine.setIgnoreAllWarnings(true);
        if (const char *limit = ended ? nullptr : broken_limit()) {
            if (!for_parser) /* the preprocessor cannot be stopped in the middle of a macro */
                llvm::report_fatal_error(limit);
            engine.Report(token.getLocation(), engine.getCustomDiagID(DiagnosticsEngine::Fatal, "%0")) << limit;
            preprocessor.SetMacroExpansionOnlyInDirectives();
            ended = true;
        }
        if (ended && for_parser)
            const_cast<Token &>(token).setKind(tok::eof);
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

/* Not CompilerInstance::ExecuteAction, which would have Clang move deep recursion to small stacks of its own. */
std::unique_ptr<llvm::Module> emit(CompilerInstance &clang, llvm::LLVMContext *context, llvm::MemoryBufferRef source)
{
    EmitLLVMOnlyAction action(context);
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
