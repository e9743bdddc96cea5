// Reads clang's assembly output and models its loops.

#ifndef SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_ASSEMBLY_H
#define SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_ASSEMBLY_H

#include "tools/svefold/explain/SourceLoops.h"
#include "tools/svefold/measure/Core.h"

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
  unsigned MemoryAccesses = 0;
  /// For one iteration; absent if the loop cannot be modelled.
  std::optional<double> Cycles;
  std::string WhyNoCycles;
  /// Has no origin if the back end made the loop.
  SourceLoop Source;
  /// It lies in a caller or a callee, since the compilers inlined differently.
  bool IsElsewhere = false;
};

struct AssemblyFunction {
  std::string Name;
  std::vector<AssemblyLine> Lines;
  std::vector<AssemblyLoop> Loops;

  unsigned instructions() const;
};

/// The functions of \p Text, which was written with -fverbose-asm from IR whose
/// loops are \p Labelled.
std::vector<AssemblyFunction>
parseAssembly(llvm::StringRef Text, llvm::ArrayRef<SourceLoop> Labelled);

/// Fills in the cycles of the loops of \p F, as if all their blocks ran.
void modelLoops(AssemblyFunction &F, Core &Model);

} // namespace svefold

#endif
