// What a rule or a row asserts, at one typing, as a program.

#ifndef SVEFOLD_TOOLS_PROVER_CLAIM_H
#define SVEFOLD_TOOLS_PROVER_CLAIM_H

#include "combine/Rules.h"
#include "intrinsics/Program.h"
#include <optional>
#include <string>
#include <vector>

namespace svefold {

/// If each lane of each assumption is true, then in each lane where Source is
/// defined, Target is defined too and each goal is true.
struct Claim {
  /// A row applied to earlier steps.
  struct Use {
    const Row *Kind;
    unsigned Result;
    llvm::SmallVector<unsigned, 4> Operands;
    bool InPattern;
  };

  Program P;
  /// The inputs' names. They are the first steps; an `imm` is a scalar.
  llvm::SmallVector<std::string, 4> Names;
  llvm::SmallVector<bool, 4> IsConstant;
  llvm::SmallVector<Use, 4> Uses;
  std::optional<unsigned> Source;
  unsigned Target = 0;
  llvm::SmallVector<unsigned, 2> Assumptions, Goals;
  /// The type of the root row, which names the claim in reports.
  llvm::Type *At = nullptr;
  /// Its flags allow other rounding, so it need only hold for real numbers.
  bool OverReals = false;
  /// The mask of FastMathFlags that its rule requires.
  unsigned FastMath = 0;

  /// Which steps the claim depends on.
  std::vector<bool> liveSteps() const;
  /// Whether one lane stands for all.
  bool isLaneWise() const;
  /// Whether input \p Index must be considered as poison too.
  bool mayBePoison(unsigned Index) const;
};

/// Adds the goal that two steps have the same bits. Any NaN equals any other.
void requireEqual(Claim &C, unsigned Source, unsigned Target,
                  bool OneZero = false);

/// A rule, or one property of a row: one line of the report.
struct Subject {
  std::string Name, Group;
  /// In order of element width. None if the rule has no typing.
  std::vector<Claim> Claims;
};

/// \p R at each typing at which its pattern matches and its result can be
/// built.
Subject subjectOf(const Rule &R, llvm::LLVMContext &Context);
/// That the meaning of \p R is total, and what its other fields say of it.
std::vector<Subject> subjectsOf(const Row &R, llvm::LLVMContext &Context);
/// That matchOperation and buildOperation keep the lanes of each form of \p R.
Subject formsOf(const Row &R, llvm::LLVMContext &Context);

} // namespace svefold

#endif
