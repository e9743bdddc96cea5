// The normal forms, and the solver's reading of them, against plain arithmetic
// on random expressions. SVEFOLD_SEEDS asks for a longer run.

#include "intrinsics/Evaluate.h"
#include "tools/verifier/decide/Quotients.h"
#include "tools/verifier/decide/Solver.h"
#include "tools/verifier/terms/Extremes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <gtest/gtest.h>
#include <random>

using namespace llvm;

namespace svefold::verify {
namespace {

constexpr unsigned NumInputs = 12;

/// An expression, and what it must be on each input.
struct Known {
  Expr E;
  std::array<uint64_t, NumInputs> Values;
  /// What it was made from.
  std::vector<Expr> From;
};

/// `(kind.width value[range] arguments)`
std::string textOf(Expr E, unsigned Depth = 5) {
  std::string Text =
      formatv("({0}.{1} {2:x}[{3:x}+{4:x}]", int(E->Kind), int(E->Width),
              E->Value, E->Values.Lo, E->Values.Span);
  for (Expr Arg : Depth ? E->Args : ArrayRef<Expr>())
    Text += " " + textOf(Arg, Depth - 1);
  return E->isConst() ? formatv("{0:x}", E->Value).str() : Text + ")";
}

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {
    T.Context = &Context;
    for (unsigned I = 0; I < NumInputs; ++I)
      Inputs[I].Seed = Seed * NumInputs + I + 1;
    Width = 8 << below(4);
    for (unsigned Number = 0; Number < 6; ++Number) {
      unsigned Bits = Number < 2 ? 1 : Number == 2 ? 64 : Width;
      Range Values;
      if (Bits > 1 && below(2))
        Values = {edge(Bits), below(2) ? below(9) : edge(Bits)};
      Expr Made =
          T.variable(Bits, variableNumber(Role::Argument, Number), 0, Values);
      add(Made, [&](unsigned I) {
        return Made->isConst() ? Made->Value : Inputs[I].valueOf(Made);
      });
    }
    Memory = T.memory(0);
    copy(Inputs, Contents.begin());
  }

  void step() {
    Taken.clear();
    switch (below(13)) {
    case 0:
    case 1:
      return choice();
    case 2:
    case 3:
      return bits();
    case 4:
      return access();
    case 5:
      return floatExtreme();
    default:
      return primitive();
    }
  }

  LLVMContext Context;
  Terms T;
  std::array<Sample, NumInputs> Inputs, Contents;
  std::deque<Known> All;

private:
  uint64_t below(uint64_t Limit) { return Random() % Limit; }
  uint64_t edge(unsigned Bits) {
    uint64_t Near =
        below(2) ? 0 : uint64_t(1) << (below(2) ? Bits - 1 : below(Bits));
    return ((below(4) ? Near : -Near) + below(5) - 2) & maxUIntN(Bits);
  }
  template <class Function> const Known &add(Expr E, Function ValueAt) {
    Known Made{E, {}, Taken};
    for (unsigned I = 0; I < NumInputs; ++I)
      Made.Values[I] = ValueAt(I) & E->mask();
    return All.emplace_back(Made);
  }
  const Known &constant(unsigned Bits, uint64_t Value) {
    return add(T.constant(Bits, Value), [&](unsigned) { return Value; });
  }
  /// Mostly a recent one, so that operands have parts in common.
  const Known &some(unsigned Bits) {
    const Known &Found = recent(Bits);
    Taken.push_back(Found.E);
    return Found;
  }
  const Known &recent(unsigned Bits) {
    for (unsigned Try = below(6) ? 0 : 30; Try < 30; ++Try) {
      const Known &K = All[All.size() - 1 -
                           below(std::min<size_t>(All.size(), 4 << below(5)))];
      if (K.E->Width == Bits && !K.E->isConst())
        return K;
    }
    return constant(Bits, edge(Bits));
  }
  unsigned someWidth() {
    return below(5) == 0 ? 1 : below(5) ? Width : 8 << below(4);
  }

  void choice() {
    unsigned Bits = someWidth();
    const Known &If = some(1), &A = some(Bits), &B = some(Bits);
    add(T.ite(If.E, A.E, B.E),
        [&](unsigned I) { return (If.Values[I] ? A : B).Values[I]; });
  }

  void bits() {
    const Known &A = some(someWidth());
    unsigned From = A.E->Width, To = someWidth();
    if (unsigned Low = below(From); below(3) == 0) {
      add(T.extract(A.E, Low, 1 + below(From - Low)),
          [&](unsigned I) { return A.Values[I] >> Low; });
    } else if (From <= 32 && below(4) == 0) {
      const Known &B = some(From);
      add(T.concat(A.E, B.E),
          [&](unsigned I) { return A.Values[I] << From | B.Values[I]; });
    } else {
      bool Signed = below(2);
      add(T.resize(A.E, To, Signed), [&](unsigned I) {
        return Signed ? uint64_t(SignExtend64(A.Values[I], From)) : A.Values[I];
      });
    }
  }

