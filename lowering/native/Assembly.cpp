// Inline assembly is refused, except for what libraries write because C lacks
// it: barriers, hints, a few lone instructions, and reads of the timer.

#include "lowering/native/Steps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include <ctime>

using namespace llvm;

namespace svefold::native {

/// In lower case, without comments and with single spaces.
static SmallVector<std::string> statements(StringRef Text) {
  SmallVector<std::string> Found;
  for (StringRef Line : split(Text, '\n'))
    for (StringRef Statement : split(Line.split("//").first, ';')) {
      SmallVector<StringRef> Words;
      SplitString(Statement, Words, " \t\r,");
      if (!Words.empty() && !Words[0].starts_with("#"))
        Found.push_back(StringRef(join(Words, " ")).lower());
    }
  return Found;
}

static Value *nanoseconds(IRBuilder<> &B) {
  Function &F = *B.GetInsertBlock()->getParent();
  Type *Word = B.getInt64Ty();
  Value *Time = IRBuilder<>(&F.front(), F.front().begin())
                    .CreateAlloca(ArrayType::get(Word, 2));
  B.CreateCall(F.getParent()->getOrInsertFunction("clock_gettime",
                                                  B.getInt32Ty(),
                                                  B.getInt32Ty(), B.getPtrTy()),
               {B.getInt32(CLOCK_MONOTONIC), Time});
  Value *Whole = B.CreateMul(B.CreateLoad(Word, Time), B.getInt64(1000000000));
  return B.CreateAdd(Whole,
                     B.CreateLoad(Word, B.CreateConstGEP1_32(Word, Time, 1)));
}

/// What \p Statement writes to the first operand, if it is a known query.
static Value *query(IRBuilder<> &B, StringRef Statement, unsigned VScale) {
  static const Regex FirstOperand("\\$(0|\\{0:x\\})");
  std::string Text = FirstOperand.sub("x", Statement);
  if (Text == "mrs x cntvct_el0")
    return nanoseconds(B);
  uint64_t Known = StringSwitch<uint64_t>(Text)
                       .Case("mrs x cntfrq_el0", 1000000000)
                       .Cases({"cntb x", "rdvl x #1", "rdvl x 1"}, 16 * VScale)
                       .Case("cnth x", 8 * VScale)
                       .Case("cntw x", 4 * VScale)
                       .Case("cntd x", 2 * VScale)
                       .Default(0);
  return Known ? B.getInt64(Known) : nullptr;
}

/// \p V, but hidden from the optimiser as an empty statement would hide it.
static Value *hidden(IRBuilder<> &B, Value *V) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->front();
  Value *Slot = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(V->getType());
  B.CreateStore(V, Slot, /*isVolatile=*/true);
  return B.CreateLoad(V->getType(), Slot, /*isVolatile=*/true);
}

/// Emits the effect of \p Call if its text were empty, and gives its outputs.
static SmallVector<Value *> passOperands(IRBuilder<> &B, CallInst &Call) {
  auto Constraints =
      cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints();
  SmallVector<Value *> Outputs;
  unsigned Argument = 0;
  for (const InlineAsm::ConstraintInfo &C : Constraints) {
    if (C.Type == InlineAsm::isOutput && !C.isIndirect)
      Outputs.push_back(nullptr);
    if (!C.hasArg())
      continue;
    Value *Input = hidden(B, Call.getArgOperand(Argument++));
    unsigned Tied;
    if (C.Type != InlineAsm::isInput ||
        StringRef(C.isMultipleAlternative ? C.multipleAlternatives[0].Codes[0]
                                          : C.Codes[0])
            .getAsInteger(10, Tied) ||
        Constraints[Tied].isIndirect)
      continue;
    Outputs[count_if(ArrayRef(Constraints).take_front(Tied),
                     [](const auto &Before) { return !Before.isIndirect; })] =
        Input;
  }
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "",
                              "~{memory}", /*hasSideEffects=*/true));
  return Outputs;
}

/// The register that \p Operand, such as `${1:w}`, names in a statement whose
/// one output comes first. Null if it is no input of that kind.
static Value *input(IRBuilder<> &B, CallInst &Call, StringRef Operand) {
  unsigned Number;
  if (!Operand.consume_front("${") || Operand.consumeInteger(10, Number) ||
      Number - 1 >= Call.arg_size() ||
      Call.getAttributes().hasAttrSomewhere(Attribute::ElementType))
    return nullptr;
  Value *V = Call.getArgOperand(Number - 1);
  Type *Ty = V->getType();
  if (Operand == ":w}" && (Ty->isIntegerTy(32) || Ty->isIntegerTy(64)))
    return B.CreateTrunc(V, B.getInt32Ty());
  return (Operand == ":x}" && Ty->isIntegerTy(64)) ||
                 (Operand == ":s}" && Ty->isFloatTy()) ||
                 (Operand == ":d}" && Ty->isDoubleTy())
             ? V
             : nullptr;
}

