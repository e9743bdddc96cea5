#include "tools/prover/WellFormed.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace svefold {

static SetVector<const Term *> partsOf(const Term *Whole) {
  SetVector<const Term *> Parts;
  if (Whole)
    Parts.insert(Whole);
  for (size_t At = 0; At < Parts.size(); ++At)
    for (unsigned I = 0; I < Parts[At]->NumArgs; ++I)
      Parts.insert(&Parts[At]->arg(I));
  return Parts;
}

static bool isRow(const Term *T) { return T->Kind == Term::Row; }

static bool namesType(const Term &T) {
  return T.Kind == Term::Type ||
         (T.Kind == Term::Primitive &&
          primitive(T.prim()).Types >= Typing::ResultType);
}

static std::string misplaced(const Term &T, bool InPattern) {
  if (isRow(&T) && row(T.rowId()).Effects != Effect::None)
    return (row(T.rowId()).Name + " touches memory, which no rule may").str();
  if (T.Kind != Term::Primitive)
    return any_of(seq<unsigned>(T.NumArgs),
                  [&](unsigned I) { return namesType(T.arg(I)); })
               ? "a type stands where a value must"
               : "";
  const Primitive &Info = primitive(T.prim());
  std::string Name = "'" + Info.Name.str() + "'";
  if (any_of(partsOf(&T), isRow))
    return "the primitive " + Name + " is applied to a row";
  if (InPattern && !T.Untyped)
    return "a pattern is made of rows, but " + Name + " is a primitive";
  if (!Info.LaneWise && !T.is(Prim::P_vscale))
    return "the primitive " + Name + " reads across lanes; use a row";
  unsigned Values = Info.Types == Typing::Cast || Info.Types == Typing::Splat
                        ? 1
                    : Info.Types == Typing::Literal || namesType(T) ? 0
                                                                    : T.NumArgs;
  for (unsigned I = 0; I < Values; ++I)
    if (namesType(T.arg(I)))
      return "a type stands where " + Name + " takes a value";
  return "";
}

std::string misplacedTerm(const Rule &R) {
  if (any_of(partsOf(R.Condition), isRow))
    return "a condition is made of primitives, not of rows";
  for (const Term *Whole : {R.Pattern, R.Result, R.Condition}) {
    if (Whole && namesType(*Whole))
      return "a type stands where a value must";
    for (const Term *Part : partsOf(Whole))
      if (std::string Why = misplaced(*Part, Whole == R.Pattern); !Why.empty())
        return Why;
  }
  return "";
}

/// Whether the first argument of \p Op is floating point; nothing for either.
static std::optional<bool> takesFloats(Prim Op) {
  const Primitive &Info = primitive(Op);
  if (!Info.LaneWise ||
      is_contained({Prim::P_select, Prim::P_splat, Prim::P_bitcast}, Op))
    return std::nullopt;
  return Info.Types == Typing::Compare ? CmpInst::isFPPredicate(Info.Predicate)
                                       : Info.Name.starts_with("f");
}

static bool isWellTyped(const Program &P, const Step &S) {
  Type *From = P.type(S.Args[0]);
  if (std::optional<bool> Floats = takesFloats(S.Op);
      Floats && *Floats != From->isFPOrFPVectorTy())
    return false;
  if (S.Op == Prim::P_select)
    return From->isIntOrIntVectorTy(1);
  if (S.Op == Prim::P_bitcast)
    return From->getScalarSizeInBits() == S.Ty->getScalarSizeInBits();
  return primitive(S.Op).Types != Typing::Cast ||
         S.Ty->isFPOrFPVectorTy() ==
             is_contained({Prim::P_fcast, Prim::P_sitofp, Prim::P_uitofp},
                          S.Op);
}

std::string typeError(const Subject &S) {
  if (S.Claims.empty())
    return "there is no type at which its pattern and its result both fit";
  for (const Claim &C : S.Claims) {
    for (const Step &Next : C.P.Steps)
      if (Next.Kind == Step::Apply && !Next.Args.empty() &&
          !isWellTyped(C.P, Next))
        return "'" + primitive(Next.Op).Name.str() +
               "' does not apply to the type of its operand";
    for (unsigned Assumption : C.Assumptions)
      if (!C.P.type(Assumption)->isIntOrIntVectorTy(1))
        return "its condition is not a truth value";
  }
  return "";
}

} // namespace svefold
