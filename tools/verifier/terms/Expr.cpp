// Sharing, ranges, substitution and evaluation.

#include "tools/verifier/terms/Expr.h"
#include "intrinsics/Evaluate.h"

using namespace llvm;

namespace svefold::verify {

FloatKind floatKindOf(const Type *Ty) {
  Ty = Ty->getScalarType();
  return Ty->isHalfTy()     ? FloatKind::Half
         : Ty->isBFloatTy() ? FloatKind::BFloat
         : Ty->isFloatTy()  ? FloatKind::Single
         : Ty->isDoubleTy() ? FloatKind::Double
                            : FloatKind::None;
}

uint64_t infinityOf(FloatKind Kind) {
  static constexpr uint64_t Bits[] = {0, 0x7c00, 0x7f80, 0x7f800000,
                                      0x7ff0000000000000};
  return Bits[unsigned(Kind)];
}

uint64_t quietNaNOf(FloatKind Kind) {
  return infinityOf(Kind) | infinityOf(Kind) >> 1;
}

std::vector<Expr> partsOf(ArrayRef<Expr> Roots,
                          function_ref<bool(Expr)> Enters) {
  std::vector<Expr> Parts;
  SmallDenseSet<Expr, 32> Seen;
  SmallVector<std::pair<Expr, unsigned>, 32> Stack;
  auto Visit = [&](Expr E) {
    if (Seen.insert(E).second)
      Stack.push_back({E, Enters(E) ? 0 : E->Args.size()});
  };
  for (Expr Root : Roots)
    for (Visit(Root); !Stack.empty();) {
      auto &[E, Next] = Stack.back();
      if (Next < E->Args.size())
        Visit(E->arg(Next++));
      else
        Parts.push_back(Stack.pop_back_val().first);
    }
  return Parts;
}

std::vector<Expr> partsOf(ArrayRef<Expr> Roots) {
  return partsOf(Roots, [](Expr E) { return !E->isLeaf(); });
}

std::vector<Expr> leavesOf(ArrayRef<Expr> Roots) {
  std::vector<Expr> Parts = partsOf(Roots);
  erase_if(Parts, [](Expr E) { return !E->isLeaf(); });
  return Parts;
}

bool Terms::NodeInfo::isEqual(Expr A, Expr B) {
  if (A == B)
    return true;
  if (B == getEmptyKey() || B == getTombstoneKey() || A == getEmptyKey() ||
      A == getTombstoneKey())
    return false;
  return A->Hash == B->Hash && A->Kind == B->Kind && A->Width == B->Width &&
         A->Value == B->Value && A->Args == B->Args &&
         (!A->Args.empty() ||
          (A->Traits == B->Traits && A->Zeros == B->Zeros &&
           A->Values.Lo == B->Values.Lo && A->Values.Span == B->Values.Span));
}

Terms::Terms() : False(nullptr), True(nullptr) {
  False = constant(1, 0);
  True = constant(1, 1);
  False->Negation = True;
  True->Negation = False;
}

static unsigned hashOf(const Node &E) {
  constexpr uint64_t Odd = 0x9E3779B97F4A7C15;
  uint64_t Hash = (E.Value + (unsigned(E.Kind) << 8 | E.Width) * Odd) * Odd;
  auto Mix = [&](uint64_t Word) { Hash = (Hash ^ Hash >> 29 ^ Word) * Odd; };
  Mix(E.Args.empty() ? E.Values.Lo * 3 + E.Values.Span : 0);
  for (Expr Arg : E.Args)
    Mix(Arg->Id);
  return Hash >> 32;
}

Expr Terms::intern(Node &Made) {
  Made.Id = Nodes.size();
  Made.Args = Made.Args.copy(Storage);
  if (Made.Width == 1 && !Made.isConst())
    Made.Tests |= uint64_t(1) << Made.Hash % 64;
  Node *Kept = new (Storage) Node(Made);
  if (Kept->is(Op::Var))
    Kept->Sole = Kept;
  Nodes.insert(Kept);
  return Kept;
}

Expr Terms::constant(unsigned Width, uint64_t Bits) {
  assert(Width && Width <= 64 && "no word is that wide");
  if (Width == 1 && True)
    return truth(Bits & 1);
  Node Made{Op::Const, uint8_t(Width)};
  Made.Value = Bits & Made.mask();
  Made.Values = {Made.Value, 0};
  Made.Zeros = std::min<unsigned>(Width, countr_zero(Made.Value));
  Made.Hash = hashOf(Made);
  ++Work;
  auto Found = Nodes.find(&Made);
  return Found != Nodes.end() ? *Found : intern(Made);
}

Expr Terms::variable(unsigned Width, uint64_t Number, uint8_t Traits,
                     Range Values, unsigned Zeros) {
  if (!Values.Span)
    return constant(Width, Values.Lo);
  Node Made{Op::Var, uint8_t(Width), Traits, uint8_t(Zeros), 0, Number};
  Made.Values = Values.Span >= Made.mask() ? Range{0, Made.mask()} : Values;
  Made.Hash = hashOf(Made);
  auto Found = Nodes.find(&Made);
  return Found != Nodes.end() ? *Found : intern(Made);
}

Expr Terms::memory(uint64_t Number, uint8_t Traits) {
  Node Made{Op::Memory, 0, Traits, 0, 0, Number};
  Made.Hash = hashOf(Made);
  auto Found = Nodes.find(&Made);
  return Found != Nodes.end() ? *Found : intern(Made);
}

static Range between(uint64_t Least, uint64_t Most) {
  return {Least, Most - Least};
}

/// The least range from the start of \p A that holds \p B too.
static Range reaching(Range A, Range B, uint64_t Mask) {
  return {A.Lo, std::max(A.Span, SaturatingAdd((B.Lo - A.Lo) & Mask, B.Span))};
}

Range Terms::rangeOf(const Node &E) const {
  Expr A = E.Args.front(), B = E.Args.back();
  uint64_t Mask = E.mask();
  auto Fold = [&](auto Of, auto Join) {
    uint64_t Total = (A->*Of)();
    for (Expr Arg : E.Args.drop_front())
      Total = Join(Total, (Arg->*Of)());
    return Total;
  };
  auto Min = [](uint64_t X, uint64_t Y) { return std::min(X, Y); };
  auto Max = [](uint64_t X, uint64_t Y) { return std::max(X, Y); };
  switch (E.Kind) {
  case Op::Offset:
    return {A->Values.Lo + E.Value, A->Values.Span};
  case Op::Scale: {
    bool Falls = E.Value & E.signBit();
    uint64_t Size = Falls ? -E.Value & Mask : E.Value;
    return {(A->Values.Lo + (Falls ? A->Values.Span : 0)) * E.Value,
            SaturatingMultiply(A->Values.Span, Size)};
  }
  case Op::Sum: {
    Range Total{0, 0};
    for (Expr Arg : E.Args)
      Total = {Total.Lo + Arg->Values.Lo,
               SaturatingAdd(Total.Span, Arg->Values.Span)};
    return Total;
  }
  case Op::Product:
    return {0, Fold(&Node::most, [](uint64_t X, uint64_t Y) {
              return SaturatingMultiply(X, Y);
            })};
  case Op::And:
    if (A->isConst() && E.Args.size() == 2 && isMask_64(~A->Value & Mask))
      return between(B->least() & A->Value, B->most() & A->Value);
    return {0, Fold(&Node::most, Min)};
  case Op::Or:
  case Op::Xor:
    return between(
        E.is(Op::Or) ? Fold(&Node::least, Max) : 0,
        maskTrailingOnes<uint64_t>(bit_width(Fold(&Node::most, Max))));
  case Op::UMin:
    return between(Fold(&Node::least, Min), Fold(&Node::most, Min));
  case Op::UMax:
    return between(Fold(&Node::least, Max), Fold(&Node::most, Max));
  case Op::Ite: {
    Range Up = reaching(E.arg(1)->Values, B->Values, Mask),
          Down = reaching(B->Values, E.arg(1)->Values, Mask);
    return Up.Span < Down.Span ? Up : Down;
  }
  case Op::Extract:
    return E.Value ? between(A->least() >> E.Value, A->most() >> E.Value)
                   : A->Values;
  case Op::Concat:
    return between(A->least() << B->Width | B->least(),
                   A->most() << B->Width | B->most());
  case Op::SExt:
    if (A->Values.Span <= A->mask() - (A->Values.Lo ^ A->signBit()))
      return {uint64_t(SignExtend64(A->Values.Lo, A->Width)), A->Values.Span};
    return {-A->signBit(), A->mask()};
  case Op::Apply: {
    Prim What = operation(E.Value).Steps.back().Op;
    if (What == Prim::P_udiv && B->least())
      return between(A->least() / B->most(), A->most() / B->least());
    if (is_contained({Prim::P_ctpop, Prim::P_ctlz, Prim::P_cttz}, What))
      return {0, E.Width};
    return {};
  }
  default:
    return {};
  }
}

static unsigned zerosOf(const Node &E) {
  unsigned Least = 64, Most = 0;
  for (Expr Arg : E.Args.drop_front(E.is(Op::Ite))) {
    Least = std::min<unsigned>(Least, Arg->Zeros);
    Most = std::max<unsigned>(Most, Arg->Zeros);
  }
  switch (E.Kind) {
  case Op::Offset:
    return std::min<unsigned>(Least, countr_zero(E.Value));
  case Op::Scale:
    return Least + countr_zero(E.Value);
  case Op::And:
  case Op::Product:
    return Most;
  case Op::Sum:
  case Op::Or:
  case Op::Xor:
  case Op::Ite:
  case Op::SExt:
    return Least;
  case Op::Extract:
    return Least > E.Value ? Least - E.Value : 0;
  case Op::Concat:
    return E.arg(1)->Zeros;
  default:
    return 0;
  }
}

Expr Terms::make(Op Kind, unsigned Width, ArrayRef<Expr> Args, uint64_t Value) {
  Node Made{Kind, uint8_t(Width), 0, 0, 0, Value, Args};
  Made.Hash = hashOf(Made);
  Work += 1 + Args.size() / 4;
  if (auto Found = Nodes.find(&Made); Found != Nodes.end())
    return *Found;

  for (Expr Arg : Args) {
    // What is loaded is an address only if one was stored.
    bool Addresses = Kind == Op::Load ? Arg != Args.front()
                     : Kind == Op::Store
                         ? Arg != Args.front() && Arg != Args.back()
                         : Width == 1;
    Made.Traits |= Arg->Traits & ~Pointer & ~(Addresses ? PrivateAddress : 0);
    if (Arg->Width || Kind == Op::Pick)
      Made.Tests |= Arg->Tests;
  }
  if (Kind == Op::Call)
    Made.Traits |= Uninterpreted;
  if (!Width)
    return intern(Made);
  for (Expr Arg : Args) {
    if (Arg->isConst())
      continue;
    if (Made.isLeaf() || !Arg->Sole || (Made.Sole && Made.Sole != Arg->Sole)) {
      Made.Sole = nullptr;
      break;
    }
    Made.Sole = Arg->Sole;
  }

  Range Values = Made.isLeaf() ? Range() : rangeOf(Made);
  Made.Values = Values.Span >= Made.mask()
                    ? Range{0, Made.mask()}
                    : Range{Values.Lo & Made.mask(), Values.Span};
  Made.Zeros = std::min(Width, zerosOf(Made));
  if (!Made.Values.Span || Made.Zeros == Width)
    return constant(Width, Made.Values.Span ? 0 : Made.Values.Lo);
  return intern(Made);
}

Expr Terms::remake(Expr E, ArrayRef<Expr> Args) {
  if (Args == E->Args)
    return E;
  switch (E->Kind) {
  case Op::Offset:
    return offset(Args[0], E->Value);
  case Op::Scale:
    return scale(Args[0], E->Value);
  case Op::Sum:
    return sum(Args);
  case Op::Product:
    return product(Args);
  case Op::And:
  case Op::Or:
  case Op::Xor:
  case Op::UMin:
  case Op::UMax:
    return combine(E->Kind, Args);
  case Op::Not:
    return negate(Args[0]);
  case Op::Eq:
    return eq(Args[0], Args[1]);
  case Op::Ult:
    return ult(Args[0], Args[1]);
  case Op::Ite:
    return ite(Args[0], Args[1], Args[2]);
  case Op::Extract:
    return extract(Args[0], E->Value, E->Width);
  case Op::Concat:
    return concat(Args[0], Args[1]);
  case Op::SExt:
    return resize(Args[0], E->Width, /*Signed=*/true);
  case Op::Apply: {
    const Program &P = operation(E->Value);
    return apply(P.Steps.back().Op, Args, P.type(0), P.Steps.back().Ty);
  }
  case Op::Pick:
    return pick(Args[0], Args[1]);
  case Op::Store:
    return store(Args[0], {{Args[1], Args[2], Args[3], FloatKind(E->Value)}});
  case Op::Load:
    return load(Args[0], Args[1], E->Width);
  default:
    return make(E->Kind, E->Width, Args, E->Value);
  }
}

Expr Terms::substitute(Expr E, Substitution &Map, uint8_t Only) {
  auto Changes = [&](Expr Part) {
    return (!Only || Part->Traits & Only) && !Map.contains(Part);
  };
  SmallVector<Expr, 8> Args;
  for (Expr Part : partsOf(E, Changes)) {
    if (!Changes(Part))
      continue;
    Args.clear();
    for (Expr Arg : Part->Args)
      Args.push_back(Map.lookup_or(Arg, Arg));
    Expr Made = remake(Part, Args);
    Map[Part] = Made;
    ++Work;
  }
  return Map.lookup_or(E, E);
}

uint64_t Terms::compute(const Node &E, ArrayRef<uint64_t> Args) const {
  auto Fold = [&](auto Join) {
    uint64_t Total = Args.front();
    for (uint64_t Arg : Args.drop_front())
      Total = Join(Total, Arg);
    return Total & E.mask();
  };
  // clang-format off
  switch (E.Kind) {
  case Op::Const: return E.Value;
  case Op::Offset: return (Args[0] + E.Value) & E.mask();
  case Op::Scale: return Args[0] * E.Value & E.mask();
  case Op::Sum: return Fold(std::plus<>());
  case Op::Product: return Fold(std::multiplies<>());
  case Op::And: return Fold(std::bit_and<>());
  case Op::Or: return Fold(std::bit_or<>());
  case Op::Xor: return Fold(std::bit_xor<>());
  case Op::UMin: return *min_element(Args);
  case Op::UMax: return *max_element(Args);
  case Op::Not: return !Args[0];
  case Op::Eq: return Args[0] == Args[1];
  case Op::Ult: return Args[0] < Args[1];
  case Op::Ite: return Args[Args[0] ? 1 : 2];
  case Op::Extract: return Args[0] >> E.Value & E.mask();
  case Op::Concat: return Args[0] << E.arg(1)->Width | Args[1];
  case Op::SExt: return SignExtend64(Args[0], E.arg(0)->Width) & E.mask();
  case Op::Apply: break;
  default: llvm_unreachable("it has no value of its arguments alone");
  }
  // clang-format on
  const Program &P = operation(E.Value);
  const Step &S = P.Steps.back();
  Lane Given[3];
  copy(Args, Given);
  Lane Result = evaluateLane(P, S, ArrayRef(Given, Args.size()));
  assert(Result && "apply() guards what is undefined");
  FloatKind Float = floatKindOf(S.Ty);
  if (Float != FloatKind::None &&
      (*Result & (E.signBit() - 1)) > infinityOf(Float))
    return quietNaNOf(Float);
  return *Result;
}

} // namespace svefold::verify
