#include "test/differential/Trials.h"
#include "test/differential/runner.h"
#include "llvm/Support/xxhash.h"
#include <random>

using namespace llvm;

namespace svefold {

static unsigned widthOf(Type *Ty) {
  return Ty->isPointerTy() ? 64 : Ty->getScalarSizeInBits();
}

static unsigned laneCount(Type *Ty, unsigned VScale) {
  return std::max(1U, lanesPerGranule(Ty) * VScale);
}

/// The distance in bits between lanes in memory.
static unsigned strideOf(Type *Ty) {
  return Ty->isVectorTy() && widthOf(Ty) == 1 ? 16 / lanesPerGranule(Ty)
                                              : widthOf(Ty);
}

LaneValues decodeLanes(StringRef Bytes, Type *Ty, unsigned VScale) {
  LaneValues Values;
  unsigned Width = widthOf(Ty), Stride = strideOf(Ty);
  for (unsigned I = 0, Count = laneCount(Ty, VScale); I < Count; ++I) {
    uint64_t Bits = 0;
    memcpy(&Bits, Bytes.data() + I * Stride / 8, divideCeil(Width, 8));
    Values.push_back(Bits >> (I * Stride % 8) & maxUIntN(Width));
  }
  return Values;
}

namespace {
class Generator {
public:
  Generator(const Case &C, unsigned VScale, uint64_t Seed)
      : C(C), VScale(VScale), Random(Seed ^ xxh3_64bits(C.name()) ^ VScale),
        Meaning(Program::forCall(*C.Use, C.Signature)) {}
  Trial next();

private:
  uint64_t below(uint64_t Limit) { return Random() % Limit; }
  uint64_t within(uint64_t Distance) {
    return below(2 * Distance + 1) - Distance;
  }
  uint64_t integer(unsigned Width);
  uint64_t real(const fltSemantics &Format);
  LaneValues predicate(unsigned Count);
  LaneValues argument(Type *Ty, const LaneValues *Earlier);
  void aimAtArena(MutableArrayRef<LaneValues> Args);
  std::string encode(ArrayRef<Lane> Values, Type *Ty);

