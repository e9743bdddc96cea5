// What a function does at one vector length, as expressions of its inputs.

#ifndef SVEFOLD_TOOLS_VERIFIER_BEHAVIOUR_H
#define SVEFOLD_TOOLS_VERIFIER_BEHAVIOUR_H

#include "tools/verifier/terms/Expr.h"
#include "llvm/IR/Metadata.h"
#include <chrono>

namespace svefold::verify {

struct Cell {
  Expr Bits, Poison;
  bool operator==(const Cell &C) const {
    return Bits == C.Bits && Poison == C.Poison;
  }
};
/// The lanes of a value; those of an aggregate's fields follow each other.
using Cells = llvm::SmallVector<Cell, 1>;

/// One lane of an access to memory that the caller can see.
struct Touch {
  Expr Guard, Address;
  uint8_t Bytes;
  bool Writes;
  /// One more than the number of the `restrict` argument that it is made
  /// through, or 0.
  unsigned Through;
  /// Which of Behaviour::Tags it has.
  unsigned Tag;
};

/// The alias metadata of an access that was executed.
struct AccessTags {
  llvm::AAMDNodes Nodes;
  /// Its scopes say nothing of the accesses from this one on.
  unsigned ScopesEnd = ~0U;
};

/// Whether the metadata forbids the two accesses to overlap.
bool promisedApart(const llvm::ArrayRef<AccessTags> Tags, unsigned Earlier,
                   unsigned Later, bool IsStoreThenLoad);

/// A lane that the function leaves unspecified.
struct Choice {
  Expr Variable;
  /// What the operation would give there, and its first operand; may be null.
  Expr Computed, Kept;
};

struct Behaviour {
  Cells Result;
  std::vector<FloatKind> ResultKinds;
  /// In the end: the shared memory, then that of each `restrict` argument.
  std::map<unsigned, Expr> Memories;
  std::vector<Touch> Touches;
  std::vector<AccessTags> Tags;
  /// When it has undefined behaviour, and which.
  std::vector<std::pair<Expr, const char *>> Undefined;
  /// Stands for the calls with unknown effects, with all that they were given.
  Expr Calls = nullptr;
  std::vector<Choice> Choices;

  /// The first thing whose meaning is not known, in words.
  std::string Opaque;
  /// The mask of the FastMathFlags that let its results vary.
  unsigned Latitude = 0;

  /// Calls \p Visit on each expression, which it may replace.
  template <class Visitor> void forEach(Visitor Visit) {
    for (Cell &C : Result) {
      Visit(C.Bits);
      Visit(C.Poison);
    }
    for (auto &Memory : Memories)
      Visit(Memory.second);
    for (Touch &Lane : Touches) {
      Visit(Lane.Guard);
      Visit(Lane.Address);
    }
    for (auto &When : Undefined)
      Visit(When.first);
    Visit(Calls);
  }
  std::vector<Expr> roots() {
    std::vector<Expr> Roots;
    forEach([&](Expr E) { Roots.push_back(E); });
    return Roots;
  }
};

/// The time by which to give up.
class Deadline {
public:
  explicit Deadline(double Seconds) : Allowed(Seconds) {}
  double left() const {
    return Allowed -
           std::chrono::duration<double>(Clock::now() - Start).count();
  }
  bool isPast() const { return left() <= 0; }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
  double Allowed;
};

} // namespace svefold::verify

#endif
