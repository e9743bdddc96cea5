#include "tools/verifier/terms/Sample.h"

using namespace llvm;

namespace svefold::verify {

static uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t X = (A ^ A >> 31) * 0x9E3779B97F4A7C15 + B + 1;
  X = (X ^ X >> 30) * 0xBF58476D1CE4E5B9;
  X = (X ^ X >> 27) * 0x94D049BB133111EB;
  return X ^ X >> 31;
}

static uint64_t someFloat(FloatKind Kind, unsigned Width, uint64_t Style,
                          uint64_t Random) {
  uint64_t Infinity = infinityOf(Kind), One = Infinity >> 1 & Infinity;
  uint64_t Unit = Infinity & -Infinity, Sign = (Random >> 63) << (Width - 1);
  const uint64_t Edges[] = {0,
                            0,
                            One,
                            One + Unit,
                            Infinity,
                            One - Unit,
                            1,
                            Infinity - 1,
                            Unit,
                            One + 1,
                            quietNaNOf(Kind)};
  if (Style % 3 == 0 || (Style % 3 == 1 && Random % 4 == 0))
    return Sign | Edges[(Random >> 8) % std::size(Edges)];
  return Sign | (One + (Random >> 2) % (8 * Unit) - 2 * Unit);
}

static uint64_t someInteger(unsigned Width, uint64_t Style, uint64_t Random) {
  uint64_t Top = uint64_t(1) << (Width - 1), Step = (Random >> 8) % 3 - 1;
  switch (Style % 6 == 5 ? Random % 5 : Style % 6) {
  case 0:
    return (Random >> 8) % 4;
  case 1:
    return (Random >> 8) % 72 - (Style & 64 ? 4 : 0);
  case 2:
    return (Random & 16 ? Top : 0) + Step;
  case 3:
    return (uint64_t(1) << (Random >> 16) % Width) + Step;
  default:
    return Random;
  }
}

/// Pointers lie far apart, or meet, or overlap by a little.
static uint64_t somePointer(Expr Var, uint64_t Seed, uint64_t Random) {
  constexpr uint64_t Middle = 0x100000800000;
  if (Seed % 2 == 0 || Var->Traits & PrivateAddress)
    return Middle + (uint64_t(ownerOf(Var) + 1) << 28) +
           (Seed % 4 ? Random % 4 * 8 : 0);
  unsigned Step = 1 << mix(Seed, 7) % 5;
  return Middle +
         (Random & 3 ? (Random >> 8) % (Random & 4 ? 3 : 40) * Step : 0);
}

uint64_t Sample::valueOf(Expr Var) const {
  bool IsCleared = roleOf(Var) == Role::Argument && Cleared.count(ownerOf(Var));
  if (auto Found = Variables.find(Var->Value);
      !IsCleared && Found != Variables.end())
    return Found->second;
  uint64_t From = IsCleared ? 0 : Seed;
  uint64_t Style = mix(From, Var->Value >> 24), Random = mix(From, Var->Value);
  auto Float = FloatKind(Var->Value >> 56 & 15);
  uint64_t Bits;
  if (Var->Traits & Pointer)
    Bits = somePointer(Var, From, Random);
  else if (!From)
    Bits = 0;
  else if (roleOf(Var) == Role::Choice)
    Bits = Random;
  else if (Filler && (Var->Width == Filler->Width || Var->Width == 1))
    Bits = Var->Width == 1 ? 1 : Filler->Value;
  else if (Var->Width == 1)
    Bits = Style % 8 < 2    ? 1
           : Style % 8 == 2 ? Random % 16 == 0
           : Style % 8 == 3 ? (Var->Value & 0xffff) < (Style >> 8) % 20
                            : Random & 1;
  else if (Float != FloatKind::None)
    Bits = someFloat(Float, Var->Width, Style, Random);
  else
    Bits = someInteger(Var->Width, Style, Random);
  Bits &= Var->mask() & ~maskTrailingOnes<uint64_t>(Var->Zeros);
  if (((Bits - Var->Values.Lo) & Var->mask()) <= Var->Values.Span)
    return Bits;
  return (Var->Values.Lo + Bits % (Var->Values.Span + 1)) & Var->mask();
}

