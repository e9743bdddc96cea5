// Reads a user's rules from TableGen, at run time.

#ifndef SVEFOLD_TOOLS_PROVER_USERRULES_H
#define SVEFOLD_TOOLS_PROVER_USERRULES_H

#include "llvm/Support/JSON.h"
#include "llvm/Support/SMLoc.h"

namespace svefold {

struct UserRule {
  /// As a RuleFile lists it, without its proof.
  llvm::json::Object Entry;
  llvm::SMLoc Where;
};

/// The rules in the file \p Path, whose content is \p Text. TableGen cannot
/// return from an error, so one ends the process as failAt does.
std::vector<UserRule> readUserRules(llvm::StringRef Path, llvm::StringRef Text);

/// Prints an error with its source line, and exits with status 2.
[[noreturn]] void failAt(llvm::SMLoc Where, const llvm::Twine &Message);
/// `FILE:LINE`.
std::string placeOf(llvm::SMLoc Where);

} // namespace svefold

#endif
