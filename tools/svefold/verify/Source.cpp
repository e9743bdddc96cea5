#include "tools/svefold/verify/Source.h"
#include "tools/verifier/Verify.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace svefold::verify {

static constexpr StringLiteral Marker = "__svefold_unspecified";

bool isIR(StringRef File) {
  return is_contained({".ll", ".bc"}, sys::path::extension(File).lower());
}

static Expected<std::unique_ptr<Module>> parse(StringRef File,
                                               LLVMContext &Context) {
  Expected<std::string> Text = readFile(File);
  if (!Text)
    return Text.takeError();
  StringRef Content = *Text;
  Content.consume_front("\xef\xbb\xbf");
  SMDiagnostic Fault;
  std::unique_ptr<Module> M =
      parseIR(MemoryBufferRef(Content, File), Fault, Context);
  if (!M)
    return createStringError(
        File +
        (Fault.getLineNo() > 0 ? ":" + std::to_string(Fault.getLineNo()) : "") +
        ": " + Fault.getMessage());
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (verifyModule(*M, &OS))
    return createStringError("'" + File + "' is not valid IR: " +
                             StringRef(Complaint).split('\n').first);
  return M;
}

static Expected<std::unique_ptr<Module>> compile(StringRef File,
                                                 CommandLine Flags,
                                                 const Workspace &Folder,
                                                 LLVMContext &Context) {
  if (isIR(File))
    return parse(File, Context);
  append_values(Flags, "-fno-lto", "-fno-discard-value-names", "-Xclang",
                "-disable-llvm-passes", "-emit-llvm", "-c", File.str());
  if (errorToBool(Folder.compile(Compiler::Stock, Flags, "source.bc")))
    return createStringError("'" + File + "' does not compile");
  return parse(Folder.path("source.bc"), Context);
}

Expected<std::unique_ptr<Module>> readForOptimiser(StringRef File,
                                                   CommandLine Flags,
                                                   const Workspace &Folder,
                                                   LLVMContext &Context) {
  Flags.insert(Flags.begin(), "-O2");
  Flags.push_back("-gline-tables-only");
  return compile(File, Flags, Folder, Context);
}

/// Clang makes many `_x` forms merging ones, which say more than the source. So
/// a header that stands before <arm_sve.h> passes their results to a marker.
static Error writeMarkingHeader(const Workspace &Folder) {
  Expected<std::string> Clang = findClang();
  Expected<Captured> Resources =
      Clang ? capture({*Clang, "-print-resource-dir"}) : Clang.takeError();
  Expected<std::string> Header =
      Resources
          ? readFile(StringRef(Resources->Output).trim() + "/include/arm_sve.h")
          : Resources.takeError();
  if (!Header)
    return Header.takeError();
  return writeToOutput(Folder.path("arm_sve.h"), [&](raw_ostream &OS) {
    OS << "#pragma once\n#pragma clang system_header\n#include_next "
          "<arm_sve.h>\n";
    for (StringRef Type :
         split("int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 "
               "float32 float64 bfloat16",
               ' '))
      OS << formatv(
          "#ifdef __cplusplus\nextern \"C++\"\n#endif\n"
          "__attribute__((overloadable, nothrow)) sv{0}_t {1}(sv{0}_t) "
          "__arm_streaming_compatible;\n",
          Type, Marker);
    StringSet<> Seen;
    for (StringRef Line : split(*Header, '\n')) {
      StringRef Name = Line.split('(').first.rsplit(' ').second;
      // The "top" converts keep half of each container in any case.
      if (Name.starts_with("sv") && Name.ends_with("_x") &&
          !Name.starts_with("svcvtnt") && !Name.starts_with("svcvtxnt") &&
          Seen.insert(Name).second)
        OS << formatv("#define {0}(...) {1}({0}(__VA_ARGS__))\n", Name, Marker);
    }
    return Error::success();
  });
}

const DIType *declaredType(const Argument &Parameter) {
  if (const DISubprogram *Scope = Parameter.getParent()->getSubprogram())
    for (const auto *Node : Scope->getRetainedNodes())
      if (const auto *Local = dyn_cast<DILocalVariable>(Node);
          Local && Local->isParameter() &&
          Local->getName() == Parameter.getName().split('.').first)
        return Local->getType();
  return nullptr;
}

const DIBasicType *elementOf(const DIType *Declared) {
  while (Declared && !isa<DIBasicType>(Declared))
    Declared = isa<DIDerivedType>(Declared)
                   ? cast<DIDerivedType>(Declared)->getBaseType()
               : isa<DICompositeType>(Declared)
                   ? cast<DICompositeType>(Declared)->getBaseType()
                   : nullptr;
  return cast_or_null<DIBasicType>(Declared);
}

