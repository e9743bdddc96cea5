// Makes the host's C library answer as AArch64's would: its long double is the
// host's _Float128, and it tells of an SVE machine.

#include "lowering/native/Steps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace svefold::native {

/// The host's name for the long double function \p Name, or nothing.
static std::string quadName(StringRef Name) {
  constexpr StringLiteral Mathematical =
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
      "erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp "
      "hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 "
      "logb lrint lround modf nan nearbyint nextafter nextdown nextup pow "
      "remainder remquo rint round roundeven scalbln scalbn sin sincos sinh "
      "sqrt tan tanh tgamma trunc y0 y1 yn __finite __fpclassify __isinf "
      "__isnan __issignaling __signbit";
  if (Name.ends_with("l") && isOneOf(Name.drop_back(), Mathematical))
    return (Name.drop_back() + "f128").str();
  return StringSwitch<std::string>(Name)
      .Case("nexttowardl", "nextafterf128")
      .Case("strtold", "strtof128")
      .Case("wcstold", "wcstof128")
      .Case("strfroml", "strfromf128")
      .Default("");
}

static void rename(Function &F, const std::string &Name) {
  if (Function *Existing = F.getParent()->getFunction(Name))
    F.replaceAllUsesWith(Existing);
  else
    F.setName(Name);
}

/// Sends the users of \p F to a new function, and starts its body.
static Function *intercept(Function &F, IRBuilder<> &B) {
  Function *Front =
      Function::Create(F.getFunctionType(), Function::InternalLinkage,
                       "svefold." + F.getName(), F.getParent());
  Front->setDoesNotThrow();
  F.replaceAllUsesWith(Front);
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", Front));
  return Front;
}

static bool isFloatPair(Type *Ty) {
  Type *Float = Type::getFloatTy(Ty->getContext());
  return Ty == ArrayType::get(Float, 2) || Ty == StructType::get(Float, Float);
}

/// x86-64 packs the halves of a complex float into one register.
static void packComplexFloats(Function &F) {
  IRBuilder<> B(F.getContext());
  Function *Front = intercept(F, B);
  // One double is passed like two packed floats.
  Type *Packed = B.getDoubleTy(),
       *Pair = FixedVectorType::get(B.getFloatTy(), 2);
  SmallVector<Value *> Args;
  SmallVector<Type *> Types;
  for (Value *Arg : make_pointer_range(Front->args())) {
    if (isFloatPair(Arg->getType())) {
      Value *Both = PoisonValue::get(Pair);
      for (unsigned Half : {0, 1})
        Both =
            B.CreateInsertElement(Both, B.CreateExtractValue(Arg, Half), Half);
      Arg = B.CreateBitCast(Both, Packed);
    }
    Args.push_back(Arg);
    Types.push_back(Arg->getType());
  }
  Type *Ty = F.getReturnType();
  Module &M = *F.getParent();
  std::string Name = F.getName().str();
  F.eraseFromParent();
  CallInst *Call = B.CreateCall(
      M.getOrInsertFunction(
          Name, FunctionType::get(isFloatPair(Ty) ? Packed : Ty, Types, false)),
      Args);
  Call->addFnAttr(Attribute::NoBuiltin);
  Value *Result = Call;
  if (isFloatPair(Ty)) {
    Value *Both = B.CreateBitCast(Call, Pair);
    Result = PoisonValue::get(Ty);
    for (unsigned Half : {0, 1})
      Result =
          B.CreateInsertValue(Result, B.CreateExtractElement(Both, Half), Half);
  }
  B.CreateRet(Result);
}

bool isComplexFunction(StringRef Name) {
  return isOneOf(Name, "cabs cacos cacosh carg casin casinh catan catanh ccos "
                       "ccosh cexp cimag clog clog10 conj cpow cproj creal "
                       "csin csinh csqrt ctan ctanh __muldc3 __divdc3");
}

