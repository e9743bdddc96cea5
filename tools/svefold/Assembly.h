// Reads clang's assembly output and models its loops.

#ifndef SVEFOLD_TOOLS_SVEFOLD_ASSEMBLY_H
#define SVEFOLD_TOOLS_SVEFOLD_ASSEMBLY_H

#include "tools/svefold/Workspace.h"
#include <optional>

namespace svefold {

struct AssemblyLine {
  std::string Text;
  bool IsLabel = false;
  /// The header label of the innermost loop that the line is in, if that loop
  /// holds no other.
  std::string Loop;
};

struct AssemblyLoop {
  std::string Label;
  unsigned Instructions = 0;
  /// Shows how far the loop is unrolled.
  unsigned MemoryAccesses = 0;
  /// For one iteration; absent if llvm-mca cannot model the loop.
  std::optional<double> Cycles;
};

struct AssemblyFunction {
  std::string Name;
  std::vector<AssemblyLine> Lines;
  std::vector<AssemblyLoop> Loops;

  unsigned instructions() const;
};

/// The functions of \p Text, which was written with -fverbose-asm.
std::vector<AssemblyFunction> parseAssembly(llvm::StringRef Text);

/// Fills in the cycles of the loops of \p Functions.
llvm::Error modelLoops(llvm::MutableArrayRef<AssemblyFunction> Functions,
                       llvm::StringRef CPU, const Workspace &Work);

} // namespace svefold

#endif
