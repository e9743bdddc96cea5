// The file in which `svefold prove` leaves a user's rules: JSON that names each
// row and primitive, so that it outlives changes to the table.

#ifndef SVEFOLD_COMBINE_RULEFILE_H
#define SVEFOLD_COMBINE_RULEFILE_H

#include "combine/Rules.h"
#include "llvm/Support/JSON.h"
#include <deque>

namespace svefold {

class RuleFile {
public:
  /// Fails, with the cause, on a file that is damaged or of a newer format.
  static llvm::Expected<std::unique_ptr<RuleFile>> load(llvm::StringRef Path);
  /// From the objects that a file lists under `rules`.
  static llvm::Expected<std::unique_ptr<RuleFile>> create(llvm::json::Array);
  /// The text of the file that lists \p Entries.
  static std::string format(const llvm::json::Array &Entries);

  llvm::ArrayRef<Rule> rules() const { return Rules; }
  /// The status that the prover gave one of rules().
  llvm::StringRef proofOf(const Rule &R) const;

private:
  llvm::Error add(const llvm::json::Object &Entry);

  /// The rules point into these.
  llvm::json::Array Entries;
  std::deque<std::vector<Term>> Terms;
  std::vector<Rule> Rules;
};

} // namespace svefold

#endif
