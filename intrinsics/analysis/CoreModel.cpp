#include "intrinsics/analysis/CoreModel.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Access.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/analysis/While.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include <mutex>

using namespace llvm;

namespace svefold {

/// LLVM's generic model is of a small in-order core, which few SVE users have.
static constexpr StringLiteral DefaultCPU = "neoverse-v2";
/// Scalar instructions that a call of an unknown function is taken to run.
static constexpr unsigned CallSize = 60;

/// The instruction that stands for each kind of Work, in its order.
static constexpr StringLiteral Examples[] = {
    "ADDXrr",        "Bcc",           "LD1W_IMM",     "ST1W_IMM",
    "LD2W_IMM",      "ST2W_IMM",      "GLD1W_SXTW",   "SST1W_SXTW",
    "ADD_ZZZ_S",     "FADD_ZZZ_S",    "FMLA_ZPmZZ_S", "FADDA_VPZ_S",
    "CMPEQ_PPzZZ_S", "FCMEQ_PPzZZ_S", "AND_PPzPP",    "CNTP_XPP_S",
    "UADDV_VPZ_D",   "WHILELO_PXX_S"};
static_assert(std::size(Examples) == size_t(Work::Last) + 1);

/// The kind of a vector or scalar operation, and how many such it is worth.
static std::pair<Work, unsigned> classify(Instruction &I) {
  auto IsVector = [](const Value *V) { return V->getType()->isVectorTy(); };
  bool IsFloat = I.getType()->isFPOrFPVectorTy();
  if (I.isTerminator())
    return {Work::Branch, 1};
  if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
    return {Work::Scalar, CallSize};
  if (!IsVector(&I) && none_of(I.operands(), IsVector))
    return {IsFloat ? Work::Float : Work::Scalar, 1};
  if (matchWhile(&I))
    return {Work::While, 1};
  if (std::optional<Comparison> Test = matchComparison(&I))
    return {CmpInst::isFPPredicate(Test->Test) ? Work::FloatCompare
                                               : Work::Compare,
            1};
  if (isPredicate(&I))
    return {Work::Predicate, 1};
  if (!IsVector(&I) && all_of(I.operands(), [&](Value *V) {
        return !IsVector(V) || isPredicate(V);
      })) {
    // A compare sets the flags for its own test.
    bool IsSet =
        I.getType()->isIntegerTy(1) && any_of(I.operands(), [](Value *V) {
          return isPredicate(V) && matchComparison(withoutCasts(V));
        });
    return {Work::Count, !IsSet};
  }
  std::optional<Operation> Op = matchOperation(&I);
  if (Op && Op->Kind->Latency != LatencyClass::ByCost)
    return {Op->Kind->Latency == LatencyClass::InOrder ? Work::InOrder
                                                       : Work::MultiplyAdd,
            Op->Kind->Latency == LatencyClass::InOrder ? 1 : Op->Kind->Cost};
  unsigned Weight = Op ? Op->Kind->Cost : 1;
  if (Op && (Op->is(RowId::UDiv) || Op->is(RowId::SDiv)) &&
      isa<Constant>(Op->Operands[1]))
    Weight = 2;
  return {IsFloat ? Work::Float : Work::Simple, Weight};
}

void Mix::add(Instruction &I, double Times) {
  if (costsNothing(I) || uncast(&I))
    return;
  std::optional<Access> Memory = matchAccess(&I);
  if (!Memory) {
    auto [Kind, Weight] = classify(I);
    (*this)[Kind] += Weight * Times;
  } else if (Memory->Shape == Access::Indexed) {
    (*this)[Memory->isStore() ? Work::Scatter : Work::Gather] += Times;
  } else if (Memory->Parts == 2) {
    (*this)[Memory->isStore() ? Work::StorePair : Work::LoadPair] += Times;
  } else {
    (*this)[Memory->isStore() ? Work::Store : Work::Load] +=
        Memory->Parts * Times;
    if (Memory->Parts > 1)
      (*this)[Work::Simple] += Memory->Parts * Times;
  }
}

StringRef tunedCPU(const Function &F) {
  StringRef CPU = F.getFnAttribute("tune-cpu").getValueAsString();
  if (CPU.empty())
    CPU = F.getFnAttribute("target-cpu").getValueAsString();
  return CPU.empty() || CPU == "generic" ? StringRef(DefaultCPU) : CPU;
}

/// Null if the core has no such instruction. Some timings depend on whether
/// operands share a register, so here none do.
static const MCSchedClassDesc *timingOf(unsigned Opcode,
                                        const MCSubtargetInfo &Subtarget,
                                        const MCInstrInfo &Info,
                                        const MCRegisterInfo &Registers) {
  MCInst Example;
  Example.setOpcode(Opcode);
  for (auto [Index, Operand] : enumerate(Info.get(Opcode).operands()))
    Example.addOperand(
        Operand.RegClass < 0
            ? MCOperand::createImm(1)
            : MCOperand::createReg(
                  Registers.getRegClass(Operand.RegClass).getRegister(Index)));
  const MCSchedModel &Model = Subtarget.getSchedModel();
  unsigned Class = Info.get(Opcode).getSchedClass();
  while (Class && Model.getSchedClassDesc(Class)->isVariant())
    Class = Subtarget.resolveVariantSchedClass(Class, &Example, &Info,
                                               Model.getProcessorID());
  const MCSchedClassDesc *Found = Model.getSchedClassDesc(Class);
  return Class && Found->isValid() ? Found : nullptr;
}

/// Gives nothing for a core whose model has no SVE.
std::optional<CoreModel> CoreModel::read(StringRef CPU) {
  Triple Arm("aarch64");
  std::string Why;
  const llvm::Target *Backend = TargetRegistry::lookupTarget(Arm, Why);
  if (!Backend)
    reportFatalUsageError("SVEFold needs LLVM's AArch64 target: " + Twine(Why));
  std::unique_ptr<MCSubtargetInfo> Subtarget(
      Backend->createMCSubtargetInfo(Arm, CPU, ""));
  std::unique_ptr<MCInstrInfo> Info(Backend->createMCInstrInfo());
  std::unique_ptr<MCRegisterInfo> Registers(Backend->createMCRegInfo(Arm));
  const MCSchedModel &Model = Subtarget->getSchedModel();
  if (!Model.hasInstrSchedModel())
    return std::nullopt;

  CoreModel Result;
  Result.IssueWidth = Model.IssueWidth;
  Result.NumPipeGroups = Model.getNumProcResourceKinds();
  Result.InOrder = !Model.isOutOfOrder();
  Result.AvoidsBroadcastLoads = Subtarget->checkFeatures("+no-sve-fp-ld1r");
  for (unsigned Opcode : seq(Info->getNumOpcodes())) {
    const auto *Example = find(Examples, Info->getName(Opcode));
    if (Example == std::end(Examples))
      continue;
    const MCSchedClassDesc *Class =
        timingOf(Opcode, *Subtarget, *Info, *Registers);
    if (!Class)
      return std::nullopt;
    Timing &Own = Result.Timings[Work(Example - std::begin(Examples))];
    Own.MicroOps = Class->NumMicroOps;
    for (const MCWriteProcResEntry &Use :
         make_range(Subtarget->getWriteProcResBegin(Class),
                    Subtarget->getWriteProcResEnd(Class)))
      Own.Pipes.emplace_back(
          Use.ProcResourceIdx,
          double(Use.ReleaseAtCycle) /
              Model.getProcResource(Use.ProcResourceIdx)->NumUnits);
    if (!Class->NumWriteLatencyEntries)
      continue;
    // A multiply-add may take its sum early from another of its kind.
    const MCWriteLatencyEntry &Write =
        *Subtarget->getWriteLatencyEntry(Class, 0);
    int Early = 0;
    for (const MCReadAdvanceEntry &Read :
         Subtarget->getReadAdvanceEntries(*Class))
      if (Read.WriteResourceID == Write.WriteResourceID)
        Early = std::max(Early, Read.Cycles);
    Own.Latency = std::max(Write.Cycles - Early, 1);
  }
  assert(all_of(Result.Timings, [](Timing &Own) { return Own.MicroOps; }) &&
         "an example instruction has been renamed");
  return Result;
}

const CoreModel &CoreModel::of(const Function &F) {
  // A ThinLTO link optimises its modules in several threads.
  static std::mutex Lock;
  static StringMap<std::optional<CoreModel>> Known;
  std::scoped_lock Locked(Lock);
  std::optional<CoreModel> &Found = Known[tunedCPU(F)];
  if (!Found)
    Found = read(tunedCPU(F));
  if (!Found)
    Found = read(DefaultCPU);
  return *Found;
}

double CoreModel::latency(Instruction &I) const {
  if (I.mayReadFromMemory())
    return Timings[Work::Load].Latency;
  auto [Kind, Weight] = classify(I);
  return Timings[Kind].Latency * (Kind == Work::MultiplyAdd ? 1 : Weight);
}

double CoreModel::issueCycles(const Mix &Code) const {
  double MicroOps = 0;
  for (auto [Count, Own] : zip(Code, Timings))
    MicroOps += Count * Own.MicroOps;
  return MicroOps / IssueWidth;
}

double CoreModel::cycles(const Mix &Code) const {
  SmallVector<double, 32> Busy(NumPipeGroups);
  for (auto [Count, Own] : zip(Code, Timings))
    for (auto [Group, Share] : Own.Pipes)
      Busy[Group] += Count * Share;
  return std::max(issueCycles(Code), *max_element(Busy));
}

} // namespace svefold
