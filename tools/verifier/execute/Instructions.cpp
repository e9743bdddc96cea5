// LLVM's instructions on values, with the poison that they make.

#include "tools/verifier/execute/Machine.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace svefold::verify {

static const Cell &laneOf(ArrayRef<Cell> Lanes, size_t Index) {
  return Lanes[Lanes.size() == 1 ? 0 : Index];
}

Cells Machine::eachLane(ArrayRef<ArrayRef<Cell>> Args, LaneFunction Compute) {
  size_t Count = 1;
  for (ArrayRef<Cell> Arg : Args)
    Count = std::max(Count, Arg.size());
  Cells Result;
  Result.reserve(Count);
  SmallVector<Expr, 3> Bits(Args.size());
  for (size_t I = 0; I < Count; ++I) {
    if (I && all_of(Args, [&](ArrayRef<Cell> Arg) {
          return laneOf(Arg, I) == laneOf(Arg, I - 1);
        })) {
      Result.push_back(Result.back());
      continue;
    }
    LanePoison = T.truth(false);
    for (auto [Arg, Given] : zip(Args, Bits)) {
      Given = laneOf(Arg, I).Bits;
      LanePoison = T.either(LanePoison, laneOf(Arg, I).Poison);
    }
    Expr Made = Compute(Bits);
    Result.push_back({Made, LanePoison});
  }
  return Result;
}

void Machine::poisonIf(Expr When, const char *Cause) {
  if (S.Q.FromSource)
    undefinedIf(When, Cause);
  else
    LanePoison = T.either(LanePoison, When);
}

Cells Machine::select(ArrayRef<Cell> If, ArrayRef<Cell> Then,
                      ArrayRef<Cell> Else) {
  Cells Result;
  for (size_t I = 0; I < std::max({If.size(), Then.size(), Else.size()}); ++I) {
    Cell Made = choose(laneOf(If, I).Bits, laneOf(Then, I), laneOf(Else, I));
    Result.push_back({Made.Bits, T.either(Made.Poison, laneOf(If, I).Poison)});
  }
  return Result;
}

Cells Machine::apply(Prim What, ArrayRef<ArrayRef<Cell>> Args, Type *From,
                     Type *To) {
  if (What == Prim::P_select)
    return select(Args[0], Args[1], Args[2]);
  if (From->isPtrOrPtrVectorTy())
    From = Type::getInt64Ty(From->getContext());
  bool Splits = What == Prim::P_fma && S.SplitsFused &&
                isa<FPMathOperator>(Current) && Current->hasAllowContract();
  bool Rounds =
      (From->isFPOrFPVectorTy() || To->isFPOrFPVectorTy()) &&
      !is_contained(
          {Prim::P_splat, Prim::P_bitcast, Prim::P_fneg, Prim::P_fabs}, What);
  if (Rounds && (Here->F.hasFnAttribute(Attribute::StrictFP) ||
                 Here->F.getDenormalMode(APFloat::IEEEsingle()) !=
                     DenormalMode::getIEEE()))
    fail("floating point outside the default environment");
  return eachLane(Args, [&](ArrayRef<Expr> Bits) {
    if (!Splits)
      return T.apply(What, Bits, From, To);
    Expr Product = T.apply(Prim::P_fmul, Bits.take_front(2), From, To);
    return T.apply(Prim::P_fadd, {Product, Bits[2]}, From, To);
  });
}

