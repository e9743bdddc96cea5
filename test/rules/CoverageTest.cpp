// Each rule fires in the real passes, on code written from its pattern, and
// changes no lane that can be observed. Each fold has a lit test.

#include "combine/Combine.h"
#include "test/rules/Interpreter.h"
#include "test/rules/PatternFunction.h"
#include "tools/prover/Prove.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace svefold {
namespace {

struct RemarkCounter : DiagnosticHandler {
  explicit RemarkCounter(unsigned &Count) : Count(Count) {}
  bool isAnyRemarkEnabled() const override { return true; }
  bool isPassedOptRemarkEnabled(StringRef) const override { return true; }
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    Count += isa<OptimizationRemark>(Info);
    return true;
  }
  unsigned &Count;
};

class Coverage : public testing::TestWithParam<const Rule *> {
protected:
  Coverage() {
    M.setTargetTriple(Triple("aarch64-linux-gnu"));
    Context.setDiagnosticHandler(std::make_unique<RemarkCounter>(Rewrites));
    Builder.registerFunctionAnalyses(Analyses);
    Builder.registerModuleAnalyses(ModuleAnalyses);
    Analyses.registerPass(
        [&] { return ModuleAnalysisManagerFunctionProxy(ModuleAnalyses); });
  }

  void advance(const Claim &C, Sample &Witness);
  void check(CombinePass &Pass, const Claim &C, PatternFunction Before);
  void compare(const Claim &C, PatternFunction Before, const Function &After);
  bool isSame(uint64_t A, uint64_t B, Type *Ty) const;

  const Rule &R = *GetParam();
  LLVMContext Context;
  Module M{"patterns", Context};
  PassBuilder Builder;
  ModuleAnalysisManager ModuleAnalyses;
  FunctionAnalysisManager Analyses;
  Sampler Random;
  unsigned Rewrites = 0;
};

/// Moves to other inputs that meet the assumptions, if some are near.
void Coverage::advance(const Claim &C, Sample &Witness) {
  for (unsigned Try = 0; Try < 32; ++Try)
    if (Sample Next = Random.next(C, Witness); meetsAssumptions(C, Next)) {
      Witness = Next;
      return;
    }
}

bool Coverage::isSame(uint64_t A, uint64_t B, Type *Ty) const {
  if (A == B || !Ty->isFPOrFPVectorTy())
    return A == B;
  Constant *X = constantOf(Ty, A), *Y = constantOf(Ty, B);
  return (X->isNaN() && Y->isNaN()) ||
         (R.FastMath & FastMathFlags::NoSignedZeros && X->isZeroValue() &&
          Y->isZeroValue());
}

void Coverage::compare(const Claim &C, PatternFunction Before,
                       const Function &After) {
  // At least 16 lanes, so that both predicates take each value.
  unsigned VScale = std::max(2U, 16 / lanesPerGranule(C.At));
  SmallVector<LaneValues, 8> Arguments;
  for (const Argument &Parameter : After.args()) {
    Type *Ty = Parameter.getType();
    LaneValues &Given =
        Arguments.emplace_back(std::max(1U, lanesPerGranule(Ty) * VScale));
    for (Lane &L : Given)
      L = Random.lane(Ty);
  }
  LaneValues Old = interpret(*Before.F, Arguments, VScale);
  LaneValues New = interpret(After, Arguments, VScale);
  for (size_t I = 0; I < std::max(Old.size(), New.size()); ++I) {
    Lane Wanted = laneAt(Old, I), Got = laneAt(New, I);
    bool MayRound =
        C.OverReals && (!Before.IsGoverned || Arguments[0][I] == 1U);
    if (!Wanted || MayRound ||
        (Got && isSame(*Wanted, *Got, After.getReturnType())))
      continue;
    std::string Inputs;
    for (const LaneValues &Given : Arguments)
      Inputs += " " + utohexstr(*Given[I % Given.size()]);
    FAIL() << "lane " << I << " of" << Inputs << " was " << utohexstr(*Wanted)
           << ", is " << (Got ? utohexstr(*Got) : "undefined") << "\n"
           << to_string(*Before.F) << to_string(After);
  }
}

void Coverage::check(CombinePass &Pass, const Claim &C,
                     PatternFunction Before) {
  ValueToValueMapTy Map;
  Function &After = *CloneFunction(Before.F, Map);
  unsigned Earlier = Rewrites;
  Pass.run(After, Analyses);
  Analyses.clear();
  if (Rewrites != Earlier) {
    ASSERT_FALSE(verifyFunction(After, &errs())) << to_string(After);
    compare(C, Before, After);
  }
  After.eraseFromParent();
  Before.F->eraseFromParent();
}

TEST_P(Coverage, FiresAndKeepsEachLane) {
  Options Alone;
  Alone.Only = {R.Info.Name.str()};
  CombinePass Pass(cantFail(RuleFilter::create(Alone)), R.When);
  Subject Typings = subjectOf(R, Context);
  std::vector<std::optional<Sample>> Witnesses;
  for (const Claim &C : Typings.Claims)
    Witnesses.push_back(findWitness(C));

  // Some constants cost too much to be worth a rewrite, so others are tried.
  constexpr uint64_t FreeBits[] = {15, 1, 0};
  for (unsigned Round = 0; Round < 24 && !Rewrites; ++Round)
    for (auto [C, Witness] : zip(Typings.Claims, Witnesses))
      for (Style How :
           {Style::AllTrue, Style::Unknown, Style::Merging, Style::Zeroing,
            Style::Generic, Style::Mixed, Style::Mixed, Style::Mixed}) {
        if (!Witness || HasFailure())
          continue;
        advance(C, *Witness);
        check(
            Pass, C,
            writePattern(M, R, C, *Witness, How, FreeBits[Round % 3], Random));
      }
  EXPECT_NE(Rewrites, 0U) << "it never fires: " << R.Info.Pattern.str();
}

std::vector<const Rule *> eachRule() {
  auto All = make_pointer_range(rules());
  return {All.begin(), All.end()};
}

INSTANTIATE_TEST_SUITE_P(Rules, Coverage, testing::ValuesIn(eachRule()),
                         [](const auto &Test) {
                           return Test.param->Info.Name.str();
                         });

/// The words that the lit tests expect to see, such as a remark's rule.
StringSet<> expectedWords() {
  StringSet<> Words;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator It(SVEFOLD_LIT_TESTS, Failure),
       End;
       It != End && !Failure; It.increment(Failure)) {
    auto File = MemoryBuffer::getFile(It->path());
    if (!File)
      continue;
    for (StringRef Line : split((*File)->getBuffer(), '\n')) {
      auto [Directive, Expected] = Line.ltrim("/;# ").split(": ");
      if (Directive != Directive.upper() || Directive.ends_with("-NOT") ||
          Directive.empty() || Directive == "RUN")
        continue;
      SmallVector<StringRef> Parts;
      SplitString(Expected, Parts, " :{}()'\",|");
      Words.insert_range(Parts);
    }
  }
  return Words;
}

TEST(FoldCoverage, EachFoldIsExpectedByALitTest) {

  StringSet<> Words = expectedWords();
  std::string Missing;
  for (const Fold &F : folds())
    if (!Words.contains(F.Info.Name))
      Missing += " " + F.Info.Name.str();
  EXPECT_EQ(Missing, "") << "no lit test expects a remark of these folds";
}

} // namespace
} // namespace svefold
