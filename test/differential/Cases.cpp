#include "test/differential/Cases.h"
#include "intrinsics/Evaluate.h"
#include "llvm/CodeGen/ValueTypes.h"

using namespace llvm;

namespace svefold {

std::string functionName(size_t Index) {
  return "case" + std::to_string(Index);
}

size_t caseNumber(const Function &F) {
  return std::stoul(F.getName().drop_front(strlen("case")).str());
}

static StringRef shortName(const Form &F) {
  return Intrinsic::getBaseName(F.Callee).drop_front(
      strlen("llvm.aarch64.sve."));
}

std::string Case::name() const {
  std::string Name = shortName(*Use).str();
  SmallVector<Type *> Overloads;
  SmallVector<Intrinsic::IITDescriptor> Descriptors;
  Intrinsic::getIntrinsicInfoTableEntries(Use->Callee, Descriptors);
  ArrayRef<Intrinsic::IITDescriptor> Rest = Descriptors;
  Intrinsic::matchIntrinsicSignature(Signature, Rest, Overloads);
  for (Type *Ty : Overloads)
    if (!Ty->isPointerTy())
      Name += " " + EVT::getEVT(Ty).getEVTString();
  for (std::optional<uint64_t> Immediate : Immediates)
    if (Immediate)
      Name += " #" + std::to_string(*Immediate);
  return Name;
}

/// The row's Requires, as a program over the call's arguments.
static Program requirement(const Case &C) {
  Program P;
  SmallVector<unsigned, 6> Operands(C.Use->row().numOperands());
  for (auto [Letter, Ty] : zip(C.Use->Layout, C.Signature->params())) {
    unsigned Input = P.input(Ty);
    if (Letter != 'p' && Letter != 'i')
      Operands[Letter - 'a'] = Input;
  }
  Type *Bit = Type::getInt1Ty(C.Signature->getContext());
  const Term *Requires = C.Use->row().Requires;
  P.Result = Requires ? P.term(*Requires, Bit, Operands) : P.literal(Bit, 1);
  return P;
}

static bool meets(const Case &C, const Program &Requirement, unsigned VScale) {
  SmallVector<LaneValues, 6> Inputs;
  for (std::optional<uint64_t> Immediate : C.Immediates)
    Inputs.push_back({Immediate});
  return evaluate(Requirement, Inputs, VScale) == LaneValues{1};
}

bool Case::runsAt(unsigned VScale) const {
  return meets(*this, requirement(*this), VScale);
}

std::string Case::features() const {
  // In the order of the Extension enumeration.
  static constexpr StringLiteral Features[] = {"+sve",
                                               "+sve,+sve2",
                                               "+sve,+sve2,+sve-bitperm",
                                               "+sve,+bf16",
                                               "+sve,+i8mm",
                                               "+sve,+f32mm",
                                               "+sve,+f64mm",
                                               "+sve,+sve2,+sve2p1",
                                               "+sve,+sve2,+sve-aes",
                                               "+sve,+sve2,+sve-sha3",
                                               "+sve,+sve2,+sve-sm4"};
  std::string Needed = Features[unsigned(Use->row().Needs)].str();
  // Two rows need more at their widest type.
  if (Signature->getReturnType()->getScalarSizeInBits() == 64) {
    if (Use->Of == RowId::FMMla)
      Needed += ",+f64mm";
    if (Use->Of == RowId::PMullB || Use->Of == RowId::PMullT)
      Needed += ",+sve-aes";
  }
  return Needed;
}

Value *Case::call(IRBuilderBase &B, ArrayRef<Value *> Args) const {
  SmallVector<Value *, 6> Given(Args);
  for (auto [Arg, Immediate] : zip(Given, Immediates))
    if (Immediate)
      Arg = B.getInt32(*Immediate);
  return B.CreateIntrinsic(Signature->getReturnType(), Use->Callee, Given);
}

/// Adds \p Base with its immediates varied, one at a time.
static void addVariations(Case Base, Sampling How, std::vector<Case> &Cases) {
  constexpr unsigned Largest = 270, Longest = 16;
  Program Requirement = requirement(Base);
  SmallVector<unsigned, 2> Positions;
  AttributeList Attributes = Intrinsic::getAttributes(
      Base.Signature->getContext(), Base.Use->Callee, Base.Signature);
  for (unsigned At = 0; At < Base.Immediates.size(); ++At)
    if (Attributes.hasParamAttr(At, Attribute::ImmArg)) {
      Positions.push_back(At);
      Base.Immediates[At] = 1;
    }
  // Every range holds 1, but for a turn in degrees, which comes last.
  if (!meets(Base, Requirement, Longest))
    Base.Immediates.back() = 90;
  if (Positions.empty() || How == Sampling::One)
    return Cases.push_back(Base);

  for (unsigned At : Positions) {
    std::vector<Case> Valid;
    for (unsigned Value = 0; Value <= Largest; ++Value) {
      Case Next = Base;
      Next.Immediates[At] = Value;
      if (meets(Next, Requirement, Longest))
        Valid.push_back(Next);
    }
    if (Valid.empty() || Valid.size() > Largest)
      reportFatalUsageError("no range is given for the immediate of " +
                            Twine(Base.name()));
    // Turns, and the patterns of ptrue and cnt, each mean something else.
    bool Distinct =
        Valid.back().Immediates[At] == Largest || Base.Immediates.size() == 1;
    if (How == Sampling::Edges && !Distinct && Valid.size() > 2)
      Valid = {Valid.front(), Valid.back()};
    append_range(Cases, Valid);
    Base = Valid.back();
  }
}

std::vector<Case> allCases(LLVMContext &Context, const Regex &Only,
                           Sampling Immediates) {
  std::vector<Case> Cases;
  for (const Row &R : rows())
    for (const Form &F : R.Forms)
      if (Only.match(shortName(F)))
        for (FunctionType *Signature : F.signatures(Context)) {
          Case Base{&F, Signature};
          Base.Immediates.resize(Signature->getNumParams());
          addVariations(Base, Immediates, Cases);
        }
  return Cases;
}

} // namespace svefold
