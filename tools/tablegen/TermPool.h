// Turns dags into shared terms (intrinsics/Term.h), expanding macros.

#ifndef SVEFOLD_TOOLS_TABLEGEN_TERMPOOL_H
#define SVEFOLD_TOOLS_TABLEGEN_TERMPOOL_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TableGen/Record.h"
#include <map>
#include <string>
#include <vector>

namespace svefold {

struct PooledTerm {
  std::string Kind;
  /// The C++ expression for Term::Value.
  std::string Value;
  std::vector<unsigned> Args;
  /// The primitive or row that is applied, if any.
  const llvm::Record *Applies = nullptr;
  bool LaneWise = true;
  bool Untyped = false;
};

/// How the dags of one row or rule are read.
struct Scope {
  const llvm::Record *Owner;
  bool Signed = false;
  /// Rules keep rows as terms; in a meaning, a row stands for its own meaning.
  bool KeepRows = false;
  /// A pattern introduces the variables that it names.
  bool Binds = false;
  llvm::StringMap<unsigned> Names;
  std::vector<std::string> Variables;
};

class TermPool {
public:
  unsigned add(const llvm::Init *Value, Scope &In);
  /// Gives \p Name to the next variable of \p In.
  unsigned declare(llvm::StringRef Name, Scope &In,
                   llvm::StringRef Kind = "Variable");
  const PooledTerm &operator[](unsigned Index) const { return Terms[Index]; }
  size_t size() const { return Terms.size(); }

  /// The C++ pointer to the term for \p Field of the scope's owner, or null.
  std::string pointerTo(llvm::StringRef Field, Scope &In);
  static std::string pointerTo(unsigned Index);
  void emit(llvm::raw_ostream &OS) const;

private:
  unsigned intern(PooledTerm Term);
  unsigned addArgument(const llvm::DagInit &Dag, unsigned Index, Scope &In);
  unsigned apply(const llvm::Record &Operator, std::vector<unsigned> Args,
                 Scope &In);

  std::vector<PooledTerm> Terms;
  std::map<std::tuple<std::string, std::string, std::vector<unsigned>>,
           unsigned>
      Indices;
};

/// How many operands \p Row takes.
unsigned operandCount(const llvm::Record &Row);
/// The dag in \p Field of \p Def, as it is written.
std::string textOf(const llvm::Record &Def, llvm::StringRef Field);
/// A rule on one line: `PATTERN -> RESULT if CONDITION`.
std::string textOfRule(const llvm::Record &Rule);
/// The stem of the file that defines \p Def, in lower case.
std::string topicOf(const llvm::Record &Def);

} // namespace svefold

#endif
