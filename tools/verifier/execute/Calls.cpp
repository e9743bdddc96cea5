// Calls: of LLVM's own intrinsics, and of functions whose meaning is not known.

#include "tools/verifier/execute/Machine.h"
#include "tools/verifier/terms/Extremes.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold::verify {

static std::optional<Prim> primitiveFor(Intrinsic::ID Id) {
  // clang-format off
  switch (Id) {
  // The hardware fuses it, at -O0 too.
  case Intrinsic::fmuladd: return Prim::P_fma;
  case Intrinsic::rint: case Intrinsic::nearbyint: return Prim::P_froundeven;
  case Intrinsic::fptosi_sat: return Prim::P_fptosi;
  case Intrinsic::fptoui_sat: return Prim::P_fptoui;
  case Intrinsic::vscale: return Prim::P_vscale;
  case Intrinsic::stepvector: return Prim::P_iota;
  case Intrinsic::vector_interleave2: case Intrinsic::vector_interleave3:
  case Intrinsic::vector_interleave4: return Prim::P_interleave;
  default: break;
  }
  // clang-format on
  for (auto [Index, P] : enumerate(primitives()))
    if (P.Callee == Id)
      return Prim(Index);
  return std::nullopt;
}

std::optional<Cells> Machine::laneWiseCall(CallBase &Call, Intrinsic::ID Id,
                                           ArrayRef<Cells> Args) {
  Type *Ty = Call.getType();
  SmallVector<ArrayRef<Cell>, 3> Lanes(Args.begin(), Args.end());
  auto Each = [&](LaneFunction Compute) { return eachLane(Lanes, Compute); };
  switch (Id) {
  case Intrinsic::abs:
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    return Each([&](ArrayRef<Expr> X) {
      uint64_t Edge = Id == Intrinsic::abs ? X[0]->signBit() : 0;
      if (X[1]->isTrue())
        poisonIf(T.eq(X[0], T.like(X[0], Edge)),
                 "a built-in function is given a value that it excludes");
      return T.integer(*primitiveFor(Id), X[0]);
    });
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    if (!isPowerOf2_32(widthOf(Ty)))
      return std::nullopt;
    return Each([&](ArrayRef<Expr> X) {
      Expr Amount = T.combine(Op::And, {X[2], T.like(X[2], X[2]->Width - 1)});
      Expr Rest = T.sub(T.like(Amount, Amount->Width), Amount);
      bool Left = Id == Intrinsic::fshl;
      Expr Joined = T.combine(
          Op::Or, {T.integer(Prim::P_shl, {X[0], Left ? Amount : Rest}),
                   T.integer(Prim::P_lshr, {X[1], Left ? Rest : Amount})});
      return T.ite(T.eq(Amount, T.like(Amount, 0)), X[!Left], Joined);
    });
  case Intrinsic::scmp:
  case Intrinsic::ucmp:
    return Each([&](ArrayRef<Expr> X) {
      auto Below = [&](Expr A, Expr B) {
        return T.resize(Id == Intrinsic::scmp ? T.slt(A, B) : T.ult(A, B),
                        widthOf(Ty));
      };
      Expr Above = Below(X[1], X[0]);
      return T.sub(Above, Below(X[0], X[1]));
    });
  case Intrinsic::copysign:
    return Each([&](ArrayRef<Expr> X) {
      Expr Sign = T.extract(X[1], X[1]->Width - 1, 1);
      return T.concat(Sign, T.extract(X[0], 0, X[0]->Width - 1));
    });
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    // As `fminnm` and `fmaxnm`, which they become.
    return Each([&](ArrayRef<Expr> X) {
      return extreme(
          T, Id == Intrinsic::minnum ? Prim::P_fminimum : Prim::P_fmaximum,
          /*SkipsNaN=*/true, X[0], X[1], Ty);
    });
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::arithmetic_fence:
    return Args[0];
  case Intrinsic::ptrmask:
    return Each([&](ArrayRef<Expr> X) { return T.combine(Op::And, X); });
  default:
    break;
  }
  if (auto *Checked = dyn_cast<WithOverflowInst>(&Call)) {
    Cells Result = Each([&](ArrayRef<Expr> X) {
      return Checked->getBinaryOp() == Instruction::Mul   ? T.product(X)
             : Checked->getBinaryOp() == Instruction::Add ? T.sum(X)
                                                          : T.sub(X[0], X[1]);
    });
    append_range(Result, Each([&](ArrayRef<Expr> X) {
                   return overflows(Checked->getBinaryOp(), X[0], X[1],
                                    Checked->isSigned());
                 }));
    return Result;
  }
  std::optional<Prim> What = primitiveFor(Id);
  if (!What || *What == Prim::P_compress)
    return std::nullopt;
  Type *From = Args.empty() ? nullptr : Call.getArgOperand(0)->getType();
  return primitive(*What).LaneWise ? apply(*What, Lanes, From, Ty)
                                   : acrossLanes(*What, Lanes, From, Ty);
}

