#include "combine/RuleFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/ValueTypes.h"
#include "llvm/IR/FMF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral FormatName = "svefold-rules";
static constexpr int64_t Version = 1;

/// Of the content and not of its layout, so line endings do not matter.
static std::string checksumOf(json::Array Entries) {
  std::string Compact = formatv("{0}", json::Value(std::move(Entries)));
  return utohexstr(xxh3_64bits(Compact), /*LowerCase=*/true, 16);
}

std::string RuleFile::format(const json::Array &Entries) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << formatv("{{\n\"format\": \"{0}\",\n\"version\": {1},\n"
                "\"checksum\": \"{2}\",\n\"rules\": [\n",
                FormatName, Version, checksumOf(Entries));
  interleave(Entries, OS, ",\n");
  OS << "\n]\n}\n";
  return Text;
}

static StringRef textAt(const json::Object &Entry, StringRef Key) {
  return Entry.getString(Key).value_or("");
}

/// The Term::Value that \p Text stands for.
static std::optional<uint64_t> valueOf(Term::TermKind Kind, StringRef Text) {
  auto Among = [&](auto All) -> std::optional<uint64_t> {
    auto Found = find_if(All, [&](auto &One) { return One.Name == Text; });
    return Found == All.end() ? std::nullopt
                              : std::optional(Found - All.begin());
  };
  if (Kind == Term::Primitive)
    return Among(primitives());
  if (Kind == Term::Row)
    return Among(rows());
  if (Kind == Term::Type) {
    for (MVT Type : MVT::all_valuetypes())
      if ((Type.isInteger() || Type.isFloatingPoint()) &&
          EVT(Type).getEVTString() == Text)
        return Type.SimpleTy;
    return std::nullopt;
  }
  uint64_t Number;
  return Text.getAsInteger(0, Number) ? std::nullopt : std::optional(Number);
}

/// Appends the term `[kind, value, untyped, argument...]`, whose arguments are
/// the numbers of earlier terms.
static Error addTerm(const json::Value &Given, std::vector<Term> &Terms) {
  static constexpr StringLiteral Kinds[] = {
      "Primitive", "Row", "Variable", "Constant", "Integer", "Real", "Type"};
  Term Made{};
  const json::Array *Parts = Given.getAsArray();
  if (!Parts || Parts->size() < 3 ||
      Parts->size() - 3 > std::size(Made.ArgDistances))
    return createStringError("a term is malformed");
  StringRef Text = (*Parts)[1].getAsString().value_or("");
  const auto *Kind = find(Kinds, (*Parts)[0].getAsString().value_or(""));
  Made.Kind = Term::TermKind(Kind - Kinds);
  std::optional<uint64_t> Value = valueOf(Made.Kind, Text);
  if (Kind == std::end(Kinds) || !Value)
    return createStringError("'" + Text + "' is unknown to this SVEFold");
  Made.Value = *Value;
  Made.Untyped = (*Parts)[2].getAsBoolean().value_or(false);
  for (const json::Value &Arg : drop_begin(*Parts, 3)) {
    uint64_t Index = Arg.getAsUINT64().value_or(Terms.size());
    if (Index >= Terms.size() || !isUInt<16>(Terms.size() - Index))
      return createStringError("a term is malformed");
    Made.ArgDistances[Made.NumArgs++] = Terms.size() - Index;
  }
  if (Made.Kind == Term::Row && row(Made.rowId()).numOperands() != Made.NumArgs)
    return createStringError("'" + Text + "' has other operands now");
  Terms.push_back(Made);
  return Error::success();
}

