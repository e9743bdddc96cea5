// The predicate analysis, the facts about lanes, and the view of operations.

#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/SourceMgr.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace svefold {
namespace {

class AnalysisTest : public testing::Test {
protected:
  /// Parses a function's body, where B, P and V are svbool_t, a predicate and a
  /// vector of 32-bit lanes, and `@` starts the name of an SVE intrinsic.
  void parse(StringRef Body) {
    std::string Text;
    for (char C : ("define void ^f(B %g, B %h, P %p, P %q, V %x, V %y) {\n" +
                   Body + "\nret void }")
                      .str())
      Text += C == 'B'   ? "<vscale x 16 x i1>"
              : C == 'P' ? "<vscale x 4 x i1>"
              : C == 'V' ? "<vscale x 4 x i32>"
              : C == '@' ? "@llvm.aarch64.sve."
              : C == '^' ? "@"
                         : std::string(1, C);
    SMDiagnostic Error;
    Parsed = parseAssemblyString(Text, Error, Context);
    ASSERT_TRUE(Parsed) << Error.getMessage().str();
  }
  Value *get(StringRef Name) {
    return Parsed->getFunction("f")->getValueSymbolTable()->lookup(Name);
  }

  LLVMContext Context;
  std::unique_ptr<Module> Parsed;
};

TEST_F(AnalysisTest, AWordPTrueIsNotAllTrueForBytes) {
  parse("%wide = call B @convert.to.svbool(P splat (i1 true))\n"
        "%back = call P @convert.from.svbool(B %wide)");
  EXPECT_FALSE(isAllTrue(get("wide")));
  EXPECT_TRUE(isAllTrue(get("back")));
}

TEST_F(AnalysisTest, LogicGivesSubsetsAndDisjointness) {
  parse("%both = call B @and.z(B %g, B %h, B %h)\n"
        "%rest = call B @bic.z(B %g, B %g, B %h)\n"
        "%none = call B @and.z(B %g, B %both, B %rest)");
  EXPECT_TRUE(isSubset(get("both"), get("g")));
  EXPECT_FALSE(isSubset(get("g"), get("both")));
  EXPECT_TRUE(areDisjoint(get("both"), get("rest")));
  EXPECT_FALSE(areDisjoint(get("g"), get("h")));
  EXPECT_TRUE(isNone(get("none")));
}

TEST_F(AnalysisTest, ComparesOfOnePairAreRelatedWithinASign) {
  parse("%gt = call P @cmpgt(P %p, V %x, V %y)\n"
        "%ge = icmp sle V %y, %x\n"
        "%hs = icmp uge V %x, %y");
  EXPECT_TRUE(isSubset(get("gt"), get("p")));
  EXPECT_TRUE(isSubset(get("gt"), get("ge")));
  EXPECT_FALSE(isSubset(get("gt"), get("hs")));
}

TEST_F(AnalysisTest, PastTheDepthLimitNothingIsClaimed) {
  std::string Body = "%c0 = and P %p, %q\n";
  for (unsigned I = 1; I <= PredicateTables::MaxDepth; ++I)
    Body += ("%c" + Twine(I) + " = and P %c" + Twine(I - 1) + ", %q\n").str();
  parse(Body);
  EXPECT_TRUE(isSubset(get("c1"), get("p")));
  EXPECT_FALSE(isSubset(get("c4"), get("p")));
}

TEST_F(AnalysisTest, FactsHoldOnlyInActiveLanes) {
  parse("%r = call V @lsr(P %p, V %x, V splat (i32 24))");
  EXPECT_EQ(factsOf(get("r"), get("p")).Range.getUnsignedMax(), 255U);
  EXPECT_TRUE(factsOf(get("r"), get("q")).Range.isFullSet());
  EXPECT_TRUE(factsOf(get("r"), nullptr).Range.isFullSet());
}

TEST_F(AnalysisTest, AShiftThatMayPassTheWidthMayGiveZero) {
  parse("%r = call V @lsl.u(P %p, V splat (i32 1), V %y)");
  EXPECT_TRUE(factsOf(get("r"), get("p")).Range.contains(APInt(32, 0)));
}

TEST_F(AnalysisTest, FormsAndGenericIRGiveOneView) {
  parse("%reversed = call V @subr(P %p, V %x, V %y)\n"
        "%negated = sub V zeroinitializer, %x");
  std::optional<Operation> Reversed =
      matchOperation(get("reversed"), RowId::Sub);
  ASSERT_TRUE(Reversed);
  EXPECT_EQ(Reversed->Operands[0], get("y"));
  EXPECT_EQ(Reversed->Inactive, get("x"));
  EXPECT_TRUE(matchOperation(get("negated"), RowId::Neg));
}

} // namespace
} // namespace svefold
