// The program carries both functions as assembly, so it needs neither the
// source nor its flags, and no optimiser can hide the difference.

#include "tools/svefold/verify/Counterexample.h"
#include "tools/verifier/execute/Machine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace svefold::verify {

static constexpr uint64_t PageSize = 4096;
/// Where memory goes that was found at addresses that no program can have.
static constexpr uint64_t LeastAddress = 1 << 24, MostAddress = uint64_t(1)
                                                                << 46;

static unsigned bytesOf(Type *Ty) {
  return PowerOf2Ceil(divideCeil(widthOf(Ty), 8));
}

static Type *storedType(Type *Ty) {
  return Ty->isIntOrIntVectorTy() ? Ty->getWithNewBitWidth(8 * bytesOf(Ty))
                                  : Ty;
}

/// Adds `void NAME(void *const *fields)`, which takes the arguments of \p
/// Callee from the first fields, and leaves its result in the rest.
static void addCaller(Function &Callee, StringRef Name) {
  IRBuilder<> B(Callee.getContext());
  Function *Caller =
      Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                       Function::ExternalLinkage, Name, Callee.getParent());
  Caller->addFnAttr(
      "target-features",
      Callee.hasFnAttribute("target-features")
          ? Callee.getFnAttribute("target-features").getValueAsString()
          : "+sve2");
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Caller));
  unsigned Next = 0;
  // Stores the fields of V, or loads them if it is poison.
  std::function<Value *(Value *)> Move = [&](Value *V) -> Value * {
    Type *Ty = V->getType();
    if (Ty->isAggregateType()) {
      Value *Whole = V;
      for (unsigned I = 0; ExtractValueInst::getIndexedType(Ty, I); ++I)
        Whole = B.CreateInsertValue(Whole, Move(B.CreateExtractValue(V, I)), I);
      return Whole;
    }
    Value *Field = B.CreateLoad(
        B.getPtrTy(),
        B.CreateConstGEP1_32(B.getPtrTy(), Caller->getArg(0), Next++));
    if (isa<PoisonValue>(V))
      return B.CreateTrunc(B.CreateAlignedLoad(storedType(Ty), Field, Align()),
                           Ty);
    B.CreateAlignedStore(B.CreateZExt(V, storedType(Ty)), Field, Align());
    return V;
  };
  SmallVector<Value *> Arguments;
  for (Argument &Parameter : Callee.args())
    Arguments.push_back(Move(PoisonValue::get(Parameter.getType())));
  CallInst *Call = B.CreateCall(&Callee, Arguments);
  Call->setCallingConv(Callee.getCallingConv());
  if (!Call->getType()->isVoidTy())
    Move(Call);
  B.CreateRetVoid();
}

static Expected<std::string>
assemblyOf(const Function &Old, const Function &New, const Workspace &Folder) {
  ValueToValueMapTy Map;
  std::unique_ptr<Module> M = CloneModule(*Old.getParent(), Map);
  StripDebugInfo(*M);
  for (GlobalObject &G : M->global_objects())
    if (!G.isDeclaration()) {
      G.setLinkage(GlobalValue::InternalLinkage);
      G.setComdat(nullptr);
      G.setName("reproduced_" + G.getName().str());
    }
  addCaller(*cast<Function>(Map[&Old]), "call_old");
  addCaller(*cast<Function>(Map[&New]), "call_new");
  // What the two do not use may need libraries that the program lacks.
  for (bool Changed = true; std::exchange(Changed, false);) {
    SmallVector<GlobalObject *> Unused;
    for (GlobalObject &G : M->global_objects())
      if (G.removeDeadConstantUsers(); G.hasLocalLinkage() && G.use_empty())
        Unused.push_back(&G);
    for (GlobalObject *G : Unused)
      G->eraseFromParent();
    Changed = !Unused.empty();
  }
  std::string Path = Folder.path("both.ll");
  if (Error Failure = writeToOutput(Path, [&](raw_ostream &OS) {
        OS << *M;
        return Error::success();
      }))
    return Failure;
  if (Error Failure = Folder.compile(Compiler::SVEFold,
                                     {Path, "-O0", "-S", "-w",
                                      "-fno-verbose-asm", "-fno-addrsig",
                                      "-mllvm", "-svefold-scramble-inactive"},
                                     "both.s"))
    return Failure;
  Expected<std::string> Text = readFile(Folder.path("both.s"));
  if (!Text)
    return Text;

  std::string Quoted = "  \".arch "
                       "armv9.2-a+sve2-bitperm+sve2-aes+sve2-sha3+sve2-sm4+"
                       "f32mm+f64mm+sme\\n\"\n";
  for (StringRef Line : split(*Text, '\n')) {
    Line = Line.trim();
    if (Line.empty() || Line.starts_with(".file") || Line.starts_with(".ident"))
      continue;
    // The program's own local labels must not be met again.
    raw_string_ostream OS(Quoted);
    (OS << "  \"")
            .write_escaped(join(
                split(join(split(Line, ".L"), ".Lreproduced_"), '\t'), " "))
        << "\\n\"\n";
  }
  return Quoted + "  \".text\\n\"";
}