void Machine::applyFastMath(Instruction &I, Cells &Result) {
  FastMathFlags Flags = I.getFastMathFlags();
  Did.Latitude |=
      (Flags.allowReassoc() ? FastMathFlags::AllowReassoc : 0) |
      (Flags.noSignedZeros() ? FastMathFlags::NoSignedZeros : 0) |
      (Flags.allowReciprocal() ? FastMathFlags::AllowReciprocal : 0) |
      (Flags.allowContract() ? FastMathFlags::AllowContract : 0) |
      (Flags.approxFunc() ? FastMathFlags::ApproxFunc : 0);
  // The flags of an SVE call speak of its active lanes, which its result shows.
  auto *Call = dyn_cast<CallBase>(&I);
  const Form *F = Call ? formOf(*Call) : nullptr;
  if ((!Flags.noNaNs() && !Flags.noInfs()) ||
      (Call && (!Call->getIntrinsicID() || (F && !F->row().LaneWise))))
    return;
  Cells Active = F && F->Layout.contains('p')
                     ? get(I.getOperand(F->Layout.find('p')))
                     : allTrue(1);
  auto Promise = [&](ArrayRef<Cell> Lanes, Type *Ty) {
    FloatKind Kind = floatKindOf(Ty);
    if (Kind == FloatKind::None || Lanes.size() != Result.size())
      return;
    for (auto [Index, Lane] : enumerate(Result)) {
      Expr Bits = Lanes[Index].Bits;
      Expr Size = T.combine(Op::And, {Bits, T.like(Bits, Bits->signBit() - 1)});
      Expr Infinite = T.eq(Size, T.like(Bits, infinityOf(Kind)));
      Expr Broken =
          T.either(Flags.noNaNs() ? T.isNaN(Bits, Kind) : T.truth(false),
                   Flags.noInfs() ? Infinite : T.truth(false));
      Lane.Poison =
          T.either(Lane.Poison, T.both(laneOf(Active, Index).Bits, Broken));
    }
  };
  Promise(Cells(Result), I.getType());
  if (isa<SelectInst>(I) || (F && F->Of == RowId::Sel))
    return;
  for (Use &Operand : Call ? Call->args() : I.operands())
    if (!F || F->Layout[Operand.getOperandNo()] != 'i')
      Promise(get(Operand), Operand->getType());
}

Cells Machine::visitInstruction(Instruction &I) {
  return fail("the instruction " + Twine(I.getOpcodeName()));
}

Cells Machine::visitUnaryOperator(UnaryOperator &I) {
  return apply(Prim::P_fneg, {get(I.getOperand(0))}, I.getType(), I.getType());
}

static std::optional<Prim> primitiveFor(unsigned Opcode) {
  const auto *Found = find_if(
      primitives(), [&](const Primitive &P) { return P.Opcode == Opcode; });
  return Found == primitives().end()
             ? std::nullopt
             : std::optional(Prim(Found - primitives().begin()));
}

Expr Machine::overflows(unsigned Opcode, Expr A, Expr B, bool Signed) {
  unsigned Width = A->Width;
  Prim What = *primitiveFor(Opcode);
  Expr Result = T.integer(What, {A, B}), Zero = T.like(A, 0);
  if (Width <= 32) {
    Expr WideA = T.resize(A, 2 * Width, Signed);
    Expr Whole = T.integer(What, {WideA, T.resize(B, 2 * Width, Signed)});
    // The ranges of the terms often decide this form.
    return T.ult(T.like(Whole, A->mask()),
                 T.offset(Whole, Signed ? A->signBit() : 0));
  }
  if (What == Prim::P_mul)
    return T.ne(T.integer(Signed ? Prim::P_smulh : Prim::P_umulh, {A, B}),
                Signed ? T.integer(Prim::P_ashr, {Result, T.like(A, Width - 1)})
                       : Zero);
  if (Signed && std::max(A->most(), B->most()) < A->signBit() / 2)
    return T.truth(false);
  if (!Signed)
    return What == Prim::P_add ? T.ult(Result, A) : T.ult(A, B);
  Expr Falls = What == Prim::P_add ? T.slt(B, Zero) : T.slt(Zero, B);
  return T.ne(T.slt(Result, A), Falls);
}

