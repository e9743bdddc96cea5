// Compiles each defined intrinsic alone, as clang would call it, with and
// without the plugin. No case may take more instructions with it, unless
// constants let it lose a slow one.

#include "test/differential/Bench.h"
#include "test/differential/Cases.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace svefold;

static cl::opt<std::string>
    Only("only", cl::desc("A pattern for intrinsics' names"), cl::init("."));
static cl::opt<bool>
    BaseSVE("base-sve",
            cl::desc("Leave out SVE2 where a row does not need it"));

static cl::opt<std::string>
    Lower("lower",
          cl::desc("Only check that this -svefold-lower mode compiles"));
static cl::list<int> Constants(
    "constants", cl::CommaSeparated,
    cl::desc(
        "Values for the last data operands, which are otherwise variables"));

namespace {
/// The ACLE's `_z` and `_x` forms of a merging intrinsic differ in what it
/// keeps.
enum class Keeps { Argument, Zero, Undefined };

struct Variation {
  const Case *Of;
  bool AllTrue;
  Keeps Kept;

  std::string name() const {
    static constexpr const char *Suffixes[] = {"", ", _z", ", _x"};
    return Of->name() + Suffixes[unsigned(Kept)] +
           (AllTrue ? ", all-true" : "");
  }
};

using Listing = SmallVector<std::string, 4>;
} // namespace

static std::vector<Variation> variationsOf(ArrayRef<Case> Cases) {
  std::vector<Variation> All;
  for (const Case &C : Cases)
    for (bool AllTrue : {false, true}) {
      if (AllTrue && none_of(C.Signature->params(), isPredicate))
        continue;
      All.push_back({&C, AllTrue, Keeps::Argument});
      if (C.Use->Inactive == InactiveLanes::Kept)
        All.push_back({&C, AllTrue, Keeps::Zero});
      if (C.Use->Layout.contains('i'))
        All.push_back({&C, AllTrue, Keeps::Undefined});
    }
  return All;
}

static Value *castPredicate(IRBuilderBase &B, Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  return B.CreateIntrinsic(To,
                           lanesPerGranule(To) == 16
                               ? Intrinsic::aarch64_sve_convert_to_svbool
                               : Intrinsic::aarch64_sve_convert_from_svbool,
                           V);
}

static void define(Module &M, const Variation &V, const Twine &Name) {
  const Case &C = *V.Of;
  IRBuilder<> B(M.getContext());
  auto InSource = [&](Type *Ty) -> Type * {
    return isPredicate(Ty) ? vectorOf(B.getInt1Ty(), 16) : Ty;
  };
  Function *F = newFunction(
      M,
      FunctionType::get(
          InSource(C.Signature->getReturnType()),
          SmallVector<Type *>(map_range(C.Signature->params(), InSource)),
          false),
      Name, C.features() + (BaseSVE ? "" : ",+sve2"));
  B.SetInsertPoint(&F->front());

  SmallVector<Value *, 6> Args;
  Value *Predicate = nullptr;
  for (auto [Given, Ty] : zip(F->args(), C.Signature->params())) {
    constexpr unsigned AllLanes = 31;
    bool Governs = isPredicate(Ty) && !Predicate;
    Value *Arg = &Given;
    if (Governs && V.AllTrue)
      Arg = castPredicate(B,
                          B.CreateIntrinsic(Ty, Intrinsic::aarch64_sve_ptrue,
                                            B.getInt32(AllLanes)),
                          Given.getType());
    Args.push_back(castPredicate(B, Arg, Ty));
    if (Governs)
      Predicate = Args.back();
  }
  ArrayRef<int> Unused = Constants;
  for (auto [Arg, Immediate] : reverse(zip(Args, C.Immediates))) {
    Type *Ty = Arg->getType();
    if (Unused.empty() || Immediate || isPredicate(Ty) || Ty->isPointerTy())
      continue;
    int Number = Unused.consume_back();
    Arg = Ty->isFPOrFPVectorTy() ? ConstantFP::get(Ty, Number)
                                 : ConstantInt::getSigned(Ty, Number);
  }
  if (V.Kept != Keeps::Argument) {
    Value *&Kept = Args[C.Use->keptArgument()];
    Value *Zero = Constant::getNullValue(Kept->getType());
    if (V.Kept == Keeps::Undefined)
      Kept = UndefValue::get(Kept->getType());
    else if (C.Use->Layout.starts_with("p"))
      Kept = B.CreateSelect(Predicate, Kept, Zero);
    else
      Kept = Zero;
  }
  Value *Result = C.call(B, Args);
  B.CreateRet(Result->getType()->isVoidTy()
                  ? nullptr
                  : castPredicate(B, Result, F->getReturnType()));
}

