// The functions in a built program or shared library.

#ifndef SVEFOLD_TOOLS_SVEFOLD_MEASURE_IMAGE_H
#define SVEFOLD_TOOLS_SVEFOLD_MEASURE_IMAGE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Endian.h"

namespace svefold {

class Image {
public:
  struct Function {
    llvm::StringRef Symbol;
    /// In memory, before any relocation, and in the file.
    uint64_t Address, Offset;
    llvm::ArrayRef<llvm::support::ulittle32_t> Words;
    /// The source file of a static function; empty for any other.
    std::string Unit = {};
  };

  static llvm::Expected<Image> load(llvm::StringRef Path);

  /// In the order of the file, each alias apart.
  llvm::ArrayRef<Function> functions() const { return Functions; }
  const Function *functionAt(uint64_t Offset) const;
  const llvm::object::ObjectFile &object() const { return *File.getBinary(); }

private:
  llvm::object::OwningBinary<llvm::object::ObjectFile> File;
  std::vector<Function> Functions;
};

/// Names the source files of a link, in its order: "a.c", "b.c", "a.c #2".
class UnitNamer {
public:
  std::string next(llvm::StringRef Path);

private:
  llvm::StringMap<unsigned> Seen;
};

/// The name in the source. Clones such as `f.cold` count as `f`.
std::string sourceName(llvm::StringRef Symbol);

} // namespace svefold

#endif
