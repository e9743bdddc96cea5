// Turns the IR that clang's AArch64 front end emits into code for x86-64, at
// one vector length. What cannot be made exact is an error; see docs/native.md.

#ifndef SVEFOLD_LOWERING_NATIVE_NATIVE_H
#define SVEFOLD_LOWERING_NATIVE_NATIVE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace svefold::native {

/// Ends the symbol of a function that only natively built code can share.
constexpr llvm::StringLiteral SymbolSuffix = ".aarch64";
/// Starts a note in an object: a symbol, a tab, and what to say if the linker
/// misses that symbol. A null character ends it.
constexpr llvm::StringLiteral NoteTag = "svefold-native-note-1:";
/// Ends each refusal.
constexpr llvm::StringLiteral Advice = "; run this code under QEMU";

/// \p PB must build pipelines for x86-64. \p Host is the vector length in bits,
/// the host's CPU and its features, with commas between.
void registerPasses(llvm::PassBuilder &PB, const std::string &Host);

} // namespace svefold::native

#endif