/// The instructions of each function of \p M. One that crashes llc has none.
static StringMap<Listing> assemble(const Bench &Tools, Module &M) {
  SmallVector<std::string> Crashes;
  Tools.compile(M, {"-O2", "-asm-verbose=false"}, "out.s",
                [&](Function &F) { Crashes.push_back(F.getName().str()); });
  StringMap<Listing> Listings;
  std::string Assembly = Tools.read("out.s");
  StringRef Current;
  for (StringRef Line : split(Assembly, '\n'))
    if (Line.starts_with("case") && Line.consume_back(":"))
      Current = Line;
    else if (Line.consume_front("\t") && !Line.starts_with("."))
      Listings[Current].push_back(join(split(Line, '\t'), " "));
  for (const std::string &Name : Crashes)
    Listings.erase(Name);
  return Listings;
}

static std::vector<std::pair<Regex, unsigned>> readWeights() {
  std::unique_ptr<MemoryBuffer> File = ExitOnError(SVEFOLD_WEIGHTS ": ")(
      errorOrToExpected(MemoryBuffer::getFile(SVEFOLD_WEIGHTS)));
  std::vector<std::pair<Regex, unsigned>> Weights;
  for (line_iterator Line(*File, true, '#'); !Line.is_at_end(); ++Line) {
    auto [Weight, Pattern] = Line->rtrim().split(' ');
    Weights.emplace_back(Regex(("^" + Pattern).str()), std::stoi(Weight.str()));
  }
  return Weights;
}

/// Those that are worth several others, by the gauntlet's weights.
static size_t slowInstructions(const Listing &Code) {
  constexpr unsigned SlowWeight = 4;
  static const auto Weights = readWeights();
  return count_if(Code, [](StringRef Line) {
    for (const auto &[Pattern, Weight] : Weights)
      if (Pattern.match(Line))
        return Weight >= SlowWeight;
    return false;
  });
}

/// Removes the functions that are the same in both, to save compiling them.
static void dropCommonFunctions(Module &One, Module &Other) {
  ModuleSlotTracker Slots(&One), OtherSlots(&Other);
  auto TextOf = [](const Function &F, ModuleSlotTracker &Names) {
    std::string Text;
    raw_string_ostream Stream(Text);
    for (const Instruction &I : instructions(F))
      I.print(Stream, Names);
    return Text;
  };
  SmallVector<Function *> Common;
  for (Function &F : One)
    if (Function *Twin = Other.getFunction(F.getName());
        !F.isDeclaration() && TextOf(F, Slots) == TextOf(*Twin, OtherSlots))
      Common.append({&F, Twin});
  for (Function *F : Common)
    F->eraseFromParent();
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::ParseCommandLineOptions(Argc, Argv);
  LLVMContext Context;
  std::vector<Case> Cases = allCases(Context, Regex(Only), Sampling::One);
  std::vector<Variation> Variations = variationsOf(Cases);
  std::unique_ptr<Module> Source = newModule(Context);
  for (auto [Index, V] : enumerate(Variations))
    define(*Source, V, functionName(Index));

  Bench Tools;
  if (!Lower.empty()) {
    unsigned Crashes = 0;
    Tools.compile(
        *Tools.optimise(*Source, true, {"-O2", "-svefold-lower=" + Lower}),
        {"-O2"}, "out.s", [&](Function &F) {
          outs() << "CRASH " << Variations[caseNumber(F)].name() << '\n';
          ++Crashes;
        });
    outs() << formatv("{0} cases: {1} crash llc\n", Variations.size(), Crashes);
    return Crashes != 0;
  }
  std::unique_ptr<Module> Plain = Tools.optimise(*Source, false, {"-O2"});
  std::unique_ptr<Module> Folded = Tools.optimise(*Source, true, {"-O2"});
  dropCommonFunctions(*Plain, *Folded);
  StringMap<Listing> Stock = assemble(Tools, *Plain),
                     Ours = assemble(Tools, *Folded);
  unsigned Better = 0, Worse = 0;
  for (auto [Index, V] : enumerate(Variations)) {
    std::string Name = functionName(Index);
    if (!Folded->getFunction(Name))
      continue;
    const Listing &Before = Stock[Name], &After = Ours[Name];
    // Stock takes an all-true eorv for zero, which is short but wrong.
    bool StockIsWrong = V.Of->Use->Of == RowId::EorV && V.AllTrue;
    if (StockIsWrong && !After.empty()) {
      ++Better;
    } else if (After.empty() ||
               (After.size() > Before.size() && !Before.empty() &&
                (Constants.empty() ||
                 slowInstructions(After) >= slowInstructions(Before)))) {
      ++Worse;
      outs() << "WORSE " << V.name() << "\n  stock:   " << join(Before, "; ")
             << "\n  SVEFold: "
             << (After.empty() ? "crashes llc" : join(After, "; ")) << '\n';
    } else if (After.size() != Before.size()) {
      ++Better;
    }
  }
  outs() << formatv("{0} cases: {1} better, {2} equal, {3} worse\n",
                    Variations.size(), Better,
                    Variations.size() - Better - Worse, Worse);
  return Worse || Variations.empty();
}
