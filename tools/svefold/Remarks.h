// Reads what SVEFold's passes reported during a compile.

#ifndef SVEFOLD_TOOLS_SVEFOLD_REMARKS_H
#define SVEFOLD_TOOLS_SVEFOLD_REMARKS_H

#include "tools/driver/Toolchain.h"
#include "llvm/ADT/StringMap.h"
#include <set>
#include <tuple>

namespace svefold {

struct Remark {
  /// Empty, with line 0, for IR without debug information.
  std::string File;
  unsigned Line = 0;
  /// Whether the code changed; if not, the message says why.
  bool Applied = false;
  std::string Name;
  std::string Message;

  /// Most calls stay calls, and are none the worse for it.
  bool isRoutine() const { return Name == "StayedCall"; }
  /// The message, with the rule's name if something was applied.
  std::string text() const;

  bool operator<(const Remark &Other) const {
    // On one line, what was applied comes first.
    return std::tie(File, Line, Other.Applied, Name, Message) <
           std::tie(Other.File, Other.Line, Applied, Other.Name, Other.Message);
  }
};

/// The clang flags that write the input of readRemarks to \p Path.
CommandLine remarkFlags(llvm::StringRef Path);

/// The remarks of each function, with those of the functions inlined into it.
llvm::Expected<llvm::StringMap<std::set<Remark>>>
readRemarks(llvm::StringRef Path);

} // namespace svefold

#endif
