// Decides whether one function may replace another. docs/verifying.md has the
// method and what each verdict means.

#ifndef SVEFOLD_TOOLS_VERIFIER_VERIFY_H
#define SVEFOLD_TOOLS_VERIFIER_VERIFY_H

#include "llvm/IR/Function.h"
#include <map>
#include <memory>
#include <optional>

namespace svefold::verify {

/// Marks a merging call that stands for an `_x` form in the source.
constexpr llvm::StringLiteral UnspecifiedMark = "svefold.x";

struct Question {
  /// In bits. Those that the old function's `vscale_range` excludes are left
  /// out.
  std::vector<unsigned> Lengths = {128, 256, 512, 1024, 2048};
  double Seconds = 30;
  /// Loops are followed for at least this many iterations, if time allows.
  /// Unset, a fixed amount of work decides.
  std::optional<unsigned> Iterations;
  /// Scales the solver's budget, and that amount of work.
  double Effort = 1;
  /// The IR is as clang wrote it for C or C++, so poison is undefined behaviour
  /// at once, and the hardware forgives the new function's misalignment.
  bool FromSource = false;
  /// Take alias metadata and dereferenceable memory as an optimiser may.
  bool TrustsAnnotations = false;
  /// Whether to search hard for a difference where there is no proof.
  bool Refutes = true;
};

/// A word, some bits of which the contract may leave open.
struct Word {
  uint64_t Bits = 0, Open = 0;

  bool isTrue() const { return Bits && !Open; }
  bool isFalse() const { return !Bits && !Open; }
};

/// An input on which the new function is not allowed to do what it does.
struct Difference {
  enum Kind { Result, Memory, Reads, Writes, Undefined } What;
  unsigned Length;
  /// The lanes of each argument; those of an aggregate follow each other.
  std::vector<std::vector<uint64_t>> Arguments;
  /// What either function reads or writes, as it was at first.
  std::map<uint64_t, uint8_t> Bytes;
  /// The addresses that the old function reads, and that it writes.
  std::vector<uint64_t> OldReads, OldWrites;
  /// The lane of the result, or the address, and its size in bits.
  uint64_t Place = 0;
  unsigned Width = 8;
  Word Old, New;
  /// The new function leaves that value unspecified, or poison.
  bool IsUnspecified = false;
  /// The undefined behaviour, in words.
  std::string Cause;
};

/// From strongest to weakest.
enum class Outcome { Proved, Bounded, Undecided, Different };
llvm::StringRef nameOf(Outcome O);

struct Verdict {
  Outcome Result = Outcome::Proved;
  /// Why it is undecided.
  std::string Detail;
  /// The lengths at which it is proved, within the bound.
  std::vector<unsigned> Lengths;
  /// How many inputs were evaluated, with no difference.
  unsigned Tried = 0;
  std::optional<Difference> Found;
  /// The inputs that the proof covers, in words; empty for all.
  std::string Bound;
};

class Solver;

/// Remembers its proofs by their shape, so one serves many pairs best.
class Checker {
public:
  Checker();
  ~Checker();
  /// The functions have one type. Their loops, and those of the functions that
  /// they call, are put into LCSSA form.
  Verdict check(llvm::Function &Old, llvm::Function &New, const Question &Q);

private:
  std::unique_ptr<Solver> Proofs;
};

} // namespace svefold::verify

#endif