/// Makes \p F return a constant for some values of its first argument.
static void answer(Function &F,
                   ArrayRef<std::pair<uint64_t, uint64_t>> Answers) {
  if (F.arg_empty() || !F.getArg(0)->getType()->isIntegerTy() ||
      !F.getReturnType()->isIntegerTy())
    return;
  IRBuilder<> B(F.getContext());
  Function *Front = intercept(F, B);
  auto Block = [&] { return BasicBlock::Create(F.getContext(), "", Front); };
  SwitchInst *Choice = B.CreateSwitch(Front->getArg(0), Block());
  B.SetInsertPoint(Choice->getDefaultDest());
  CallInst *Real =
      B.CreateCall(&F, SmallVector<Value *>(make_pointer_range(Front->args())));
  // Only such a call passes on variadic arguments.
  Real->setTailCallKind(CallInst::TCK_MustTail);
  B.CreateRet(Real);
  for (auto [Question, Answer] : Answers) {
    B.SetInsertPoint(Block());
    Choice->addCase(
        B.getIntN(F.getArg(0)->getType()->getIntegerBitWidth(), Question),
        B.GetInsertBlock());
    B.CreateRet(ConstantInt::get(F.getReturnType(), Answer));
  }
}

/// Whatever has been built can run, so every extension of Neon and SVE2 is
/// there. The numbers are Linux's.
static void describeProcessor(Function &GetAuxVal) {
  constexpr uint64_t HWCap = 16, HWCap2 = 26;
  // From FP to FLAGM, without the event stream and the ID registers.
  constexpr uint64_t Features = 0x0ffff7fb;
  // SVE2 to FRINT, and SVEI8MM to BF16.
  constexpr uint64_t Features2 = 0x7ffe;
  answer(GetAuxVal, {{HWCap, Features}, {HWCap2, Features2}});
}

/// Like a machine that has one length, which Linux gives whatever is asked for.
static void describeLength(Function &Prctl, unsigned VScale) {
  constexpr uint64_t SetLength = 50, GetLength = 51;
  answer(Prctl, {{SetLength, 16 * VScale}, {GetLength, 16 * VScale}});
}

static bool isLongDoubleFormat(const Value *Address) {
  static const Regex LongDouble("%[0-9$']*(L|ll|q)[aAeEfFgG]");
  StringRef Text;
  return getConstantStringInfo(Address, Text) && LongDouble.match(Text);
}

static bool isLongDoubleVariable(const Value *Address) {
  Type *Ty = nullptr;
  if (const auto *Local = dyn_cast<AllocaInst>(Address))
    Ty = Local->getAllocatedType();
  else if (const auto *Global = dyn_cast<GlobalVariable>(Address))
    Ty = Global->getValueType();
  else if (const auto *Part = dyn_cast<GEPOperator>(Address))
    Ty = Part->getResultElementType();
  return Ty && Ty->isFP128Ty();
}

/// The host's scanf would store its own long double, and any variadic function
/// may pass its arguments on to that.
static void checkScans(Build &Job, Function &F) {
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U))
      if (any_of(Call->args(), [&](const Use &Arg) {
            return Arg->getType()->isPointerTy() &&
                   (Arg.getOperandNo() < F.arg_size()
                        ? F.getName().contains("scanf") &&
                              isLongDoubleFormat(Arg)
                        : isLongDoubleVariable(Arg));
          }))
        Job.refuse(Call, "scanning a long double");
}

void adaptLibraryCalls(Build &Job) {
  for (Function *F : SmallVector<Function *>(make_pointer_range(Job.M))) {
    StringRef Name = F->getName();
    if (F->isVarArg() || Name.ends_with("scanf"))
      checkScans(Job, *F);
    if (!F->isDeclaration() || F->isIntrinsic() || Name.starts_with("_Z"))
      continue;
    if (std::string Quad = quadName(Name);
        !Quad.empty() && any_of(F->getFunctionType()->subtypes(),
                                [](Type *Ty) { return Ty->isFP128Ty(); }))
      rename(*F, Quad);
    else if (Name == "__mulsc3" || Name == "__divsc3" ||
             (Name.ends_with("f") && isComplexFunction(Name.drop_back())))
      packComplexFloats(*F);
    else if (Name == "getauxval")
      describeProcessor(*F);
    else if (Name == "prctl")
      describeLength(*F, Job.VScale);
  }
  if (GlobalValue *Features = Job.M.getNamedValue("__aarch64_cpu_features"))
    Job.refuse(Features,
               "asking the compiler's runtime for the CPU's features");
}

} // namespace svefold::native
