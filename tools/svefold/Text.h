// Lays text out for a terminal.

#ifndef SVEFOLD_TOOLS_SVEFOLD_TEXT_H
#define SVEFOLD_TOOLS_SVEFOLD_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include <vector>

namespace svefold {

/// The terminal's width, or 80 if the output goes elsewhere.
size_t outputWidth();

/// Breaks \p Text into lines of at most \p Width, at spaces where it can. Each
/// line but the first starts with \p Margin. Control characters become spaces.
std::vector<std::string> wrap(const llvm::Twine &Text, size_t Width,
                              llvm::StringRef Margin);

/// Prints \p Text wrapped, with \p Indent spaces before each further line.
void printWrapped(llvm::raw_ostream &OS, const llvm::Twine &Text,
                  size_t Indent = 0);

/// Puts "..." for the innermost template arguments and the parameters of C++
/// names until they fit \p Width, as far as the names stay distinct.
std::vector<std::string> abbreviate(llvm::ArrayRef<std::string> Names,
                                    size_t Width);

/// Such as 1,234,567.
std::string withCommas(uint64_t Number);

/// Splits \p Command as a POSIX shell would, but expands nothing.
std::vector<std::string> splitCommand(llvm::StringRef Command);

} // namespace svefold

#endif
