// Asks clang which LLVM intrinsics a function of <arm_sve.h> calls.

#ifndef SVEFOLD_TOOLS_SVEFOLD_ACLENAMES_H
#define SVEFOLD_TOOLS_SVEFOLD_ACLENAMES_H

#include "llvm/Support/Error.h"
#include <set>

namespace svefold {

/// The base names of the intrinsics, over all overloads of \p Name. Absent if
/// the header does not declare it.
llvm::Expected<std::optional<std::set<std::string>>>
intrinsicsBehind(llvm::StringRef Name);

} // namespace svefold

#endif