  const Case &C;
  unsigned VScale;
  std::mt19937_64 Random;
  Program Meaning;
};
} // namespace

uint64_t Generator::integer(unsigned Width) {
  switch (below(8)) {
  case 0:
    return within(2);
  case 1:
    return (1ULL << (Width - 1)) + within(1);
  case 2: // Shift amounts.
    return within(Width + 2);
  case 3: // Lane numbers.
    return below(2 * 128 / Width * VScale + 2);
  case 4:
    return ((below(2) ? 1ULL : -1ULL) << below(Width)) + within(1);
  case 5:
    return int64_t(Random()) >> below(64);
  default:
    return Random();
  }
}

uint64_t Generator::real(const fltSemantics &Format) {
  unsigned Width = APFloat::getSizeInBits(Format);
  unsigned Fraction = APFloat::semanticsPrecision(Format) - 1;
  uint64_t Bias = APFloat::semanticsMaxExponent(Format), Top = 2 * Bias + 1;
  const uint64_t Exponents[] = {0,
                                Top,
                                1,
                                Top - 1,
                                Bias + within(2),
                                Bias + within(2),
                                Bias + within(12),
                                Bias + below(66),
                                Bias - below(160),
                                Random()};
  const uint64_t Fractions[] = {0,
                                0,
                                1,
                                -1ULL,
                                Random() << (Fraction - 2),
                                Random() << below(Fraction),
                                Random() >> below(64),
                                Random()};
  uint64_t Exponent = Exponents[below(std::size(Exponents))] & Top;
  uint64_t Bits = Fractions[below(std::size(Fractions))] & maxUIntN(Fraction);
  // Signalling NaNs are outside the contract, and too many NaNs hide sums.
  if (Exponent == Top && Bits)
    Bits = below(2) ? 0 : Bits | 1ULL << (Fraction - 1);
  return below(2) << (Width - 1) | Exponent << Fraction | Bits;
}

LaneValues Generator::predicate(unsigned Count) {
  LaneValues Values;
  uint64_t Kind = below(9), Edge = below(Count);
  for (unsigned I = 0; I < Count; ++I) {
    const bool Kinds[] = {false,     true,      true,         I <= Edge,
                          I >= Edge, I == Edge, below(8) == 0};
    Values.push_back(Kind < std::size(Kinds) ? Kinds[Kind] : below(2));
  }
  return Values;
}

LaneValues Generator::argument(Type *Ty, const LaneValues *Earlier) {
  unsigned Count = laneCount(Ty, VScale), Width = widthOf(Ty);
  if (Width == 1)
    return predicate(Count);
  bool IsFloat = Ty->isFPOrFPVectorTy();
  // Sums of ordinary numbers show the order of their roundings.
  bool Ordinary = IsFloat && below(4) == 0;
  LaneValues Values;
  while (Values.size() < Count) {
    uint64_t Bits =
        IsFloat ? real(Ty->getScalarType()->getFltSemantics()) : integer(Width);
    if (Ordinary)
      Bits = *splatBits(
          ConstantFP::get(Ty, double(int64_t(within(1 << 30))) / 1e8));
    else if (Earlier && Count == 1 && !IsFloat && below(4))
      Bits = *Earlier->front() + within(below(2) ? 4 : 20 * VScale);
    else if (Earlier && below(8) == 0)
      Bits = *(*Earlier)[Values.size()];
    Values.push_back(Bits & maxUIntN(Width));
  }
  return Values;
}

/// Moves the access so that it meets or crosses an end of the arena, and turns
/// off the lanes that lie outside.
void Generator::aimAtArena(MutableArrayRef<LaneValues> Args) {
  Program Before = Meaning;
  Step *Access = find_if(Before.Steps, [](const Step &S) {
    return S.Kind == Step::Apply &&
           (S.Op == Prim::P_load || S.Op == Prim::P_store);
  });
  unsigned Address = Access->Args.end()[-2], Mask = Access->Args.back();
  Type *Data =
      Access->Op == Prim::P_load ? Access->Ty : Before.type(Access->Args[0]);
  Before.Steps.erase(Access, Before.Steps.end());
  auto ValueOf = [&](unsigned Index) {
    Before.Result = Index;
    return *evaluate(Before, Args, VScale);
  };

  StringRef Shape = C.Use->row().shape().drop_front();
  if (size_t At = Shape.find_first_of("WJC"); At != StringRef::npos) {
    unsigned Width = widthOf(C.Signature->getParamType(At));
    uint64_t Centre = integer(Width);
    for (Lane &Offset : Args[At])
      if (below(8))
        Offset = (Centre + within(40)) & maxUIntN(Width);
  }
  uint64_t Size = widthOf(Data) / 8, Count = laneCount(Data, VScale);
  LaneValues Addresses = ValueOf(Address), Wanted = ValueOf(Mask);
  auto AddressOf = [&](uint64_t I) {
    return *laneAt(Addresses, I) +
           (Before.type(Address)->isVectorTy() ? 0 : I * Size);
  };
  const uint64_t Places[] = {0, ArenaSize - Size, ArenaSize / 2 + within(8)};
  uint64_t Move = ArenaStart + Places[below(3)] - AddressOf(below(Count));
  *Args[Shape.find_first_of("*l")].front() += Move;
  LaneValues &Active = Args[Shape.find('P')];
  for (uint64_t I = 0; I < Count; ++I)
    if (*laneAt(Wanted, I) &&
        AddressOf(I) + Move - ArenaStart > ArenaSize - Size)
      Active[I * Active.size() / Count] = 0;
}

std::string Generator::encode(ArrayRef<Lane> Values, Type *Ty) {
  std::string Bytes(size_t(16) * VScale, 0);
  unsigned Width = widthOf(Ty), Stride = strideOf(Ty);
  for (auto [I, Value] : enumerate(Values))
    if (Width == 1)
      Bytes[I * Stride / 8] |= char(
          (*Value | (Random() & (maxUIntN(Stride) - 1))) << (I * Stride % 8));
    else
      memcpy(&Bytes[I * Width / 8], &*Value, Width / 8);
  return Bytes;
}

Trial Generator::next() {
  Trial T;
  ArrayRef<Type *> Types = C.Signature->params();
  for (auto [At, Ty] : enumerate(Types))
    T.Args.push_back(C.Immediates[At] ? LaneValues{C.Immediates[At]}
                                      : argument(Ty, At && Types[At - 1] == Ty
                                                         ? &T.Args.back()
                                                         : nullptr));
  if (C.Use->row().Effects != Effect::None)
    aimAtArena(T.Args);
  for (auto [Values, Ty] : zip(T.Args, Types))
    T.Bytes += encode(Values, Ty);
  return T;
}

std::vector<Trial> makeTrials(const Case &C, unsigned VScale, unsigned Count,
                              uint64_t Seed) {
  Generator Source(C, VScale, Seed);
  std::vector<Trial> Trials;
  while (Trials.size() < Count)
    Trials.push_back(Source.next());
  return Trials;
}

} // namespace svefold