uint8_t Sample::byteAt(uint64_t Address) const {
  if (auto Found = Bytes.find(Address); Found != Bytes.end())
    return Found->second;
  if (!Seed)
    return 0;
  if (Filler)
    return Filler->Value >> Address % (Filler->Width / 8) * 8;
  // The seed guesses at the type of the elements.
  uint64_t Style = mix(Seed, 1);
  unsigned Size = 1 << (Style >> 20) % 4;
  uint64_t Random = mix(Seed, Address / Size);
  FloatKind Float = Size == 8   ? FloatKind::Double
                    : Size == 4 ? FloatKind::Single
                                : FloatKind::Half;
  uint64_t Bits = Size > 1 && (Style >> 30) % 3 == 0
                      ? someFloat(Float, 8 * Size, Style, Random)
                      : someInteger(8 * Size, Seed % 3 ? 4 : Style, Random);
  return Bits >> Address % Size * 8;
}

void Evaluator::prepare(ArrayRef<Expr> Roots) {
  Parts = partsOf(Roots, [](Expr) { return true; });
  Values.resize(T.size());
  Stretches.clear();
}

Word Evaluator::load(Expr Memory, uint64_t Address, unsigned Bytes) const {
  Word Read;
  uint64_t Missing = maskTrailingOnes<uint64_t>(8 * Bytes);
  auto Take = [&](unsigned Byte, uint8_t Bits, uint8_t Open) {
    uint64_t Place = Missing & uint64_t(255) << 8 * Byte;
    Read.Bits |= uint64_t(Bits) << 8 * Byte & Place;
    Read.Open |= uint64_t(Open) << 8 * Byte & Place;
    Missing &= ~Place;
  };
  for (; Missing && Memory->is(Op::Store); ++T.Work) {
    const Stretch &Near = Stretches.at(Memory);
    if (Address < ~uint64_t(7) &&
        (Address > Near.Most || Address + Bytes <= Near.Least)) {
      Memory = Near.Before;
      continue;
    }
    Word Guard = (*this)[Memory->arg(1)], At = (*this)[Memory->arg(2)],
         Data = (*this)[Memory->arg(3)];
    if (!Guard.isFalse() && At.Open)
      Read.Open |= Missing;
    for (unsigned Byte = 0; !Guard.isFalse() && Byte < Bytes; ++Byte) {
      uint64_t Within = Address + Byte - At.Bits;
      if (Within >= Memory->arg(3)->Width / 8U)
        continue;
      if (Guard.Open)
        Read.Open |= Missing & uint64_t(255) << 8 * Byte;
      if (Guard.Bits)
        Take(Byte, Data.Bits >> 8 * Within, Data.Open >> 8 * Within);
    }
    Memory = Memory->arg(0);
  }
  for (unsigned Byte = 0; Missing && Byte < Bytes; ++Byte)
    Take(Byte, Current->byteAt(Address + Byte),
         Memory->Traits & Uninterpreted ? 255 : 0);
  return Read;
}