Expr Machine::binary(Instruction &I, Expr A, Expr B) {
  unsigned Opcode = I.getOpcode();
  Expr Zero = T.like(A, 0);
  if (I.isIntDivRem()) {
    bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
    undefinedIf(T.eq(B, Zero), "it divides by zero");
    if (Signed)
      undefinedIf(
          T.all({T.eq(A, T.like(A, A->signBit())), T.eq(B, T.like(B, -1))}),
          "a division overflows");
    Expr Quotient = T.integer(Signed ? Prim::P_sdiv : Prim::P_udiv, {A, B});
    Expr Rest = T.sub(A, T.product({Quotient, B}));
    if (!isa<PossiblyExactOperator>(I))
      return Rest;
    if (I.isExact())
      poisonIf(T.ne(Rest, Zero), "an exact division has a remainder");
    return Quotient;
  }
  Expr Result = T.integer(*primitiveFor(Opcode), {A, B});
  auto Undoes = [&](Prim Back) {
    poisonIf(T.ne(T.integer(Back, {Result, B}), A), "a shift loses bits");
  };
  if (I.isShift())
    poisonIf(T.negate(T.ult(B, T.like(B, B->Width))),
             "it shifts by the width or more");
  if (isa<PossiblyExactOperator>(I) && I.isExact())
    Undoes(Prim::P_shl);
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint())
    poisonIf(T.ne(T.combine(Op::And, {A, B}), Zero), "a disjoint or is not");
  if (isa<OverflowingBinaryOperator>(I))
    for (bool Signed : {false, true}) {
      if (!(Signed ? I.hasNoSignedWrap() : I.hasNoUnsignedWrap()))
        continue;
      if (I.isShift())
        Undoes(Signed ? Prim::P_ashr : Prim::P_lshr);
      else
        poisonIf(Path.settle(overflows(Opcode, A, B, Signed)),
                 Signed ? "a signed integer overflows" : "an integer wraps");
    }
  return Result;
}

Cells Machine::visitBinaryOperator(BinaryOperator &I) {
  Cells A = get(I.getOperand(0)), B = get(I.getOperand(1));
  if (I.getOpcode() == Instruction::FRem)
    return visitInstruction(I);
  if (I.getType()->isFPOrFPVectorTy())
    return apply(*primitiveFor(I.getOpcode()), {A, B}, I.getType(),
                 I.getType());
  if (I.isIntDivRem())
    for (Cell Divisor : B)
      undefinedIf(Divisor.Poison, "it divides by poison");
  return eachLane({A, B},
                  [&](ArrayRef<Expr> X) { return binary(I, X[0], X[1]); });
}

Expr Machine::compare(CmpInst::Predicate Test, Expr A, Expr B, Type *Ty) {
  if (Test == CmpInst::FCMP_FALSE || Test == CmpInst::FCMP_TRUE)
    return T.truth(Test == CmpInst::FCMP_TRUE);
  if (Test == CmpInst::FCMP_ONE) {
    Expr Above = compare(CmpInst::FCMP_OGT, A, B, Ty);
    return T.either(Above, compare(CmpInst::FCMP_OLT, A, B, Ty));
  }
  for (auto [Index, P] : enumerate(primitives()))
    if (P.Predicate == Test ||
        P.Predicate == CmpInst::getSwappedPredicate(Test))
      return T.apply(Prim(Index),
                     {P.Predicate == Test ? A : B, P.Predicate == Test ? B : A},
                     Ty, Type::getInt1Ty(Ty->getContext()));
  return T.negate(compare(CmpInst::getInversePredicate(Test), A, B, Ty));
}

Cells Machine::visitCmpInst(CmpInst &I) {
  Type *Ty = I.getOperand(0)->getType();
  if (Ty->isPtrOrPtrVectorTy())
    Ty = Type::getInt64Ty(I.getContext());
  auto *Integer = dyn_cast<ICmpInst>(&I);
  Cells A = get(I.getOperand(0)), B = get(I.getOperand(1));
  return eachLane({A, B}, [&](ArrayRef<Expr> X) {
    if (Integer && Integer->hasSameSign())
      poisonIf(T.slt(T.combine(Op::Xor, X), T.like(X[0], 0)), "signs differ");
    return compare(I.getPredicate(), X[0], X[1], Ty);
  });
}

