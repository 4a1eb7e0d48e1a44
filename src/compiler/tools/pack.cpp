/* A step of the driver's build: compiles one file of built-ins into a pack (builtins/pack.h).
 * Usage: charcl-pack SOURCE PACK CC1_ARGUMENT... */
#include "compiler/builtins/pack.h"
#include "compiler/frontend/clang.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <xxhash.h>

using namespace llvm;

namespace
{

constexpr size_t CHUNK_SYMBOLS = 24;
ExitOnError check("charcl-pack: ");

/* Declares in a chunk whatever its definitions refer to. */
struct Declarer final : ValueMaterializer {
    Module &chunk;

    explicit Declarer(Module &into) : chunk(into)
    {
    }

    Value *materialize(Value *value) override
    {
        if (auto *function = dyn_cast<Function>(value)) {
            Function *copy =
                Function::Create(function->getFunctionType(), GlobalValue::ExternalLinkage, function->getName(), chunk);
            copy->copyAttributesFrom(function);
            return copy;
        }
        if (auto *variable = dyn_cast<GlobalVariable>(value)) {
            auto *copy = new GlobalVariable(chunk, variable->getValueType(), variable->isConstant(),
                                            GlobalValue::ExternalLinkage, nullptr, variable->getName(), nullptr,
                                            GlobalValue::NotThreadLocal, variable->getAddressSpace());
            copy->copyAttributesFrom(variable);
            return copy;
        }
        return nullptr;
    }
};

void write_chunk(const Module &whole, ArrayRef<GlobalObject *> symbols, raw_ostream &out)
{
    Module chunk("", whole.getContext());
    chunk.setTargetTriple(whole.getTargetTriple());
    chunk.setDataLayout(whole.getDataLayout());
    Declarer declarer(chunk);
    ValueToValueMapTy map;
    for (GlobalObject *symbol : symbols) {
        auto *copy = cast<GlobalObject>(MapValue(symbol, map, RF_None, nullptr, &declarer));
        copy->setLinkage(GlobalValue::LinkOnceODRLinkage); /* which the linker takes only when it is used */
        if (auto *variable = dyn_cast<GlobalVariable>(symbol)) {
            cast<GlobalVariable>(copy)->setInitializer(
                MapValue(variable->getInitializer(), map, RF_None, nullptr, &declarer));
            continue;
        }
        for (auto [from, to] : zip(cast<Function>(symbol)->args(), cast<Function>(copy)->args()))
            map[&from] = &to;
        SmallVector<ReturnInst *> returns;
        CloneFunctionInto(cast<Function>(copy), cast<Function>(symbol), map, CloneFunctionChangeType::ClonedModule,
                          returns, "", nullptr, nullptr, &declarer);
    }
    WriteBitcodeToFile(chunk, out);
}

/* Sorted by name, which keeps overloads together. Static ones get a name that holds across files. */
std::vector<GlobalObject *> definitions(Module &module, StringRef file)
{
    std::vector<GlobalObject *> symbols;
    for (GlobalObject &symbol : module.global_objects()) {
        if (symbol.isDeclaration())
            continue;
        if (symbol.hasLocalLinkage())
            symbol.setName(symbol.getName().str() + "." + file);
        symbols.push_back(&symbol);
    }
    sort(symbols, [](GlobalObject *a, GlobalObject *b) { return a->getName() < b->getName(); });
    return symbols;
}

Error write_pack(Module &module, StringRef file, raw_ostream &out)
{
    std::vector<GlobalObject *> symbols = definitions(module, file);
    std::vector<pack_symbol> index;
    std::string chunks;
    raw_string_ostream stream(chunks);
    for (size_t first = 0; first < symbols.size(); first += CHUNK_SYMBOLS) {
        auto members = ArrayRef(symbols).drop_front(first).take_front(CHUNK_SYMBOLS);
        uint32_t offset = chunks.size();
        write_chunk(module, members, stream);
        for (GlobalObject *symbol : members)
            index.push_back({ XXH3_64bits(symbol->getName().data(), symbol->getName().size()), offset,
                              uint32_t(chunks.size() - offset) });
    }
    sort(index, [](const pack_symbol &a, const pack_symbol &b) { return a.hash < b.hash; });
    chunks.resize(alignTo(chunks.size(), PACK_ALIGNMENT));

    size_t index_size = index.size() * sizeof(pack_symbol);
    pack header = { uint32_t(sizeof header + index_size + chunks.size()), uint32_t(index.size()) };
    out.write(reinterpret_cast<const char *>(&header), sizeof header);
    out.write(reinterpret_cast<const char *>(index.data()), index_size) << chunks;
    return Error::success();
}

} // namespace

int main(int argc, char **argv)
{
    if (argc < 3)
        check(createStringError("usage: charcl-pack SOURCE PACK CC1_ARGUMENT..."));
    auto source = check(errorOrToExpected(MemoryBuffer::getFile(argv[1])));
    clang_job job = {};
    job.source = { argv[1], source->getBufferStart(), source->getBufferSize() };
    job.args = argv + 3;
    job.arg_count = argc - 3;
    job.log = stderr;

    LLVMContext context;
    std::unique_ptr<Module> module(unwrap(clang_compile(wrap(&context), &job)));
    if (!module)
        return 1;

    /* Only what is always_inline is inlined: a vector overload stays a few calls of the scalar one. */
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    check(unwrap(LLVMRunPasses(wrap(module.get()),
                               "always-inline,globaldce,function(lower-expect,sroa,simplifycfg,loop(loop-unroll-full),"
                               "early-cse,instcombine<no-verify-fixpoint>,simplifycfg)",
                               nullptr, options)));
    LLVMDisposePassBuilderOptions(options);
    check(writeToOutput(argv[2], [&](raw_ostream &out) { return write_pack(*module, sys::path::stem(argv[1]), out); }));
}
