// The catalogue of rewrites: TableGen rules (rules/Rule.td) and C++ folds.

#ifndef SVEFOLD_COMBINE_RULES_H
#define SVEFOLD_COMBINE_RULES_H

#include "intrinsics/Table.h"
#include "svefold/Options.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Error.h"

namespace svefold {

class RuleFile;
struct Site;

enum class Stage : uint8_t {
  Combine,
  /// After LLVM's last simplification, which would undo it or be blind past it.
  Select,
  /// Once, after inlining, while `_x` operations still have their predicates.
  Idioms,
};

struct RuleInfo {
  llvm::StringRef Name, Group, Pattern;
  bool Opinionated = false;
  /// The name that it shares with other rules, in remarks and switches.
  llvm::StringRef Family = {};

  llvm::StringRef reportedName() const {
    return Family.empty() ? Name : Family;
  }
};

struct Rule {
  RuleInfo Info;
  const Term *Pattern, *Result, *Condition;
  unsigned NumVariables;
  /// A mask of FastMathFlags.
  unsigned FastMath;
  Stage When;

  /// Whether its pattern looks into an operand's own operation.
  bool absorbs() const;
};

/// A rewrite written in C++.
struct Fold {
  RuleInfo Info;
  /// Returns what replaces the site's instruction, or null. It may only add
  /// code, through the site's builder; the driver removes that again if the
  /// rewrite is refused.
  llvm::Value *(*Apply)(Site &);
  Stage When = Stage::Combine;
  /// If it holds no algebra of its own, the proved properties of rows that it
  /// applies (docs/proofs.md), separated by spaces.
  llvm::StringRef DerivedFrom = {};
};

llvm::ArrayRef<Rule> rules();
/// The rules whose pattern starts with \p Root, in order.
llvm::ArrayRef<const Rule *> rulesFor(RowId Root);
llvm::ArrayRef<Fold> folds();
/// The folds of one stage, in the order in which they are tried.
llvm::ArrayRef<Fold> folds(Stage When);

/// The name that switches svefold-loops as if it were a group of rules.
constexpr llvm::StringLiteral LoopsGroup = "loops";

/// The rewrites that `-svefold-disable` and `-svefold-only` leave on, among
/// those that are built in and those that `-svefold-rules` adds.
class RuleFilter {
public:
  /// Fails on a name that is neither a rule nor a group nor in \p Others, and
  /// on a bad file.
  static llvm::Expected<RuleFilter>
  create(const Options &Opts, llvm::ArrayRef<llvm::StringLiteral> Others = {});
  bool allows(const RuleInfo &Info) const { return !Off.contains(&Info); }

  bool allowsAll() const { return Off.empty(); }

  /// The loaded rules that start with \p Root, then the built-in ones.
  llvm::ArrayRef<const Rule *> rulesFor(RowId Root) const;

  std::vector<std::shared_ptr<const RuleFile>> Files;

private:
  llvm::Error load(llvm::ArrayRef<std::string> Paths);

  llvm::DenseMap<unsigned, std::vector<const Rule *>> Extended;
  llvm::DenseSet<const RuleInfo *> Off;
};

} // namespace svefold

#endif
