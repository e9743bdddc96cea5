#include "pipeline/Skip.h"
#include "intrinsics/Changes.h"
#include "intrinsics/Target.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace svefold {

/// On a held function or a call of one: the attribute that it had to give up.
static constexpr StringLiteral Withheld = "svefold-inline";

Expected<SkipList> SkipList::create(ArrayRef<std::string> Globs) {
  SkipList List;
  List.Texts = std::make_shared<std::vector<std::string>>(Globs);
  for (StringRef Text : *List.Texts) {
    Expected<GlobPattern> Pattern = GlobPattern::create(Text.trim());
    if (!Pattern)
      return createStringError("bad pattern '" + Text +
                               "' to skip: " + toString(Pattern.takeError()));
    List.Patterns.push_back(std::move(*Pattern));
  }
  return List;
}

/// A row of llvm.global.annotations starts with the function and the text.
static bool isAnnotatedOff(const Function &F) {
  return any_of(F.users(), [&](const User *Row) {
    StringRef Text;
    return isa<ConstantStruct>(Row) && Row->getNumOperands() > 1 &&
           Row->getOperand(0) == &F &&
           getConstantStringInfo(Row->getOperand(1), Text) && Text == SkipMark;
  });
}

static SmallVector<std::string> namesOf(const Function &F) {
  // Clones, such as ThinLTO's, have a suffix.
  std::string Symbol = F.getName().split('.').first.str();
  SmallVector<std::string> Names = {F.getName().str(), Symbol};
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return Names;
  auto Take = [](char *Text) {
    std::string Copy = Text ? Text : "";
    free(Text);
    return Copy;
  };
  std::string Base = Take(Parts.getFunctionBaseName(nullptr, nullptr));
  std::string Scope = Take(Parts.getFunctionDeclContextName(nullptr, nullptr));
  std::string Full = Take(Parts.getFunctionName(nullptr, nullptr));
  Names.append({demangle(Symbol), Full, Base, Scope + "::" + Base});
  return Names;
}

bool SkipList::covers(const Function &F) const {
  return isSkipped(F) || isAnnotatedOff(F) ||
         (!Patterns.empty() && any_of(namesOf(F), [&](StringRef Name) {
           return any_of(Patterns,
                         [&](const GlobPattern &P) { return P.match(Name); });
         }));
}

bool SkipList::mayCoverAny(const Module &M) const {
  return M.getTargetTriple().isAArch64() &&
         (!Patterns.empty() || M.getNamedGlobal("llvm.global.annotations"));
}

static SmallVector<CallBase *> callsOf(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser());
        Call && Call->isCallee(&U) && Call->getCalledFunction())
      Calls.push_back(Call);
  return Calls;
}

static void hold(Function &F) {
  F.addFnAttr(SkipMark);
  // `flatten` puts the attribute on calls.
  for (CallBase *Call : callsOf(F))
    if (Call->getAttributes().hasFnAttr(Attribute::AlwaysInline)) {
      Call->removeFnAttr(Attribute::AlwaysInline);
      Call->addFnAttr(Attribute::get(F.getContext(), Withheld, "always"));
    }
  if (F.hasFnAttribute(Attribute::NoInline))
    return;
  bool Always = F.hasFnAttribute(Attribute::AlwaysInline);
  // Nothing need define such a function elsewhere, and LLVM drops its body.
  if (Always && F.hasAvailableExternallyLinkage())
    F.setLinkage(GlobalValue::InternalLinkage);
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline);
  F.addFnAttr(Withheld, Always ? "always" : "");
}

PreservedAnalyses HoldSkippedPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  if (List.mayCoverAny(M))
    for (Function &F : M)
      if (!F.isDeclaration() && !isSkipped(F) && List.covers(F)) {
        hold(F);
        Changed = true;
      }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

static bool involvesSME(const Function &F) {
  return any_of(F.getAttributes().getFnAttrs(), [](Attribute A) {
    return A.isStringAttribute() && A.getKindAsString().starts_with("aarch64_");
  });
}

static bool shouldInline(CallBase &Call, FunctionAnalysisManager &FAM) {
  Function &Callee = *Call.getCalledFunction(), &Caller = *Call.getFunction();
  if (&Caller == &Callee)
    return false;
  if (Call.getFnAttr(Withheld).getValueAsString() == "always")
    return isInlineViable(Callee).isSuccess();
  // LLVM's inliner is wrong across streaming modes, and no guard runs here.
  if (involvesSME(Caller) || involvesSME(Callee) || Caller.hasOptSize())
    return false;
  return bool(getInlineCost(
      Call, getInlineParams(), FAM.getResult<TargetIRAnalysis>(Callee),
      [&](Function &F) -> AssumptionCache & {
        return FAM.getResult<AssumptionAnalysis>(F);
      },
      [&](Function &F) -> const TargetLibraryInfo & {
        return FAM.getResult<TargetLibraryAnalysis>(F);
      }));
}

PreservedAnalyses InlineSkippedPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M) {
    if (!isSkipped(F) || F.isDeclaration())
      continue;
    Changed = true;
    if (F.hasFnAttribute(Withheld))
      F.removeFnAttr(Attribute::NoInline);
    for (CallBase *Call : callsOf(F)) {
      Function &Caller = *Call->getFunction();
      InlineFunctionInfo Info;
      if (shouldInline(*Call, FAM) &&
          InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess()) {
        // The shield must know of the code that it has gained.
        if (F.hasFnAttribute(SVEFunctionMark))
          Caller.addFnAttr(SVEFunctionMark);
        FAM.invalidate(Caller, PreservedAnalyses::none());
      }
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace svefold
