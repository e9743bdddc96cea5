#include "tools/svefold/measure/Image.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::object;

namespace svefold {

static std::optional<Image::Function> asFunction(ELFSymbolRef Symbol) {
  // Hand-written assembly often gives neither a type nor a size.
  if (!is_contained({ELF::STT_FUNC, ELF::STT_GNU_IFUNC}, Symbol.getELFType()) &&
      (Symbol.getELFType() != ELF::STT_NOTYPE ||
       Symbol.getBinding() == ELF::STB_LOCAL))
    return std::nullopt;
  auto Name = expectedToOptional(Symbol.getName());
  auto Address = expectedToOptional(Symbol.getAddress());
  auto Section = expectedToOptional(Symbol.getSection());
  if (!Name || !Address || !Section ||
      *Section == Symbol.getObject()->section_end() || !(*Section)->isText())
    return std::nullopt;
  StringRef Bytes = expectedToOptional((*Section)->getContents())
                        .value_or("")
                        .substr(*Address - (*Section)->getAddress());
  if (Symbol.getSize())
    Bytes = Bytes.take_front(Symbol.getSize());
  if (Bytes.empty())
    return std::nullopt;
  return Image::Function{
      *Name,
      *Address,
      uint64_t(Bytes.data() - Symbol.getObject()->getData().data()),
      {reinterpret_cast<const support::ulittle32_t *>(Bytes.data()),
       Bytes.size() / 4}};
}

static StringRef withoutSuffix(StringRef Symbol) {
  return Symbol.take_front(Symbol.find('.', 1));
}

std::string UnitNamer::next(StringRef Path) {
  StringRef File = sys::path::filename(Path);
  unsigned Count = ++Seen[File];
  return Count == 1 ? File.str() : formatv("{0} #{1}", File, Count).str();
}

/// A file's local symbols follow its name.
static std::vector<Image::Function>
functionsAmong(ELFObjectFileBase::elf_symbol_iterator_range Symbols) {
  std::vector<Image::Function> All;
  UnitNamer Units;
  std::string Unit;
  StringSet<> Global;
  for (ELFSymbolRef Symbol : Symbols) {
    if (Symbol.getELFType() == ELF::STT_FILE)
      Unit = Units.next(expectedToOptional(Symbol.getName()).value_or(""));
    std::optional<Image::Function> F = asFunction(Symbol);
    if (!F)
      continue;
    // The linker makes hidden symbols local too; ThinLTO hides static ones.
    if (Symbol.getBinding() == ELF::STB_LOCAL &&
        ((Symbol.getOther() & 3) == ELF::STV_DEFAULT ||
         F->Symbol.contains(".llvm.")))
      F->Unit = Unit;
    else
      Global.insert(F->Symbol);
    All.push_back(*F);
  }
  // The clones of a global function are local.
  for (Image::Function &F : All)
    if (StringRef Base = withoutSuffix(F.Symbol);
        Base != F.Symbol && Global.contains(Base))
      F.Unit.clear();
  return All;
}

Expected<Image> Image::load(StringRef Path) {
  Image Result;
  if (Error Failure = ObjectFile::createObjectFile(Path).moveInto(Result.File))
    return createFileError(Path, std::move(Failure));
  const auto *ELF = dyn_cast<ELFObjectFileBase>(&Result.object());
  if (!ELF)
    return createStringError("'" + Path + "' is not an ELF file");
  std::vector<Function> &All = Result.Functions;
  All = functionsAmong(ELF->symbols().empty() ? ELF->getDynamicSymbolIterators()
                                              : ELF->symbols());
  sort(All, [](const Function &A, const Function &B) {
    return std::tie(A.Offset, A.Symbol) < std::tie(B.Offset, B.Symbol);
  });
  for (Function &F : All) {
    auto Next = partition_point(
        All, [&](const Function &G) { return G.Offset <= F.Offset; });
    if (Next != All.end())
      F.Words = F.Words.take_front((Next->Offset - F.Offset) / 4);
  }
  return Result;
}

const Image::Function *Image::functionAt(uint64_t Offset) const {
  auto After = partition_point(
      Functions, [&](const Function &F) { return F.Offset <= Offset; });
  if (After == Functions.begin())
    return nullptr;
  const Function &Last = After[-1];
  return Offset < Last.Offset + 4 * Last.Words.size() ? &Last : nullptr;
}

std::string sourceName(StringRef Symbol) {
  return demangle(withoutSuffix(Symbol));
}

} // namespace svefold
