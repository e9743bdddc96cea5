// The functions in a built program or shared library.

#ifndef SVEFOLD_TOOLS_SVEFOLD_MEASURE_IMAGE_H
#define SVEFOLD_TOOLS_SVEFOLD_MEASURE_IMAGE_H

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

/// The name in the source. Clones such as `f.cold` count as `f`.
std::string sourceName(llvm::StringRef Symbol);

} // namespace svefold

#endif
