#include "pipeline/Pipeline.h"
#include "checks/Sanitize.h"
#include "checks/UnspecifiedLanes.h"
#include "combine/Combine.h"
#include "intrinsics/Changes.h"
#include "intrinsics/Target.h"
#include "intrinsics/analysis/Print.h"
#include "loops/ColdCalls.h"
#include "loops/Loops.h"
#include "loops/ScalarTails.h"
#include "lowering/Lower.h"
#include "lowering/multiversion/Multiversion.h"
#include "pipeline/Skip.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"

using namespace llvm;

namespace svefold {

namespace {
/// Runs its passes on the functions whose source has SVE code, and marks them.
struct OnSVEFunctions : PassInfoMixin<OnSVEFunctions> {
  FunctionPassManager Passes;
  /// After the vectoriser, only the mark tells.
  bool OnlyMarked = false;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &AM) {
    if (!F.hasFnAttribute(SVEFunctionMark)) {
      if (OnlyMarked || !hasSVECode(*F.getParent()) || !usesSVE(F))
        return PreservedAnalyses::all();
      F.addFnAttr(SVEFunctionMark);
    }
    return isSkipped(F) ? PreservedAnalyses::all() : Passes.run(F, AM);
  }
  static StringRef name() { return "svefold"; }
  static bool isRequired() { return true; }
};

/// Spares other modules a visit to each function.
struct OnSVEModules : PassInfoMixin<OnSVEModules> {
  ModulePassManager Passes;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    return hasSVECode(M) ? Passes.run(M, AM) : PreservedAnalyses::all();
  }
  static StringRef name() { return "svefold"; }
  static bool isRequired() { return true; }
};
} // namespace

static Expected<RuleFilter> tryFilterOf(Options Opts) {
  erase_if(Opts.Disable,
           [](StringRef Name) { return Name.starts_with(WorkaroundPrefix); });
  return RuleFilter::create(Opts, TransformNames);
}

Error validate(const Options &Opts) {
  if (Error Invalid = checkVectorLengths(Opts.Multiversion))
    return Invalid;
  if (Error Invalid = chooseWorkarounds(Opts.Disable).takeError())
    return Invalid;
  if (Error Invalid = SkipList::create(Opts.Skip).takeError())
    return Invalid;
  return tryFilterOf(Opts).takeError();
}

static RuleFilter filterOf(const Options &Opts) {
  // Only a file of rules that changes after validate() can fail here.
  return ExitOnError("svefold: error: ")(tryFilterOf(Opts));
}

Shield shieldOf(const Options &Opts, PassInstrumentationCallbacks *Callbacks) {
  return {cantFail(chooseWorkarounds(Opts.Disable)), Guards(Callbacks)};
}

void addDebuggingPasses(ModulePassManager &MPM, const Options &Opts) {
  if (Opts.ScrambleInactive)
    MPM.addPass(ScramblePass());
}

void addSkippingPasses(ModulePassManager &MPM, const Options &Opts) {
  MPM.addPass(HoldSkippedPass(cantFail(SkipList::create(Opts.Skip))));
}

void addSourcePasses(ModulePassManager &MPM, const Options &Opts) {
  MPM.addPass(RequestVersionsPass(Opts.Multiversion));
}

void addWarningPasses(ModulePassManager &MPM) {
  MPM.addPass(WarnOfUnspecifiedLanesPass());
}

void addVersioningPasses(ModulePassManager &MPM, FunctionPassManager Simplify) {
  MPM.addPass(CloneVersionsPass(std::move(Simplify)));
}

static FunctionPassManager lateFolds(const Options &Opts) {
  FunctionPassManager Passes;
  Passes.addPass(CombinePass(filterOf(Opts)));
  Passes.addPass(LowerPass(Opts.Lower, LowerPass::Late));
  return Passes;
}

/// The other modes want generic IR, which a chosen instruction is far from.
static bool selectsInstructions(const Options &Opts) {
  return Opts.Lower == Lowering::Profitable || Opts.Lower == Lowering::None;
}

static FunctionPassManager closingFolds(const Options &Opts) {
  FunctionPassManager Passes;
  bool Selects = selectsInstructions(Opts);
  if (Selects)
    Passes.addPass(CombinePass(filterOf(Opts)));
  Passes.addPass(FinishLoopsPass(Selects, {Opts, LoopsGroup}));
  if (Selects)
    Passes.addPass(SelectPass(filterOf(Opts)));
  Passes.addPass(LowerPass(Opts.Lower, LowerPass::Last));
  return Passes;
}

static LoopsPass loopsPass(const Options &Opts, bool KeepSmall) {
  FunctionPassManager Finish;
  Finish.addPass(InstCombinePass());
  Finish.addPass(closingFolds(Opts));
  Finish.addPass(UnshieldFunctionPass(shieldOf(Opts, nullptr).Active));
  return LoopsPass({Opts.Search, KeepSmall, {Opts, LoopsGroup}},
                   lateFolds(Opts), std::move(Finish));
}

void addOpeningPasses(ModulePassManager &MPM, const Shield &Kept) {
  MPM.addPass(ShieldPass{Kept});
}

