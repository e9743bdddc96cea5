#include "test/differential/Guest.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace svefold {

/// Calls its first argument, a function of \p Signature, on values in memory.
/// It is compiled apart, so the function sees the bits between predicate lanes.
static Function *makeAdapter(Module &M, FunctionType *Signature) {
  IRBuilder<> B(M.getContext());
  Type *Pointer = B.getPtrTy(), *Svbool = vectorOf(B.getInt1Ty(), 16);
  Function *F = newFunction(
      M, FunctionType::get(B.getVoidTy(), {Pointer, Pointer, Pointer}, false),
      "adapter", "+sve,+bf16");
  B.SetInsertPoint(&F->front());
  auto Slot = [&](unsigned Base, unsigned Index) {
    return B.CreateConstGEP1_32(vectorOf(B.getInt8Ty(), 16), F->getArg(Base),
                                Index);
  };
  SmallVector<Value *, 6> Args;
  for (auto [Index, Ty] : enumerate(Signature->params())) {
    Value *Arg = B.CreateLoad(isPredicate(Ty) ? Svbool : Ty, Slot(1, Index));
    if (Arg->getType() != Ty)
      Arg = B.CreateIntrinsic(Ty, Intrinsic::aarch64_sve_convert_from_svbool,
                              Arg);
    Args.push_back(Arg);
  }
  Value *Result = B.CreateCall(Signature, F->getArg(0), Args);
  Type *Ty = Result->getType();
  if (isPredicate(Ty) && Ty != Svbool)
    Result = B.CreateIntrinsic(Svbool, Intrinsic::aarch64_sve_convert_to_svbool,
                               Result);
  if (Ty->isStructTy())
    for (unsigned Index = 0; Index < Ty->getStructNumElements(); ++Index)
      B.CreateStore(B.CreateExtractValue(Result, Index), Slot(2, Index));
  else if (!Ty->isVoidTy())
    B.CreateStore(Result, Slot(2, 0));
  B.CreateRetVoid();
  return F;
}

static void defineTable(Module &M, StringRef Name,
                        ArrayRef<Constant *> Entries) {
  auto *Ty = ArrayType::get(Entries.front()->getType(), Entries.size());
  M.getOrInsertGlobal(Name, Ty)->setInitializer(
      ConstantArray::get(Ty, Entries));
}

static constexpr const char *ForGuest = "--target=aarch64-linux-gnu";

Guest::Guest(const Bench &Tools, StringRef Emulator, ArrayRef<Case> Cases)
    : Tools(Tools), Emulator(Emulator), Cases(Cases) {
  std::unique_ptr<Module> M = newModule(Cases.front().Signature->getContext());
  DenseMap<FunctionType *, Function *> BySignature;
  std::vector<Constant *> Functions, Adapters;
  for (auto [Index, C] : enumerate(Cases)) {
    Function *&Adapter = BySignature[C.Signature];
    if (!Adapter)
      Adapter = makeAdapter(*M, C.Signature);
    Adapters.push_back(Adapter);
    Functions.push_back(Function::Create(C.Signature, Function::ExternalLinkage,
                                         functionName(Index), *M));
  }
  defineTable(*M, "Functions", Functions);
  defineTable(*M, "Adapters", Adapters);
  Tools.save(*M, "adapters.bc");
  Tools.compile(*M, {"-O1", "-filetype=obj"}, "adapters.o", [](Function &) {
    reportFatalUsageError("an adapter crashes llc");
  });
  Tools.run({"clang", ForGuest, "-O2", "-c", SVEFOLD_RUNNER, "-o",
             Tools.path("runner.o")});
}

void Guest::link(StringRef Name) const {
  Tools.run({"clang", ForGuest, "-fuse-ld=lld", "-static",
             Tools.path("runner.o"), Tools.path("adapters.o"),
             Tools.path(Name + ".o"), "-o", Tools.path(Name)});
}

void Guest::buildNatively(const Module &M, StringRef Name,
                          const CommandLine &Flags) {
  CommandLine Command = {
      SVEFOLD_DRIVER, formatv("--svefold-native={0}", 128 * VScale),
      Tools.save(M),  Tools.path("adapters.bc"),
      SVEFOLD_RUNNER, "-o" + Tools.path(Name)};
  append_range(Command, Flags);
  Tools.run(Command);
  Native.insert(Name);
}

unsigned Guest::resultBytes(const Case &C) const {
  Type *Ty = C.Signature->getReturnType();
  return 16 * VScale * (Ty->isStructTy() ? Ty->getStructNumElements() : 1);
}

void Guest::request(ArrayRef<std::vector<Trial>> NewTrials,
                    unsigned NewVScale) {
  Trials = NewTrials;
  VScale = NewVScale;
  std::string Requests;
  for (auto [Index, C] : enumerate(Cases))
    for (const Trial &T : Trials[Index]) {
      Request Header{uint32_t(Index), uint32_t(T.Bytes.size()), resultBytes(C),
                     C.Use->row().Effects != Effect::None};
      Requests.append(reinterpret_cast<const char *>(&Header), sizeof Header);
      Requests += T.Bytes;
    }
  Tools.write("requests", Requests);
}

std::vector<std::vector<Outcome>> Guest::run(StringRef Name) {
  CommandLine Command;
  if (!Native.contains(Name))
    Command = {Emulator, "-cpu",
               formatv("max,sve-default-vector-length={0}", 16 * VScale)};
  append_values(Command, Tools.path(Name), Tools.path("requests"),
                Tools.path("replies"));
  Tools.run(Command);
  StringRef Rest = Replies[Name] = Tools.read("replies");
  std::vector<std::vector<Outcome>> Outcomes;
  for (auto [C, Given] : zip(Cases, Trials))
    for (Outcome &Next : Outcomes.emplace_back(Given.size())) {
      memcpy(&Next.Status, Rest.data(), sizeof(Reply));
      Next.Result = Rest.substr(sizeof(Reply), resultBytes(C));
      Rest = Rest.drop_front(sizeof(Reply) + resultBytes(C));
    }
  return Outcomes;
}

} // namespace svefold