std::optional<Cells> Machine::movingCall(CallBase &Call, Intrinsic::ID Id,
                                         ArrayRef<Cells> Args) {
  size_t Count = S.laneCount(Call.getType());
  // Where a part starts in a longer vector, if it fits.
  auto Start = [&](Type *Part, size_t Whole) -> std::optional<size_t> {
    size_t At =
        Args.back()[0].Bits->Value * (Part->isScalableTy() ? S.VScale : 1);
    return At + S.laneCount(Part) <= Whole ? std::optional(At) : std::nullopt;
  };
  Cells Result;
  switch (Id) {
  case Intrinsic::vector_extract:
    if (auto At = Start(Call.getType(), Args[0].size()))
      return Cells(ArrayRef(Args[0]).slice(*At, Count));
    return constant(PoisonValue::get(Call.getType()));
  case Intrinsic::vector_insert:
    if (auto At = Start(Call.getArgOperand(1)->getType(), Count)) {
      copy(Args[1], (Result = Args[0]).begin() + *At);
      return Result;
    }
    return constant(PoisonValue::get(Call.getType()));
  case Intrinsic::vector_deinterleave2:
  case Intrinsic::vector_deinterleave3:
  case Intrinsic::vector_deinterleave4:
    for (size_t Parts = Call.getType()->getStructNumElements(), Part = 0;
         Part < Parts; ++Part)
      for (size_t At = Part; At < Count; At += Parts)
        Result.push_back(Args[0][At]);
    return Result;
  case Intrinsic::experimental_vector_compress:
    if (!all_of(Args[2], [](Cell C) { return C.Bits->equals(0); }))
      return std::nullopt;
    return compress(Args[0], Args[1]);
  case Intrinsic::get_active_lane_mask:
    for (size_t At = 0; At < Count; ++At)
      append_range(Result, eachLane({Args[0], Args[1]}, [&](ArrayRef<Expr> X) {
                     Expr Left =
                         T.resize(T.integer(Prim::P_usubsat, {X[1], X[0]}), 64);
                     return T.ult(T.like(Left, At), Path.settle(Left));
                   }));
    return Result;
  default:
    return std::nullopt;
  }
}

/// Two such calls are equal if they are given the same, in the same order.
Cells Machine::opaqueCall(CallBase &Call, ArrayRef<Cells> Args) {
  std::string Name = Call.getCalledOperand()->getName().str();
  SmallVector<Expr, 8> Given;
  if (auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    Name = (Assembly->getAsmString() + Assembly->getConstraintString()).str();
  else if (!Call.getCalledFunction())
    append_range(Given, map_range(get(Call.getCalledOperand()),
                                  [](Cell C) { return C.Bits; }));
  const OpaqueRow *Row = opaqueRowOf(Call.getIntrinsicID());
  if (Did.Opaque.empty())
    Did.Opaque = Row ? Name + " is opaque: " + Row->Reason.str()
                 : Call.isInlineAsm() ? "inline assembly is opaque"
                 : Call.getCalledFunction()
                     ? "the body of " + Name + " is unknown"
                     : "a call is indirect";
  for (auto [Arg, Lanes] : zip(Call.args(), Args)) {
    if (isa<MetadataAsValue>(Arg))
      return fail("the intrinsic " + Name);
    for (const Cell &Lane : Lanes) {
      Given.push_back(frozen(Lane));
      HasEscaped |= (Lane.Bits->Traits & PrivateAddress) != 0;
    }
  }
  if (hasUnknownEffects(Call)) {
    Given.append({Did.Calls, Guard});
    exposeMemory(Given,
                 Row ? Row->Effects == Effect::Store : !Call.onlyReadsMemory());
    Did.Calls = T.call(Name, 64, Given);
    Given = {Did.Calls};
    HasEnded = Call.doesNotReturn();
  } else if (!Call.doesNotAccessMemory()) {
    return fail("the intrinsic " + Name);
  }
  Expr All = T.table(Given);
  Cells Result;
  for (auto [Index, Lane] : enumerate(S.laneTypes(Call.getType())))
    Result.push_back(
        defined(T.call(Name, widthOf(Lane), {All, T.constant(16, Index)})));
  if (Row && (Row->Inactive == InactiveLanes::Unknown ||
              (Row->Inactive == InactiveLanes::Kept &&
               Call.hasMetadata(UnspecifiedMark))))
    leaveUnspecified(Result, Args[Row->Layout.find('p')], {});
  return Result;
}

Cells Machine::visitCallBase(CallBase &Call) {
  const Form *F = formOf(Call);
  SmallVector<Cells, 4> Args;
  for (Use &Arg : Call.args()) {
    // The undefined filler of an `_x` form is dealt with as such.
    bool IsFiller =
        F && F->Layout[Arg.getOperandNo()] == 'i' && isa<UndefValue>(Arg);
    Args.push_back(
        get(IsFiller ? Constant::getNullValue(Arg->getType()) : Arg.get()));
    if (Call.isByValArgument(Arg.getOperandNo()))
      return fail("an argument that is passed byval");
  }
  if (F)
    return rowCall(Call, *F, Args);
  if (Function *Body = bodyOf(Call))
    return call(*Body, Args);
  if (isEmptyAssembly(Call))
    return Args.empty() ? Cells() : Args[0];

  Intrinsic::ID Id = intrinsicFor(Call);
  if (Id == Intrinsic::assume) {
    undefinedIf(T.negate(Args[0][0].Bits), "an assumption is false");
    return {};
  }
  if (Id == Intrinsic::stacksave)
    return {defined(T.constant(64, 0))};
  if (Call.isLifetimeStartOrEnd() || Id == Intrinsic::prefetch ||
      Id == Intrinsic::stackrestore || Id == Intrinsic::fake_use ||
      effectOf(Call) == Effect::Prefetch)
    return {};
  for (auto Kind :
       {&Machine::laneWiseCall, &Machine::movingCall, &Machine::memoryCall})
    if (std::optional<Cells> Result =
            Id ? (this->*Kind)(Call, Id, Args) : std::nullopt)
      return std::move(*Result);
  return opaqueCall(Call, Args);
}

} // namespace svefold::verify
