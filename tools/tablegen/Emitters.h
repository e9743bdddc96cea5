#ifndef SVEFOLD_TOOLS_TABLEGEN_EMITTERS_H
#define SVEFOLD_TOOLS_TABLEGEN_EMITTERS_H

#include "llvm/Support/raw_ostream.h"
#include "llvm/TableGen/Record.h"

namespace svefold {

/// The enumerations of primitives and rows.
void emitNames(const llvm::RecordKeeper &Records, llvm::raw_ostream &OS);
/// The primitives, rows, forms and their terms.
void emitTable(const llvm::RecordKeeper &Records, llvm::raw_ostream &OS);
/// The rules and their terms.
void emitRules(const llvm::RecordKeeper &Records, llvm::raw_ostream &OS);
/// The text of each included file, by name.
void emitPrelude(const llvm::RecordKeeper &Records, llvm::raw_ostream &OS);

} // namespace svefold

#endif
