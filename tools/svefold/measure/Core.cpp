#include "tools/svefold/measure/Core.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/MCA/Context.h"
#include "llvm/MCA/InstrBuilder.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include <fcntl.h>
#include <unistd.h>
#include <unordered_map>

using namespace llvm;

namespace svefold {

static const Triple AArch64("aarch64-linux-gnu");

struct Core::Parts {
  Parts(const Target &Backend, StringRef Name)
      : Backend(Backend), Registers(Backend.createMCRegInfo(AArch64)),
        Syntax(Backend.createMCAsmInfo(*Registers, AArch64, Options)),
        Opcodes(Backend.createMCInstrInfo()),
        Subtarget(Backend.createMCSubtargetInfo(AArch64, Name, "")),
        AllFeatures(Backend.createMCSubtargetInfo(AArch64, "", "+all")),
        Analysis(Backend.createMCInstrAnalysis(Opcodes.get())),
        Context(AArch64, Syntax.get(), Registers.get(), AllFeatures.get()),
        Decoder(Backend.createMCDisassembler(*AllFeatures, Context)),
        Printer(Backend.createMCInstPrinter(AArch64, 0, *Syntax, *Opcodes,
                                            *Registers)),
        Instruments(*Subtarget, *Opcodes),
        // A trace holds the callee's instructions, so a call is only a branch.
        Builder(*Subtarget, *Opcodes, *Registers, Analysis.get(), Instruments,
                /*CallLatency=*/1) {}

  std::optional<MCInst> read(uint32_t Word) const;
  Instruction describe(const std::optional<MCInst> &Inst);

  const Target &Backend;
  MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCInstrInfo> Opcodes;
  std::unique_ptr<MCSubtargetInfo> Subtarget, AllFeatures;
  std::unique_ptr<MCInstrAnalysis> Analysis;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Decoder;
  std::unique_ptr<MCInstPrinter> Printer;
  mca::InstrumentManager Instruments;
  mca::InstrBuilder Builder;
  MCRegister AnyRegister = Registers->getRARegister();

  std::vector<std::unique_ptr<mca::Instruction>> Described;
  std::unordered_map<uint32_t, Instruction> ByWord;
  StringMap<Instruction> ByText;
};

Core::Core(std::unique_ptr<Parts> Self) : Self(std::move(Self)) {}
Core::Core(Core &&) = default;
Core::~Core() = default;

Expected<Core> Core::create(StringRef Name) {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmParser();
  LLVMInitializeAArch64Disassembler();
  std::string Why;
  const Target *Backend = TargetRegistry::lookupTarget(AArch64, Why);
  if (!Backend)
    return createStringError(Why);
  std::unique_ptr<MCSubtargetInfo> Any(
      Backend->createMCSubtargetInfo(AArch64, "", ""));
  if (!Any->isCPUStringValid(Name) ||
      !Any->getSchedModelForCPU(Name).hasInstrSchedModel())
    return createStringError("LLVM has no model of a core named '" + Name +
                             "'; try neoverse-v2, neoverse-v1 or a64fx");
  Core Result(std::make_unique<Parts>(*Backend, Name));

  // MCA prints a warning for its first call and return, and has no switch.
  int Errors = dup(STDERR_FILENO), Null = open("/dev/null", O_WRONLY);
  dup2(Null, STDERR_FILENO);
  Result.parse("blr x0");
  Result.parse("ret");
  dup2(Errors, STDERR_FILENO);
  close(Null);
  close(Errors);
  return Result;
}

std::optional<MCInst> Core::Parts::read(uint32_t Word) const {
  uint8_t Bytes[4];
  support::endian::write32le(Bytes, Word);
  MCInst Inst;
  uint64_t Size;
  if (!Decoder->getInstruction(Inst, Size, Bytes, 0, nulls()))
    return std::nullopt;
  return Inst;
}

Core::Instruction Core::Parts::describe(const std::optional<MCInst> &Inst) {
  if (!Inst)
    return nullptr;
  // MCA describes an opcode by its first instance, less any zero register.
  // After a `cmp`, every `subs` would lose its result, so a general form goes
  // first.
  MCInst General = *Inst;
  for (MCOperand &Operand : General)
    if (Operand.isReg() && Operand.getReg() &&
        Registers->isConstant(Operand.getReg()))
      Operand.setReg(AnyRegister);
  consumeError(Builder.createInstruction(General, {}).takeError());
  auto Made = expectedToOptional(Builder.createInstruction(*Inst, {}));
  return Made ? Described.emplace_back(std::move(*Made)).get() : nullptr;
}

Core::Instruction Core::decode(uint32_t Word) {
  auto [Entry, IsNew] = Self->ByWord.try_emplace(Word);
  if (IsNew)
    Entry->second = Self->describe(Self->read(Word));
  return Entry->second;
}

namespace {
struct InstructionCatcher final : MCStreamer {
  explicit InstructionCatcher(MCContext &Context) : MCStreamer(Context) {}
  void emitInstruction(const MCInst &Inst, const MCSubtargetInfo &) override {
    Caught = Inst;
  }
  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}
  std::optional<MCInst> Caught;
};
} // namespace

