// Builds a program with only the first so many of SVEFold's changes.
//
// Changes are numbered through the sources in order, and then the link. Each
// source is compiled apart, so that a trial compiles at most one of them.

#ifndef SVEFOLD_TOOLS_SVEFOLD_BISECT_BUILDS_H
#define SVEFOLD_TOOLS_SVEFOLD_BISECT_BUILDS_H

#include "tools/svefold/program/Program.h"
#include "llvm/ADT/StringSet.h"

namespace svefold {

struct LoggedChange {
  struct Place {
    std::string File;
    uint64_t Line;
    /// As the source spells it.
    std::string Function;
  };
  /// "rewrite", "lowering" or "loop".
  std::string Kind;
  std::string Name;
  /// Of the function that was being optimised.
  std::string Symbol;
  /// Where the code was written, and then each call that it was inlined at.
  std::vector<Place> Places;
};

class PartialBuilds {
public:
  explicit PartialBuilds(const Program &P) : P(P) {}

  /// Comes first. Makes every change, and lists them.
  llvm::Expected<std::string> buildWhole() { return build(std::nullopt); }
  llvm::Expected<std::string> buildFirst(size_t Count) { return build(Count); }

  std::vector<LoggedChange> Changes;

private:
  /// Without a \p Count, makes and logs every change.
  llvm::Expected<std::string> build(std::optional<size_t> Count);
  llvm::Error readLog(llvm::StringRef Path);

  const Program &P;
  /// The number of changes before each source, the link, and the end.
  std::vector<size_t> Starts = {0};
  llvm::StringSet<> Compiled;
};

} // namespace svefold

#endif