  void primitive() {
    static constexpr Prim Kinds[] = {
        Prim::P_add,  Prim::P_add,  Prim::P_sub,     Prim::P_mul,  Prim::P_and,
        Prim::P_or,   Prim::P_xor,  Prim::P_umin,    Prim::P_umax, Prim::P_smin,
        Prim::P_smax, Prim::P_eq,   Prim::P_ne,      Prim::P_ugt,  Prim::P_uge,
        Prim::P_sgt,  Prim::P_sge,  Prim::P_shl,     Prim::P_lshr, Prim::P_ashr,
        Prim::P_udiv, Prim::P_sdiv, Prim::P_usubsat, Prim::P_abs,  Prim::P_ctlz,
        Prim::P_umulh};
    Prim What = Kinds[below(std::size(Kinds))];
    unsigned Bits = someWidth();
    Type *Ty = Type::getIntNTy(Context, Bits);
    bool Shifts =
        What == Prim::P_shl || What == Prim::P_lshr || What == Prim::P_ashr;
    const Known &A = some(Bits), &B = Shifts && below(4)
                                          ? constant(Bits, below(Bits))
                                          : some(Bits);
    size_t Count = What == Prim::P_abs || What == Prim::P_ctlz ? 1 : 2;
    Program P;
    P.apply(What, Ty, SmallVector<unsigned, 2>(Count, P.input(Ty)));
    auto ValueAt = [&](unsigned I) {
      Lane Args[] = {A.Values[I], B.Values[I]};
      return evaluateLane(P, P.Steps.back(), ArrayRef(Args, Count));
    };
    Expr Args[] = {A.E, B.E};
    if (all_of(seq(NumInputs),
               [&](unsigned I) { return ValueAt(I).has_value(); }))
      add(T.apply(What, ArrayRef(Args, Count), Ty, Ty),
          [&](unsigned I) { return *ValueAt(I); });
  }

  /// Its NaN is the quiet one, as the evaluator's is.
  void floatExtreme() {
    if (Width == 8)
      return;
    Type *Ty = Width == 16   ? Type::getHalfTy(Context)
               : Width == 32 ? Type::getFloatTy(Context)
                             : Type::getDoubleTy(Context);
    FloatKind Kind = floatKindOf(Ty);
    const Known &A = some(Width),
                &B = below(4)
                         ? some(Width)
                         : constant(Width, (infinityOf(Kind) + edge(Width)) &
                                               maxUIntN(Width));
    bool IsMaximum = below(2), SkipsNaN = below(2);
    add(extreme(T, IsMaximum ? Prim::P_fmaximum : Prim::P_fminimum, SkipsNaN,
                A.E, B.E, Ty),
        [&](unsigned I) {
          APFloat X(Ty->getFltSemantics(), APInt(Width, A.Values[I])),
              Y(Ty->getFltSemantics(), APInt(Width, B.Values[I]));
          APFloat Best = SkipsNaN ? (IsMaximum ? maximumnum : minimumnum)(X, Y)
                                  : (IsMaximum ? maximum : minimum)(X, Y);
          return Best.isNaN() ? quietNaNOf(Kind)
                              : Best.bitcastToAPInt().getZExtValue();
        });
  }

  void access() {
    const Known &Base = below(3) ? All[2] : some(64);
    unsigned Bytes = below(2) ? Width / 8 : 1 << below(4);
    std::vector<Written> Lanes;
    for (unsigned Count = below(4); Count--;) {
      uint64_t Offset = below(2) ? below(4) * Bytes : below(16) - 8;
      const Known &If = some(1), &Data = some(8 * Bytes);
      Lanes.push_back({If.E, T.offset(Base.E, Offset), Data.E});
      for (unsigned I = 0; I < NumInputs; ++I)
        for (unsigned At = 0; If.Values[I] && At < Bytes; ++At)
          Contents[I].Bytes[Base.Values[I] + Offset + At] =
              Data.Values[I] >> 8 * At;
    }
    Memory = T.store(Memory, Lanes);
    uint64_t Offset = below(2) ? below(4) * Bytes : below(16) - 8;
    add(T.load(Memory, T.offset(Base.E, Offset), 8 << below(4)),
        [&](unsigned I) {
          uint64_t Bits = 0;
          for (unsigned At = 0; At < 8; ++At)
            Bits |= uint64_t(Contents[I].byteAt(Base.Values[I] + Offset + At))
                    << 8 * At;
          return Bits;
        });
  }