Core::Instruction Core::parse(StringRef Assembly) {
  Parts &P = *Self;
  auto [Entry, IsNew] = P.ByText.try_emplace(Assembly);
  if (!IsNew)
    return Entry->second;
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Assembly), SMLoc());
  // A label that is never defined is no error here.
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  MCContext Context(AArch64, P.Syntax.get(), P.Registers.get(),
                    P.AllFeatures.get(), &Sources);
  std::unique_ptr<MCObjectFileInfo> Format(
      P.Backend.createMCObjectFileInfo(Context, /*PIC=*/false));
  Context.setObjectFileInfo(Format.get());
  Context.setDiagnosticHandler([](auto &&...) {});
  InstructionCatcher Catcher(Context);
  P.Backend.createNullTargetStreamer(Catcher);
  std::unique_ptr<MCAsmParser> Parser(
      createMCAsmParser(Sources, Context, Catcher, *P.Syntax));
  std::unique_ptr<MCTargetAsmParser> TargetParser(P.Backend.createMCAsmParser(
      *P.AllFeatures, *Parser, *P.Opcodes, P.Options));
  Parser->setTargetParser(*TargetParser);
  Parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
  return Entry->second = P.describe(Catcher.Caught);
}

std::string Core::disassemble(uint32_t Word, std::optional<uint64_t> Address) {
  std::optional<MCInst> Inst = Self->read(Word);
  if (!Inst)
    return "<unknown>";
  std::string Text;
  raw_string_ostream Stream(Text);
  Self->Printer->setPrintBranchImmAsAddress(Address.has_value());
  Self->Printer->printInst(&*Inst, Address.value_or(0), "", *Self->AllFeatures,
                           Stream);
  return StringRef(Text).trim().str();
}

namespace {
struct Replayed final : mca::SourceMgr {
  explicit Replayed(ArrayRef<Core::Instruction> All) : All(All) {}
  ArrayRef<UniqueInst> getInstructions() const override { return {}; }
  size_t size() const override { return All.size(); }
  bool hasNext() const override { return At < All.size(); }
  bool isEnd() const override { return !hasNext(); }
  mca::SourceRef peekNext() const override { return {At, *All[At]}; }
  void updateNext() override { ++At; }

  ArrayRef<Core::Instruction> All;
  unsigned At = 0;
};

struct RetirementClock final : mca::HWEventListener {
  void onCycleBegin() override { ++Now; }
  // An in-order core's instructions may finish out of order, so this counts
  // retirements rather than naming them.
  void onEvent(const mca::HWInstructionEvent &Event) override {
    if (Event.Type == mca::HWInstructionEvent::Retired)
      Times.push_back(Now);
  }
  using HWEventListener::onEvent;

  unsigned Now = 0;
  std::vector<unsigned> Times;
};
} // namespace

std::vector<unsigned> Core::replay(ArrayRef<Instruction> Sequence) {
  if (Sequence.empty())
    return {};
  mca::Context Hardware(*Self->Registers, *Self->Subtarget);
  Replayed Source(Sequence);
  mca::CustomBehaviour Behaviour(*Self->Subtarget, Source, *Self->Opcodes);
  mca::PipelineOptions Defaults(0, 0, 0, 0, 0, 0, /*NoAlias=*/true);
  auto Pipeline = Hardware.createDefaultPipeline(Defaults, Source, Behaviour);
  RetirementClock Clock;
  Pipeline->addEventListener(&Clock);
  // Only a source that pauses makes a run fail.
  cantFail(Pipeline->run());
  assert(Clock.Times.size() == Sequence.size());
  return std::move(Clock.Times);
}

double Core::cyclesOfLoop(ArrayRef<Instruction> Body) {
  constexpr size_t Enough = 1200;
  size_t Iterations = 4 * divideCeil(Enough / 4, Body.size());
  std::vector<Instruction> Sequence;
  for (size_t I = 0; I < 2 * Iterations; ++I)
    append_range(Sequence, Body);
  std::vector<unsigned> Times = replay(Sequence);
  return double(Times.back() - Times[Times.size() / 2 - 1]) / Iterations;
}

} // namespace svefold
