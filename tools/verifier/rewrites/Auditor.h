// Checks each step that SVEFold takes, while its passes run.

#ifndef SVEFOLD_TOOLS_VERIFIER_REWRITES_AUDITOR_H
#define SVEFOLD_TOOLS_VERIFIER_REWRITES_AUDITOR_H

#include "tools/verifier/Verify.h"
#include "tools/verifier/rewrites/Window.h"
#include "llvm/IR/PassInstrumentation.h"

namespace svefold::verify {

struct Finding {
  /// The rule, the fold or the pass.
  llvm::StringRef Name;
  const llvm::Function &In;
  llvm::DebugLoc Where;
  const Verdict &Judged;
};

class Auditor : ChangeListener {
public:
  /// It listens for as long as it lives. \p Q holds for each step.
  Auditor(Question Q, std::function<void(const Finding &)> Report);
  ~Auditor() override;
  /// Also checks, as a whole, each pass that does not work by rewrites.
  void watchPasses(llvm::PassInstrumentationCallbacks &Callbacks);

private:
  void replaces(const Replacement &R) override;
  Verdict check(const Excerpt &Code, bool IsWhole, double Seconds);

  Question Q;
  std::function<void(const Finding &)> Report;
  Checker Judge;
  /// By the hash of the code's text.
  std::map<std::pair<uint64_t, uint64_t>, Verdict> Known;
  /// For each pass that is running, its function as it was; null for others.
  std::vector<std::unique_ptr<Excerpt>> Running;
};

} // namespace svefold::verify

#endif
