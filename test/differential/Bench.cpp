#include "test/differential/Bench.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace svefold {

static const ExitOnError Check("error: ", 2);

std::unique_ptr<Module> newModule(LLVMContext &Context) {
  auto M = std::make_unique<Module>("cases", Context);
  M->setTargetTriple(Triple("aarch64-unknown-linux-gnu"));
  M->setDataLayout(M->getTargetTriple().computeDataLayout());
  return M;
}

Function *newFunction(Module &M, FunctionType *Signature, const Twine &Name,
                      StringRef Features) {
  Function *F = Function::Create(Signature, Function::ExternalLinkage, Name, M);
  F->addFnAttr("target-features", Features);
  F->addFnAttr(Attribute::getWithVScaleRangeArgs(M.getContext(), 1, 16));
  F->setDoesNotThrow();
  BasicBlock::Create(M.getContext(), "", F);
  return F;
}

void makeEmpty(Function &F) {
  F.deleteBody();
  IRBuilder<>(BasicBlock::Create(F.getContext(), "", &F))
      .CreateRet(F.getReturnType()->isVoidTy()
                     ? nullptr
                     : PoisonValue::get(F.getReturnType()));
}

Bench::Bench() {
  Check(errorCodeToError(
      sys::fs::createUniqueDirectory("svefold-table", Folder)));
  sys::Process::PreventCoreFiles();
}

Bench::~Bench() {
  Check(errorCodeToError(sys::fs::remove_directories(Folder)));
}

std::string Bench::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

void Bench::write(const Twine &Name, StringRef Contents) const {
  Check(writeToOutput(path(Name), [&](raw_ostream &OS) {
    OS << Contents;
    return Error::success();
  }));
}

std::string Bench::read(const Twine &Name) const {
  return Check(errorOrToExpected(MemoryBuffer::getFile(path(Name))))
      ->getBuffer()
      .str();
}

Captured Bench::attempt(CommandLine Command) const {
  if (!sys::path::is_absolute(Command[0]))
    Command[0] = Check(findLLVMTool(Command[0], "llvm-22"));
  std::string Log = path("log");
  write("log", "");
  int Status = sys::ExecuteAndWait(
      Command[0], SmallVector<StringRef>(Command.begin(), Command.end()),
      std::nullopt, {StringRef(), StringRef(Log), StringRef(Log)});
  return {Status, read("log")};
}

void Bench::run(CommandLine Command) const {
  if (Captured Result = attempt(Command); Result.Status)
    Check(createStringError(Command[0] + " failed:\n" + Result.Output));
}

std::string Bench::save(const Module &M, const Twine &Name) const {
  std::string Bitcode;
  raw_string_ostream Stream(Bitcode);
  WriteBitcodeToFile(M, Stream);
  write(Name, Bitcode);
  return path(Name);
}

std::unique_ptr<Module> Bench::optimise(const Module &M, bool WithPlugin,
                                        const CommandLine &Flags) const {
  CommandLine Command = {"opt", save(M), "-o", path("out.bc")};
  if (WithPlugin)
    Command.push_back("-load-pass-plugin=" SVEFOLD_PLUGIN);
  append_range(Command, Flags);
  run(Command);
  return Check(parseBitcodeFile({read("out.bc"), "out.bc"}, M.getContext()));
}

void Bench::compile(Module &M, const CommandLine &Flags, const Twine &Output,
                    function_ref<void(Function &)> Crashed) const {
  auto CommandFor = [&](const Module &Source) {
    CommandLine Command = {"llc", save(Source), "-disable-symbolication", "-o",
                           path(Output)};
    append_range(Command, Flags);
    return Command;
  };
  Captured Result = attempt(CommandFor(M));
  if (!Result.Status)
    return;
  // Look for further crashes only in the functions after the last one.
  for (std::unique_ptr<Module> Rest = CloneModule(M); Result.Status;
       Result = attempt(CommandFor(*Rest))) {
    StringRef Name = StringRef(Result.Output)
                         .split("on function '@")
                         .second.split('\'')
                         .first;
    Function *Culprit = M.getFunction(Name);
    if (!Culprit)
      Check(createStringError("llc failed:\n" + Result.Output));
    outs() << "llc: " << StringRef(Result.Output).split('\n').first << '\n';
    Crashed(*Culprit);
    makeEmpty(*Culprit);
    for (Function &F : make_range(
             Rest->begin(), std::next(Rest->getFunction(Name)->getIterator())))
      if (!F.isDeclaration())
        F.deleteBody();
  }
  run(CommandFor(M));
}

} // namespace svefold
