// Decides whether a build is good: by its result against the -O0 build's, or by
// the user's own test.

#ifndef SVEFOLD_TOOLS_SVEFOLD_BISECT_JUDGE_H
#define SVEFOLD_TOOLS_SVEFOLD_BISECT_JUDGE_H

#include "tools/svefold/program/Program.h"

namespace svefold {

class Judge {
public:
  /// \p Test is a shell command, or empty.
  Judge(Program &P, llvm::StringRef Test);

  /// Comes first. Builds and runs what the others are held to.
  llvm::Error start(VectorLength At);
  /// What is wrong with \p Build in words, or "".
  llvm::Expected<std::string> faultOf(llvm::Expected<std::string> Build);

  /// Whether there is a test, and even the -O0 build fails it.
  llvm::Expected<bool> testRejectsReference();
  /// Copies what the test last printed to standard error.
  llvm::Error showTestOutput() const;

  enum class Lanes { NotRead, Read, Cause };
  /// Whether the program reads the unspecified lanes of `_x` results, and
  /// whether SVEFold's build is right once those have a value.
  llvm::Expected<Lanes> examineLanes();

private:
  llvm::Expected<std::string> runTest(llvm::StringRef Executable);

  Program &P;
  std::string Test, Reference;
  VectorLength Length{};
  Outcome Wanted;
};

} // namespace svefold

#endif
