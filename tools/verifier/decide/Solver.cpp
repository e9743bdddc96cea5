#include "tools/verifier/decide/Solver.h"
#include "tools/verifier/decide/Formula.h"
#include "tools/verifier/decide/Quotients.h"

using namespace llvm;
using z3::expr;

namespace svefold::verify {

/// Z3 does not count the work of building a circuit, so its size is limited.
static constexpr size_t MaxParts = 30'000, UnitsPerRounding = 100'000;
/// Up to this many bits of input, trying them all beats a multiplier's circuit.
static constexpr unsigned MaxBitsTried = 16, MaxPartsTried = 200;
/// How often a model is sent back for giving one address two bytes.
static constexpr unsigned MaxRounds = 6;

struct Solver::State {
  State() {
    Z3_set_error_handler(Z, [](Z3_context Z, Z3_error_code Code) {
      // That one is how it stops at a limit.
      if (Code != Z3_EXCEPTION)
        reportFatalInternalError(Twine("Z3: ") + Z3_get_error_msg(Z, Code));
    });
    for (const char *Next : {"propagate-values", "solve-eqs", "fpa2bv",
                             "simplify", "ackermannize_bv", "bit-blast", "sat"})
      BitBlast = BitBlast & z3::tactic(Z, Next);
  }

  Answer check(const expr &Whole, Allowance Most) {
    if (Most.End.isPast())
      return Answer::Unknown;
    z3::solver S = BitBlast.mk_solver();
    S.set("rlimit", Most.Units);
    S.set("timeout", unsigned(std::clamp(Most.End.left() * 1000, 1., 1e9)));
    S.add(Whole);
    z3::check_result Result = S.check();
    z3::stats Counts = S.statistics();
    for (unsigned I = 0; I < Counts.size(); ++I)
      if (Counts.key(I) == "rlimit count" && Counts.is_uint(I))
        Spent = Counts.uint_value(I);
    if (Result == z3::sat)
      Found = S.get_model();
    return Result == z3::unsat ? Answer::Impossible
           : Result == z3::sat ? Answer::Possible
                               : Answer::Unknown;
  }
  uint64_t valueOf(const expr &X) const {
    return Found->eval(X, /*model_completion=*/true).get_numeral_uint64();
  }

  z3::context Z;
  z3::tactic BitBlast{Z, "simplify"};
  std::optional<z3::model> Found;
  unsigned Spent = 0;
};

Solver::Solver() = default;
Solver::~Solver() = default;

unsigned Solver::unitsSpent() const { return Z3 ? Z3->Spent : 0; }

static std::optional<Prim> primitiveOf(const Terms &T, Expr E) {
  if (E->is(Op::Product))
    return Prim::P_mul;
  return E->is(Op::Apply) ? std::optional(T.operation(E->Value).Steps.back().Op)
                          : std::nullopt;
}

/// Whether the exact circuit of \p Parts is worth building.
static bool fits(const Terms &T, ArrayRef<Expr> Parts, unsigned Units) {
  size_t Size = 0, Rounding = 0;
  for (Expr E : Parts) {
    Size += 1 + E->Args.size() / 2;
    if (std::optional<Prim> What = primitiveOf(T, E); What && isCostly(*What))
      Rounding += E->Width * E->Width * (E->is(Op::Product) ? 1 : 4);
  }
  return Size <= MaxParts &&
         Rounding * UnitsPerRounding <= size_t(Units) * 4096;
}

namespace {
/// A question with its unknowns numbered in the order of their appearance.
struct Shape {
  Shape(const Terms &T, ArrayRef<Expr> All, const DenseSet<Expr> &Cuts);
  /// Evaluates it on every input.
  Answer tryAll(const Terms &T, ArrayRef<Expr> All) const;

