// A role repeats what follows from a row's meaning (table/Roles.td). These
// tests run the meaning on random lanes, and hold each role against it.

#include "combine/Rules.h"
#include "combine/permute/Shuffle.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Known.h"
#include "tools/prover/Claim.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/Module.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace svefold;

namespace {

constexpr unsigned VScale = 2, Trials = 8;

/// A row at one of its types, with lanes for each operand.
struct Trial {
  const Row &R;
  Type *T, *Result;
  SmallVector<Type *, 5> Types;
  SmallVector<LaneValues, 5> Operands;

  LaneValues evaluated(const Term &Body, Type *Ty) const {
    return *evaluate(Program::forTerm(Body, Ty, Types), Operands, VScale);
  }
  LaneValues run() const {
    return whole(evaluated(*R.Meaning, Result), Result);
  }
  static LaneValues whole(LaneValues Given, Type *Ty) {
    Given.resize(std::max(1U, lanesPerGranule(Ty) * VScale), Given.front());
    return Given;
  }
};

struct Roles : testing::Test {
  LLVMContext Context;
  std::mt19937_64 Random;

  /// Floating-point lanes are small whole numbers, so that no sum rounds.
  LaneValues randomLanes(Type *Ty) {
    LaneValues Drawn = Trial::whole({0}, Ty);
    for (Lane &Bits : Drawn)
      Bits = Ty->isFPOrFPVectorTy()
                 ? splatBits(ConstantFP::get(Ty, double(1 + Random() % 7)))
                 : Random() & maxUIntN(Ty->getScalarSizeInBits());
    return Drawn;
  }

  /// Calls \p Check on the rows that \p Has picks, with legal immediates.
  void forEachTrial(function_ref<bool(const Row &)> Has,
                    function_ref<void(Trial)> Check) {
    constexpr uint64_t Immediates[] = {0, 1, 2, 3, 90, 270, PatternAll};
    ASSERT_TRUE(any_of(rows(), Has));
    for (const Row &R : make_filter_range(rows(), Has))
      for (MVT Listed : R.Types)
        for (unsigned Done = 0; Done < Trials && !HasFailure();) {
          Type *T = typeOf(Listed, Context);
          Trial Next{R, T, shapeType(R.shape().front(), T)};
          for (char Letter : R.shape().drop_front()) {
            Next.Types.push_back(shapeType(Letter, T));
            Next.Operands.push_back(
                Letter == 'i' || Letter == 'l'
                    ? LaneValues{Immediates[Random() % std::size(Immediates)]}
                    : randomLanes(Next.Types.back()));
          }
          if (R.Requires &&
              Next.evaluated(*R.Requires, Type::getInt1Ty(Context)) !=
                  LaneValues{1})
            continue;
          SCOPED_TRACE(R.Name.str());
          Check(Next);
          ++Done;
        }
  }

