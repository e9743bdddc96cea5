// The claim `ROW.forms`: matchOperation describes each form of a row rightly,
// and buildOperation emits the lanes that it is asked for. The real functions
// run on IR with unknown operands, and what they give is read back as steps.
// The row's meaning is one more unknown, so the claim holds whatever it is.

#include "intrinsics/Evaluate.h"
#include "intrinsics/Operation.h"
#include "tools/prover/Claim.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace svefold {

namespace {
class FormChecker {
public:
  /// \p Signature is one of the first form of \p R.
  FormChecker(const Row &R, FunctionType *Signature, Module &Scratch);
  Claim run();

private:
  void checkMatch(const Form &F, Value *Governing);
  void checkBuild(Value *Governing, Value *Inactive);
  void checkChoice();

  unsigned stepOf(Value *V);
  unsigned stepOfCall(CallBase &Call, const Form &F);
  /// The row's result, if it is given the operands that the claim is about.
  unsigned computedFrom(SmallVector<Value *, 4> Given) const;
  /// \p Inside in the lanes of \p Governing (null: all), and else \p Outside.
  unsigned blend(Value *Governing, unsigned Inside, unsigned Outside);

  const Row &R;
  Type *Ty;
  IRBuilder<> B;
  SmallVector<Value *, 4> Operands;
  Value *Predicate, *Other;
  /// Steps for the active lanes, and for what nothing may rely on.
  unsigned Active, Unknown;
  Claim C;
};
} // namespace

FormChecker::FormChecker(const Row &R, FunctionType *Signature, Module &Scratch)
    : R(R), Ty(Signature->getReturnType()), B(Scratch.getContext()) {
  StringRef Layout = R.Forms.front().Layout;
  SmallVector<Type *, 8> Types;
  for (char Letter : StringRef("abcdef").take_front(R.numOperands())) {
    Types.push_back(Signature->getParamType(Layout.find(Letter)));
    C.Names.push_back({'$', Letter});
  }
  C.At = R.principalType(Ty, Types);
  if (!C.At)
    C.At = typeOf(R.Types.front(), B.getContext());
  Type *Mask = R.Id == RowId::Sel ? Types.front()
                                  : Signature->getParamType(Layout.find('p'));
  Types.append({Mask, Ty, Ty, Ty});
  C.Names.append({"$p", "$other", "$active", "$unknown"});
  C.IsConstant.resize(Types.size());
  for (Type *Input : Types)
    Unknown = C.P.input(Input);
  Active = Unknown - 1;

  Function *Host =
      Function::Create(FunctionType::get(B.getVoidTy(), Types, false),
                       Function::ExternalLinkage, "", Scratch);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Host));
  for (unsigned I = 0; I < R.numOperands(); ++I)
    Operands.push_back(Host->getArg(I));
  Predicate = Host->getArg(Operands.size());
  Other = Host->getArg(Operands.size() + 1);
}

unsigned FormChecker::blend(Value *Governing, unsigned Inside,
                            unsigned Outside) {
  if (!Governing)
    return Inside;
  unsigned Choice = stepOf(Governing);
  if (lanesPerGranule(Governing->getType()) == lanesPerGranule(Ty))
    return C.P.apply(Prim::P_select, Ty, {Choice, Inside, Outside});
  // A narrowing convert's predicate governs whole containers.
  Type *Container = shapeType('C', Governing->getType());
  Inside = C.P.apply(Prim::P_reinterpret, Container, Inside);
  Outside = C.P.apply(Prim::P_reinterpret, Container, Outside);
  return C.P.apply(
      Prim::P_reinterpret, Ty,
      C.P.apply(Prim::P_select, Container, {Choice, Inside, Outside}));
}

unsigned FormChecker::computedFrom(SmallVector<Value *, 4> Given) const {
  // `ROW.commutes` is proved apart.
  if (Given != Operands && R.Commutes)
    std::swap(Given.back(), Given.end()[-2]);
  return Given == Operands ? Active : Unknown;
}

unsigned FormChecker::stepOfCall(CallBase &Call, const Form &F) {
  SmallVector<Value *, 4> Given;
  for (char Letter : StringRef("abcdef").take_front(R.numOperands()))
    Given.push_back(Call.getArgOperand(F.Layout.find(Letter)));
  if (F.Inactive == InactiveLanes::None)
    return computedFrom(Given);
  unsigned Outside = F.Inactive == InactiveLanes::Kept
                         ? stepOf(Call.getArgOperand(F.keptArgument()))
                     : F.Inactive == InactiveLanes::Zero ? C.P.literal(Ty, 0)
                                                         : Unknown;
  return blend(Call.getArgOperand(F.Layout.find('p')), computedFrom(Given),
               Outside);
}