void addPeepholePasses(FunctionPassManager &FPM, const Options &Opts) {
  OnSVEFunctions Stage;
  Stage.Passes.addPass(CombinePass(filterOf(Opts)));
  Stage.Passes.addPass(LowerPass(Opts.Lower, LowerPass::Early));
  FPM.addPass(std::move(Stage));
}

void addLatePasses(FunctionPassManager &FPM, const Options &Opts,
                   OptimizationLevel Level) {
  OnSVEFunctions Stage;
  Stage.Passes.addPass(CombinePass(filterOf(Opts)));
  if (selectsInstructions(Opts))
    Stage.Passes.addPass(IdiomsPass(filterOf(Opts)));
  if (!is_contained(Opts.Disable, LoopsGroup) &&
      (Opts.Only.empty() || is_contained(Opts.Only, LoopsGroup) ||
       Transforms(Opts, LoopsGroup).any()))
    Stage.Passes.addPass(loopsPass(Opts, Level.isOptimizingForSize()));
  Stage.Passes.addPass(lateFolds(Opts));
  Stage.Passes.addPass(KeepScalarTailsPass());
  FPM.addPass(std::move(Stage));
}

void addClosingPasses(ModulePassManager &MPM, const Options &Opts,
                      UnshieldPass Unshield) {
  OnSVEFunctions Stage;
  Stage.OnlyMarked = true;
  Stage.Passes.addPass(closingFolds(Opts));

  OnSVEModules Whole;
  Whole.Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Stage)));
  if (selectsInstructions(Opts) &&
      Transforms(Opts, LoopsGroup).has(Transform::ColdCalls))
    Whole.Passes.addPass(ColdCallsPass());
  MPM.addPass(std::move(Whole));
  if (Unshield.Before != UnshieldPass::Link)
    MPM.addPass(InlineSkippedPass());
  MPM.addPass(std::move(Unshield));
  MPM.addPass(DispatchVersionsPass());
}

void addSanitizerPasses(ModulePassManager &MPM) {
  MPM.addPass(ExposeAccessesPass());
}

/// In the order of the Lowering enumeration.
static constexpr StringLiteral LoweringNames[] = {"profitable", "none", "all",
                                                  "vp"};

/// Applies parameters such as `only=float;only=strength;disable=fmul_one`, or a
/// lowering mode. A comma would end the pass, so lists repeat their key.
static Expected<Options> withParameters(Options Opts, StringRef Parameters) {
  for (StringRef Parameter : split(Parameters, ';')) {
    auto [Key, Value] = Parameter.split('=');
    const auto *Mode = find(LoweringNames, Parameter);
    if (Key == "only" || Key == "disable")
      (Key == "only" ? Opts.Only : Opts.Disable).push_back(Value.str());
    else if (Mode != std::end(LoweringNames))
      Opts.Lower = Lowering(Mode - std::begin(LoweringNames));
    else if (!Parameter.empty())
      return createStringError("unknown pass parameter '" + Parameter + "'");
  }
  if (Error Invalid = validate(Opts))
    return Invalid;
  return Opts;
}

template <class Pass>
static bool addIfNamed(StringRef Text, FunctionPassManager &FPM) {
  if (Text == Pass::name())
    FPM.addPass(Pass());
  return Text == Pass::name();
}

bool parsePass(StringRef Text, FunctionPassManager &FPM, const Options &Opts) {
  if (addIfNamed<PrintOperationsPass>(Text, FPM) ||
      addIfNamed<PrintAccessesPass>(Text, FPM) ||
      addIfNamed<PrintPredicatesPass>(Text, FPM) ||
      addIfNamed<PrintPlansPass>(Text, FPM))
    return true;
  auto [Name, Parameters] = Text.split('<');
  if (!Name.starts_with("svefold-"))
    return false;
  // A parsing callback has no way to return an error.
  Options Given = ExitOnError("svefold: error: ")(
      withParameters(Opts, Parameters.rtrim('>')));
  UnlessSkipped Stage(cantFail(SkipList::create(Given.Skip)));
  if (Name == LowerPass::name())
    Stage.Passes.addPass(LowerPass(Given.Lower));
  else if (Name == CombinePass::name())
    Stage.Passes.addPass(CombinePass(filterOf(Given)));
  else if (Name == IdiomsPass::name())
    Stage.Passes.addPass(IdiomsPass(filterOf(Given)));
  else if (Name == SelectPass::name())
    Stage.Passes.addPass(SelectPass(filterOf(Given)));
  else if (Name == LoopsPass::name())
    Stage.Passes.addPass(loopsPass(Given, /*KeepSmall=*/false));
  else if (Name == FinishLoopsPass::name())
    Stage.Passes.addPass(
        FinishLoopsPass(/*AddsIntrinsics=*/true, {Given, LoopsGroup}));
  else
    return false;
  FPM.addPass(std::move(Stage));
  return true;
}

bool parsePass(StringRef Text, ModulePassManager &MPM, const Shield &Kept) {
  if (Text == ShieldPass::name())
    addOpeningPasses(MPM, Kept);
  else if (Text == GuardsPass::name())
    MPM.addPass(GuardsPass{Kept});
  else if (Text == UnshieldPass::name())
    MPM.addPass(UnshieldPass{Kept});
  else
    return false;
  return true;
}

} // namespace svefold