  static LaneValues binary(const Row &R, Type *Ty, const LaneValues &X,
                           const LaneValues &Y) {
    return Trial{R, Ty, Ty, {Ty, Ty}, {X, Y}}.run();
  }
};

TEST_F(Roles, WhatIsAddedToTheRunningValueIsAddedToTheResult) {
  forEachTrial(
      [](const Row &R) { return R.Accumulates.Kind != RecurKind::None; },
      [&](Trial Plain) {
        const Accumulation &Role = Plain.R.Accumulates;
        const Row &Join = *find_if(rows(), [&](const Row &R) {
          return R.Accumulates.Kind == Role.Kind &&
                 R.Accumulates.Operands == "ab" && R.accepts(Plain.T);
        });
        for (char Letter : Role.Operands) {
          Trial Moved = Plain;
          LaneValues Extra = randomLanes(Plain.T),
                     &Running = Moved.Operands[Letter - 'a'];
          Running = binary(Join, Plain.T, Running, Extra);
          EXPECT_EQ(Moved.run(), binary(Join, Plain.T, Plain.run(), Extra));
        }
      });
}

TEST_F(Roles, AReductionTakesItsStepFromItsIdentityOverTheActiveLanes) {
  forEachTrial(
      [](const Row &R) { return R.Reduces.has_value(); },
      [&](Trial Across) {
        const Row &R = Across.R;
        unsigned Bits = Across.T->getScalarSizeInBits();
        LaneValues Total = R.numOperands() == 3
                               ? Across.Operands[1]
                               : Across.evaluated(*R.Identity, Across.Result);
        for (auto [Active, Given] :
             zip(Across.Operands.front(), Across.Operands.back())) {
          LaneValues Next =
              *Active ? LaneValues{R.Signed && R.shape()[0] == 'l'
                                       ? uint64_t(SignExtend64(*Given, Bits))
                                       : *Given}
                      : Across.evaluated(*R.Identity, Across.Result);
          Total = binary(row(*R.Reduces), Across.Result, Total, Next);
        }
        EXPECT_EQ(Across.run(), Total);
      });
}

TEST_F(Roles, AnIndexedRowIsItsPlainRowOnOneGroupOfEachQuadword) {
  forEachTrial([](const Row &R) { return R.Indexes.has_value(); },
               [&](Trial Indexed) {
                 Trial Plain{row(*Indexed.R.Indexes), Indexed.T, Indexed.Result,
                             Indexed.Types, Indexed.Operands};
                 uint64_t Index = *Plain.Operands.pop_back_val().front();
                 Plain.Types.pop_back();
                 unsigned Group = Indexed.R.LaneGroup,
                          PerQuadword = lanesPerGranule(Plain.Types.back());
                 LaneValues Factor = Plain.Operands.back();
                 ASSERT_LE((Index + 1) * Group, PerQuadword);
                 for (auto [I, Bits] : enumerate(Plain.Operands.back()))
                   Bits =
                       Factor[I - I % PerQuadword + Index * Group + I % Group];
                 EXPECT_EQ(Indexed.run(), Plain.run());
               });
}

TEST_F(Roles, AWhileIsActiveAsLongAsItsCompareHolds) {
  forEachTrial(
      [](const Row &R) { return R.CountsWhile != CmpInst::BAD_ICMP_PREDICATE; },
      [&](Trial Counted) {
        CmpInst::Predicate Order = Counted.R.CountsWhile;
        for (LaneValues &Bound : Counted.Operands)
          Bound = {Random() % 9 - 4};
        APInt Counter(64, *Counted.Operands[0].front()),
            End(64, *Counted.Operands[1].front());
        bool Down = ICmpInst::isGT(Order) || ICmpInst::isGE(Order),
             Holds = true;
        LaneValues Got = Counted.run();
        if (Down)
          std::reverse(Got.begin(), Got.end());
        for (Lane Active : Got) {
          Holds &= ICmpInst::compare(Counter, End, Order);
          EXPECT_EQ(Active, uint64_t(Holds));
          Counter += Down ? -1 : 1;
        }
      });
}

TEST_F(Roles, ASaturatingStepGoesItsWayByTheLanesOfItsType) {
  forEachTrial([](const Row &R) { return R.StepsBy != 0; },
               [&](Trial Stepped) {
                 Stepped.Operands[0] = {1000};
                 if (Stepped.Operands.size() == 2)
                   Stepped.Operands[1] = {1};
                 else
                   Stepped.Operands = {{1000}, {PatternAll}, {1}};
                 int Count = VScale * lanesPerGranule(Stepped.T);
                 EXPECT_EQ(Stepped.run().front(),
                           uint64_t(1000 + Stepped.R.StepsBy * Count));
               });
}

/// A predicate has a byte for each bit of svbool_t.
SmallVector<uint8_t, 32> bytesOf(const LaneValues &Given, Type *Ty) {
  SmallVector<uint8_t, 32> Bytes;
  for (Lane Bits : Trial::whole(Given, Ty))
    for (unsigned Byte = 0; Byte < laneBytes(Ty); ++Byte)
      Bytes.push_back(*Bits >> 8 * Byte);
  return Bytes;
}

/// A known value for an operand that says where lanes go.
Value *controlFor(IRBuilderBase &B, const Trial &Moved, unsigned Operand,
                  unsigned Choice) {
  Type *Ty = Moved.Types[Operand];
  if (!Ty->isVectorTy())
    return constantOf(Ty, Moved.R.Moves.Kind == MoveKind::Widen
                              ? 0
                              : *Moved.Operands[Operand].front());
  if (Ty->isIntOrIntVectorTy(1))
    return B.CreateIntrinsic(Ty, Intrinsic::aarch64_sve_ptrue,
                             B.getInt32(1 + Choice));
  if (Moved.R.LaneWise)
    return constantOf(Ty, Moved.R.Moves.Kind == MoveKind::Mask
                              ? 0xff
                              : 8 * Choice % Ty->getScalarSizeInBits());
  return B.CreateMul(B.CreateStepVector(Ty), constantOf(Ty, 1 + Choice));
}

TEST_F(Roles, AShuffleMovesTheBytesThatItsMeaningDoes) {
  Module M("roles", Context);
  forEachTrial(
      [](const Row &R) { return R.Moves.Kind != MoveKind::None; },
      [&](Trial Moved) {
        Function *Host = Function::Create(
            FunctionType::get(Moved.Result, Moved.Types, false),
            Function::ExternalLinkage, "", M);
        IRBuilder<> B(BasicBlock::Create(Context, "", Host));
        SmallVector<Value *, 4> Args(make_pointer_range(Host->args()));
        for (char Letter : Moved.R.Moves.Control) {
          unsigned At = Letter - 'a';
          Args[At] = controlFor(B, Moved, At, Random() % 5);
          Moved.Operands[At] = *knownLanes(Args[At], VScale);
        }
        std::optional<Shuffle> S =
            matchShuffle(buildOperation(B, {&Moved.R, Moved.Result, Args}));
        ASSERT_TRUE(S);
        SmallVector<uint8_t, 32> Wanted = bytesOf(Moved.run(), Moved.Result);
        SmallVector<Pick, 32> Picks = *S->picks(Wanted.size(), VScale);
        unsigned Step =
            Moved.Result->isIntOrIntVectorTy(1) ? laneBytes(Moved.Result) : 1;
        for (unsigned Byte = 0; Byte < Wanted.size(); Byte += Step) {
          Pick From = Picks[Byte];
          ASSERT_NE(From.Input, Pick::Unknown);
          uint8_t Got = 0;
          if (From.Input != Pick::Zero) {
            unsigned At = cast<Argument>(S->Inputs[From.Input])->getArgNo();
            Got = bytesOf(Moved.Operands[At], Moved.Types[At])[From.Byte];
          }
          ASSERT_EQ(From.Sign ? uint8_t(int8_t(Got) >> 7) : Got, Wanted[Byte])
              << "byte " << Byte;
        }
      });
}

TEST_F(Roles, AnAddressHasTheOperandsOfItsKind) {
  for (const Row &R : rows()) {
    AddressKind Kind = R.Addresses.Kind;
    if (Kind == AddressKind::None)
      continue;
    StringRef Address = R.shape().split('P').second;
    EXPECT_NE(R.Effects, Effect::None) << R.Name.str();
    EXPECT_TRUE(Kind == AddressKind::Bases ? Address == "Cl"
                : Kind == AddressKind::Offsets || Kind == AddressKind::Indices
                    ? Address == "*W" || Address == "*J"
                    : Address == "*")
        << R.Name.str();
  }
}

TEST_F(Roles, DerivedFoldsNamePropertiesThatAreProved) {
  StringSet<> Proved;
  for (RowId Id : {RowId::Add, RowId::OrV, RowId::CntP})
    for (const Subject &S : subjectsOf(row(Id), Context))
      Proved.insert(StringRef(S.Name).split('.').second);
  for (const Fold &F : folds())
    for (StringRef Property : split(F.DerivedFrom, ' '))
      EXPECT_TRUE(Property.empty() || Proved.contains(Property))
          << F.Info.Name.str();
}

} // namespace
