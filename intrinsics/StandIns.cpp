#include "intrinsics/StandIns.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;
using namespace llvm::Intrinsic;

namespace svefold {

// Stock turns an all-true merging call into its `_u` twin, so twins stand in
// for twins.
static constexpr struct {
  ID Real, StandIn;
} StandIns[] = {
    {aarch64_sve_sdiv, aarch64_sve_fmax},
    {aarch64_sve_sdiv_u, aarch64_sve_fmax_u},
    {aarch64_sve_udiv, aarch64_sve_fmin},
    {aarch64_sve_udiv_u, aarch64_sve_fmin_u},
    {aarch64_sve_lsl, aarch64_sve_fmaxnm},
    {aarch64_sve_lsl_u, aarch64_sve_fmaxnm_u},
    {aarch64_sve_lsr, aarch64_sve_fminnm},
    {aarch64_sve_lsr_u, aarch64_sve_fminnm_u},
    {aarch64_sve_asr, aarch64_sve_fmulx},
    {aarch64_sve_asr_u, aarch64_sve_fmulx_u},
    {aarch64_sve_eorv, aarch64_sve_fmaxv},
};

static constexpr StringLiteral Required = "svefold.stand-ins";

ID realIntrinsic(const Function &Callee) {
  ID Called = Callee.getIntrinsicID();
  if (Called != not_intrinsic && Callee.getReturnType()->isIntOrIntVectorTy())
    for (auto [Real, StandIn] : StandIns)
      if (Called == StandIn)
        return Real;
  return Called;
}

ID realIntrinsic(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee ? realIntrinsic(*Callee) : ID(not_intrinsic);
}

static void redirect(CallBase &Call, ID To) {
  Function *From = Call.getCalledFunction();
  SmallVector<Type *, 2> Overloads;
  getIntrinsicSignature(From, Overloads);
  Function *Callee = getOrInsertDeclaration(Call.getModule(), To, Overloads);
  if (From->isSpeculatable())
    Callee->setSpeculatable();
  Call.setCalledFunction(Callee);
}

bool useStandIn(CallBase &Call) {
  ID Called = Call.getIntrinsicID();
  for (auto [Real, StandIn] : StandIns)
    if (Called == Real &&
        is_contained(requiredStandIns(*Call.getModule()), Real)) {
      redirect(Call, StandIn);
      return true;
    }
  return false;
}

bool useRealIntrinsic(CallBase &Call) {
  ID Real = realIntrinsic(Call);
  if (Real == Call.getIntrinsicID())
    return false;
  redirect(Call, Real);
  return true;
}

void requireStandIns(Module &M, ArrayRef<ID> Real) {
  M.getOrInsertNamedMetadata(Required)->eraseFromParent();
  for (ID Id : Real) {
    assert(any_of(StandIns, [Id](auto &Pair) { return Pair.Real == Id; }) &&
           "it has no stand-in");
    M.getOrInsertNamedMetadata(Required)->addOperand(MDNode::get(
        M.getContext(), MDString::get(M.getContext(), getBaseName(Id))));
  }
}

SmallVector<ID> requiredStandIns(const Module &M) {
  SmallVector<ID> Real;
  if (const NamedMDNode *Names = M.getNamedMetadata(Required))
    for (const MDNode *Name : Names->operands())
      for (auto Pair : StandIns)
        if (Name->getOperand(0).equalsStr(getBaseName(Pair.Real)))
          Real.push_back(Pair.Real);
  return Real;
}

} // namespace svefold
