#include "tools/svefold/measure/Profile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Path.h"
#include <cmath>

using namespace llvm;

namespace svefold {

static bool isSystemLibrary(StringRef Path) {
  return Path.contains(".so") &&
         (Path.starts_with(sysroot()) || Path.starts_with("/usr/lib/") ||
          Path.starts_with("/lib/"));
}

/// The code that the C library and the linker add to every program.
static FunctionKey entryFor(const Image::Function &Code) {
  return is_contained({"_start", "_init", "_fini", "call_weak_fn",
                       "frame_dummy", "register_tm_clones",
                       "deregister_tm_clones", "__do_global_dtors_aux",
                       "__wrap_main"},
                      Code.Symbol)
             ? FunctionKey("[start-up]", "")
             : FunctionKey(sourceName(Code.Symbol), Code.Unit);
}

static FunctionKey entryFor(StringRef File) {
  return {isSystemLibrary(File) ? ("[" + sys::path::filename(File) + "]").str()
                                : NoSymbol,
          ""};
}

const Image *Profile::imageOf(const std::string &Path) {
  auto [Entry, IsNew] = Images.try_emplace(Path);
  std::optional<Image> &File = Entry->second;
  // Code that was generated at run time has no file, but counts all the same.
  if (IsNew && !isSystemLibrary(Path) &&
      (File = expectedToOptional(Image::load(Path))))
    for (const Image::Function &Code : File->functions())
      if (File->functionAt(Code.Offset) == &Code) {
        Function &F = Functions[entryFor(Code)];
        F.Cost.Bytes += 4 * Code.Words.size();
        F.Pieces.push_back({&*File, &Code});
      }
  return File ? &*File : nullptr;
}

Profile::Profile(ArrayRef<MeasuredBlock> Blocks, Core &Model) {
  struct Tally {
    double Cycles = 0;
    uint64_t Unmodelled = 0;
    std::set<std::string> Mnemonics;
  };
  DenseMap<Function *, Tally> Tallies;
  for (const MeasuredBlock &B : Blocks) {
    if (!B.Runs)
      continue;
    const Image *File = imageOf(B.File);
    const Image::Function *Code = File ? File->functionAt(B.Offset) : nullptr;
    Function &F = Functions[Code ? entryFor(*Code) : entryFor(B.File)];
    F.Cost.Instructions += B.Runs * B.Words.size();
    Tally &Sum = Tallies[&F];
    Sum.Cycles += B.Cycles;
    for (uint32_t Word : B.Words)
      if (!Model.decode(Word) && !isSystemLibrary(B.File)) {
        Sum.Unmodelled += B.Runs;
        Sum.Mnemonics.emplace(
            StringRef(Model.disassemble(Word)).split('\t').first);
      }
    for (Piece &P : F.Pieces) {
      if (P.Code != Code)
        continue;
      P.Runs.resize(Code->Words.size());
      for (uint64_t &Count : MutableArrayRef(P.Runs)
                                 .drop_front((B.Offset - Code->Offset) / 4)
                                 .take_front(B.Words.size()))
        Count += B.Runs;
    }
  }
  // The models lack even atomics, and a rare one must not hide a function.
  for (auto &[F, Sum] : Tallies)
    if (100 * Sum.Unmodelled < F->Cost.Instructions) {
      F->Cost.Cycles = std::llround(Sum.Cycles);
    } else {
      F->Cost.Cycles.reset();
      Unmodelled.merge(Sum.Mnemonics);
    }
}

} // namespace svefold
