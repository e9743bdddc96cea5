; Calls in every form, and generic IR, are described in the same terms.
; RUN: %opt -passes='print<svefold-operations>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines
target triple = "aarch64-unknown-linux-gnu"

; CHECK:      Operations of forms:
; CHECK-NEXT: %merging = Sub(%x, %y) under %p else %x
; CHECK-NEXT: %reversed = Sub(%y, %x) under %p else %x
; CHECK-NEXT: %unknown = Sub(%x, %y) under %p
; CHECK-NEXT: %all = Sub(%x, %y)
; CHECK-NEXT: %generic = Sub(%x, %y)
; CHECK-NEXT: %negated = Neg(%y)
; CHECK-NEXT: %less = CmpGt(%y, %x)
; CHECK-NEXT: %zeroing = CmpGt(%x, %y) under %p else zeroinitializer
; CHECK-NOT:  {{.}}
define void @forms(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y, i32 %s) {
  %merging = call <vscale x 4 x i32> @llvm.aarch64.sve.sub(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  %reversed = call <vscale x 4 x i32> @llvm.aarch64.sve.subr(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  %unknown = call <vscale x 4 x i32> @llvm.aarch64.sve.sub.u(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  %all = call <vscale x 4 x i32> @llvm.aarch64.sve.sub(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  %generic = sub <vscale x 4 x i32> %x, %y
  %negated = sub <vscale x 4 x i32> zeroinitializer, %y
  %less = icmp slt <vscale x 4 x i32> %x, %y
  %zeroing = call <vscale x 4 x i1> @llvm.aarch64.sve.cmpgt(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  %scalar = sub i32 %s, 1
  ret void
}
