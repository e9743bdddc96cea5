; What an expansion must get right besides its values.
; RUN: %opt -passes='svefold-lower<all>' -S %s | FileCheck %s
target triple = "aarch64-unknown-linux-gnu"

; An undefined amount could pass the guard and then be too large.
; CHECK-LABEL: @guard_sees_one_value(
; CHECK: [[N:%.*]] = freeze <vscale x 4 x i32> %n
; CHECK: shl <vscale x 4 x i32> %x, [[N]]
define <vscale x 4 x i32> @guard_sees_one_value(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %n) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.lsl(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %n)
  ret <vscale x 4 x i32> %r
}

; With `ninf`, the infinity that stands for inactive lanes would be poison.
; CHECK-LABEL: @identity_takes_no_flags(
; CHECK-NOT: fast
; CHECK: ret float
define float @identity_takes_no_flags(<vscale x 4 x i1> %p, <vscale x 4 x float> %x) {
  %r = call fast float @llvm.aarch64.sve.fmaxv(<vscale x 4 x i1> %p, <vscale x 4 x float> %x)
  ret float %r
}

; The scope speaks of the program's memory, not of the permute's stack slot.
; CHECK-LABEL: @metadata_stays_with_the_access(
; CHECK: @llvm.masked.load{{.*}}, !alias.scope
; CHECK-NOT: !alias.scope
; CHECK: ret
define <vscale x 2 x i64> @metadata_stays_with_the_access(<vscale x 2 x i1> %p, ptr %from) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.ld1ro(<vscale x 2 x i1> %p, ptr %from), !alias.scope !0
  ret <vscale x 2 x i64> %r
}

; CHECK-LABEL: @no_gather_when_streaming(
; CHECK-NEXT: @llvm.aarch64.sve.tbl
define <vscale x 4 x i32> @no_gather_when_streaming(<vscale x 4 x i32> %x, <vscale x 4 x i32> %i) "aarch64_pstate_sm_compatible" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.tbl(<vscale x 4 x i32> %x, <vscale x 4 x i32> %i)
  ret <vscale x 4 x i32> %r
}

; CHECK-LABEL: @strict_arithmetic_stays(
; CHECK-NEXT: @llvm.aarch64.sve.fcvtzs
define <vscale x 4 x i32> @strict_arithmetic_stays(<vscale x 4 x i1> %p, <vscale x 4 x float> %x) strictfp {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.fcvtzs(<vscale x 4 x i32> zeroinitializer, <vscale x 4 x i1> %p, <vscale x 4 x float> %x) strictfp
  ret <vscale x 4 x i32> %r
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
