; A rewrite keeps the fast-math flags that all its operations have, and invents none.

; RUN: %opt -S -passes=svefold-combine,svefold-lower %s | FileCheck %s

target triple = "aarch64-linux-gnu"

; CHECK-LABEL: @kept(
; CHECK: = call nnan nsz <vscale x 4 x float> @llvm.aarch64.sve.fsub.
define <vscale x 4 x float> @kept(<vscale x 4 x i1> %pg, <vscale x 4 x float> %x, <vscale x 4 x float> %y) {
  %n = call nnan nsz <vscale x 4 x float> @llvm.aarch64.sve.fneg(<vscale x 4 x float> undef, <vscale x 4 x i1> %pg, <vscale x 4 x float> %y)
  %r = call nnan nsz <vscale x 4 x float> @llvm.aarch64.sve.fadd(<vscale x 4 x i1> %pg, <vscale x 4 x float> %x, <vscale x 4 x float> %n)
  ret <vscale x 4 x float> %r
}

; CHECK-LABEL: @shared(
; CHECK: = call nsz <vscale x 4 x float> @llvm.aarch64.sve.fsub.
define <vscale x 4 x float> @shared(<vscale x 4 x i1> %pg, <vscale x 4 x float> %x, <vscale x 4 x float> %y) {
  %n = call ninf nsz <vscale x 4 x float> @llvm.aarch64.sve.fneg(<vscale x 4 x float> undef, <vscale x 4 x i1> %pg, <vscale x 4 x float> %y)
  %r = call nnan nsz <vscale x 4 x float> @llvm.aarch64.sve.fadd(<vscale x 4 x i1> %pg, <vscale x 4 x float> %x, <vscale x 4 x float> %n)
  ret <vscale x 4 x float> %r
}

; CHECK-LABEL: @lowered(
; CHECK: = fmul ninf arcp <vscale x 4 x float> %x, %y
define <vscale x 4 x float> @lowered(<vscale x 4 x float> %x, <vscale x 4 x float> %y) {
  %r = call ninf arcp <vscale x 4 x float> @llvm.aarch64.sve.fmul.u(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x float> %x, <vscale x 4 x float> %y)
  ret <vscale x 4 x float> %r
}