/// The output of a statement that is one conversion or one long multiply.
static Value *loneInstruction(IRBuilder<> &B, CallInst &Call,
                              StringRef Statement) {
  static const Regex Convert("^fcvt[amnpz][su]$");
  SmallVector<StringRef> Words(split(Statement, ' '));
  if (Words.size() < 3 || !isOneOf(Words[1], "${0:w} ${0:x}"))
    return nullptr;
  SmallVector<Value *> Inputs;
  for (StringRef Operand : drop_begin(Words, 2))
    if (!Inputs.emplace_back(input(B, Call, Operand)))
      return nullptr;
  StringRef Name = Words[0];
  Type *Ty = B.getIntNTy(Words[1] == "${0:w}" ? 32 : 64);
  if (Convert.match(Name) && Inputs.size() == 1 &&
      Inputs[0]->getType()->isFloatingPointTy())
    return B.CreateIntrinsic(
        Ty, Intrinsic::lookupIntrinsicID(("llvm.aarch64.neon." + Name).str()),
        Inputs);
  if (!isOneOf(Name, "smaddl umaddl") || Inputs.size() != 3 ||
      Inputs[2]->getType() != Ty || !Inputs[0]->getType()->isIntegerTy() ||
      !Inputs[1]->getType()->isIntegerTy())
    return nullptr;
  Value *First = B.CreateIntCast(Inputs[0], Ty, Name[0] == 's');
  return B.CreateAdd(
      B.CreateMul(First, B.CreateIntCast(Inputs[1], Ty, Name[0] == 's')),
      Inputs[2]);
}

/// The ACLE has no function that stores a predicate, so libraries write `str`.
static bool storesRegister(IRBuilder<> &B, CallInst &Call,
                           StringRef Statement) {
  static const Regex Store("^str \\$([01]) \\[\\$\\{?([01])(:x\\})?\\]$");
  SmallVector<StringRef> Parts;
  // Without outputs, the operands are the call's arguments.
  if (!Call.getType()->isVoidTy() || !Store.match(Statement, &Parts))
    return false;
  Value *Register = Call.getArgOperand(Parts[1] == "1");
  Value *Address = Call.getArgOperand(Parts[2] == "1");
  if (!isa<ScalableVectorType>(Register->getType()) ||
      !Address->getType()->isPointerTy())
    return false;
  B.CreateAlignedStore(Register, Address, Align(1));
  return true;
}

static bool replace(CallInst &Call, unsigned VScale) {
  static const Regex Hint("^(nop|yield|prfu?m .*|\\.p2align [0-9]+)$"),
      Barrier("^(dmb|dsb|isb)( [a-z]+)?$");
  IRBuilder<> B(&Call);
  Type *Ty = Call.getType();
  SmallVector<Value *> Outputs = passOperands(B, Call);
  SmallVector<std::string> Statements =
      statements(cast<InlineAsm>(Call.getCalledOperand())->getAsmString());
  for (const std::string &Statement : Statements) {
    Value *Answer = nullptr;
    if (Ty->isIntegerTy()) {
      Answer = query(B, Statement, VScale);
      if (!Answer && Statements.size() == 1)
        Answer = loneInstruction(B, Call, Statement);
    }
    if (Barrier.match(Statement))
      B.CreateFence(AtomicOrdering::SequentiallyConsistent);
    else if (Answer)
      Outputs[0] = B.CreateZExtOrTrunc(Answer, Ty);
    else if (!Hint.match(Statement) && !storesRegister(B, Call, Statement))
      return false;
  }
  Value *Result = Ty->isVoidTy() ? nullptr : PoisonValue::get(Ty);
  for (auto [Index, Output] : enumerate(Outputs)) {
    if (!Output ||
        Output->getType() !=
            (Ty->isStructTy() ? Ty->getStructElementType(Index) : Ty))
      return false;
    Result =
        Ty->isStructTy() ? B.CreateInsertValue(Result, Output, Index) : Output;
  }
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
  return true;
}

void replaceAssembly(Build &Job) {
  // libstdc++ makes <iostream> start its streams with such a line.
  for (const std::string &Statement : statements(Job.M.getModuleInlineAsm()))
    if (!StringRef(Statement).starts_with(".globl "))
      return Job.refuse(nullptr, "file-scope assembly '" + Statement + "'");
  for (Function &F : Job.M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || !Call->isInlineAsm())
        continue;
      StringRef Text =
          cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
      if (!isa<CallInst>(Call) || !replace(cast<CallInst>(*Call), Job.VScale))
        Job.refuse(Call, "inline assembly '" +
                             Text.trim().split('\n').first.rtrim() + "'");
    }
}

} // namespace svefold::native
