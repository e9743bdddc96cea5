// Which vector lengths a program runs at.

#ifndef SVEFOLD_TOOLS_SVEFOLD_PROGRAM_LENGTHS_H
#define SVEFOLD_TOOLS_SVEFOLD_PROGRAM_LENGTHS_H

#include "tools/svefold/program/Host.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace svefold {

/// The processor that \p Flags tune for, or else Neoverse V2.
std::string modelledCore(llvm::ArrayRef<std::string> Flags);

/// The length that \p Core really has.
unsigned bitsOfCore(llvm::StringRef Core);

/// The lengths in \p List, the value of --vl. Without one, the length nearest
/// to \p Core's, or else to -mcpu's, that \p Flags allow.
llvm::Expected<llvm::SmallVector<VectorLength>>
chooseLengths(std::optional<llvm::StringRef> List,
              llvm::ArrayRef<std::string> Flags, llvm::StringRef Core = "");

} // namespace svefold

#endif