/// What to add to each address, so that the memory can be mapped and a stray
/// access falls on a page that the old function does not use so.
static std::pair<uint64_t, bool> shiftFor(const Difference &Found) {
  uint64_t Shift = 0;
  if (!Found.Bytes.empty())
    if (uint64_t First = Found.Bytes.begin()->first;
        First < LeastAddress || First > MostAddress)
      Shift = MostAddress / 2 - alignDown(First, PageSize);
  if (Found.What != Difference::Reads && Found.What != Difference::Writes)
    return {Shift, false};
  for (uint64_t Within : {uint64_t(0), PageSize - 1}) {
    auto Shares = [&](uint64_t Address) {
      return Address - (Found.Place - Within) < PageSize;
    };
    if (none_of(Found.OldWrites, Shares) &&
        (Found.What == Difference::Writes || none_of(Found.OldReads, Shares)))
      return {Shift + (Within - Found.Place) % PageSize, true};
  }
  return {Shift, false};
}

static constexpr StringLiteral Opening = R"(#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

void call_old(void *const *fields) __asm__("call_old");
void call_new(void *const *fields) __asm__("call_new");

)";

static constexpr StringLiteral Closing = R"(
static sigjmp_buf faulted;
static void on_fault(int number) { siglongjmp(faulted, 1); }
static void *page_of(uint64_t address) { return (void *)(address & -4096); }

/* Gives 1 if the function faults. */
static int run(const char *name, void (*call)(void *const *), uint64_t *seen) {
  for (const struct byte *b = memory; b->address; b++)
    mmap(page_of(b->address), 4096, PROT_READ | PROT_WRITE,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  for (const struct byte *b = memory; b->address; b++)
    *(uint8_t *)b->address = b->value;
  if (stray)
    mprotect(page_of(stray), 4096, stray_protection);
  if (sigsetjmp(faulted, 1)) {
    printf("%s: faults\n", name);
    return 1;
  }
  call(fields);
  if (place_size)
    memcpy(seen, place, place_size);
  printf(place_size ? "%s: 0x%llx\n" : "%s: returns\n", name, (unsigned long long)*seen);
  return 0;
}

int main(void) {
  if ((prctl(PR_SVE_SET_VL, length / 8) & PR_SVE_VL_LEN_MASK) != length / 8) {
    printf("this needs vectors of %d bits\n", length);
    return 2;
  }
  signal(SIGSEGV, on_fault);
  signal(SIGILL, on_fault);
  uint64_t before = 0, after = 0;
  int faults = run(old_name, call_old, &before);
  int differs = run(new_name, call_new, &after) != faults || before != after;
  puts(differs ? "different" : "the hardware does not show it on this input");
  return differs;
}

/* Both functions, compiled at -O0 with junk in their unspecified lanes. */
__asm__(
)";

Expected<std::string> reproducerOf(const Counterexample &Shown,
                                   const Function &New,
                                   const Workspace &Folder) {
  Expected<std::string> Assembly = assemblyOf(Shown.F, New, Folder);
  if (!Assembly)
    return Assembly;
  const Difference &Found = Shown.Found;
  auto [Shift, Strays] = shiftFor(Found);
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "// For `svefold run`. At " << Found.Length << " bits, "
     << Shown.effect() << ".\n";
  for (const std::string &Line : Shown.inputs())
    OS << "//   " << Line << '\n';
  OS << Opening << "static const int length = " << Found.Length << ";\n";
  (OS << "static const char old_name[] = \"").write_escaped(Shown.OldName);
  (OS << "\", new_name[] = \"").write_escaped(Shown.NewName) << "\";\n";

  std::vector<std::string> Fields;
  auto Declare = [&](Type *Ty, size_t Count) -> raw_ostream & {
    Fields.push_back("field" + utostr(Fields.size()));
    return OS << formatv("static uint{0}_t {1}[{2}]", 8 * bytesOf(Ty),
                         Fields.back(), Count);
  };
  for (auto [Parameter, Given] : zip(Shown.F.args(), Found.Arguments)) {
    const uint64_t *Lane = Given.data();
    for (auto [Ty, Count] : fieldsOf(Parameter.getType(), Found.Length)) {
      Declare(Ty, Count) << " = {";
      for (size_t I = 0; I < Count; ++I)
        OS << formatv("{0}{1:x}", I ? ", " : "",
                      *Lane++ + (Ty->isPtrOrPtrVectorTy() ? Shift : 0));
      OS << "}; // " << Parameter.getName() << '\n';
    }
  }
  std::string Place = formatv("(void *){0:x}", Found.Place + Shift);
  size_t Lane = Found.Place;
  for (auto [Ty, Count] : fieldsOf(New.getReturnType(), Found.Length)) {
    Declare(Ty, Count) << "; // the result\n";
    if (Found.What == Difference::Result && Lane < Count)
      Place = Fields.back() + " + " + utostr(Lane);
    Lane -= Count;
  }
  Fields.push_back("0");
  bool IsValue =
      Found.What == Difference::Result || Found.What == Difference::Memory;
  OS << "static void *const fields[] = {" << join(Fields, ", ") << "};\n"
     << "static const void *const place = " << Place << ";\n"
     << "static const int place_size = "
     << (IsValue ? divideCeil(Found.Width, 8) : 0) << ";\n"
     << formatv("static const uint64_t stray = {0:x};\n",
                Strays ? Found.Place + Shift : 0)
     << "static const int stray_protection = "
     << (Found.What == Difference::Writes ? "PROT_READ" : "PROT_NONE")
     << ";\nstatic const struct byte { uint64_t address; uint8_t value; } "
        "memory[] = {";
  for (auto [Index, Byte] : enumerate(Found.Bytes))
    OS << formatv("{0}{{{1:x}, {2}},", Index % 4 ? " " : "\n  ",
                  Byte.first + Shift, unsigned(Byte.second));
  OS << "\n  {0, 0}};\n" << Closing << *Assembly << ");\n";
  return Text;
}

} // namespace svefold::verify
