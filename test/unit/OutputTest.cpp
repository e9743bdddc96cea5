// Which differences between two programs' outputs a tolerance forgives.

#include "tools/svefold/program/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/raw_ostream.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace svefold;

namespace {

struct TextFile {
  explicit TextFile(StringRef Text) {
    int Descriptor;
    EXPECT_FALSE(sys::fs::createTemporaryFile("output", "", Descriptor, Path));
    Remover.setFile(Path);
    raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Text;
  }
  SmallString<128> Path;
  FileRemover Remover;
};

std::string difference(StringRef Got, StringRef Want,
                       Tolerance Allowed = {1e-3, 0}) {
  return cantFail(
      compareOutputs(TextFile(Got).Path, TextFile(Want).Path, Allowed));
}

TEST(Output, CloseNumbersAgree) {
  for (auto [A, B] : {std::pair("x=1.0001, y", "x=1.0002, y"),
                      {"1 2", "1.0001 2"},
                      {"[ 9.9999]", "[10.0000]"},
                      {"9.9999e-05\n", "0.0001\n"},
                      {"0.0", "-0.0"},
                      {"nan", "-nan"},
                      {"0x1.0001p+3", "0x1.0002p+3"},
                      {"1.0001,2.0001ms.", "1.0002,2.0002ms."}}) {
    EXPECT_EQ(difference(A, B), "") << A;
    EXPECT_EQ(difference(B, A), "") << A;
    EXPECT_NE(difference(A, B, {}), "") << A;
  }
}

TEST(Output, AllElseDiffers) {
  for (auto [A, B] : {std::pair("1.01", "1.02"),
                      {"100000", "100001"},
                      {"0x10000e", "0x10000f"},
                      {"ab10000e5", "ab10001e5"},
                      {"10000e5f", "10001e5f"},
                      {"1.0e5", "1.0e6"},
                      {"1.0", "-1.0"},
                      {"inf", "1e308"},
                      {"nan", "1.0"},
                      {"1e-9", "2e-9"},
                      {"1.0 a", "1.0 b"},
                      {"1.0\n", "1.0"},
                      {"1.0", ""}}) {
    EXPECT_NE(difference(A, B), "") << A;
    EXPECT_NE(difference(B, A), "") << A;
  }
  EXPECT_EQ(difference("1e-9", "2e-9", {0, 1e-8}), "");
}

TEST(Output, NumbersMayStraddleAnyRead) {
  std::string A, B;
  for (int I = 0; I < 60000; ++I) {
    A += std::to_string(I) + " 123.4567\n";
    B += std::to_string(I) + " 123.45671\n";
  }
  EXPECT_EQ(difference(A, B), "");
  EXPECT_EQ(difference(A + "end", B + "fin"),
            "line 60001 is \"end\", not \"fin\"");
}

} // namespace
