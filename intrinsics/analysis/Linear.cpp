// Takes an address apart into a sum, as far as nothing in it can wrap.

#include "intrinsics/analysis/Linear.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/analysis/While.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

Linear &Linear::add(const Linear &Other, uint64_t Factor) {
  Fixed += Other.Fixed * Factor;
  PerVScale += Other.PerVScale * Factor;
  PerLane += Other.PerLane * Factor;
  for (const Addend &New : Other.Addends) {
    Addend *Same = find_if(Addends, [&](const Addend &Old) {
      return Old.Unknown == New.Unknown && Old.Signed == New.Signed;
    });
    if (Same == Addends.end())
      Addends.push_back({New.Unknown, New.Signed, New.Factor * Factor});
    else
      Same->Factor += New.Factor * Factor;
  }
  erase_if(Addends, [](const Addend &T) { return T.Factor == 0; });
  return *this;
}

bool Linear::isSeries() const {
  return none_of(Addends, [](const Addend &T) {
    return T.Unknown->getType()->isVectorTy();
  });
}

static Linear unknown(Value *V, bool Signed = false) { return {{{V, Signed}}}; }
static unsigned widthOf(const Value *V) {
  return V->getType()->getScalarSizeInBits();
}
static std::optional<uint64_t> constantIn(const Linear &Sum) {
  if (!Sum.Addends.empty() || Sum.PerVScale || Sum.PerLane)
    return std::nullopt;
  return Sum.Fixed;
}

namespace {
struct Decomposer {
  Value *Mask;
  const Target &Machine;

  Linear of(Value *V, unsigned Depth);
  Linear extended(Value *V, bool Signed, unsigned Depth);

private:
  Linear ofAddress(GEPOperator &GEP, unsigned Depth);
  std::optional<Linear> ofArithmetic(unsigned Opcode, Value *Left, Value *Right,
                                     unsigned Depth);
  bool staysInRange(const Linear &Sum, Type *Ty, bool Signed);
  bool countsWithoutWrapping(Value *Start, unsigned Lanes, bool Signed);
};
} // namespace

Linear Decomposer::ofAddress(GEPOperator &GEP, unsigned Depth) {
  const auto *Inst = dyn_cast<Instruction>(&GEP);
  if (!Inst || GEP.getType()->isVectorTy())
    return unknown(&GEP);
  Linear Sum = of(GEP.getPointerOperand(), Depth);
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    if (It.isStruct() || widthOf(It.getOperand()) > 64)
      return unknown(&GEP);
    TypeSize Stride = It.getSequentialElementStride(Inst->getDataLayout());
    Linear Index = extended(It.getOperand(), /*Signed=*/true, Depth);
    if (Stride.isFixed())
      Sum.add(Index, Stride.getFixedValue());
    else if (std::optional<uint64_t> Count = constantIn(Index))
      Sum.PerVScale += *Count * Stride.getKnownMinValue();
    else
      return unknown(&GEP);
  }
  return Sum;
}

std::optional<Linear> Decomposer::ofArithmetic(unsigned Opcode, Value *Left,
                                               Value *Right, unsigned Depth) {
  if (Opcode == Instruction::Add || Opcode == Instruction::Sub)
    return of(Left, Depth)
        .add(of(Right, Depth), Opcode == Instruction::Add ? 1 : -1);
  if (Opcode == Instruction::Mul && isa<Constant>(Left))
    std::swap(Left, Right);
  Lane Amount = splatBits(Right);
  if (Amount && Opcode == Instruction::Mul)
    return Linear().add(of(Left, Depth), *Amount);
  if (Amount && Opcode == Instruction::Shl && *Amount < widthOf(Left))
    return Linear().add(of(Left, Depth), uint64_t(1) << *Amount);
  return std::nullopt;
}

