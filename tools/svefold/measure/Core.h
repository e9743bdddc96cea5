// LLVM's model of one processor, which llvm-mca also uses. It has the core's
// pipelines and latencies, but no caches and no branch predictor.

#ifndef SVEFOLD_TOOLS_SVEFOLD_MEASURE_CORE_H
#define SVEFOLD_TOOLS_SVEFOLD_MEASURE_CORE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <optional>

namespace llvm::mca {
class Instruction;
} // namespace llvm::mca

namespace svefold {

class Core {
public:
  /// Null for an instruction that the model lacks.
  using Instruction = const llvm::mca::Instruction *;

  static llvm::Expected<Core> create(llvm::StringRef Name);
  Core(Core &&);
  ~Core();

  Instruction decode(uint32_t Word);
  Instruction parse(llvm::StringRef Assembly);
  /// Branch targets are offsets, which `parse` reads, unless there is an
  /// \p Address.
  std::string disassemble(uint32_t Word, std::optional<uint64_t> Address = {});

  /// Runs \p Sequence, which has no nulls, on the idle core. Gives for each
  /// instruction the cycles that have passed when it retires.
  std::vector<unsigned> replay(llvm::ArrayRef<Instruction> Sequence);
  /// The cycles that an iteration of \p Body takes once the core is full.
  double cyclesOfLoop(llvm::ArrayRef<Instruction> Body);

private:
  struct Parts;
  explicit Core(std::unique_ptr<Parts> Self);
  std::unique_ptr<Parts> Self;
};

} // namespace svefold

#endif
