#include "tools/svefold/program/Inputs.h"
#include "tools/svefold/Workspace.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace svefold {

static Expected<Input::Kind> kindOfELF(MemoryBufferRef Bytes) {
  auto Binary = object::ObjectFile::createELFObjectFile(Bytes);
  if (!Binary)
    return Binary.takeError();
  auto *ELF = dyn_cast<object::ELF64LEObjectFile>(Binary->get());
  if (!ELF || ELF->getArch() != Triple::aarch64)
    return createStringError("it is built for " +
                             Triple::getArchTypeName((*Binary)->getArch()) +
                             ", not for AArch64");
  const auto &File = ELF->getELFFile();
  if (File.getHeader().e_type == ELF::ET_REL)
    return Input::Object;
  if (File.getHeader().e_type == ELF::ET_EXEC)
    return Input::Program;
  auto Entries = File.dynamicEntries();
  if (!Entries)
    return Entries.takeError();
  bool IsPIE = any_of(*Entries, [](const auto &Entry) {
    return Entry.getTag() == ELF::DT_FLAGS_1 && Entry.getVal() & ELF::DF_1_PIE;
  });
  return IsPIE ? Input::Program : Input::Library;
}

Expected<Input> identify(const std::string &File, ArrayRef<std::string> Flags) {
  auto Bytes = MemoryBuffer::getFile(File, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
  if (!Bytes)
    return createFileError(File, Bytes.getError());
  if ((*Bytes)->getBuffer().starts_with(ELF::ElfMagic)) {
    Expected<Input::Kind> Kind = kindOfELF(**Bytes);
    if (!Kind)
      return createFileError(File, Kind.takeError());
    return Input{*Kind, File};
  }
  // Under -flto an object is bitcode, and a library may be a linker script.
  if (!languageOf(File) &&
      (is_contained({file_magic::archive, file_magic::bitcode},
                    identify_magic((*Bytes)->getBuffer())) ||
       is_contained({".s", ".S", ".so"}, sys::path::extension(File))))
    return Input{Input::Object, File};
  if (Error Unusable = checkSources(File, Flags))
    return createStringError(toString(std::move(Unusable)) +
                             ", and is no object, library or program; the "
                             "program's arguments go in --arg");
  return Input{Input::Source, File};
}

} // namespace svefold