  std::mt19937_64 Random;
  unsigned Width;
  Expr Memory;
  std::vector<Expr> Taken;
};

unsigned seeds(unsigned Default) {
  return std::stoul(
      sys::Process::GetEnv("SVEFOLD_SEEDS").value_or(std::to_string(Default)));
}

TEST(Terms, KeepTheirValuesAndRanges) {
  for (unsigned Seed = 0; Seed < seeds(2000); ++Seed) {
    Generator G(Seed);
    std::vector<Expr> Roots;
    for (unsigned Step = 0; Step < 80; ++Step)
      G.step();
    for (const Known &K : G.All)
      Roots.push_back(K.E);
    Evaluator Values(G.T);
    Values.prepare(Roots);
    for (unsigned I = 0; I < NumInputs; ++I) {
      Values.run(G.Inputs[I]);
      for (const Known &K : G.All)
        ASSERT_EQ(Values[K.E].Bits, K.Values[I])
            << "seed " << Seed << ": " << textOf(K.E) << "\nfrom\n"
            << join(map_range(K.From, [](Expr E) { return textOf(E); }), "\n");
      for (Expr E : Values.parts())
        ASSERT_TRUE(!E->Width || (((Values[E].Bits - E->Values.Lo) &
                                   E->mask()) <= E->Values.Span &&
                                  countr_zero(Values[E].Bits) >= E->Zeros))
            << "seed " << Seed << ": the range of " << textOf(E);
    }
  }
}

/// What has been seen to happen is never found impossible, and a model is one.
TEST(Terms, MeanTheSameToTheSolver) {
  Solver Z;
  Deadline End(600);
  unsigned Models = 0, Asked = seeds(2000) / 50;
  for (unsigned Seed = 0; Seed < Asked; ++Seed) {
    Generator G(Seed);
    for (unsigned Step = 0; Step < 25; ++Step)
      G.step();
    std::vector<Expr> Seen;
    for (const Known &K : drop_begin(G.All, G.All.size() - 12))
      Seen.push_back(G.T.eq(K.E, G.T.like(K.E, K.Values[0])));
    ASSERT_NE(Z.abstractly(G.T, Seen, {}, {200'000, End}), Answer::Impossible)
        << "seed " << Seed;
    Sample Model;
    Answer Result = Z.exactly(G.T, Seen, {}, {200'000, End}, Model);
    ASSERT_NE(Result, Answer::Impossible) << "seed " << Seed;
    if (Result == Answer::Unknown)
      continue;
    ++Models;
    Evaluator Values(G.T);
    Values.prepare(Seen);
    Values.run(Model);
    // The bits of a NaN leave a fact open.
    ASSERT_TRUE(none_of(Seen, [&](Expr E) { return Values[E].isFalse(); }))
        << "seed " << Seed;
  }
  EXPECT_GT(Models, Asked / 2);
}

TEST(Terms, FactsOfQuotientsHoldForEveryByte) {
  LLVMContext Context;
  Terms T;
  T.Context = &Context;
  Expr X = T.variable(8, variableNumber(Role::Argument, 0));
  std::vector<Expr> Facts;
  for (unsigned D = 3; D < 256; D += 1 + D / 16)
    for (unsigned M = 2; M < 256; ++M) {
      Expr Half = T.integer(Prim::P_lshr, {X, T.like(X, 1)});
      std::vector<Expr> Parts = {T.scale(T.resize(X, 16), M)};
      for (Expr Of : {X, T.integer(Prim::P_abs, X)})
        Parts.push_back(T.integer(Prim::P_udiv, {Of, T.like(X, D)}));
      for (Prim What : {Prim::P_umulh, Prim::P_smulh})
        for (Expr Of : {X, Half})
          Parts.push_back(T.integer(What, {Of, T.like(X, M)}));
      append_range(Facts, factsOfQuotients(T, Parts));
    }
  Expr Y = T.resize(T.extract(X, 2, 4), 8), Z = T.resize(T.extract(X, 0, 2), 8);
  append_range(Facts, factsOfQuotients(T, {T.integer(Prim::P_udiv, {X, Y}),
                                           T.integer(Prim::P_lshr, {X, Z}),
                                           T.product({X, Y}),
                                           T.integer(Prim::P_shl, {X, Z})}));
  Expr All = T.all(Facts);
  EXPECT_GT(All->Args.size(), 1000U);
  Evaluator Values(T);
  Values.prepare(All);
  for (unsigned Byte = 0; Byte < 256; ++Byte) {
    Sample Input;
    Input.Variables[X->Value] = Byte;
    Values.run(Input);
    ASSERT_TRUE(Values[All].isTrue()) << "at " << Byte;
  }
}

} // namespace
} // namespace svefold::verify
