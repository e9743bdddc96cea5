// Reads the JSON that users give, and makes JSON of their text.

#ifndef SVEFOLD_TOOLS_SVEFOLD_JSON_H
#define SVEFOLD_TOOLS_SVEFOLD_JSON_H

#include "llvm/Support/JSON.h"

namespace svefold {

llvm::Expected<llvm::json::Value> readJSON(llvm::StringRef Path);

/// Sources need not be UTF-8, but JSON and HTML must.
inline std::string asUTF8(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

} // namespace svefold

#endif
