; Each load and store has a shape, a linear address and a mask.
; RUN: %opt -passes='print<svefold-accesses>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines
target triple = "aarch64-unknown-linux-gnu"

; CHECK:      Accesses of shapes:
; CHECK-NEXT: %second = contiguous load of <vscale x 4 x i32> at %m + 16 * vscale + 4 * lane under %p
; CHECK-NEXT: %pairs = contiguous load of 2 x <vscale x 4 x i32> at %m + 8 * lane under %p
; CHECK-NEXT: %gathered = indexed load of <vscale x 4 x i32> at %m + 4 * %x under %p
; CHECK-NEXT: non-temporal contiguous store of <vscale x 4 x i32> at %m + 4 * %i + 4 * lane under %p
; CHECK-NOT:  {{.}}
define void @shapes(<vscale x 4 x i1> %p, ptr %m, i64 %i, <vscale x 4 x i32> %x) {
  %next = getelementptr <vscale x 4 x i32>, ptr %m, i64 1
  %second = call <vscale x 4 x i32> @llvm.aarch64.sve.ld1(<vscale x 4 x i1> %p, ptr %next)
  %pairs = call { <vscale x 4 x i32>, <vscale x 4 x i32> } @llvm.aarch64.sve.ld2.sret(<vscale x 4 x i1> %p, ptr %m)
  %gathered = call <vscale x 4 x i32> @llvm.aarch64.sve.ld1.gather.sxtw.index(<vscale x 4 x i1> %p, ptr %m, <vscale x 4 x i32> %x)
  %at = getelementptr i32, ptr %m, i64 %i
  call void @llvm.aarch64.sve.stnt1(<vscale x 4 x i32> %x, <vscale x 4 x i1> %p, ptr %at)
  %volatile = load volatile <vscale x 4 x i32>, ptr %m
  %faulting = call <vscale x 4 x i32> @llvm.aarch64.sve.ldff1(<vscale x 4 x i1> %p, ptr %m)
  ret void
}
