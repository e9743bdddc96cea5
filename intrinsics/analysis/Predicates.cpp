// Builds the truth table of a predicate expression, and compares two of them.

#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Operation.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include <array>

using namespace llvm;

namespace svefold {

using Table = PredicateTables::Table;

/// A row's two low bits say which lanes start at its byte: those of every size
/// (0), of up to 4 bytes (1), of up to 2 (2), or only bytes (3). Each higher
/// bit is one unknown.
static const Table &column(unsigned Bit) {
  static const auto Columns = [] {
    std::array<Table, PredicateTables::MaxUnknowns + 2> All;
    for (auto [Position, Column] : enumerate(All))
      for (size_t Row = 0; Row < Column.size(); ++Row)
        Column[Row] = Row >> Position & 1;
    return All;
  }();
  return Columns[Bit];
}

Table PredicateTables::lanesOf(unsigned LanesPerGranule) {
  switch (LanesPerGranule) {
  case 2:
    return ~(column(0) | column(1));
  case 4:
    return ~column(1);
  case 8:
    return ~(column(0) & column(1));
  default:
    return ~Table();
  }
}

Table PredicateTables::lanesOf(const Type *Ty) {
  return lanesOf(lanesPerGranule(Ty));
}

Table PredicateTables::unknown(Value *A, Value *B, unsigned Tag) {
  size_t Index = find(Unknowns, Unknown(A, B, Tag)) - Unknowns.begin();
  if (Index == MaxUnknowns) {
    Valid = false;
    return {};
  }
  if (Index == Unknowns.size())
    Unknowns.emplace_back(A, B, Tag);
  return column(Index + 2);
}

Value *uncast(Value *P) {
  auto *Call = dyn_cast<IntrinsicInst>(P);
  bool IsCast =
      Call && is_contained({Intrinsic::aarch64_sve_convert_to_svbool,
                            Intrinsic::aarch64_sve_convert_from_svbool},
                           Call->getIntrinsicID());
  // Predicates-as-counters use the same intrinsics.
  return IsCast && isPredicate(Call) && isPredicate(Call->getArgOperand(0))
             ? Call->getArgOperand(0)
             : nullptr;
}

Value *withoutCasts(Value *P) {
  while (Value *Source = uncast(P))
    P = Source;
  return P;
}

Value *castPredicate(IRBuilderBase &B, Value *P, Type *To) {
  assert(isPredicate(P) && To->isIntOrIntVectorTy(1) && "not predicates");
  if (P->getType() == To)
    return P;
  if (splatBits(P) == 1U && lanesPerGranule(To) < lanesPerGranule(P->getType()))
    return Constant::getAllOnesValue(To);
  Type *Svbool = shapeType('B', To);
  if (P->getType() != Svbool)
    P = buildOperation(B, {&row(RowId::ToSvbool), Svbool, {P}});
  return To == Svbool ? P
                      : buildOperation(B, {&row(RowId::FromSvbool), To, {P}});
}

std::optional<Comparison> matchComparison(Value *V) {
  if (auto *Compare = dyn_cast<CmpInst>(V))
    return Comparison{Compare->getPredicate(), Compare->getOperand(0),
                      Compare->getOperand(1)};
  std::optional<Operation> Op = matchOperation(V);
  const Term *Generic = Op ? Op->Kind->Generic : nullptr;
  if (!Generic || Generic->Kind != Term::Primitive ||
      primitive(Generic->prim()).Types != Typing::Compare)
    return std::nullopt;
  return Comparison{primitive(Generic->prim()).Predicate, Op->Operands[0],
                    Op->Operands[1], Op->Predicate};
}

Table PredicateTables::tableOf(const Comparison &C) {
  // All compares of one pair share the unknowns that order it.
  if (any_of(Unknowns,
             [&](const Unknown &U) {
               return std::get<0>(U) == C.Right && std::get<1>(U) == C.Left;
             }) &&
      C.Left != C.Right)
    return tableOf(C.swapped());

  if (CmpInst::isFPPredicate(C.Test)) {
    Table X = unknown(C.Left, C.Right, 0), Y = unknown(C.Left, C.Right, 1),
          Result;
    // An FP predicate has a bit for each of equal, greater, less and unordered.
    for (auto [Bit, Outcome] :
         enumerate(std::array{X & Y, X & ~Y, ~X & Y, ~X & ~Y}))
      if (C.Test >> Bit & 1)
        Result |= Outcome;
    return Result;
  }
  Table Equal = unknown(C.Left, C.Right, 0);
  if (CmpInst::isEquality(C.Test))
    return C.Test == CmpInst::ICMP_EQ ? Equal : ~Equal;
  Table Less = unknown(C.Left, C.Right, 1 + CmpInst::isSigned(C.Test));
  if (ICmpInst::isGT(C.Test) || ICmpInst::isGE(C.Test))
    Less.flip();
  return CmpInst::isTrueWhenEqual(C.Test) ? Less | Equal : Less & ~Equal;
}

/// The table of a logic row's meaning.
static Table logicOf(const Term &T, const Table &A, const Table &B) {
  if (T.isVariable())
    return T.Value ? B : A;
  if (T.Kind == Term::Integer)
    return T.Value ? ~Table() : Table();
  Table X = logicOf(T.arg(0), A, B), Y = logicOf(T.arg(1), A, B);
  return T.is(Prim::P_and) ? X & Y : T.is(Prim::P_or) ? X | Y : X ^ Y;
}

Table PredicateTables::derive(Value *P, Node &N, unsigned Depth) {
  if (Lane Bit = splatBits(P))
    return *Bit ? ~Table() : Table();
  auto *I = dyn_cast<Instruction>(P);
  if (!I)
    return unknown(P);
  if (Value *Source = uncast(P)) {
    N.Inputs.push_back(Source);
    return tableOf(Source, Depth);
  }
  if (Depth == DepthLimit)
    return unknown(P);
  auto Input = [&](Value *V) {
    if (!V)
      return ~Table();
    N.Inputs.push_back(V);
    return tableOf(V, Depth + 1);
  };

  if (std::optional<Comparison> C = matchComparison(P)) {
    Table Governing = Input(C->Predicate);
    // A mask that travelled as a vector of two constants is still that mask.
    for (Comparison Side : {*C, C->swapped()}) {
      std::optional<Operation> Mask =
          isa<Constant>(Side.Right) ? matchOperation(Side.Left, RowId::Sel)
                                    : std::nullopt;
      auto Outcome = [&](unsigned Arm) {
        auto *Value = dyn_cast<Constant>(Mask->Operands[Arm]);
        Constant *Folded =
            Value ? ConstantFoldCompareInstOperands(
                        Side.Test, Value, cast<Constant>(Side.Right),
                        I->getDataLayout(), nullptr, I)
                  : nullptr;
        return Folded ? splatBits(Folded) : Lane();
      };
      if (Mask && Outcome(1) && Outcome(2)) {
        Table Choice = Input(Mask->Operands[0]);
        return Governing & ((*Outcome(1) ? Choice : Table()) |
                            (*Outcome(2) ? ~Choice : Table()));
      }
    }
    return Governing & tableOf(*C);
  }
  if (I->isBitwiseLogicOp()) {
    Table A = Input(I->getOperand(0)), B = Input(I->getOperand(1));
    return I->getOpcode() == Instruction::And  ? A & B
           : I->getOpcode() == Instruction::Or ? A | B
                                               : A ^ B;
  }
  std::optional<Operation> Op = matchOperation(P);
  if (!Op)
    return unknown(P);

  if (Op->is(RowId::PTrue) && splatBits(Op->Operands[0]) == PatternAll)
    return ~Table();
  if (Op->is(RowId::Sel)) {
    Table Choice = Input(Op->Operands[0]), A = Input(Op->Operands[1]);
    return (Choice & A) | (~Choice & Input(Op->Operands[2]));
  }
  // A break keeps some lanes of the predicate that governs it.
  if (Op->is(RowId::BrkA) || Op->is(RowId::BrkB))
    return tableOf(Op->Operands[0], Depth + 1) & unknown(P);
  if (Op->Kind->Forms.front().Inactive != InactiveLanes::Zero)
    return unknown(P);

  Table Governing = Input(Op->Predicate);
  if (!Op->Kind->LaneWise || Op->Kind->shape() != "TTT")
    return Governing & unknown(P);
  Table A = Input(Op->Operands[0]), B = Input(Op->Operands[1]);
  return Governing & logicOf(*Op->Kind->Meaning, A, B);
}

Table PredicateTables::tableOf(Value *P, unsigned Depth) {
  if (auto *It = Nodes.find(P); It != Nodes.end())
    return It->second.Bits;
  Valid &= Nodes.size() < MaxNodes &&
           is_contained({2U, 4U, 8U, 16U}, lanesPerGranule(P->getType()));
  if (!Valid)
    return {};
  Node N;
  N.Bits = derive(P, N, Depth) & lanesOf(P->getType());
  return Nodes.insert({P, N}).first->second.Bits;
}

/// A value of which the tables would make one unknown, or null.
static Value *plainUnknown(Value *P) {
  auto *Cast = dyn_cast<IntrinsicInst>(P);
  if (Cast &&
      Cast->getIntrinsicID() == Intrinsic::aarch64_sve_convert_from_svbool)
    P = Cast->getArgOperand(0);
  return isa<Argument, PHINode, LoadInst>(P) ? P : nullptr;
}

static Overlap overlapOf(Value *P, Value *Q) {
  if (P->getType() != Q->getType())
    return {};
  if (plainUnknown(P) && plainUnknown(Q))
    return {plainUnknown(P) == plainUnknown(Q), false};
  if (const Overlap *Known = OverlapCache::lookup(P, Q))
    return *Known;
  Overlap Result;
  // A shallower look meets fewer unknowns.
  for (unsigned Depth : {PredicateTables::MaxDepth - 1, 1U}) {
    PredicateTables Tables(Depth);
    Table First = Tables.tableOf(P), Second = Tables.tableOf(Q);
    if (Tables.valid()) {
      Result = {(First & ~Second).none(), (First & Second).none()};
      break;
    }
  }
  OverlapCache::remember(P, Q, Result);
  return Result;
}

bool isAllTrue(Value *P) {
  return !P || (!plainUnknown(P) &&
                overlapOf(Constant::getAllOnesValue(P->getType()), P).Subset);
}

bool isNone(Value *P) { return P && areDisjoint(P, P); }

bool isSubset(Value *P, Value *Of) {
  return !Of || P == Of || (P ? overlapOf(P, Of).Subset : isAllTrue(Of));
}

bool areDisjoint(Value *P, Value *Q) {
  return P && Q ? overlapOf(P, Q).Disjoint : isNone(P ? P : Q);
}

} // namespace svefold
