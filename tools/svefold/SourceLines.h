// Quotes lines of the user's source files.

#ifndef SVEFOLD_TOOLS_SVEFOLD_SOURCELINES_H
#define SVEFOLD_TOOLS_SVEFOLD_SOURCELINES_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"
#include <cstring>

namespace svefold {

class SourceLines {
public:
  bool has(llvm::StringRef File) { return bufferOf(File); }

  /// Empty if there is no such line.
  llvm::StringRef line(llvm::StringRef File, unsigned Number) {
    if (!has(File) || !Number)
      return "";
    llvm::SMLoc Start =
        Sources.FindLocForLineAndColumn(bufferOf(File), Number, 1);
    if (!Start.isValid())
      return "";
    llvm::StringRef Text(Start.getPointer(), strcspn(Start.getPointer(), "\n"));
    Text.consume_front("\xEF\xBB\xBF");
    return Text.rtrim();
  }

private:
  unsigned bufferOf(llvm::StringRef File) {
    auto [Entry, IsNew] = Buffers.try_emplace(File, 0);
    if (std::string Found; IsNew)
      Entry->second = Sources.AddIncludeFile(File.str(), llvm::SMLoc(), Found);
    return Entry->second;
  }

  llvm::SourceMgr Sources;
  llvm::StringMap<unsigned> Buffers;
};

} // namespace svefold

#endif
