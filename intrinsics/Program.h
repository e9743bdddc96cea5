// A meaning made concrete for given types: straight-line, typed steps. The
// evaluator, the expander, the analyses and the prover all read this form.

#ifndef SVEFOLD_INTRINSICS_PROGRAM_H
#define SVEFOLD_INTRINSICS_PROGRAM_H

#include "intrinsics/Table.h"
#include "llvm/ADT/SmallVector.h"

namespace svefold {

struct Step {
  enum StepKind : uint8_t { Input, Literal, Apply } Kind;
  Prim Op;
  llvm::Type *Ty;
  /// Earlier steps. Arguments that only name a type are left out, and scalars
  /// beside vectors have been through `splat`.
  llvm::SmallVector<unsigned, 3> Args;
  /// The input's number, or the bits of each of the literal's lanes.
  uint64_t Value = 0;
};

class Program {
public:
  /// The program for a whole call of \p F, inactive lanes included. Its inputs
  /// are the call's arguments. Unknown lanes are computed like active ones.
  static Program forCall(const Form &F, llvm::FunctionType *Signature);
  /// The program for \p Body, whose variables are inputs of the given types.
  static Program forTerm(const Term &Body, llvm::Type *Result,
                         llvm::ArrayRef<llvm::Type *> Inputs);

  // Each of these appends what it needs and returns a step's number.
  unsigned input(llvm::Type *Ty);
  unsigned literal(llvm::Type *Ty, uint64_t Bits);
  unsigned apply(Prim Op, llvm::Type *Ty, llvm::ArrayRef<unsigned> Args);
  /// \p Body holds no rows. \p Result is the type that `result` names, and that
  /// the whole takes if it is untyped.
  unsigned term(const Term &Body, llvm::Type *Result,
                llvm::ArrayRef<unsigned> Variables);

  llvm::Type *type(unsigned Index) const { return Steps[Index].Ty; }
  bool uses(Prim Op) const;

  llvm::SmallVector<Step, 16> Steps;
  unsigned NumInputs = 0;
  unsigned Result = 0;
};

} // namespace svefold

#endif
