#include "combine/idioms/Bits.h"
#include "combine/idioms/Diagram.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <numeric>

using namespace llvm;

namespace svefold {

using Bit = Diagram::Bit;
using BitRow = SmallVector<Bit, 64>;
static constexpr Bit False = Diagram::False, True = Diagram::True;

namespace {
/// Orders the variables. A diagram stays small if the bits that meet in one
/// column of a sum or a compare are neighbours, so each bit ranks by the place
/// in the result at which it first counts.
class Ranking {
public:
  static constexpr int ShiftAmounts = 1 << 10, Poison = 1 << 12;

  Ranking(const Words &W, ArrayRef<Word> Roots);
  int rank(Word Of, unsigned Index) const;

private:
  void visit(Word Of, int Offset, uint64_t Wanted);
  struct Visit {
    uint64_t Bits;
    int Offset;
  };
  const Words &W;
  DenseMap<Word, SmallVector<Visit, 2>> Visits;
};

class Normaliser {
public:
  Normaliser(const Words &W, const Ranking &Ranks, bool BoundsProducts,
             unsigned &Budget)
      : D(Budget), W(W), Ranks(Ranks), BoundsProducts(BoundsProducts) {}

  struct Form {
    BitRow Bits;
    Bit Poison;
  };
  const Form &formOf(Word Of);

  Diagram D;
  bool HasSignedProduct = false;

private:
  BitRow compute(Word Of, ArrayRef<const Form *> Args);
  BitRow sum(ArrayRef<Bit> A, ArrayRef<Bit> B, bool Subtracts = false);
  Bit below(ArrayRef<Bit> A, ArrayRef<Bit> B, bool Signed);
  BitRow shifted(WordOp Op, BitRow A, ArrayRef<Bit> Amount);
  BitRow product(Word Of, BitRow A, BitRow B);
  BitRow opaqueProduct(ArrayRef<Bit> A, ArrayRef<Bit> B,
                       function_ref<int(unsigned)> RankOf);
  BitRow opaque(Word Of, ArrayRef<const Form *> Args);
  /// The one variable that \p Name stands for.
  Bit variable(std::array<unsigned, 3> Name, int Rank);
  /// A number for the list that is list \p Before and then \p Item.
  unsigned extend(unsigned Before, uint64_t Item) {
    return Lists.try_emplace({Before, Item}, Lists.size() + 1).first->second;
  }