Error RuleFile::add(const json::Object &Entry) {
  const json::Array *Given = Entry.getArray("terms"),
                    *Flags = Entry.getArray("flags");
  if (!Given || !Flags)
    return createStringError("it is incomplete");
  std::vector<Term> &Own = Terms.emplace_back();
  for (const json::Value &Next : *Given)
    if (Error Bad = addTerm(Next, Own))
      return Bad;
  auto TermAt = [&](StringRef Key) {
    uint64_t Index = Entry.getInteger(Key).value_or(-1);
    return Index < Own.size() ? &Own[Index] : nullptr;
  };

  Rule Made{{textAt(Entry, "name"), textAt(Entry, "group"),
             textAt(Entry, "text"),
             Entry.getBoolean("opinionated").value_or(false),
             textAt(Entry, "family")},
            TermAt("pattern"),
            TermAt("result"),
            TermAt("condition")};
  if (!Made.Pattern || Made.Pattern->Kind != Term::Row || !Made.Result)
    return createStringError("it is incomplete");
  Made.NumVariables = count_if(Own, [](Term &T) { return T.isVariable(); });
  for (const json::Value &Flag : *Flags) {
    StringRef Name = Flag.getAsString().value_or("");
    unsigned Mask = StringSwitch<unsigned>(Name)
                        .Case("AllowReassoc", FastMathFlags::AllowReassoc)
                        .Case("NoNaNs", FastMathFlags::NoNaNs)
                        .Case("NoInfs", FastMathFlags::NoInfs)
                        .Case("NoSignedZeros", FastMathFlags::NoSignedZeros)
                        .Case("AllowReciprocal", FastMathFlags::AllowReciprocal)
                        .Case("AllowContract", FastMathFlags::AllowContract)
                        .Case("ApproxFunc", FastMathFlags::ApproxFunc)
                        .Default(0);
    if (!Mask)
      return createStringError("'" + Name + "' is not a fast-math flag");
    Made.FastMath |= Mask;
  }
  StringRef When = textAt(Entry, "stage");
  if (When != "Combine" && When != "Select")
    return createStringError("'" + When + "' is not a stage");
  Made.When = When == "Select" ? Stage::Select : Stage::Combine;
  Rules.push_back(Made);
  return Error::success();
}

Expected<std::unique_ptr<RuleFile>> RuleFile::create(json::Array Entries) {
  auto File = std::make_unique<RuleFile>();
  File->Entries = std::move(Entries);
  for (const json::Value &Entry : File->Entries) {
    const json::Object *Fields = Entry.getAsObject();
    if (!Fields)
      return createStringError("a rule is malformed");
    if (Error Bad = File->add(*Fields))
      return createStringError("rule " + textAt(*Fields, "name") + ": " +
                               toString(std::move(Bad)));
  }
  return File;
}

static Expected<std::unique_ptr<RuleFile>> parse(StringRef Text) {
  Text.consume_front("\xef\xbb\xbf");
  if (!Text.ltrim().starts_with("{"))
    return createStringError(
        "not a file of proved rules; make one with 'svefold prove'");
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return createStringError("the file is damaged: " +
                             toString(Parsed.takeError()));
  json::Object &Top = *Parsed->getAsObject();
  std::optional<int64_t> Written = Top.getInteger("version");
  if (textAt(Top, "format") != FormatName || Written < 1)
    return createStringError("the file is damaged, or is not one of rules: it "
                             "names no known format and version");
  if (Written > Version)
    return createStringError("the file has format version " + Twine(*Written) +
                             ", which is newer than this SVEFold's " +
                             Twine(Version));
  json::Array *Entries = Top.getArray("rules");
  if (!Entries || textAt(Top, "checksum") != checksumOf(*Entries))
    return createStringError("the file is damaged: its checksum is wrong; make "
                             "it again with 'svefold prove'");
  return RuleFile::create(std::move(*Entries));
}

Expected<std::unique_ptr<RuleFile>> RuleFile::load(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  auto File = parse((*Buffer)->getBuffer());
  if (!File)
    return createFileError(Path, File.takeError());
  return File;
}

StringRef RuleFile::proofOf(const Rule &R) const {
  return textAt(*Entries[&R - Rules.data()].getAsObject(), "proof");
}

} // namespace svefold