/// C promises that a pointer to numbers is aligned, even if it is never used.
static void addAlignment(Argument &Parameter) {
  const auto *Pointer =
      dyn_cast_or_null<DIDerivedType>(declaredType(Parameter));
  unsigned Indirections = 0;
  const DIType *Pointee = Pointer;
  for (; Pointer; Pointer = dyn_cast_or_null<DIDerivedType>(Pointee)) {
    Indirections += Pointer->getTag() == dwarf::DW_TAG_pointer_type;
    Pointee = Pointer->getBaseType();
    // A typedef may lower the alignment.
    if (Pointer->getAlignInBits())
      return;
  }
  if (Indirections == 1 && Parameter.getType()->isPointerTy() &&
      isa_and_present<DIBasicType>(Pointee) &&
      is_contained({16U, 32U, 64U}, Pointee->getSizeInBits()) &&
      !Pointee->getName().contains("complex"))
    Parameter.addAttr(Attribute::getWithAlignment(
        Parameter.getContext(), Align(Pointee->getSizeInBits() / 8)));
}

/// A large structure that is passed by value comes as a pointer to a copy,
/// which the callee may change.
static void copyToLocal(Argument &Parameter) {
  const DIType *Declared = declaredType(Parameter);
  while (isa_and_present<DIDerivedType>(Declared) && !Declared->getSizeInBits())
    Declared = cast<DIDerivedType>(Declared)->getBaseType();
  if (!Parameter.hasAttribute(Attribute::DeadOnReturn) ||
      !isa_and_present<DICompositeType>(Declared) ||
      Declared->isTypePassByReference())
    return;
  uint64_t Bytes = Declared->getSizeInBits() / 8;
  IRBuilder<> B(&Parameter.getParent()->front().front());
  AllocaInst *Copy = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Bytes));
  Copy->setAlignment(Align(bit_floor(std::max<uint64_t>(Bytes, 16))));
  Parameter.replaceAllUsesWith(Copy);
  B.CreateMemCpy(Copy, Align(), &Parameter, Align(), Bytes);
}

static void prepare(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (F.getName().contains(Marker)) {
      for (User *U : make_early_inc_range(F.users())) {
        auto *Call = cast<CallInst>(U);
        if (auto *Marked = dyn_cast<CallInst>(Call->getArgOperand(0)))
          Marked->setMetadata(UnspecifiedMark, MDNode::get(M.getContext(), {}));
        Call->replaceAllUsesWith(Call->getArgOperand(0));
        Call->eraseFromParent();
      }
      F.eraseFromParent();
    }
  }
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    for_each(F.args(), addAlignment);
    for_each(F.args(), copyToLocal);
    SmallVector<AllocaInst *> Locals;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && isAllocaPromotable(Local))
        Locals.push_back(Local);
    DominatorTree Dominators(F);
    PromoteMemToReg(Locals, Dominators);
  }
}

Expected<std::unique_ptr<Module>>
readForMeaning(StringRef File, CommandLine Flags, ArrayRef<std::string> Names,
               const Workspace &Folder, LLVMContext &Context) {
  if (isIR(File))
    return parse(File, Context);
  if (Error Failure = writeMarkingHeader(Folder))
    return Failure;
  Flags.insert(Flags.begin(), "-I" + Folder.path(""));
  append_values(Flags, "-O1", "-g");
  auto M = compile(File, Flags, Folder, Context);
  // Clang leaves out a static or inline function that nothing uses.
  if (M && any_of(Names, [&](StringRef Name) {
        return errorToBool(findFunction(**M, Name).takeError());
      })) {
    append_values(Flags, "-w", "-femit-all-decls");
    M = compile(File, Flags, Folder, Context);
  }
  if (M)
    prepare(**M);
  return M;
}

std::string nameOf(const Function &F) {
  std::string Mangled = F.getName().str();
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Mangled.c_str()) || !Parts.isFunction())
    return Mangled;
  std::unique_ptr<char, decltype(&free)> Name(
      Parts.getFunctionName(nullptr, nullptr), free);
  return Name.get();
}

Expected<Function *> findFunction(Module &M, StringRef Name) {
  if (Function *Exact = M.getFunction(Name); Exact && !Exact->isDeclaration())
    return Exact;
  SmallVector<Function *> Whole, Partial;
  std::string Nearest;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    std::string Own = nameOf(F);
    StringRef Bare = StringRef(Own).split('<').first;
    if (Own == Name || demangle(F.getName()) == Name)
      Whole.push_back(&F);
    else if (Bare == Name || Bare.ends_with(("::" + Name).str()))
      Partial.push_back(&F);
    if (Nearest.empty() ||
        Name.edit_distance(Own) < Name.edit_distance(Nearest))
      Nearest = Own;
  }
  ArrayRef<Function *> Found = Whole.empty() ? Partial : Whole;
  if (Found.size() == 1)
    return Found[0];
  if (Found.empty())
    return createStringError(
        "no function '" + Name + "' is defined" +
        (Nearest.empty() ? "" : "; did you mean '" + Nearest + "'?"));
  return createStringError(
      "'" + Name + "' is ambiguous; give one of '" +
      join(map_range(Found, [](Function *F) { return demangle(F->getName()); }),
           "', '") +
      "'");
}

} // namespace svefold::verify