  std::vector<Expr> Parts, Known;
  std::vector<uint64_t> Key;
  DenseMap<Expr, unsigned> Numbers;
  /// For each part that is an unknown, where its bits lie among all of them.
  std::vector<SmallVector<unsigned, 2>> Inputs;
  unsigned InputBits = 0;
};
} // namespace

Shape::Shape(const Terms &T, ArrayRef<Expr> All, const DenseSet<Expr> &Cuts)
    : Parts(partsOf(All,
                    [&](Expr E) { return !E->isLeaf() && !Cuts.contains(E); })),
      Inputs(Parts.size()) {
  std::map<BytePlace, unsigned> Bytes;
  for (auto [Index, E] : enumerate(Parts)) {
    Numbers[E] = Index;
    if (E->is(Op::Load) && !Cuts.contains(E)) {
      Key.push_back(unsigned(Op::Load) << 8 | E->Width);
      for (unsigned At = 0; At < E->Width / 8U; ++At) {
        auto [Found, IsNew] =
            Bytes.try_emplace(placeOf(E->arg(0), E->arg(1), At), InputBits);
        InputBits += 8 * IsNew;
        Inputs[Index].push_back(Found->second);
        Key.push_back(Found->second);
      }
    } else if (E->isLeaf() || Cuts.contains(E)) {
      append_values(Key, unsigned(Op::Var) << 8 | E->Width, E->Values.Lo,
                    E->Values.Span, E->Zeros);
      Inputs[Index].push_back(std::exchange(InputBits, InputBits + E->Width));
    } else {
      Known.push_back(E);
      uint64_t Value = E->Value;
      if (E->is(Op::Apply)) {
        const Program &P = T.operation(Value);
        Value = unsigned(P.Steps.back().Op) << 16 |
                unsigned(floatKindOf(P.type(0))) << 8 |
                unsigned(floatKindOf(P.Steps.back().Ty));
      }
      append_values(Key, unsigned(E->Kind) << 8 | E->Width, Value,
                    E->Args.size());
      for (Expr Arg : E->Args)
        Key.push_back(Numbers.at(Arg));
    }
  }
  Key.push_back(~uint64_t(0));
  for (Expr E : All)
    Key.push_back(Numbers.at(E));
}

Answer Shape::tryAll(const Terms &T, ArrayRef<Expr> All) const {
  std::vector<uint64_t> Values(Parts.size());
  SmallVector<uint64_t, 4> Args;
  auto ValueOf = [&](Expr E) { return Values[Numbers.at(E)]; };
  for (uint64_t Input = 0; !(Input >> InputBits); ++Input) {
    bool InRange = true;
    for (auto [E, Places, Value] : zip(Parts, Inputs, Values)) {
      if (!Places.empty()) {
        Value = 0;
        for (auto [At, Place] : enumerate(Places))
          Value |= (Input >> Place & maxUIntN(E->Width / Places.size()))
                   << 8 * At;
        InRange &= ((Value - E->Values.Lo) & E->mask()) <= E->Values.Span &&
                   countr_zero(Value) >= E->Zeros;
        if (!InRange)
          break;
      } else if (E->is(Op::Pick)) {
        ArrayRef<Expr> Entries = E->arg(0)->Args;
        Value =
            ValueOf(Entries[std::min(ValueOf(E->arg(1)), Entries.size() - 1)]);
      } else if (E->Width) {
        Args.clear();
        append_range(Args, map_range(E->Args, ValueOf));
        Value = T.compute(*E, Args);
      }
    }
    if (InRange && all_of(All, ValueOf))
      return Answer::Possible;
  }
  return Answer::Impossible;
}

Answer Solver::abstractly(Terms &T, ArrayRef<Expr> All,
                          const DenseSet<Expr> &Cuts, Allowance Most) {
  Shape Asked(T, All, Cuts);
  T.Work += Asked.Parts.size();
  if (Asked.Parts.size() > MaxParts)
    return Answer::Unknown;
  auto Found = Shapes.find(Asked.Key);
  if (Found != Shapes.end() && (Found->second.first != Answer::Unknown ||
                                Found->second.second >= Most.Units))
    return Found->second.first;

  bool IsCostly = any_of(Asked.Known, [&](Expr E) {
    std::optional<Prim> What = primitiveOf(T, E);
    return What && isCostly(*What);
  });
  auto Ask = [&] {
    bool IsSmall = Asked.Parts.size() <= MaxPartsTried;
    if (IsSmall && Asked.InputBits <= MaxBitsTried / 2)
      return Asked.tryAll(T, All);
    if (!Z3)
      Z3 = std::make_unique<State>();
    T.Work += 5000;
    auto Encode = [&](Encoding How) {
      Formula Made(Z3->Z, T, How, &Cuts);
      return Made.holds(All);
    };
    if (std::vector<Expr> Given;
        IsSmall && !(Given = factsOfQuotients(T, Asked.Known)).empty()) {
      // The facts stand in for the circuits.
      DenseSet<Expr> Wider = Cuts;
      for (Expr E : Asked.Known)
        if (E->is(Op::Apply) && isCostly(*primitiveOf(T, E)) &&
            E->Args.back()->isConst())
          Wider.insert(E);
      append_range(Given, All);
      Formula Made(Z3->Z, T, Encoding::Abstract, &Wider);
      if (Z3->check(Made.holds(Given), Most) == Answer::Impossible)
        return Answer::Impossible;
    }
    if (IsSmall &&
        any_of(Asked.Known, [](Expr E) { return E->is(Op::Product); })) {
      z3::params AsPolynomial(Z3->Z);
      AsPolynomial.set("som", true);
      AsPolynomial.set("bv_sort_ac", true);
      if (Encode(Encoding::Polynomial).simplify(AsPolynomial).is_false())
        return Answer::Impossible;
    }
    if (IsCostly &&
        Z3->check(Encode(Encoding::Abstract), Most) == Answer::Impossible)
      return Answer::Impossible;
    if (IsCostly && IsSmall && Asked.InputBits <= MaxBitsTried)
      return Asked.tryAll(T, All);
    return fits(T, Asked.Known, Most.Units)
               ? Z3->check(Encode(Encoding::Exact), Most)
               : Answer::Unknown;
  };
  Answer Result = Ask();
  if (!Most.End.isPast())
    Shapes[std::move(Asked.Key)] = {Result, Most.Units};
  return Result;
}

Answer Solver::exactly(Terms &T, ArrayRef<Expr> All, ArrayRef<Expr> Wishes,
                       Allowance Most, Sample &Model) {
  if (!fits(T, partsOf(All, [](Expr E) { return !E->is(Op::Call); }),
            Most.Units))
    return Answer::Unknown;
  if (!Z3)
    Z3 = std::make_unique<State>();
  T.Work += 10'000;
  Formula Made(Z3->Z, T, Encoding::Exact, nullptr);
  expr Whole = Made.holds(All);
  expr Wished = Made.holds(Wishes);
  if (!Made.IsComplete)
    return Answer::Unknown;
  auto AddressOf = [&](const Formula::Byte &B) {
    return Made.valueOf(B.Address) + Z3->Z.bv_val(B.Offset, 64);
  };
  // All memory that the caller can see starts as one.
  auto Owner = [](const Formula::Byte &B) {
    return B.Memory->Traits & Uninterpreted ? B.Memory : nullptr;
  };

  std::set<std::pair<unsigned, unsigned>> Tied;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    if (Answer Result = Z3->check(Whole, Most); Result != Answer::Possible)
      return Result;
    if (!Wishes.empty())
      Z3->check(Whole && Wished, Most);
    Model = {};
    for (Expr Variable : Made.Variables)
      Model.Variables[Variable->Value] = Z3->valueOf(Made.valueOf(Variable));
    std::map<std::pair<Expr, uint64_t>, const Formula::Byte *> Holders;
    bool Clashes = false;
    for (const auto &[Place, B] : Made.Bytes) {
      uint64_t Address = Z3->valueOf(AddressOf(B)),
               Value = Z3->valueOf(B.Value);
      const Formula::Byte *First =
          Holders.try_emplace({Owner(B), Address}, &B).first->second;
      if (!Owner(B))
        Model.Bytes[Address] = Value;
      Clashes |= Z3->valueOf(First->Value) != Value;
    }
    if (!Clashes)
      return Answer::Possible;
    // Ties all that meet here; or all that could, if they are few.
    bool AreFew = Made.Bytes.size() <= 96;
    z3::expr_vector Ties(Z3->Z);
    for (const auto &[Place, A] : Made.Bytes) {
      auto Tie = [&, &A = A](const Formula::Byte &B) {
        if (&A != &B && Owner(A) == Owner(B) &&
            Tied.insert(std::minmax<unsigned>({A.Value.id(), B.Value.id()}))
                .second)
          Ties.push_back(
              implies(AddressOf(A) == AddressOf(B), A.Value == B.Value));
      };
      Tie(*Holders.at({Owner(A), Z3->valueOf(AddressOf(A))}));
      if (AreFew)
        for (const auto &Other : Made.Bytes)
          Tie(Other.second);
    }
    Whole = Whole && mk_and(Ties);
  }
  return Answer::Unknown;
}

} // namespace svefold::verify
