; The select stage rebuilds predicate logic that is generic IR.
; RUN: %opt -S -passes=svefold-select -pass-remarks=svefold %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=FOLD <%t

target triple = "aarch64-linux-gnu"

; FOLD: generic_one_compare:
; CHECK-LABEL: @governed(
; CHECK: @llvm.aarch64.sve.cmpgt.nxv4i32(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
define <vscale x 4 x i1> @governed(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y) {
  %greater = icmp sgt <vscale x 4 x i32> %x, %y
  %r = and <vscale x 4 x i1> %greater, %p
  ret <vscale x 4 x i1> %r
}

; FOLD: generic_one_logic:
; CHECK-LABEL: @neither(
; CHECK: @llvm.aarch64.sve.nor.z.nxv16i1(<vscale x 16 x i1> %p,
define <vscale x 16 x i1> @neither(<vscale x 16 x i1> %p, <vscale x 16 x i1> %a, <vscale x 16 x i1> %b) {
  %either = or <vscale x 16 x i1> %a, %b
  %none = xor <vscale x 16 x i1> %either, splat (i1 true)
  %r = and <vscale x 16 x i1> %none, %p
  ret <vscale x 16 x i1> %r
}
