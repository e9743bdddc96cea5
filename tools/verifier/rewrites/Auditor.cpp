#include "tools/verifier/rewrites/Auditor.h"
#include "intrinsics/Target.h"
#include "tools/verifier/Behaviour.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace svefold::verify {

/// The windows that are tried, smallest first.
static constexpr Reach Windows[] = {{1, 0, 0},   {4, 0, 0}, {4, 24, 0},
                                    {8, 0, 0},   {6, 0, 6}, {12, 48, 0},
                                    {12, 24, 48}};
/// A window that is proved up to this length counts as bounded.
static constexpr unsigned LeastBoundedLength = 256;

Auditor::Auditor(Question Q, std::function<void(const Finding &)> Report)
    : Q(std::move(Q)), Report(std::move(Report)) {
  this->Q.TrustsAnnotations = true;
  Current = this;
}

Auditor::~Auditor() { Current = nullptr; }

Verdict Auditor::check(const Excerpt &Code, bool IsWhole, double Seconds) {
  std::string Text;
  raw_string_ostream(Text) << *Code.Before->getParent() << IsWhole;
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Text));
  auto [Found, IsNew] = Known.try_emplace({Hash.low64, Hash.high64});
  Verdict &Made = Found->second;
  if (!IsNew)
    return Made;

  Question Own = Q;
  Own.Refutes = IsWhole;
  Own.Seconds = Seconds;
  Made = Judge.check(*Code.Before, *Code.After, Own);
  if (Made.Result == Outcome::Undecided &&
      is_contained(Made.Lengths, LeastBoundedLength) &&
      Made.Lengths.front() == Q.Lengths.front()) {
    Made.Result = Outcome::Bounded;
    if (Made.Bound.empty())
      Made.Bound =
          formatv("lengths of {0:$[, ]} bits", iterator_range(Made.Lengths));
  }
  return Made;
}

void Auditor::replaces(const Replacement &R) {
  Function &F = *R.Old.getFunction();
  Deadline End(Q.Seconds);
  Verdict Made{Outcome::Undecided};
  for (Reach Far : Windows)
    if (Excerpt Near(*F.getParent());
        Made.Result > Outcome::Bounded && Near.takeWindow(R, Far))
      Made = check(Near, /*IsWhole=*/false, End.left() / 2);
  if (Made.Result > Outcome::Bounded) {
    Excerpt Whole(*F.getParent());
    Whole.takeWhole(R);
    Made = check(Whole, /*IsWhole=*/true, End.left());
  }
  Report({R.Name, F, R.Old.getDebugLoc(), Made});
}

/// Where the first loop of \p F starts, or else the function.
static DebugLoc placeOf(const Function &F) {
  DominatorTree Dominators(const_cast<Function &>(F));
  LoopInfo Loops(Dominators);
  for (Loop *L : Loops.getLoopsInPreorder())
    if (DebugLoc Start = L->getStartLoc())
      return Start;
  DISubprogram *Scope = F.getSubprogram();
  return Scope ? DILocation::get(F.getContext(), Scope->getLine(), 0, Scope)
               : nullptr;
}

void Auditor::watchPasses(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [this](StringRef Pass, Any Unit) {
        auto *F = any_cast<const Function *>(&Unit);
        std::unique_ptr<Excerpt> &Code = Running.emplace_back();
        if (!F || !Pass.starts_with("svefold-") || !usesSVE(**F) ||
            is_contained({"svefold-combine", "svefold-select", "svefold-lower"},
                         Pass))
          return;
        Code = std::make_unique<Excerpt>(*(*F)->getParent());
        Code->Before = Code->copy(**F);
      });
  Callbacks.registerAfterPassInvalidatedCallback(
      [this](StringRef, const PreservedAnalyses &) { Running.pop_back(); });
  Callbacks.registerAfterPassCallback([this](StringRef Pass, Any Unit,
                                             const PreservedAnalyses &) {
    std::unique_ptr<Excerpt> Code = std::move(Running.back());
    Running.pop_back();
    if (!Code)
      return;
    const Function &F = *any_cast<const Function *>(Unit);
    Code->After = Code->copy(F);
    if (!Code->isUnchanged())
      Report({Pass, F, placeOf(F), check(*Code, /*IsWhole=*/true, Q.Seconds)});
  });
}

} // namespace svefold::verify