unsigned FormChecker::stepOf(Value *V) {
  if (!V || isa<UndefValue>(V))
    return Unknown;
  if (auto *Given = dyn_cast<Argument>(V))
    return Given->getArgNo();
  if (Lane Bits = splatBits(V))
    return C.P.literal(V->getType(), *Bits);
  if (calls(V, R.Id))
    return stepOfCall(*cast<CallBase>(V), *formOf(*cast<CallBase>(V)));
  if (Value *Scalar = R.Id == RowId::Dup ? getSplatValue(V) : nullptr)
    return computedFrom({Scalar});

  auto &Made = *cast<Operator>(V);
  SmallVector<unsigned, 3> Args;
  for (Value *Operand : Made.operands())
    Args.push_back(stepOf(Operand));
  if (isa<BitCastOperator>(Made))
    return C.P.apply(Prim::P_reinterpret, V->getType(), Args);
  const Primitive *Same = find_if(primitives(), [&](const Primitive &P) {
    return P.Opcode == Made.getOpcode();
  });
  if (Same == primitives().end())
    reportFatalInternalError("cannot read what buildOperation made of " +
                             R.Name);
  return C.P.apply(Prim(Same - primitives().begin()), V->getType(), Args);
}

void FormChecker::checkMatch(const Form &F, Value *Governing) {
  SmallVector<Value *, 4> Args;
  for (char Letter : F.Layout)
    Args.push_back(Letter == 'p'   ? Governing
                   : Letter == 'i' ? Other
                                   : Operands[Letter - 'a']);
  Value *Call = B.CreateIntrinsic(Ty, F.Callee, Args);
  std::optional<Operation> Op = matchOperation(Call, R.Id);
  unsigned Described = Unknown;
  if (Op)
    Described =
        blend(Op->Predicate, computedFrom(Op->Operands), stepOf(Op->Inactive));
  requireEqual(C, stepOf(Call), Described);
}

void FormChecker::checkBuild(Value *Governing, Value *Inactive) {
  unsigned Built =
      stepOf(buildOperation(B, {&R, Ty, Operands, Governing, Inactive}));
  if (!Inactive)
    Built = blend(Governing, Built, Unknown);
  requireEqual(C, blend(Governing, Active, stepOf(Inactive)), Built);
}

/// That insideOf, outsideOf and mergeLanes see through a blend rightly.
void FormChecker::checkChoice() {
  Value *Choice = Operands[0], *Blend = buildOperation(B, {&R, Ty, Operands});
  unsigned Wanted = blend(Choice, stepOf(Operands[1]), stepOf(Operands[2]));
  requireEqual(C, Wanted, stepOf(Blend));
  Value *Opposite = B.CreateNot(Choice);
  for (Value *Seen :
       {Choice, Opposite, Predicate, B.CreateAnd(Choice, Predicate),
        B.CreateOr(Choice, Predicate), B.CreateAnd(Opposite, Predicate)}) {
    requireEqual(C, Wanted, blend(Seen, stepOf(insideOf(Blend, Seen)), Wanted));
    requireEqual(C, Wanted,
                 blend(Seen, Wanted, stepOf(outsideOf(Blend, Seen))));
    unsigned Merged = blend(Seen, stepOf(Other), Wanted);
    requireEqual(C, Merged, stepOf(mergeLanes(B, Seen, Other, Blend)));
  }
}

Claim FormChecker::run() {
  if (R.Id == RowId::Sel) {
    checkChoice();
    return C;
  }
  Value *All = Constant::getAllOnesValue(Predicate->getType()),
        *None = Constant::getNullValue(Predicate->getType());
  for (const Form &F : R.Forms)
    for (Value *Governing : {Predicate, All, None})
      checkMatch(F, Governing);

  checkBuild(nullptr, nullptr);
  checkBuild(Predicate, nullptr);
  checkBuild(Predicate, Constant::getNullValue(Ty));
  checkBuild(Predicate, Other);
  for (Value *Kept : Operands)
    if (Kept->getType() == Ty)
      checkBuild(Predicate, Kept);
  return C;
}

Subject formsOf(const Row &R, LLVMContext &Context) {
  Subject Forms{R.Name.str() + ".forms", "rows", {}};
  const Form &First = R.Forms.front();
  if (First.Inactive == InactiveLanes::None && R.Id != RowId::Sel)
    return Forms;
  Module Scratch("forms", Context);
  for (FunctionType *Signature : First.signatures(Context))
    Forms.Claims.push_back(FormChecker(R, Signature, Scratch).run());
  return Forms;
}

} // namespace svefold
