; Calls become generic IR only where that is exact and compiles as well.
; RUN: %opt -passes=svefold-lower -S %s | FileCheck %s
; RUN: %opt -passes='svefold-lower<none>' -S %s | FileCheck %s --check-prefix=NONE

target triple = "aarch64-unknown-linux-gnu"

; CHECK-LABEL: @add_x(
; CHECK-NEXT: add <vscale x 4 x i32> %x, %y
; NONE: llvm.aarch64.sve.add.u
define <vscale x 4 x i32> @add_x(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.add.u(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  ret <vscale x 4 x i32> %r
}

; CHECK-LABEL: @add_m(
; CHECK-NEXT: llvm.aarch64.sve.add.nxv4i32
define <vscale x 4 x i32> @add_m(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.add(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  ret <vscale x 4 x i32> %r
}

; CHECK-LABEL: @mul_needs_predicate_before_sve2(
; CHECK-NEXT: llvm.aarch64.sve.mul.u
define <vscale x 4 x i32> @mul_needs_predicate_before_sve2(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x) "target-features"="+sve" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.mul.u(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %x)
  ret <vscale x 4 x i32> %r
}

; CHECK-LABEL: @mul_sve2(
; CHECK-NEXT: = mul <vscale x 4 x i32> %x, %x
define <vscale x 4 x i32> @mul_sve2(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x) "target-features"="+sve,+sve2" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.mul.u(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %x)
  ret <vscale x 4 x i32> %r
}

; CHECK-LABEL: @flags_are_copied(
; CHECK-NEXT: fmul nsz <vscale x 4 x float> %x, %x
define <vscale x 4 x float> @flags_are_copied(<vscale x 4 x i1> %p, <vscale x 4 x float> %x) {
  %r = call nsz <vscale x 4 x float> @llvm.aarch64.sve.fmul.u(<vscale x 4 x i1> %p, <vscale x 4 x float> %x, <vscale x 4 x float> %x)
  ret <vscale x 4 x float> %r
}

; CHECK-LABEL: @strict(
; CHECK-NEXT: llvm.aarch64.sve.fmul.u
define <vscale x 4 x float> @strict(<vscale x 4 x i1> %p, <vscale x 4 x float> %x) strictfp {
  %r = call <vscale x 4 x float> @llvm.aarch64.sve.fmul.u(<vscale x 4 x i1> %p, <vscale x 4 x float> %x, <vscale x 4 x float> %x) strictfp
  ret <vscale x 4 x float> %r
}

; CHECK-LABEL: @flushing(
; CHECK-NEXT: llvm.aarch64.sve.fmul.u
define <vscale x 4 x float> @flushing(<vscale x 4 x i1> %p, <vscale x 4 x float> %x) "denormal-fp-math"="preserve-sign" {
  %r = call <vscale x 4 x float> @llvm.aarch64.sve.fmul.u(<vscale x 4 x i1> %p, <vscale x 4 x float> %x, <vscale x 4 x float> %x)
  ret <vscale x 4 x float> %r
}

; CHECK-LABEL: @divisor_may_be_zero(
; CHECK-NEXT: llvm.aarch64.sve.udiv.u
define <vscale x 4 x i32> @divisor_may_be_zero(<vscale x 4 x i32> %x, <vscale x 4 x i32> %y) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.udiv.u(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  ret <vscale x 4 x i32> %r
}

; CHECK-LABEL: @divisor_is_odd(
; CHECK: = udiv <vscale x 4 x i32> %x, %odd
define <vscale x 4 x i32> @divisor_is_odd(<vscale x 4 x i32> %x, <vscale x 4 x i32> %y) {
  %odd = or <vscale x 4 x i32> %y, splat (i32 1)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.udiv.u(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %x, <vscale x 4 x i32> %odd)
  ret <vscale x 4 x i32> %r
}

; CHECK-LABEL: @shifts(
; CHECK-NEXT: = lshr <vscale x 4 x i32> %x, splat (i32 31)
; CHECK-NEXT: llvm.aarch64.sve.lsr.u
define <vscale x 4 x i32> @shifts(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y) {
  %a = call <vscale x 4 x i32> @llvm.aarch64.sve.lsr.u(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> splat (i32 31))
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.lsr.u(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %a, <vscale x 4 x i32> %y)
  ret <vscale x 4 x i32> %r
}