Linear Decomposer::of(Value *V, unsigned Depth) {
  if (Lane Bits = splatBits(V))
    return {{}, *Bits};
  if (match(V, m_VScale()))
    return {{}, 0, 1};
  if (match(V, m_Intrinsic<Intrinsic::stepvector>()))
    return {{}, 0, 0, 1};
  if (Depth++ == Linear::MaxDepth)
    return unknown(V);
  if (auto *GEP = dyn_cast<GEPOperator>(V))
    return ofAddress(*GEP, Depth);

  Value *Left, *Right;
  if (match(V, m_ZExtOrSExt(m_Value(Left))))
    return extended(Left, isa<SExtInst>(V), Depth);
  if (match(V, m_Trunc(m_Value(Left))) && widthOf(Left) <= 64)
    if (Linear Wide = of(Left, Depth); Wide.Addends.empty())
      return Wide;
  if (match(V, m_DisjointOr(m_Value(Left), m_Value(Right))))
    return *ofArithmetic(Instruction::Add, Left, Right, Depth);
  if (auto *Binary = dyn_cast<BinaryOperator>(V))
    return ofArithmetic(Binary->getOpcode(), Binary->getOperand(0),
                        Binary->getOperand(1), Depth)
        .value_or(unknown(V));
  if (!V->getType()->isVectorTy())
    return unknown(V);

  if (match(V, m_VecReverse(m_Value(Left)))) {
    Linear Sum = Decomposer{nullptr, Machine}.of(Left, Depth);
    uint64_t Step = Sum.PerLane;
    return Sum.isSeries() ? Sum.add({{},
                                     -Step,
                                     Step * lanesPerGranule(V->getType()),
                                     -2 * Step})
                          : unknown(V);
  }
  if (Value *Inside = insideOf(V, Mask); Inside != V)
    return of(Inside, Depth);
  std::optional<Operation> Op = matchOperation(V);
  if (!Op || !isSubset(Mask, Op->Predicate))
    return unknown(V);
  if (Op->is(RowId::Dup))
    return of(Op->Operands[0], Depth);
  if (Op->is(RowId::Index) && splatBits(Op->Operands[1]))
    return of(Op->Operands[0], Depth)
        .add({{}, 0, 0, *splatBits(Op->Operands[1])});
  if (Op->is(RowId::Mla))
    if (std::optional<Linear> Product = ofArithmetic(
            Instruction::Mul, Op->Operands[1], Op->Operands[2], Depth))
      return Product->add(of(Op->Operands[0], Depth));
  const Term *Generic = Op->Kind->Generic;
  if (!Generic || Generic->Kind != Term::Primitive ||
      Op->Operands.size() != 2 || Generic->NumArgs != 2 ||
      !Generic->arg(0).isVariable() || !Generic->arg(1).isVariable())
    return unknown(V);
  return ofArithmetic(primitive(Generic->prim()).Opcode,
                      Op->Operands[Generic->arg(0).Value],
                      Op->Operands[Generic->arg(1).Value], Depth)
      .value_or(unknown(V));
}

/// Whether \p Sum, read without wrapping, is a value of type \p Ty.
bool Decomposer::staysInRange(const Linear &Sum, Type *Ty, bool Signed) {
  constexpr unsigned Ample = 128;
  auto Exactly = [](int64_t Value) {
    return ConstantRange(APInt(Ample, Value, /*isSigned=*/true));
  };
  auto Widened = [](const ConstantRange &Range, bool Signed) {
    return Signed ? Range.signExtend(Ample) : Range.zeroExtend(Ample);
  };
  ConstantRange Addends = Exactly(0);
  for (const Linear::Addend &T : Sum.Addends) {
    Value *Active = T.Unknown->getType()->isVectorTy() ? Mask : nullptr;
    Addends = Addends.add(Widened(factsOf(T.Unknown, Active).Range, T.Signed)
                              .multiply(Exactly(T.Factor)));
  }
  ConstantRange Limits =
      Widened(ConstantRange::getFull(Ty->getScalarSizeInBits()), Signed);
  return all_of(Machine.VScales, [&](unsigned VScale) {
    ConstantRange First = Addends.add(Exactly(Sum.at(VScale)));
    unsigned Last = std::max(1U, lanesPerGranule(Ty) * VScale) - 1;
    return Limits.contains(First) &&
           Limits.contains(First.add(Exactly(Sum.PerLane * Last)));
  });
}

