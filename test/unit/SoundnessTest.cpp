// Whatever the analyses claim of a random function must be true when the
// evaluator runs it. The proofs of the rules trust them. Each repeat of a test
// (--gtest_repeat) goes on to new functions.

#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Predicates.h"
#include "test/rules/Interpreter.h"
#include "test/unit/RandomFunction.h"
#include "llvm/IR/InstIterator.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace svefold {
namespace {

constexpr unsigned Functions = 2500, RunsOfEach = 6;

/// The lanes of each value of a function in one run.
struct Execution {
  DenseMap<const Value *, LaneValues> Values;
  unsigned VScale;

  size_t laneCount(const Value *V) const {
    return std::max(1U, lanesPerGranule(V->getType()) * VScale);
  }
  /// A null predicate is true in all lanes.
  Lane at(const Value *V, size_t Index) const {
    return V ? laneAt(Values.at(V), Index) : 1;
  }
  /// One bit of predicate \p P, widened to svbool_t.
  Lane bit(const Value *P, size_t Byte) const {
    unsigned Size = 16 / lanesPerGranule(P->getType());
    return Byte % Size ? 0 : at(P, Byte / Size);
  }
};

/// A random function, its values that are in use, and some runs of it.
struct Trial {
  explicit Trial(RandomFunctions::Topic About);
  /// For a failure's message: the function, then the values in question.
  std::string describe(const Value *A, const Value *B) const;

  Function *F;
  SmallVector<Value *> Values, Predicates;
  SmallVector<Execution, RunsOfEach> Runs;
};

Trial::Trial(RandomFunctions::Topic About) {
  static RandomFunctions Source;
  Sampler &Random = Source.Random;
  F = &Source.next(About);
  for (Argument &A : F->args())
    if (!A.use_empty())
      Values.push_back(&A);
  append_range(Values, make_pointer_range(drop_end(F->getEntryBlock())));
  copy_if(Values, std::back_inserter(Predicates),
          [](Value *V) { return isPredicate(V); });
  while (Runs.size() < RunsOfEach) {
    unsigned VScale = Random.below(8) ? 1 : 1 << Random.below(4);
    SmallVector<LaneValues> Arguments;
    for (Argument &A : F->args())
      Arguments.push_back(A.use_empty() ? LaneValues(1)
                                        : Random.value(A.getType(), VScale));
    Runs.push_back({interpretAll(*F, Arguments, VScale,
                                 [&](Type *Ty) { return Random.lane(Ty); }),
                    VScale});
  }
}

std::string Trial::describe(const Value *A, const Value *B) const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << F->getEntryBlock() << "of " << *A;
  if (B)
    OS << "\nand " << *B;
  return Text;
}

bool admits(const Facts &Known, Type *Ty, uint64_t Bits) {
  APInt Value(Ty->getScalarSizeInBits(), Bits);
  if (Ty->isFPOrFPVectorTy()) {
    APFloat Real(Ty->getScalarType()->getFltSemantics(), Value);
    // Any NaN equals any NaN.
    if (Real.isNaN())
      return Known.Classes & fcNan;
    if (!(Known.Classes & Real.classify()))
      return false;
  }
  return Known.Range.contains(Value) && !Known.Bits.Zero.intersects(Value) &&
         Known.Bits.One.isSubsetOf(Value);
}

TEST(Soundness, FactsHoldInEveryActiveLane) {
  unsigned OfIntegers = 0, OfReals = 0;
  for (unsigned Count = 0; Count < Functions; ++Count) {
    Trial T(RandomFunctions::Data);
    std::optional<FactsCache> Cache;
    if (Count % 2)
      Cache.emplace();
    T.Predicates.push_back(nullptr);
    for (Value *V : T.Values)
      for (Value *P : T.Predicates) {
        if (P && lanesPerGranule(P->getType()) != lanesPerGranule(V->getType()))
          continue;
        Facts Known = factsOf(V, P);
        OfIntegers += !Known.constant() && !Known.Range.isFullSet();
        OfReals += !Known.constant() && Known.Classes != fcAllFlags;
        for (const Execution &R : T.Runs)
          for (size_t At = 0; At < R.laneCount(V); ++At)
            if (Lane Bits = R.at(V, At); Bits && R.at(P, At) == 1U) {
              ASSERT_TRUE(admits(Known, V->getType(), *Bits))
                  << "a lane is 0x" << std::hex << *Bits << T.describe(V, P);
            }
      }
  }
  // An analysis that claimed nothing would be sound too.
  EXPECT_GT(OfIntegers, Functions);
  EXPECT_GT(OfReals, Functions / 2);
}

/// Whether some run has a bit that is \p InP in \p P and \p InQ in \p Q.
bool meet(const Trial &T, Value *P, uint64_t InP, Value *Q, uint64_t InQ) {
  return any_of(T.Runs, [&](const Execution &R) {
    return any_of(seq(16 * R.VScale), [&](unsigned Byte) {
      return R.bit(P, Byte) == InP && R.bit(Q, Byte) == InQ;
    });
  });
}

TEST(Soundness, PredicatesRelateAsClaimed) {
  unsigned Subsets = 0, Disjoint = 0;
  for (unsigned Count = 0; Count < Functions; ++Count) {
    Trial T(RandomFunctions::Predicates);
    std::optional<OverlapCache> Cache;
    if (Count % 2)
      Cache.emplace();
    for (Value *P : T.Predicates) {
      bool All = isAllTrue(P), None = isNone(P);
      for (const Execution &R : T.Runs) {
        ASSERT_FALSE(All && is_contained(R.Values.at(P), 0U))
            << T.describe(P, nullptr);
        ASSERT_FALSE(None && is_contained(R.Values.at(P), 1U))
            << T.describe(P, nullptr);
      }
      for (Value *Q : T.Predicates) {
        bool Within = isSubset(P, Q), Apart = areDisjoint(P, Q);
        ASSERT_FALSE(Within && meet(T, P, 1, Q, 0)) << T.describe(P, Q);
        ASSERT_FALSE(Apart && meet(T, P, 1, Q, 1)) << T.describe(P, Q);
        Subsets += Within && P != Q && !None;
        Disjoint += Apart && !None;
      }
    }
  }
  EXPECT_GT(Subsets, Functions);
  EXPECT_GT(Disjoint, Functions);
}

/// Folds read the tables themselves, at full depth and across element sizes.
TEST(Soundness, TruthTablesAllowEveryPairOfBits) {
  unsigned Valid = 0;
  for (unsigned Count = 0; Count < Functions; ++Count) {
    Trial T(RandomFunctions::Predicates);
    PredicateTables Tables;
    SmallVector<std::pair<Value *, PredicateTables::Table>> Known;
    for (Value *P : reverse(T.Predicates))
      if (PredicateTables::Table Bits = Tables.tableOf(P); Tables.valid())
        Known.emplace_back(P, Bits);
    Valid += Known.size();
    for (const auto &[P, OfP] : Known)
      for (const auto &[Q, OfQ] : Known)
        for (auto [InP, InQ] : {std::pair(0, 0), {1, 0}, {1, 1}})
          ASSERT_FALSE(((InP ? OfP : ~OfP) & (InQ ? OfQ : ~OfQ)).none() &&
                       meet(T, P, InP, Q, InQ))
              << T.describe(P, Q);
  }
  EXPECT_GT(Valid, Functions);
}

} // namespace
} // namespace svefold
