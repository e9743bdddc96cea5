#include "loops/MachineModel.h"
#include "intrinsics/analysis/CoreModel.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/MCA/Context.h"
#include "llvm/MCA/CustomBehaviour.h"
#include "llvm/MCA/InstrBuilder.h"
#include "llvm/MCA/Pipeline.h"
#include "llvm/MCA/SourceMgr.h"

using namespace llvm;

namespace svefold {

/// An unallocated hint, which shows where the loop is in the machine code.
static constexpr unsigned MarkerHint = 99;
/// About as many instructions are run to fill the core, and again to measure.
static constexpr unsigned ModelledInstructions = 400;

namespace {
/// Finds the marked loop among the instructions that the back end emits.
class LoopRecorder final : public MCStreamer {
public:
  LoopRecorder(MCContext &Context, const MCInstrInfo &Info)
      : MCStreamer(Context), Info(Info) {}

  ArrayRef<MCInst> loop() const {
    return ArrayRef(Code).slice(Begin, End - Begin);
  }

  void emitLabel(MCSymbol *Label, SMLoc Location) override {
    MCStreamer::emitLabel(Label, Location);
    Labels[Label] = Code.size();
  }

  void emitInstruction(const MCInst &Inst, const MCSubtargetInfo &) override {
    if (Info.getName(Inst.getOpcode()) == "HINT" &&
        Inst.getOperand(0).getImm() == MarkerHint) {
      Marker = Code.size();
      return;
    }
    Code.push_back(Inst);
    if (!Marker || End || !Info.get(Inst.getOpcode()).isBranch())
      return;
    // The first branch back over the marker closes the loop.
    for (const MCOperand &Operand : Inst) {
      auto *To = Operand.isExpr() ? dyn_cast<MCSymbolRefExpr>(Operand.getExpr())
                                  : nullptr;
      auto Found = Labels.find(To ? &To->getSymbol() : nullptr);
      if (Found != Labels.end() && Found->second <= *Marker) {
        Begin = Found->second;
        End = Code.size();
      }
    }
  }

  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}

private:
  const MCInstrInfo &Info;
  SmallVector<MCInst, 0> Code;
  DenseMap<const MCSymbol *, size_t> Labels;
  std::optional<size_t> Marker;
  size_t Begin = 0, End = 0;
};
} // namespace

static Expected<double> simulate(ArrayRef<MCInst> Loop,
                                 const TargetMachine &TM) {
  const MCSubtargetInfo &Subtarget = *TM.getMCSubtargetInfo();
  const MCInstrInfo &Info = *TM.getMCInstrInfo();
  if (!Subtarget.getSchedModel().hasInstrSchedModel())
    return createStringError("the CPU has no scheduling model");
  std::unique_ptr<MCInstrAnalysis> Analysis(
      TM.getTarget().createMCInstrAnalysis(&Info));
  const MCRegisterInfo &Registers = *TM.getMCRegisterInfo();
  mca::InstrumentManager Instruments(Subtarget, Info);
  mca::InstrBuilder Builder(Subtarget, Info, Registers, Analysis.get(),
                            Instruments, /*CallLatency=*/100);
  SmallVector<std::unique_ptr<mca::Instruction>> Sequence;
  for (const MCInst &Inst : Loop) {
    // MCA warns of these on the standard error stream.
    const MCInstrDesc &Description = Info.get(Inst.getOpcode());
    if (Description.isCall() || Description.isReturn())
      return createStringError("it calls or returns");
    // MCA describes an opcode by its first instance, less any zero register.
    MCInst General = Inst;
    for (MCOperand &Operand : General)
      if (Operand.isReg() && Operand.getReg() &&
          Registers.isConstant(Operand.getReg()))
        Operand.setReg(Registers.getRARegister());
    consumeError(Builder.createInstruction(General, {}).takeError());
    auto Modelled = Builder.createInstruction(Inst, {});
    if (!Modelled)
      return Modelled.takeError();
    Sequence.push_back(std::move(*Modelled));
  }

  // The difference between two runs leaves out filling and draining the core.
  auto Run = [&](unsigned Count) {
    mca::Context Hardware(Registers, Subtarget);
    mca::CircularSourceMgr Source(Sequence, Count);
    mca::CustomBehaviour Behaviour(Subtarget, Source, Info);
    mca::PipelineOptions Defaults(0, 0, 0, 0, 0, 0, /*NoAlias=*/true);
    return Hardware.createDefaultPipeline(Defaults, Source, Behaviour)->run();
  };
  unsigned Iterations = 4 * divideCeil(ModelledInstructions / 4, Loop.size());
  Expected<unsigned> Short = Run(Iterations);
  if (!Short)
    return Short.takeError();
  Expected<unsigned> Long = Run(2 * Iterations);
  if (!Long)
    return Long.takeError();
  return double(*Long - *Short) / Iterations;
}

Expected<std::unique_ptr<TargetMachine>> machineFor(const Function &F) {
  const Module &M = *F.getParent();
  std::string Why;
  const llvm::Target *Backend =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Why);
  if (!Backend)
    return createStringError(Why);
  return std::unique_ptr<TargetMachine>(Backend->createTargetMachine(
      M.getTargetTriple(), tunedCPU(F),
      F.getFnAttribute("target-features").getValueAsString(), {}, Reloc::PIC_));
}

Expected<double> modelLoop(BasicBlock &Header, TargetMachine &TM) {
  IRBuilder<> B(&Header, Header.getFirstInsertionPt());
  B.CreateIntrinsic(Intrinsic::aarch64_hint, B.getInt32(MarkerHint));

  legacy::PassManager Passes;
  auto *Machine = new MachineModuleInfoWrapperPass(&TM);
  TargetPassConfig *Config = TM.createPassConfig(Passes);
  Config->setDisableVerify(true);
  Passes.add(Config);
  Passes.add(Machine);
  Passes.add(createTargetTransformInfoWrapperPass(TM.getTargetIRAnalysis()));
  if (Config->addISelPasses())
    return createStringError("there is no instruction selector");
  Config->addMachinePasses();
  Config->setInitialized();
  auto Streamer = std::make_unique<LoopRecorder>(Machine->getMMI().getContext(),
                                                 *TM.getMCInstrInfo());
  LoopRecorder &Recorder = *Streamer;
  TM.getTarget().createNullTargetStreamer(Recorder);
  AsmPrinter *Printer =
      TM.getTarget().createAsmPrinter(TM, std::move(Streamer));
  if (!Printer)
    return createStringError("there is no code emitter");
  Passes.add(Printer);
  Passes.run(*Header.getModule());
  if (Recorder.loop().empty())
    return createStringError("the loop folds away");
  return simulate(Recorder.loop(), TM);
}

} // namespace svefold