/// The bits of \p E that may change with the open bits of its arguments.
uint64_t Evaluator::openBits(Expr E) const {
  Word A = (*this)[E->Args.front()], B = (*this)[E->Args.back()];
  uint64_t Any = 0, Zeros = 0, Ones = 0;
  for (Expr Arg : E->Args) {
    Word W = (*this)[Arg];
    Any |= W.Open;
    Zeros |= ~W.Bits & ~W.Open;
    Ones |= W.Bits & ~W.Open;
  }
  if (!Any)
    return 0;
  switch (E->Kind) {
  case Op::And:
    return Any & ~Zeros;
  case Op::Or:
    return Any & ~Ones;
  case Op::Xor:
    return Any;
  case Op::Extract:
    return Any >> E->Value & E->mask();
  case Op::Concat:
    return A.Open << E->arg(1)->Width | B.Open;
  case Op::Eq:
    return !((A.Bits ^ B.Bits) & ~Any);
  case Op::Ult:
    return (A.Bits | A.Open) >= (B.Bits & ~B.Open) &&
           (A.Bits & ~A.Open) < (B.Bits | B.Open);
  case Op::Ite: {
    Word Then = (*this)[E->arg(1)];
    return A.Open ? Then.Open | B.Open | (Then.Bits ^ B.Bits)
                  : (A.Bits ? Then : B).Open;
  }
  case Op::Apply: {
    // Arithmetic cannot tell one NaN from another.
    FloatKind Float = floatKindOf(T.operation(E->Value).type(0));
    uint64_t NaN = quietNaNOf(Float);
    if (NaN && all_of(E->Args, [&](Expr Arg) {
          Word W = (*this)[Arg];
          return !W.Open || (W.Bits & ~W.Open & NaN) == NaN;
        }))
      return 0;
    return E->mask();
  }
  default:
    return E->mask();
  }
}

Word Evaluator::compute(Expr E) {
  SmallVector<uint64_t, 8> Args;
  for (Expr Arg : E->Args)
    Args.push_back((*this)[Arg].Bits);
  auto Hash = [&] {
    uint64_t Total = E->Value;
    for (uint64_t Arg : Args)
      Total = mix(Total, Arg);
    return Total;
  };
  switch (E->Kind) {
  case Op::Const:
    return {E->Value};
  case Op::Store: {
    Word Guard = (*this)[E->arg(1)], At = (*this)[E->arg(2)];
    Stretch Near{~uint64_t(0), 0, E->arg(0), 1};
    if (auto Found = Stretches.find(E->arg(0));
        Found != Stretches.end() && Found->second.Count < 32)
      ++(Near = Found->second).Count;
    if (bool Anywhere = At.Open || At.Bits > ~uint64_t(7); !Guard.isFalse()) {
      Near.Least = std::min(Near.Least, Anywhere ? 0 : At.Bits);
      Near.Most = std::max(Near.Most, Anywhere ? ~uint64_t(0) : At.Bits + 7);
    }
    Stretches[E] = Near;
    return {Guard.Bits ? Hash() : Args[0]};
  }
  case Op::Memory:
  case Op::Table:
    return {Hash()};
  case Op::Call:
    return {Hash() & E->mask(), E->mask()};
  case Op::Load: {
    Word Read = load(E->arg(0), Args[1], E->Width / 8);
    return {Read.Bits, (*this)[E->arg(1)].Open ? E->mask() : Read.Open};
  }
  case Op::Pick: {
    ArrayRef<Expr> Entries = E->arg(0)->Args;
    Word Entry = (*this)[Entries[std::min(Args[1], Entries.size() - 1)]];
    return {Entry.Bits, (*this)[E->arg(1)].Open ? E->mask() : Entry.Open};
  }
  default:
    break;
  }
  Word Result{T.compute(*E, Args), openBits(E)};
  if (E->is(Op::Apply)) {
    T.Work += 2;
    uint64_t NaN =
        quietNaNOf(floatKindOf(T.operation(E->Value).Steps.back().Ty));
    if (NaN && Result.Bits == NaN)
      Result.Open |= E->mask() & ~NaN;
  }
  return Result;
}

void Evaluator::run(const Sample &S, bool OpensAll) {
  Current = &S;
  T.Work += Parts.size() / 2;
  for (Expr E : Parts)
    if (E->is(Op::Var))
      Values[E->Id] = {S.valueOf(E),
                       E->Traits & OldChoice ||
                               (OpensAll && roleOf(E) == Role::Choice)
                           ? E->mask()
                           : 0};
    else
      Values[E->Id] = compute(E);
}

} // namespace svefold::verify
