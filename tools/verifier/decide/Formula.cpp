#include "tools/verifier/decide/Formula.h"

using namespace llvm;
using z3::expr;

namespace svefold::verify {

/// How many pairs of a loaded byte and a store may have to be compared.
static constexpr unsigned MaxOverlaps = 40'000;

BytePlace placeOf(Expr Memory, Expr Address, unsigned Byte) {
  auto [Base, Offset] = splitOffset(Address);
  return {Memory->Id, Base ? Base->Id : 0, Offset + Byte};
}

expr Formula::unknown(unsigned Width) {
  return Z.constant(Z.int_symbol(NumUnknowns++), Z.bv_sort(Width));
}

expr Formula::byteOf(Expr Load, unsigned Offset) {
  Expr Memory = Load->arg(0), Address = Load->arg(1);
  SmallVector<Expr, 16> Stores;
  for (; !Cuts && Memory->is(Op::Store); Memory = Memory->arg(0))
    Stores.push_back(Memory);
  BytePlace Place = placeOf(Memory, Address, Offset);
  if (!Bytes.count(Place))
    Bytes.emplace(Place, Byte{Memory, Address, Offset, unknown(8)});
  expr Value = Bytes.at(Place).Value;

  for (Expr Store : reverse(Stores)) {
    auto [Base, Amount] = splitOffset(Address);
    auto [Other, Start] = splitOffset(Store->arg(2));
    uint64_t Apart = Amount + Offset - Start, Size = Store->arg(3)->Width / 8;
    if (Base == Other && Apart >= Size)
      continue;
    if (++NumOverlaps > MaxOverlaps) {
      IsComplete = false;
      break;
    }
    // One difference of the bases serves all lanes.
    expr Zero = Z.bv_val(0, 64);
    expr Distance = Base == Other ? Zero
                                  : (Base ? valueOf(Base) : Zero) -
                                        (Other ? valueOf(Other) : Zero);
    for (unsigned At = 0; At < Size; ++At)
      Value = ite(isSet(valueOf(Store->arg(1))) &&
                      Distance == like(Distance, At - Apart),
                  valueOf(Store->arg(3)).extract(8 * At + 7, 8 * At), Value);
  }
  return Value;
}

/// The entry among those from \p First that the low \p Bits of \p Index name.
expr Formula::pick(ArrayRef<Expr> Entries, const expr &Index, size_t First,
                   unsigned Bits) {
  if (!Bits || First >= Entries.size() - 1)
    return valueOf(Entries[std::min(First, Entries.size() - 1)]);
  --Bits;
  expr Low = pick(Entries, Index, First, Bits);
  return ite(isSet(Index.extract(Bits, Bits)),
             pick(Entries, Index, First + (size_t(1) << Bits), Bits), Low);
}

expr Formula::encode(Expr E) {
  if (E->isConst())
    return Z.bv_val(E->Value, E->Width);
  if (E->is(Op::Var) || E->is(Op::Call) || (Cuts && Cuts->contains(E))) {
    expr Made = unknown(E->Width);
    if (E->Values.Span != E->mask())
      Facts.push_back(
          ule(Made - like(Made, E->Values.Lo), like(Made, E->Values.Span)));
    if (E->Zeros)
      Facts.push_back(Made.extract(E->Zeros - 1, 0) == Z.bv_val(0, E->Zeros));
    if (E->is(Op::Var))
      Variables.push_back(E);
    return Made;
  }
  if (E->is(Op::Load)) {
    expr Made = byteOf(E, 0);
    for (unsigned At = 1; At < E->Width / 8U; ++At)
      Made = concat(byteOf(E, At), Made);
    return Made;
  }
  if (E->is(Op::Pick)) {
    ArrayRef<Expr> Entries = E->arg(0)->Args;
    expr Index = zext(valueOf(E->arg(1)), 32);
    return ite(uge(Index, like(Index, Entries.size())), valueOf(Entries.back()),
               pick(Entries, Index, 0, Log2_64_Ceil(Entries.size())));
  }

  SmallVector<expr, 4> Args;
  for (Expr Arg : E->Args)
    Args.push_back(valueOf(Arg));
  const expr &A = Args.front(), &B = Args.back();
  auto Fold = [&](Prim Step) {
    while (Args.size() > 1) {
      SmallVector<expr, 4> Next;
      for (size_t I = 0; I < Args.size(); I += 2)
        Next.push_back(
            I + 1 == Args.size()
                ? Args[I]
                : *integerLane(How, Step, {Args[I], Args[I + 1]}, nullptr));
      Args = Next;
    }
    return Args[0];
  };
  // clang-format off
  switch (E->Kind) {
  case Op::Offset: return A + like(A, E->Value);
  case Op::Scale: return A * like(A, E->Value);
  case Op::Sum: return Fold(Prim::P_add);
  case Op::Product: return Fold(Prim::P_mul);
  case Op::And: return Fold(Prim::P_and);
  case Op::Or: return Fold(Prim::P_or);
  case Op::Xor: return Fold(Prim::P_xor);
  case Op::UMin: return Fold(Prim::P_umin);
  case Op::UMax: return Fold(Prim::P_umax);
  case Op::Not: return ~A;
  case Op::Eq: return *integerLane(How, Prim::P_eq, Args, nullptr);
  case Op::Ult: return asBit(ult(A, B));
  case Op::Ite: return ite(isSet(A), Args[1], B);
  case Op::Extract: return A.extract(E->Value + E->Width - 1, E->Value);
  case Op::Concat: return concat(A, B);
  case Op::SExt: return sext(A, E->Width - E->arg(0)->Width);
  default: break;
  }
  // clang-format on
  const Program &P = T.operation(E->Value);
  const Step &S = P.Steps.back();
  std::optional<expr> Made =
      P.type(0)->isFloatingPointTy() || S.Ty->isFloatingPointTy()
          ? floatLane(How, S.Op, Args, P.type(0), S.Ty)
          : integerLane(How, S.Op, Args, S.Ty);
  IsComplete &= Made.has_value();
  return Made ? *Made : unknown(E->Width);
}

expr Formula::holds(ArrayRef<Expr> All) {
  for (Expr E : partsOf(All, [&](Expr E) {
         return !Values.count(E) && !E->is(Op::Call) &&
                (!Cuts || (!E->isLeaf() && !Cuts->contains(E)));
       }))
    if (E->Width && !Values.count(E))
      Values.emplace(E, encode(E));
  expr Whole = mk_and(Facts);
  for (Expr E : All)
    Whole = Whole && isSet(valueOf(E));
  return Whole;
}

} // namespace svefold::verify