/// Whether \p Start plus the number of an active lane never wraps.
bool Decomposer::countsWithoutWrapping(Value *Start, unsigned Lanes,
                                       bool Signed) {
  // A counter that steps by whole vectors wraps only between them.
  Value *Counter = Start, *Initial, *Step;
  match(Start, m_Trunc(m_Value(Counter)));
  BinaryOperator *Next;
  if (auto *Phi = dyn_cast<PHINode>(Counter);
      Phi && widthOf(Phi) <= 64 &&
      matchSimpleRecurrence(Phi, Next, Initial, Step) &&
      Next->getOpcode() == Instruction::Add && match(Initial, m_Zero())) {
    Linear Stride = of(Step, 1);
    if (Stride.Addends.empty() && all_of(Machine.VScales, [&](unsigned VScale) {
          return Stride.at(VScale) % (Lanes * VScale) == 0;
        }))
      return true;
  }
  if (!Mask)
    return false;
  PredicateTables Tables;
  Tables.tableOf(Mask);
  return any_of(Tables.nodes(), [&](const auto &Node) {
    std::optional<While> Bound = matchWhile(Node.first);
    return Bound && Bound->countsUpBelow() && Bound->Signed == Signed &&
           Bound->Low == Start && isSubset(Mask, Node.first);
  });
}

Linear Decomposer::extended(Value *V, bool Signed, unsigned Depth) {
  unsigned Width = widthOf(V);
  if (Lane Bits = splatBits(V))
    return {{}, Signed ? SignExtend64(*Bits, Width) : *Bits};
  Linear Sum = of(V, Depth);
  if (Width == 64)
    return Sum;
  // Ranges are too dear to find for every scalar address.
  if (!Sum.Addends.empty() &&
      (!V->getType()->isVectorTy() || Sum.Addends[0].Unknown == V))
    return unknown(V, Signed);
  for (uint64_t *Part : {&Sum.Fixed, &Sum.PerVScale, &Sum.PerLane})
    *Part = SignExtend64(*Part, Width);
  for (Linear::Addend &T : Sum.Addends) {
    T.Factor = SignExtend64(T.Factor, Width);
    if (widthOf(T.Unknown) == Width)
      T.Signed = Signed;
  }
  bool Counts = Sum.isSeries() && Sum.Addends.size() == 1 &&
                Sum.Addends[0].Factor == 1 && Sum.PerLane == 1 && !Sum.Fixed &&
                !Sum.PerVScale && widthOf(Sum.Addends[0].Unknown) == Width &&
                Width >= 8;
  if (staysInRange(Sum, V->getType(), Signed) ||
      (Counts && countsWithoutWrapping(Sum.Addends[0].Unknown,
                                       lanesPerGranule(V->getType()), Signed)))
    return Sum;
  if (std::optional<Operation> Splat = matchOperation(V, RowId::Dup);
      Splat && !Splat->Predicate)
    return unknown(Splat->Operands[0], Signed);
  return unknown(V, Signed);
}

Linear linearOf(Value *V, Value *Mask, const Target &T) {
  return Decomposer{Mask, T}.of(V, 0);
}

Linear extendedLinearOf(Value *V, bool Signed, Value *Mask, const Target &T) {
  return Decomposer{Mask, T}.extended(V, Signed, 0);
}

Value *emitAddress(IRBuilderBase &B, Value *Base, const Linear &Offset) {
  assert(Offset.isSeries() && "lane 0 of a vector addend is not at hand");
  Value *Sum = nullptr;
  for (const Linear::Addend &T : Offset.Addends) {
    Value *Part = B.CreateIntCast(T.Unknown, B.getInt64Ty(), T.Signed);
    // An array index fits the addressing modes.
    if (Base && isPowerOf2_64(T.Factor) && T.Factor <= 8) {
      Base = B.CreateGEP(B.getIntNTy(8 * T.Factor), Base, Part);
      continue;
    }
    if (T.Factor != 1)
      Part = B.CreateMul(Part, B.getInt64(T.Factor));
    Sum = Sum ? B.CreateAdd(Sum, Part) : Part;
  }
  if (Offset.Fixed || (!Sum && !Base)) {
    Value *Fixed = B.getInt64(Offset.Fixed);
    Sum = Sum ? B.CreateAdd(Sum, Fixed) : Fixed;
  }
  if (Sum)
    Base =
        Base ? B.CreatePtrAdd(Base, Sum) : B.CreateIntToPtr(Sum, B.getPtrTy());
  if (Offset.PerVScale)
    Base = B.CreateGEP(vectorOf(B.getInt8Ty(), 1), Base,
                       B.getInt64(Offset.PerVScale));
  return Base;
}

} // namespace svefold
