// Runs the steps of a native build, and swaps what a module says of its machine
// for the host's.

#include "lowering/native/Native.h"
#include "lowering/native/Steps.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace svefold::native {

bool Build::hostHas(StringRef Feature) const {
  return Host.checkFeatures(Feature);
}

std::string sourceLocation(const Value *Where, const Module &M) {
  // The functions of <arm_neon.h> have no lines, so go to a caller.
  for (unsigned Steps = 0; Where && Steps < 8; ++Steps) {
    const auto *F = dyn_cast<Function>(Where);
    if (const auto *I = dyn_cast<Instruction>(Where)) {
      if (const DILocation *At = I->getDebugLoc(); At && At->getLine())
        return formatv("{0}:{1}:{2}", At->getFilename(), At->getLine(),
                       At->getColumn());
      Where = I->getFunction();
    } else if (F && F->getSubprogram() && !F->isDeclaration()) {
      return formatv("{0}:{1}", F->getSubprogram()->getFilename(),
                     F->getSubprogram()->getLine());
    } else {
      // The list of users starts at the newest.
      const Value *First = nullptr;
      for (const User *U : Where->users())
        First = U;
      Where = First;
    }
  }
  return M.getSourceFileName();
}

void Build::refuse(const Value *Where, const Twine &What) {
  Refused = true;
  M.getContext().emitError(sourceLocation(Where, M) + ": " + What +
                           " cannot be built natively" + Advice);
}

static bool usesSME(const Function &F) {
  return any_of(F.getAttributes().getFnAttrs(), [](Attribute A) {
    // Code that is compatible with streaming mode also runs outside it.
    return A.isStringAttribute() &&
           A.getKindAsString().starts_with("aarch64_") &&
           !is_contained(
               {"aarch64_pstate_sm_compatible", "aarch64_za_state_agnostic"},
               A.getKindAsString());
  });
}

static void checkFunctions(Build &Job) {
  for (Function &F : Job.M) {
    if (!F.isIntrinsic() && usesSME(F))
      Job.refuse(&F, "a function that uses SME");
    Attribute Range = F.getFnAttribute(Attribute::VScaleRange);
    if (Range.isValid() &&
        (Job.VScale < Range.getVScaleRangeMin() ||
         Job.VScale > Range.getVScaleRangeMax().value_or(Job.VScale))) {
      Job.Refused = true;
      return Job.M.getContext().emitError(
          "--svefold-native=" + Twine(128 * Job.VScale) +
          " contradicts -msve-vector-bits");
    }
  }
}

template <class Callable> static void useHostConvention(Callable &C) {
  if (C.getCallingConv() == CallingConv::AArch64_VectorCall ||
      C.getCallingConv() == CallingConv::AArch64_SVE_VectorCall)
    C.setCallingConv(CallingConv::C);
}

static void describeHost(Build &Job) {
  for (Function &F : Job.M) {
    if (F.isIntrinsic())
      continue;
    useHostConvention(F);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        useHostConvention(*Call);
    F.removeFnAttr(Attribute::VScaleRange);
    // Without a least width, every function passes vectors in the same way.
    for (StringRef Name : {"tune-cpu", "min-legal-vector-width"})
      F.removeFnAttr(Name);
    // These would loosen the table's exact steps too. Scalar code has its
    // flags.
    for (StringRef Name :
         {"no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"})
      F.removeFnAttr(Name);
    F.addFnAttr("target-cpu", Job.Host.getCPU());
    F.addFnAttr("target-features", Job.Host.getFeatureString());
  }
}

/// A shared library learns only when it is loaded whose \p Mark it sees.
static void checkWhenLoaded(GlobalVariable &Mark) {
  Module &M = *Mark.getParent();
  IRBuilder<> B(M.getContext());
  Function *Check =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       Function::InternalLinkage, "svefold.check", M);
  Check->setComdat(Mark.getComdat());
  appendToGlobalCtors(M, Check, /*Priority=*/101, &Mark);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Check));
  B.SetInsertPoint(B.CreateRetVoid());
  Value *Seen = B.CreateLoad(Mark.getValueType(), &Mark, /*isVolatile=*/true);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateICmpNE(Seen, Mark.getInitializer()), B.GetInsertPoint(), true));
  B.CreateCall(
      M.getOrInsertFunction(
          "errx", FunctionType::get(B.getVoidTy(),
                                    {B.getInt32Ty(), B.getPtrTy()}, true)),
      {B.getInt32(1), B.CreateGlobalString(Mark.getName())});
}

/// Objects that pass vectors differently define one symbol in different groups,
/// so the linker refuses to mix them.
static void forbidMixing(Build &Job) {
  Module &M = Job.M;
  unsigned Registers =
      Job.hostHas("+avx") + Job.hostHas("+avx512f") + Job.hostHas("+avx512bw");
  Type *Byte = Type::getInt8Ty(M.getContext());
  unsigned Kind = Job.VScale * 4 + Registers;
  auto *Mark = cast<GlobalVariable>(M.getOrInsertGlobal(
      "svefold: objects for different vector lengths or host CPUs", Byte));
  Mark->setInitializer(ConstantInt::get(Byte, Kind));
  Mark->setComdat(
      M.getOrInsertComdat("svefold.native." + std::to_string(Kind)));
  if (M.getPICLevel() != PICLevel::NotPIC &&
      M.getPIELevel() == PIELevel::Default)
    checkWhenLoaded(*Mark);
}

void retarget(Module &M, StringRef Settings) {
  auto [Length, Rest] = Settings.split(',');
  auto [CPU, Features] = Rest.split(',');
  unsigned Bits;
  if (Length.getAsInteger(10, Bits) || !isPowerOf2_32(Bits / 128))
    return M.getContext().emitError("bad vector length '" + Length + "'");
  std::string Failure;
  const Triple &Machine = M.getTargetTriple();
  const Target *Host = TargetRegistry::lookupTarget(Machine, Failure);
  if (!Host || Machine.getArch() != Triple::x86_64)
    return M.getContext().emitError("native builds need an x86-64 machine");
  std::unique_ptr<MCSubtargetInfo> Processor(
      Host->createMCSubtargetInfo(Machine, CPU, Features));
  Build Job{M, *Processor, Bits / 128};

  // The IR of an earlier native build may come back, as with -emit-llvm.
  constexpr StringLiteral Done = "svefold.native";
  if (Job.M.getModuleFlag(Done))
    return;
  Job.M.addModuleFlag(Module::Error, Done, 128 * Job.VScale);

  checkFunctions(Job);
  if (!Job.Refused) {
    replaceAssembly(Job);
    adaptLibraryCalls(Job);
    guardBoundary(Job);
    adaptVariadics(Job);
    lowerVectors(Job);
  }
  if (!Job.Refused)
    makeFloatsExact(Job);
  if (Job.Refused) {
    // An error does not stop the pipeline, and the back end would crash.
    for (Function &F : Job.M)
      if (!F.isDeclaration()) {
        F.dropAllReferences();
        new UnreachableInst(F.getContext(),
                            BasicBlock::Create(F.getContext(), "", &F));
      }
    Job.M.setModuleInlineAsm("");
  }
  forbidMixing(Job);
  describeHost(Job);
}

} // namespace svefold::native