Expr Machine::convert(CastInst &I, Expr A) {
  Type *From = I.getSrcTy()->getScalarType(),
       *To = I.getType()->getScalarType();
  if (isa<PossiblyNonNegInst>(I) && I.hasNonNeg())
    poisonIf(T.slt(A, T.like(A, 0)), "a value is negative");
  bool Signed = isa<SExtInst, SIToFPInst, FPToSIInst>(I);
  if (isa<FPExtInst, FPTruncInst>(I))
    return T.apply(Prim::P_fcast, A, From, To);
  if (isa<SIToFPInst, UIToFPInst>(I))
    return T.apply(Signed ? Prim::P_sitofp : Prim::P_uitofp, A, From, To);
  if (isa<FPToSIInst, FPToUIInst>(I)) {
    auto Bound = [&](const APInt &Limit) {
      APFloat Real(From->getFltSemantics());
      Real.convertFromAPInt(Limit, Signed, APFloat::rmTowardZero);
      return T.like(A, Real.bitcastToAPInt().getZExtValue());
    };
    unsigned Width = widthOf(To);
    Expr Whole = T.apply(Prim::P_ftrunc, A, From, From);
    Expr Least =
        Bound(Signed ? APInt::getSignedMinValue(Width) : APInt(Width, 0));
    Expr Most = Bound(Signed ? APInt::getSignedMaxValue(Width)
                             : APInt::getMaxValue(Width));
    poisonIf(T.negate(T.all({compare(CmpInst::FCMP_OGE, Whole, Least, From),
                             compare(CmpInst::FCMP_OLE, Whole, Most, From)})),
             "a floating-point value does not fit its integer type");
    return T.apply(Signed ? Prim::P_fptosi : Prim::P_fptoui, A, From, To);
  }
  Expr Result = T.resize(A, widthOf(To), Signed);
  if (isa<TruncInst>(I))
    for (bool Sign : {false, true})
      if (Sign ? I.hasNoSignedWrap() : I.hasNoUnsignedWrap())
        poisonIf(T.ne(T.resize(Result, A->Width, Sign), A),
                 "a truncation loses bits");
  return Result;
}

Cells Machine::reinterpret(ArrayRef<Cell> From, unsigned Width) {
  unsigned Given = From[0].Bits->Width;
  Cells Result;
  for (size_t At = 0; At < From.size() * Given;) {
    Cell Made = defined(nullptr);
    for (size_t End = At + Width; At < End;) {
      const Cell &Part = From[At / Given];
      unsigned Taken = std::min<size_t>(End - At, Given - At % Given);
      Expr Piece = T.extract(Part.Bits, At % Given, Taken);
      Made = {Made.Bits ? T.concat(Piece, Made.Bits) : Piece,
              T.either(Made.Poison, Part.Poison)};
      At += Taken;
    }
    Result.push_back(Made);
  }
  return Result;
}

Cells Machine::visitCastInst(CastInst &I) {
  Cells A = get(I.getOperand(0));
  if (isa<BitCastInst>(I))
    return reinterpret(A, widthOf(I.getType()));
  return eachLane({A}, [&](ArrayRef<Expr> X) { return convert(I, X[0]); });
}

Cells Machine::visitSelectInst(SelectInst &I) {
  Cells If = get(I.getCondition()), Then = get(I.getTrueValue());
  return select(If, Then, get(I.getFalseValue()));
}

Cells Machine::visitFreezeInst(FreezeInst &I) {
  Cells Lanes = get(I.getOperand(0));
  for (Cell &Lane : Lanes)
    Lane = defined(frozen(Lane));
  return Lanes;
}

/// The hardware's arithmetic: `inbounds` and its kin are not modelled.
Cells Machine::visitGetElementPtrInst(GetElementPtrInst &I) {
  Cells Result = get(I.getPointerOperand());
  for (auto At = gep_type_begin(I); At != gep_type_end(I); ++At) {
    Cells Index = get(At.getOperand());
    Result = eachLane({Result, Index}, [&](ArrayRef<Expr> X) {
      if (StructType *Record = At.getStructTypeOrNull())
        return T.offset(
            X[0], bytesOf(Layout.getStructLayout(Record)->getElementOffset(
                      X[1]->Value)));
      return T.add(X[0],
                   T.scale(T.resize(X[1], 64, /*Signed=*/true),
                           bytesOf(At.getSequentialElementStride(Layout))));
    });
  }
  return Result;
}

