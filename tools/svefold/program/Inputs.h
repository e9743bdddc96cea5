// Sorts the files on a command line by what can be done with them.

#ifndef SVEFOLD_TOOLS_SVEFOLD_PROGRAM_INPUTS_H
#define SVEFOLD_TOOLS_SVEFOLD_PROGRAM_INPUTS_H

#include "tools/driver/Toolchain.h"

namespace svefold {

struct Input {
  enum Kind {
    Source,  ///< C, C++ or LLVM IR.
    Object,  ///< An object, an archive or assembly: linked as it is.
    Library, ///< A shared library.
    Program
  } Is;
  std::string Path;
};

/// Fails if \p File is none of these, or was built for another architecture.
llvm::Expected<Input> identify(const std::string &File,
                               llvm::ArrayRef<std::string> Flags = {});

} // namespace svefold

#endif