  const Words &W;
  const Ranking &Ranks;
  /// Whether to use the exact range of a signed product, which makes sums of
  /// products much larger.
  bool BoundsProducts;
  std::map<Word, Form> Forms;
  DenseMap<std::pair<unsigned, uint64_t>, unsigned> Lists;
  std::map<std::array<unsigned, 3>, Bit> Variables;
};

enum VariableKind : unsigned { ProductBit, ProductSign, OpaqueBit };
} // namespace

Ranking::Ranking(const Words &W, ArrayRef<Word> Roots) : W(W) {
  // With its amount decided first, a shift is one of a few fixed ones.
  for (Word Root : Roots)
    visit(Root, 0, ~uint64_t(0));
  SmallVector<Word> Amounts;
  for (Word Of : make_first_range(Visits))
    if (W[Of].Op >= WordOp::ShiftLeft && W[Of].Op <= WordOp::ShiftSigned &&
        !W.valueOf(W[Of].Args[1]))
      Amounts.push_back(W[Of].Args[1]);
  if (Amounts.empty())
    return;
  sort(Amounts);
  Visits.clear();
  for (Word Amount : Amounts)
    visit(Amount, ShiftAmounts, ~uint64_t(0));
  for (Word Root : Roots)
    visit(Root, 0, ~uint64_t(0));
}

int Ranking::rank(Word Of, unsigned Index) const {
  auto It = Visits.find(Of);
  if (It == Visits.end())
    return Index;
  for (const Visit &V : It->second)
    if (V.Bits >> Index & 1)
      return V.Offset + Index;
  return It->second.front().Offset + Index;
}

void Ranking::visit(Word Of, int Offset, uint64_t Wanted) {
  const WordTerm &T = W[Of];
  Wanted &= maxUIntN(T.Bits);
  if (auto It = Visits.find(Of); It != Visits.end())
    for (const Visit &Earlier : It->second)
      Wanted &= ~Earlier.Bits;
  if (!Wanted)
    return;
  Visits[Of].push_back({Wanted, Offset});

  std::optional<uint64_t> Fixed =
      T.NumArgs == 2 ? W.valueOf(T.Args[1]) : std::nullopt;
  int Amount = Fixed ? std::min<uint64_t>(*Fixed, T.Bits - 1) : 0;
  switch (T.Op) {
  case WordOp::Select:
    visit(T.Args[1], Offset, Wanted);
    visit(T.Args[2], Offset, Wanted);
    return visit(T.Args[0], Offset, 1);
  case WordOp::ShiftLeft:
    if (Fixed)
      return visit(T.Args[0], Offset + Amount, Wanted >> Amount);
    Wanted = ~uint64_t(0);
    break;
  case WordOp::ShiftRight:
  case WordOp::ShiftSigned:
    // A smeared sign says nothing of where the other bits count.
    if (Fixed)
      return visit(T.Args[0], Amount + 1 == T.Bits ? Offset : Offset - Amount,
                   Wanted << Amount);
    Wanted = ~uint64_t(0);
    break;
  case WordOp::ReverseBytes:
    for (int To = 0, From = T.Bits - 8; From >= 0; To += 8, From -= 8)
      visit(T.Args[0], Offset + To - From, (Wanted >> To & 0xff) << From);
    return;
  case WordOp::And:
    Wanted &= Fixed.value_or(Wanted);
    break;
  case WordOp::Add:
  case WordOp::Sub:
    Wanted = maxUIntN(bit_width(Wanted));
    break;
  case WordOp::Or:
  case WordOp::Xor:
  case WordOp::ZeroCast:
  case WordOp::SignCast:
    break;
  default:
    Wanted = ~uint64_t(0);
  }
  for (Word Arg : T.args())
    visit(Arg, Offset, Wanted);
}

Bit Normaliser::variable(std::array<unsigned, 3> Name, int Rank) {
  auto [It, IsNew] = Variables.try_emplace(Name);
  if (IsNew)
    It->second = D.variable(Rank);
  return It->second;
}

BitRow Normaliser::sum(ArrayRef<Bit> A, ArrayRef<Bit> B, bool Subtracts) {
  BitRow Sum;
  Bit Carry = False;
  for (auto [X, Y] : zip_equal(A, B)) {
    Bit Differ = D.differ(X, Y);
    Sum.push_back(D.differ(Differ, Carry));
    Carry = Subtracts ? D.choose(Differ, Y, Carry) : D.choose(Differ, Carry, Y);
  }
  return Sum;
}

Bit Normaliser::below(ArrayRef<Bit> A, ArrayRef<Bit> B, bool Signed) {
  Bit Below = False;
  for (size_t I = 0; I < A.size(); ++I)
    Below = D.choose(D.differ(A[I], B[I]),
                     Signed && I + 1 == A.size() ? A[I] : B[I], Below);
  return Below;
}

BitRow Normaliser::shifted(WordOp Op, BitRow A, ArrayRef<Bit> Amount) {
  Bit Fill = Op == WordOp::ShiftSigned ? A.back() : False, TooFar = False;
  for (auto [Place, Moves] : enumerate(Amount)) {
    uint64_t By = uint64_t(1) << Place;
    if (By >= A.size()) {
      TooFar = D.either(Moves, TooFar);
      continue;
    }
    BitRow Before = A;
    for (size_t I = 0; I < A.size(); ++I) {
      size_t From = Op == WordOp::ShiftLeft ? I - By : I + By;
      A[I] = D.choose(Moves, From < A.size() ? Before[From] : Fill, Before[I]);
    }
  }
  for (Bit &Each : A)
    Each = D.choose(TooFar, Fill, Each);
  return A;
}

/// How many bits \p A takes as a signed number.
static unsigned signedWidth(ArrayRef<Bit> A) {
  while (A.size() > 1 && A.back() == A.end()[-2])
    A = A.drop_back();
  return A.size();
}

/// A product has no small diagram, so its bits are variables. Bit N depends on
/// bits 0 to N of the factors alone and is named after them, which makes
/// products of different widths and signs agree where they must.
BitRow Normaliser::opaqueProduct(ArrayRef<Bit> A, ArrayRef<Bit> B,
                                 function_ref<int(unsigned)> RankOf) {
  bool NonNegative = A.back() == False && B.back() == False;
  unsigned Width = signedWidth(A) + signedWidth(B) - (NonNegative ? 2 : 1);
  BitRow Product;
  unsigned OfA = 0, OfB = 0;
  for (unsigned I = 0; I < std::min<size_t>(Width, A.size()); ++I) {
    OfA = extend(OfA, A[I]);
    OfB = extend(OfB, B[I]);
    Product.push_back(variable(
        {ProductBit, std::min(OfA, OfB), std::max(OfA, OfB)}, RankOf(I)));
  }
  Bit Sign = False;
  if (!NonNegative && Width < A.size()) {
    Sign = variable({ProductSign, std::min(OfA, OfB), std::max(OfA, OfB)},
                    RankOf(Width));
    HasSignedProduct = true;
  }
  if (Sign != False && BoundsProducts) {
    // It fits Width signed bits, unless both factors are the least that they
    // can be, which gives the one power of two past those.
    Bit Least = True;
    for (ArrayRef<Bit> Factor : {A, B}) {
      Factor = Factor.take_front(signedWidth(Factor));
      for (Bit Lower : Factor.drop_back())
        Least = D.choose(Lower, False, Least);
      Least = D.both(Factor.back(), Least);
    }
    Sign = D.choose(Least, False, Product.back());
    for (Bit &Each : Product)
      Each = D.choose(Least, &Each == &Product.back() ? True : False, Each);
  }
  Product.resize(A.size(), Sign);
  return Product;
}

BitRow Normaliser::product(Word Of, BitRow A, BitRow B) {
  const WordTerm &T = W[Of];
  unsigned Skipped = T.Op == WordOp::Mul ? 0 : T.Bits, Width = T.Bits + Skipped;
  // Trailing zeros only shift the product.
  unsigned Zeros = 0;
  for (BitRow *Factor : {&A, &B}) {
    Factor->resize(Width, T.Op == WordOp::SignedHigh ? Factor->back() : False);
    auto *First = find_if(*Factor, [](Bit Each) { return Each != False; });
    Zeros += First - Factor->begin();
    Factor->erase(Factor->begin(), First);
  }
  if (Zeros >= Width)
    return BitRow(T.Bits, False);
  A.truncate(Width - Zeros);
  B.truncate(Width - Zeros);

  // A small constant, or a single bit, is a few additions.
  auto IsSmall = [](ArrayRef<Bit> Factor) {
    bool Fixed = all_of(Factor, [](Bit Each) { return Each <= True; });
    return all_of(
        Factor.drop_front(std::min<size_t>(Factor.size(), Fixed ? 4 : 1)),
        [](Bit Each) { return Each == False; });
  };
  if (IsSmall(A))
    std::swap(A, B);
  BitRow Product(A.size(), False);
  if (IsSmall(B)) {
    for (size_t Place = 0; Place < B.size(); ++Place) {
      if (B[Place] == False)
        continue;
      BitRow Addend(Place, False);
      for (Bit Each : ArrayRef(A).drop_back(Place))
        Addend.push_back(D.both(B[Place], Each));
      Product = sum(Product, Addend);
    }
  } else {
    Product = opaqueProduct(A, B, [&](unsigned I) {
      int Place = int(I + Zeros) - int(Skipped);
      int Within = std::max(Place, 0);
      return Ranks.rank(Of, Within) + Place - Within;
    });
  }
  Product.insert(Product.begin(), Zeros, False);
  return BitRow(Product.begin() + Skipped, Product.end());
}

/// Variables that are named after the function and its arguments, with one more
/// at the end for poison that is its own.
BitRow Normaliser::opaque(Word Of, ArrayRef<const Form *> Args) {
  const WordTerm &T = W[Of];
  SmallVector<unsigned, 3> Names;
  for (const Form *Arg : Args)
    Names.push_back(std::accumulate(
        Arg->Bits.begin(), Arg->Bits.end(), 0U,
        [&](unsigned Before, Bit Each) { return extend(Before, Each); }));
  if (T.Op == WordOp::Symmetric && Names[0] > Names[1])
    std::swap(Names[0], Names[1]);
  unsigned Name = extend(extend(0, unsigned(T.Op) << 8 | T.Bits), T.Value);
  for (unsigned Arg : Names)
    Name = extend(Name, Arg);
  BitRow Bits;
  for (unsigned I = 0; I < T.Bits; ++I)
    Bits.push_back(variable({OpaqueBit, Name, I}, Ranks.rank(Of, I)));
  Bits.push_back(T.Op == WordOp::Input || T.Op == WordOp::Lookup
                     ? variable({OpaqueBit, Name, T.Bits}, Ranking::Poison)
                     : False);
  return Bits;
}

BitRow Normaliser::compute(Word Of, ArrayRef<const Form *> Args) {
  const WordTerm &T = W[Of];
  ArrayRef<Bit> A, B;
  if (!Args.empty()) {
    A = Args.front()->Bits;
    B = Args.back()->Bits;
  }
  auto Each = [&](auto BitAt) {
    BitRow Bits;
    for (unsigned I = 0; I < T.Bits; ++I)
      Bits.push_back(BitAt(I));
    return Bits;
  };
  auto Number = [&](uint64_t Value) {
    return Each([&](unsigned I) { return Value >> I & 1 ? True : False; });
  };
  switch (T.Op) {
  case WordOp::Constant:
    return Number(T.Value);
  case WordOp::Input:
  case WordOp::Lookup:
  case WordOp::Opaque:
  case WordOp::Symmetric:
    return opaque(Of, Args);
  case WordOp::Add:
  case WordOp::Sub:
    return sum(A, B, T.Op == WordOp::Sub);
  case WordOp::Mul:
  case WordOp::SignedHigh:
  case WordOp::UnsignedHigh:
    return product(Of, BitRow(A), BitRow(B));
  case WordOp::And:
    return Each([&](unsigned I) { return D.both(A[I], B[I]); });
  case WordOp::Or:
    return Each([&](unsigned I) { return D.either(A[I], B[I]); });
  case WordOp::Xor:
    return Each([&](unsigned I) { return D.differ(A[I], B[I]); });
  case WordOp::ShiftLeft:
  case WordOp::ShiftRight:
  case WordOp::ShiftSigned:
    return shifted(T.Op, BitRow(A), B);
  case WordOp::Equal: {
    Bit Equal = True;
    for (auto [X, Y] : zip_equal(A, B))
      Equal = D.choose(D.differ(X, Y), False, Equal);
    return {Equal};
  }
  case WordOp::Below:
  case WordOp::Less:
    return {below(A, B, T.Op == WordOp::Less)};
  case WordOp::Select:
    return Each(
        [&](unsigned I) { return D.choose(A[0], Args[1]->Bits[I], B[I]); });
  case WordOp::ZeroCast:
    return Each([&](unsigned I) { return I < A.size() ? A[I] : False; });
  case WordOp::SignCast:
    return Each([&](unsigned I) { return I < A.size() ? A[I] : A.back(); });
  case WordOp::CountOnes: {
    BitRow Count = Number(0);
    for (Bit One : A)
      Count = sum(Each([&](unsigned I) { return I ? False : One; }), Count);
    return Count;
  }
  case WordOp::LeadingZeros: {
    BitRow Count = Number(T.Bits);
    for (unsigned Top = 0; Top < T.Bits; ++Top) {
      BitRow Above = Number(T.Bits - 1 - Top);
      Count = Each(
          [&](unsigned I) { return D.choose(A[Top], Above[I], Count[I]); });
    }
    return Count;
  }
  case WordOp::ReverseBits:
    return Each([&](unsigned I) { return A[T.Bits - 1 - I]; });
  case WordOp::ReverseBytes:
    return Each([&](unsigned I) { return A[(T.Bits - 1 - I) ^ 7]; });
  }
  llvm_unreachable("not an operation on words");
}

const Normaliser::Form &Normaliser::formOf(Word Of) {
  if (auto It = Forms.find(Of); It != Forms.end())
    return It->second;
  const WordTerm &T = W[Of];
  SmallVector<const Form *, 3> Args;
  for (Word Arg : T.args())
    Args.push_back(&formOf(Arg));
  Form Result{compute(Of, Args), False};
  if (Result.Bits.size() > T.Bits)
    Result.Poison = Result.Bits.pop_back_val();
  if (T.Op == WordOp::Select)
    Result.Poison =
        D.either(Args[0]->Poison,
                 D.choose(Args[0]->Bits[0], Args[1]->Poison, Args[2]->Poison));
  else
    for (const Form *Arg : Args)
      Result.Poison = D.either(Result.Poison, Arg->Poison);
  return Forms[Of] = std::move(Result);
}

bool refinesBits(const Words &W, Word Old, Word New, unsigned &Budget,
                 bool *AddsPoison) {
  Ranking Ranks(W, {Old, New});
  for (bool BoundsProducts : {false, true}) {
    Normaliser N(W, Ranks, BoundsProducts, Budget);
    const Normaliser::Form &Before = N.formOf(Old), &After = N.formOf(New);
    if (Before.Bits == After.Bits) {
      bool Adds = N.D.choose(After.Poison, Before.Poison, True) != True;
      if (Adds && AddsPoison)
        *AddsPoison = true;
      return (!Adds || AddsPoison) && !N.D.exhausted();
    }
    if (!N.HasSignedProduct)
      break;
  }
  return false;
}

} // namespace svefold
