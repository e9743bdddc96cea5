// Holds the words against the table's evaluator, and the proofs against trying
// every input.

#include "combine/idioms/Bits.h"
#include "combine/idioms/Catalogue.h"
#include "combine/idioms/Lift.h"
#include "combine/idioms/Refinement.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;

namespace svefold {
namespace {

/// One use of \p Instruction on leaves, with the given immediates.
Expression useOf(const Entry &Instruction, ArrayRef<uint64_t> Immediates) {
  Expression E;
  SmallVector<unsigned> Args;
  for (auto [Index, Ty] : enumerate(Instruction.Operands))
    Args.push_back(
        Ty.Lanes ? E.leaf(Ty)
                 : E.literal(Ty, Immediates[Index - Instruction.NumVectors]));
  E.Root = E.apply(Instruction.Kind->Id, Instruction.Result, Args);
  return E;
}

LaneValues evaluated(const Expression &E, const TestInput &Input) {
  LLVMContext Context;
  const Expression::Node &Use = E[E.Root];
  SmallVector<Type *> Types;
  SmallVector<LaneValues> Operands;
  for (unsigned Arg : Use.Args) {
    Format Ty = E[Arg].Ty;
    Types.push_back(Ty.in(Context));
    LaneValues &Lanes = Operands.emplace_back();
    if (!Ty.Lanes)
      Lanes.push_back(E[Arg].Value);
    for (unsigned At = 0; At < Ty.Lanes * Ty.Bits; At += Ty.Bits)
      Lanes.push_back(Input[E[Arg].Value][At / 64] >> At % 64 &
                      maxUIntN(Ty.Bits));
  }
  return *evaluate(Program::forTerm(*row(RowId(Use.Value)).Meaning,
                                    Use.Ty.in(Context), Types),
                   Operands, 1);
}

TEST(Idioms, WordsComputeWhatRowsMean) {
  unsigned Compared = 0;
  for (unsigned Bits : {8, 16, 32, 64})
    for (Entry &Instruction : entriesOf(Bits)) {
      if (!Instruction.probe() || Instruction.immediates().empty())
        continue;
      auto Choices = Instruction.immediates();
      Expression E = useOf(Instruction, Choices[Choices.size() / 2]);
      Words W;
      Lifter Lanes(E, W, 1);
      auto Tapes =
          map_to_vector(seq<unsigned>(E[E.Root].Ty.Lanes), [&](unsigned I) {
            return Tape(W, Lanes.lane(E.Root, I));
          });
      if (Lanes.failed() || any_of(Tapes, [](auto &T) { return T.isOpaque(); }))
        continue;
      for (unsigned Index = 0; Index < 12; ++Index) {
        TestInput Input = testInput(E, Index);
        LaneValues Wanted = evaluated(E, Input);
        for (auto [I, Each] : enumerate(Tapes))
          ASSERT_EQ(Lane(Each.run(Input.data())), laneAt(Wanted, I))
              << Instruction.Kind->Name.str() << " at " << Bits << " bits";
      }
      ++Compared;
    }
  EXPECT_GT(Compared, 500U);
}

/// Random words of two inputs of a few bits.
class RandomWords {
public:
  static constexpr unsigned Bits = 3;
  Word make(unsigned Depth) {
    if (!Depth)
      return Random() % 4 ? W.input(Bits, Random() % 2, 0)
                          : W.constant(Bits, Random());
    Word A = make(Depth - 1), B = make(Random() % Depth);
    auto Op = WordOp(
        unsigned(WordOp::Add) +
        Random() % (unsigned(WordOp::ReverseBytes) - unsigned(WordOp::Add)));
    if (Op >= WordOp::CountOnes)
      return W.make(Op, Bits, A);
    if (Op >= WordOp::ZeroCast) {
      // A product at twice the width, of factors with either sign.
      A = W.resize(A, 2 * Bits, Op == WordOp::SignCast);
      Word Wide = W.binary(WordOp::Mul, A, W.resize(B, 2 * Bits, Random() % 2));
      return W.resize(W.withConstant(WordOp::ShiftRight, Wide, Random() % 4),
                      Bits);
    }
    if (Op == WordOp::Select)
      return W.select(W.resize(make(Depth - 1), 1), A, B);
    return W.resize(W.binary(Op, A, B), Bits, Random() % 2);
  }
  /// Its value at every input.
  std::vector<uint64_t> tableOf(Word Of) const {
    Tape Terms(W, Of);
    std::vector<uint64_t> Table;
    for (uint64_t Both = 0; Both < 1U << 2 * Bits; ++Both) {
      Granule Inputs[] = {{Both, 0}, {Both >> Bits, 0}};
      Table.push_back(Terms.run(Inputs));
    }
    return Table;
  }

  Words W;
  std::mt19937 Random;
};

TEST(Idioms, ProvesOnlyWhatEveryInputBearsOut) {
  RandomWords Made;
  // Words that agree on a few inputs are the likeliest to be confused.
  std::map<std::vector<uint64_t>, Word> Alike;
  unsigned Proved = 0, Different = 0;
  for (unsigned Round = 0; Round < 20000; ++Round) {
    Word New = Made.make(1 + Round % 3);
    std::vector<uint64_t> Table = Made.tableOf(New);
    Word Old = std::exchange(
        Alike.try_emplace({Table[11], Table[29], Table[46], Table[63]}, New)
            .first->second,
        New);
    unsigned Budget = 100000;
    bool Equal = Made.tableOf(Old) == Table;
    bool Refines = refinesBits(Made.W, Old, New, Budget);
    ASSERT_TRUE(Equal || !Refines) << "round " << Round;
    Proved += Refines && Old != New;
    Different += !Equal;
  }
  EXPECT_GT(Proved, 1000U);
  EXPECT_GT(Different, 1000U);
}

TEST(Idioms, BringsInNoPoison) {
  Words W;
  Word X = W.input(8, 0, 0), Y = W.input(8, 1, 0);
  Word Hidden =
      W.select(W.withConstant(WordOp::Less, X, 0), Y, W.constant(8, 0));
  Word Masked =
      W.binary(WordOp::And, W.withConstant(WordOp::ShiftSigned, X, 7), Y);
  unsigned Budget = 100000;
  EXPECT_TRUE(refinesBits(W, Masked, Hidden, Budget));
  EXPECT_FALSE(refinesBits(W, Hidden, Masked, Budget));
}

TEST(Idioms, ProvesNothingPastItsBudget) {
  Words W;
  Word X = W.input(64, 0, 0), Y = W.input(64, 1, 0);
  Word Sum = W.binary(WordOp::Add, X, Y), Swapped = W.binary(WordOp::Add, Y, X);
  unsigned Ample = 100000, Scant = 100;
  EXPECT_TRUE(refinesBits(W, Sum, Swapped, Ample));
  EXPECT_FALSE(refinesBits(W, Sum, Swapped, Scant));
}

} // namespace
} // namespace svefold
