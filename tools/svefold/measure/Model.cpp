// svefold model: the steps of `compare` one by one, for scripts/svetools. It is
// not listed, and its formats may change.

#include "tools/svefold/Command.h"
#include "tools/svefold/measure/Core.h"
#include "tools/svefold/measure/Image.h"
#include "tools/svefold/measure/Trace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace svefold;

static Expected<int> model(ArrayRef<std::string> Guest);

static Command Model("model", "", model,
                     "svefold model --trace addresses -- ./program argument\n"
                     "svefold model --disassemble ./program < symbols\n"
                     "svefold model --cpu a64fx < traces");
static cl::opt<std::string>
    TraceFile("trace", cl::sub(Model), cl::value_desc("file"),
              cl::desc("Write the address of each instruction that runs"));
static cl::opt<uint64_t> From("from", cl::sub(Model),
                              cl::desc("The lowest address to write"));
static cl::opt<uint64_t> Below("below", cl::sub(Model), cl::init(UINT64_MAX),
                               cl::desc("The first address not to write"));
static cl::opt<unsigned> Bits("vl", cl::sub(Model), cl::init(128));
static cl::opt<unsigned> StreamingBits("svl", cl::sub(Model), cl::init(128));
static cl::opt<std::string> QEMU("qemu", cl::sub(Model));
static cl::opt<std::string>
    Program("disassemble", cl::sub(Model), cl::value_desc("program"),
            cl::desc("List the functions named in the input, or all"));
static cl::opt<std::string>
    CPU("cpu", cl::sub(Model), cl::init("neoverse-v2"),
        cl::desc("Print the cycles of each trace; an empty line ends one"));

namespace {
struct AddressWriter : TraceObserver {
  explicit AddressWriter(raw_ostream &OS) : OS(OS) {}
  void define(Block B) override {
    Ranges.emplace_back(
        std::max<uint64_t>(B.Address, From),
        std::min<uint64_t>(B.Address + 4 * B.Words.size(), Below));
  }
  void ran(ArrayRef<unsigned> Blocks) override {
    for (unsigned Number : Blocks)
      for (auto [At, End] = Ranges[Number]; At < End; At += 4)
        support::endian::write(OS, At, endianness::native);
  }

  raw_ostream &OS;
  std::vector<std::pair<uint64_t, uint64_t>> Ranges;
};
} // namespace

static Expected<int> writeTrace(ArrayRef<std::string> Guest) {
  if (Guest.empty())
    return createStringError("no program follows '--'");
  std::error_code Failure;
  raw_fd_ostream File(TraceFile, Failure);
  if (Failure)
    return createFileError(TraceFile, Failure);
  AddressWriter Writer(File);
  Expected<Ending> End =
      trace({QEMU}, {Guest.vec()}, {Bits, StreamingBits}, Writer);
  if (!End)
    return End.takeError();
  return End->status();
}

static Expected<int> disassemble(Core &Machine, StringRef Input) {
  Expected<Image> File = Image::load(Program);
  if (!File)
    return File.takeError();
  auto List = [&](StringRef Name, uint64_t Address, uint32_t Word) {
    outs() << Address << '\t' << Name << '\t' << Machine.disassemble(Word)
           << '\n';
  };
  StringSet<> Wanted(from_range, split(Input, '\n'));
  for (const Image::Function &F : File->functions())
    if (Wanted.contains(F.Symbol))
      for (auto [Index, Word] : enumerate(F.Words))
        List(F.Symbol, F.Address + 4 * Index, Word);
  // The whole program includes stubs, which have no symbols.
  for (object::ELFSectionRef Section : File->object().sections()) {
    if (!Input.empty() || !Section.isText())
      continue;
    StringRef Bytes = expectedToOptional(Section.getContents()).value_or("");
    for (size_t At = 0; At + 4 <= Bytes.size(); At += 4) {
      const Image::Function *F = File->functionAt(Section.getOffset() + At);
      List(F ? F->Symbol : "", Section.getAddress() + At,
           support::endian::read32le(Bytes.data() + At));
    }
  }
  return 0;
}

static Expected<int> printCycles(Core &Machine, StringRef Input) {
  std::vector<Core::Instruction> Sequence;
  for (StringRef Line : split(Input, '\n')) {
    if (!Line.empty()) {
      if (!Sequence.emplace_back(Machine.parse(Line)))
        return createStringError("the model of " + CPU + " lacks '" + Line +
                                 "'");
    } else if (!Sequence.empty()) {
      outs() << Machine.replay(Sequence).back() << '\n';
      Sequence.clear();
    }
  }
  return 0;
}

static Expected<int> model(ArrayRef<std::string> Guest) {
  if (!TraceFile.empty())
    return writeTrace(Guest);
  Expected<Core> Machine = Core::create(CPU);
  if (!Machine)
    return Machine.takeError();
  auto Input = MemoryBuffer::getSTDIN();
  if (!Input)
    return errorCodeToError(Input.getError());
  return (Program.empty() ? printCycles : disassemble)(*Machine,
                                                       (*Input)->getBuffer());
}
