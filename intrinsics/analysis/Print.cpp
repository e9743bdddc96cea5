// Operations, accesses and predicate facts as text.

#include "intrinsics/analysis/Print.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Access.h"
#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/analysis/While.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace svefold {

Printable asOperand(const Value *V) {
  return Printable(
      [V](raw_ostream &OS) { V->printAsOperand(OS, /*PrintType=*/false); });
}

void Operation::print(raw_ostream &OS) const {
  OS << Kind->Name << '(';
  interleaveComma(map_range(Operands, asOperand), OS);
  OS << ')';
  if (Predicate)
    OS << " under " << asOperand(Predicate);
  if (Inactive)
    OS << " else " << asOperand(Inactive);
}

void Linear::print(raw_ostream &OS) const {
  ListSeparator Plus(" + ");
  for (const Addend &Part : Addends) {
    OS << Plus;
    if (Part.Factor != 1)
      OS << int64_t(Part.Factor) << " * ";
    OS << asOperand(Part.Unknown);
  }
  if (PerVScale)
    OS << Plus << int64_t(PerVScale) << " * vscale";
  if (PerLane)
    OS << Plus << int64_t(PerLane) << " * lane";
  if (Fixed || (Addends.empty() && !PerVScale && !PerLane))
    OS << Plus << int64_t(Fixed);
}

void Access::print(raw_ostream &OS) const {
  constexpr StringLiteral Shapes[] = {"scalar", "contiguous", "quadword",
                                      "indexed"};
  OS << (NonTemporal ? "non-temporal " : "") << Shapes[Shape]
     << (isStore() ? " store of " : " load of ");
  if (Parts > 1)
    OS << Parts << " x ";
  OS << *Ty << " at ";
  address(Target(*Inst->getFunction())).print(OS);
  if (Mask)
    OS << " under " << asOperand(Mask);
}

/// Prints a line for each instruction of \p F that \p Match describes.
template <class Callback>
static PreservedAnalyses printMatches(StringRef Title, Function &F,
                                      Callback Match) {
  errs() << Title << " of " << F.getName() << ":\n";
  for (Instruction &I : instructions(F))
    if (auto Found = Match(&I)) {
      errs().indent(2);
      if (!I.getType()->isVoidTy())
        errs() << asOperand(&I) << " = ";
      Found->print(errs());
      errs() << '\n';
    }
  return PreservedAnalyses::all();
}

PreservedAnalyses PrintOperationsPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  return printMatches("Operations", F,
                      [](Value *V) { return matchOperation(V); });
}

PreservedAnalyses PrintAccessesPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  return printMatches("Accesses", F, matchAccess);
}

/// \p Partial holds the earlier predicates that are neither all-true nor none.
static void printFacts(raw_ostream &OS, Value *P,
                       SmallVectorImpl<Value *> &Partial) {
  if (isAllTrue(P) || isNone(P)) {
    OS << (isNone(P) ? "none" : "all-true");
    return;
  }
  OS << "partial";
  if (std::optional<While> W = matchWhile(P))
    OS << ", while " << asOperand(W->Low) << (W->Inclusive ? " <=" : " <")
       << (W->Signed ? "s " : "u ") << asOperand(W->High)
       << (W->FillsFromTop ? " from the top" : "");
  for (Value *Other : Partial) {
    bool Within = isSubset(P, Other), Covers = isSubset(Other, P);
    if (Within || Covers)
      OS << (Within && Covers ? ", equals "
             : Within         ? ", within "
                              : ", covers ")
         << asOperand(Other);
    else if (areDisjoint(P, Other))
      OS << ", disjoint from " << asOperand(Other);
  }
  Partial.push_back(P);
}

PreservedAnalyses PrintPredicatesPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  errs() << "Predicates of " << F.getName() << ":\n";
  SmallVector<Value *> Values(make_pointer_range(F.args())), Partial;
  append_range(Values, make_pointer_range(instructions(F)));
  for (Value *P : make_filter_range(Values, isPredicate)) {
    errs().indent(2) << asOperand(P) << ": ";
    printFacts(errs(), P, Partial);
    errs() << '\n';
  }
  return PreservedAnalyses::all();
}

} // namespace svefold
