// A small compiler built on the SVEFold library: LLVM IR to an AArch64 object.
//
//   ir-to-object kernel.ll kernel.o

#include "svefold/SVEFold.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

static ExitOnError Check("ir-to-object: error: ");

static std::unique_ptr<TargetMachine> createAArch64Machine() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  Triple Linux("aarch64-unknown-linux-gnu");
  std::string Failure;
  const Target *AArch64 = TargetRegistry::lookupTarget(Linux, Failure);
  if (!AArch64)
    Check(createStringError(Failure));
  return std::unique_ptr<TargetMachine>(AArch64->createTargetMachine(
      Linux, "generic", "+sve2", TargetOptions(), Reloc::PIC_));
}

int main(int Count, char **Arguments) {
  if (Count != 3)
    Check(createStringError("usage: ir-to-object INPUT.ll OUTPUT.o"));

  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Arguments[1], Problem, Context);
  if (!M) {
    Problem.print("ir-to-object", errs());
    return 1;
  }
  if (const Triple &Own = M->getTargetTriple();
      !Own.empty() && Own.getArch() != Triple::aarch64)
    Check(createStringError("the input is for " + Own.str()));
  std::unique_ptr<TargetMachine> TM = createAArch64Machine();
  M->setTargetTriple(TM->getTargetTriple());
  M->setDataLayout(TM->createDataLayout());

  for (const Function &F : *M)
    if (auto Info = svefold::lookupIntrinsic(F.getName());
        Info && Info->Defined)
      outs() << F.getName() << " is a form of " << Info->Row << '\n';
  Check(svefold::optimise(*M, *TM));

  std::error_code Failure;
  raw_fd_ostream Object(Arguments[2], Failure);
  if (Failure)
    Check(createFileError(Arguments[2], Failure));
  legacy::PassManager Backend;
  TM->addPassesToEmitFile(Backend, Object, nullptr,
                          CodeGenFileType::ObjectFile);
  Backend.run(*M);
}
