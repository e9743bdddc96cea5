// Embeds the .td files that users' rules are read with, so that `svefold prove`
// needs neither the source tree nor LLVM's headers.

#include "tools/tablegen/Emitters.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace svefold {

/// The little that the table asks of LLVM's Intrinsics.td.
static std::string outlineOfLLVM(const RecordKeeper &Records) {
  std::string Text =
      "class Intrinsic;\n"
      "class ValueType { int Size; ValueType ElementType = ?; }\n";
  std::vector<const Record *> Types =
      Records.getAllDerivedDefinitions("ValueType");
  sort(Types, LessRecordByID());
  for (const Record *Type : Types)
    Text += formatv("def {0} : ValueType {{ let Size = {1}; "
                    "let ElementType = {2}; }\n",
                    Type->getName(), Type->getValueAsInt("Size"),
                    Type->getValueInit("ElementType")->getAsString());
  for (const Record *Callee : Records.getAllDerivedDefinitions("Intrinsic"))
    if (Callee->getValueAsString("TargetPrefix").empty() ||
        Callee->getName().starts_with("int_aarch64_"))
      Text += formatv("def {0} : Intrinsic;\n", Callee->getName());
  return Text;
}

void emitPrelude(const RecordKeeper &Records, raw_ostream &OS) {
  for (unsigned Id = 2; Id <= SrcMgr.getNumBuffers(); ++Id) {
    // The name that it was included by ends just before this place.
    const char *End = SrcMgr.getParentIncludeLoc(Id).getPointer() - 1;
    const char *Begin = End;
    while (Begin[-1] != '"')
      --Begin;
    StringRef Name(Begin, End - Begin);
    bool IsOutlined = Name == "llvm/IR/Intrinsics.td";
    if (!IsOutlined && Name.starts_with("llvm/"))
      continue;
    // The guard lets a user's file include it again.
    OS << formatv("{{\"{0}\", R\"td(#ifndef FILE_{1}\n#define FILE_{1}\n{2}\n"
                  "#endif\n)td\"},\n",
                  Name, Id,
                  IsOutlined ? outlineOfLLVM(Records)
                             : SrcMgr.getMemoryBuffer(Id)->getBuffer().str());
  }
}

} // namespace svefold
