#include "intrinsics/Expand.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Facts.h"
#include "svefold/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace svefold;

namespace {

/// Checks a call of each form at each of its types, alone in a function.
void forEachCall(function_ref<void(const Form &, CallInst &)> Check) {
  LLVMContext Context;
  Module M("table", Context);
  for (const Row &R : rows())
    for (const Form &F : R.Forms)
      for (FunctionType *Signature : F.signatures(Context)) {
        Function *Caller =
            Function::Create(Signature, Function::ExternalLinkage, "f", M);
        IRBuilder<> B(BasicBlock::Create(Context, "", Caller));
        SmallVector<Value *> Args(make_pointer_range(Caller->args()));
        CallInst *Call =
            B.CreateIntrinsic(Signature->getReturnType(), F.Callee, Args);
        B.CreateUnreachable();
        SCOPED_TRACE(Call->getCalledFunction()->getName().str());
        Check(F, *Call);
        Caller->eraseFromParent();
      }
}

TEST(Table, EachFormMatchesItsRow) {
  forEachCall([](const Form &F, CallInst &Call) {
    EXPECT_TRUE(matchOperation(&Call, F.Of));
  });
}

TEST(Table, EachExpansionIsValidAndOfTheCallsType) {
  forEachCall([](const Form &, CallInst &Call) {
    Value *Generic = expandCall(Call);
    ASSERT_TRUE(Generic);
    EXPECT_EQ(Generic->getType(), Call.getType());
    Function &Caller = *Call.getFunction();
    Call.eraseFromParent();
    EXPECT_FALSE(verifyFunction(Caller, &errs()));
  });
}

TEST(Table, NoResultIsConstantForUnknownOperands) {
  forEachCall([](const Form &, CallInst &Call) {
    if (Call.getType()->isVectorTy()) {
      EXPECT_FALSE(factsOf(&Call, nullptr).constant());
    }
  });
}

TEST(Table, MaskedRowsHaveOnePredicate) {
  for (const Row &R : rows())
    EXPECT_TRUE(!R.Masked || R.shape().count('P') == 1) << R.Name.str();
}

TEST(Table, LookupTakesFullShortAndTypedNames) {
  for (StringRef Name :
       {"llvm.aarch64.sve.add.u", "add.u", "llvm.aarch64.sve.add.u.nxv4i32"}) {
    std::optional<IntrinsicInfo> Info = lookupIntrinsic(Name);
    ASSERT_TRUE(Info) << Name.str();
    EXPECT_EQ(Info->Name, "llvm.aarch64.sve.add.u");
    EXPECT_EQ(Info->Row, "Add");
  }
  for (StringRef Name : {"", "add.w", "llvm.sqrt", "llvm.aarch64.sve"})
    EXPECT_FALSE(lookupIntrinsic(Name)) << Name.str();
}

TEST(Table, DefinedEffectsAgreeWithLLVM) {
  LLVMContext Context;
  for (const Row &R : rows())
    for (const Form &F : R.Forms)
      EXPECT_EQ(R.Effects == Effect::None,
                Intrinsic::getFnAttributes(Context, F.Callee)
                    .getMemoryEffects()
                    .doesNotAccessMemory())
          << R.Name.str();
}

TEST(Table, OpaqueEffectsAgreeWithLLVM) {
  LLVMContext Context;
  for (Intrinsic::ID Id = 1; Id < Intrinsic::num_intrinsics; ++Id)
    if (const OpaqueRow *R = opaqueRowOf(Id)) {
      EXPECT_EQ(R->Effects == Effect::None,
                Intrinsic::getFnAttributes(Context, Id)
                    .getMemoryEffects()
                    .doesNotAccessMemory())
          << Intrinsic::getBaseName(Id).str();
    }
}

} // namespace
