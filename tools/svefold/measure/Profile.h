// What each function of one build cost in one run.

#ifndef SVEFOLD_TOOLS_SVEFOLD_MEASURE_PROFILE_H
#define SVEFOLD_TOOLS_SVEFOLD_MEASURE_PROFILE_H

#include "tools/svefold/measure/Image.h"
#include "tools/svefold/measure/Sampler.h"
#include <map>
#include <set>

namespace svefold {

/// The core overlaps a function with its neighbours, so a change in them can
/// move this many of its cycles. Below that, instructions are the better
/// measure.
constexpr unsigned OverlapCycles = 50;
constexpr char NoSymbol[] = "[no symbol]";

struct Figures {
  uint64_t Instructions = 0;
  /// Absent if the model lacks 1% or more of those.
  std::optional<uint64_t> Cycles = 0;
  uint64_t Bytes = 0;
};

/// The name in the source, and the Unit of a static function.
using FunctionKey = std::pair<std::string, std::string>;

struct Profile {
  /// A function in the source may have several in the program.
  struct Piece {
    const Image *File;
    const Image::Function *Code;
    /// How often each instruction ran; empty if none did.
    std::vector<uint64_t> Runs;
  };
  struct Function {
    Figures Cost;
    std::vector<Piece> Pieces;
  };

  Profile(llvm::ArrayRef<MeasuredBlock> Blocks, Core &Model);
  Profile(Profile &&) = default;

  /// A system library, the start-up code and code without a symbol are each one
  /// entry, named in square brackets.
  std::map<FunctionKey, Function> Functions;
  /// The mnemonics for which a function has no cycles.
  std::set<std::string> Unmodelled;

private:
  const Image *imageOf(const std::string &Path);
  std::map<std::string, std::optional<Image>> Images;
};

} // namespace svefold

#endif