Expr Machine::tableOf(ArrayRef<Cell> Lanes) {
  SmallVector<Expr, 16> Entries;
  for (const Cell &Lane : Lanes)
    Entries.push_back(Lane.Bits);
  return T.table(Entries);
}

/// \p Entries is tableOf(Table).
Cell Machine::lookUp(ArrayRef<Cell> Table, Expr Entries, Cell Index) {
  Expr Wide = T.resize(Index.Bits, 64);
  Expr Poison =
      T.either(Index.Poison, T.ult(T.like(Wide, Table.size() - 1), Wide));
  if (Wide->isConst()) {
    Cell Found = Table[std::min<uint64_t>(Wide->Value, Table.size() - 1)];
    return {Found.Bits, T.either(Poison, Found.Poison)};
  }
  if (any_of(Table, [](const Cell &C) { return !C.Poison->isFalse(); })) {
    SmallVector<Expr, 16> Each;
    for (const Cell &Lane : Table)
      Each.push_back(Lane.Poison);
    Poison = T.either(Poison, T.pick(T.table(Each), Index.Bits));
  }
  return {T.pick(Entries, Index.Bits), Poison};
}

Cells Machine::visitExtractElementInst(ExtractElementInst &I) {
  Cells Table = get(I.getVectorOperand()), Index = get(I.getIndexOperand());
  return {lookUp(Table, tableOf(Table), Index[0])};
}

Cells Machine::visitInsertElementInst(InsertElementInst &I) {
  Cells Lanes = get(I.getOperand(0));
  Cell New = get(I.getOperand(1))[0], Index = get(I.getOperand(2))[0];
  Expr Wide = T.resize(Index.Bits, 64);
  Expr Bad =
      T.either(Index.Poison, T.ult(T.like(Wide, Lanes.size() - 1), Wide));
  for (auto [At, Lane] : enumerate(Lanes)) {
    Lane = choose(Wide->isConst() ? T.truth(Wide->Value == At)
                                  : T.eq(Wide, T.like(Wide, At)),
                  New, Lane);
    Lane.Poison = T.either(Lane.Poison, Bad);
  }
  return Lanes;
}

Cells Machine::visitShuffleVectorInst(ShuffleVectorInst &I) {
  Cells Both = get(I.getOperand(0)), Result;
  if (!I.isZeroEltSplat() || I.getShuffleMask()[0])
    append_range(Both, get(I.getOperand(1)));
  ArrayRef<int> Mask = I.getShuffleMask();
  for (size_t At = 0, Count = S.laneCount(I.getType()); At < Count; ++At) {
    int From = Mask[At % Mask.size()];
    Result.push_back(From < 0 ? Cell{T.like(Both[0].Bits, 0), T.truth(true)}
                              : Both[From]);
  }
  return Result;
}

size_t Machine::fieldStart(Type *Ty, ArrayRef<unsigned> Indices) const {
  size_t Start = 0;
  for (unsigned Index : Indices) {
    for (unsigned Earlier = 0; Earlier < Index; ++Earlier)
      Start += S.laneCount(ExtractValueInst::getIndexedType(Ty, Earlier));
    Ty = ExtractValueInst::getIndexedType(Ty, Index);
  }
  return Start;
}

Cells Machine::visitExtractValueInst(ExtractValueInst &I) {
  Cells Whole = get(I.getAggregateOperand());
  return Cells(ArrayRef(Whole).slice(
      fieldStart(I.getAggregateOperand()->getType(), I.getIndices()),
      S.laneCount(I.getType())));
}

Cells Machine::visitInsertValueInst(InsertValueInst &I) {
  Cells Whole = get(I.getAggregateOperand());
  copy(get(I.getInsertedValueOperand()),
       Whole.begin() + fieldStart(I.getType(), I.getIndices()));
  return Whole;
}

} // namespace svefold::verify
