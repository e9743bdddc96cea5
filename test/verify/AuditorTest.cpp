// Rewrites that no fold makes any more, announced as a fold would.

#include "tools/verifier/rewrites/Auditor.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace svefold::verify {
namespace {

/// The verdict on replacing the instruction marked `!old` by the one marked
/// `!new`, if any. Those marked `!made` come with the rewrite. `<4 i32>` is a
/// scalable vector.
StringRef audit(std::string Text) {
  for (Regex Short("<([0-9]+) i"); Short.match(Text);)
    Text = Short.sub("<vscale x \\1 x i", Text);
  LLVMContext Context;
  SMDiagnostic Fault;
  std::unique_ptr<Module> M =
      parseAssemblyString(Text + "\n!0 = !{}", Fault, Context);
  if (!M) {
    ADD_FAILURE() << Fault.getLineNo() << ": " << Fault.getMessage().str();
    return "";
  }
  Instruction *Old = nullptr, *New = nullptr;
  SmallVector<Instruction *> Created;
  for (Instruction &I : instructions(*M->getFunction("f"))) {
    Old = I.getMetadata("old") ? &I : Old;
    New = I.getMetadata("new") ? &I : New;
    if (I.getMetadata("made"))
      Created.push_back(&I);
  }
  Question Q;
  Q.Lengths = {128, 256};
  StringRef Verdict;
  Auditor Watching(
      Q, [&](const Finding &Next) { Verdict = nameOf(Next.Judged.Result); });
  ChangeListener::Current->replaces({"fold", *Old, New, Created});
  return Verdict;
}

TEST(Auditor, MasksAreDisjointOnlyWithinAnIteration) {
  EXPECT_EQ(audit(R"(
define <4 i32> @f(ptr %m, <4 i32> %x, i32 %n) {
entry:
  store <4 i32> %x, ptr %m, align 4
  %lanes = call <4 i32> @llvm.stepvector()
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %ks = call <4 i32> @llvm.aarch64.sve.dup.x.nxv4i32(i32 %k)
  %p = icmp eq <4 i32> %lanes, %ks
  %kept = select <4 i1> %p, <4 i32> %x, <4 i32> zeroinitializer, !new !0, !made !0
  %v = call <4 i32> @llvm.aarch64.sve.ld1(<4 i1> %p, ptr %m), !old !0
  %rest = xor <4 i1> %p, splat (i1 true)
  call void @llvm.aarch64.sve.st1(<4 i32> splat (i32 10), <4 i1> %rest, ptr %m)
  %next = add i32 %k, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret <4 i32> %v
})"),
            "different");
}

TEST(Auditor, TypesDoNotKeepTwoWritesApart) {
  EXPECT_EQ(audit(R"(
define void @f(ptr %p, ptr %q) {
  %v = load <4 i32>, ptr %p, align 4, !tbaa !4
  store i32 5, ptr %q, !tbaa !4
  store <4 i32> %v, ptr %p, align 4, !tbaa !5, !old !0
  ret void
}
!1 = !{!"root"}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0})"),
            "different");
}

TEST(Auditor, OnlyAGatherMayHaveANullBase) {
  EXPECT_EQ(audit(R"(
define <2 i64> @f(i64 %a) {
  %i = call <2 i64> @llvm.aarch64.sve.index.nxv2i64(i64 %a, i64 8)
  %p = getelementptr i8, ptr null, i64 %a, !made !0
  %l = load <2 i64>, ptr %p, align 1, !new !0, !made !0
  %g = call <2 i64> @llvm.aarch64.sve.ld1.gather.nxv2i64(<2 i1> splat (i1 true), ptr null, <2 i64> %i), !old !0
  ret <2 i64> %g
})"),
            "different");
}

TEST(Auditor, AWindowSeesWhatALoadIsMovedPast) {
  EXPECT_EQ(audit(R"(
define <4 i32> @f(ptr %p, ptr %q) {
  %early = load <4 i32>, ptr %p, align 4, !new !0, !made !0
  store i32 5, ptr %q
  %late = load <4 i32>, ptr %p, align 4, !old !0
  ret <4 i32> %late
})"),
            "different");
}

/// The loop leaves the whole function only bounded.
TEST(Auditor, AWindowReachesPastACall) {
  EXPECT_EQ(audit(R"(
declare i1 @more()
define <4 i32> @f(ptr %m, <4 i1> %p) {
entry:
  br label %loop
loop:
  %masked = call <4 i32> @llvm.aarch64.sve.ld1(<4 i1> %p, ptr %m), !new !0, !made !0
  %whole = load <4 i32>, ptr %m, align 4
  %more = call i1 @more()
  %v = select <4 i1> %p, <4 i32> %whole, <4 i32> zeroinitializer, !old !0
  br i1 %more, label %loop, label %done
done:
  ret <4 i32> %v
})"),
            "proved");
}

TEST(Auditor, AWindowMakesTheNewValueBeforeAnAccessUsesIt) {
  EXPECT_EQ(audit(R"(
define void @f(ptr %m, <4 i32> %x) {
  %wrong = shl <4 i32> %x, splat (i32 2), !new !0, !made !0
  %v = add <4 i32> %x, %x, !old !0
  store <4 i32> %v, ptr %m, align 4
  ret void
})"),
            "different");
}

} // namespace
} // namespace svefold::verify
