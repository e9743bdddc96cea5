; RUN: %opt -passes=svefold-finish-loops -S %s | FileCheck %s
target triple = "aarch64-unknown-linux-gnu"

; CHECK-LABEL: @running_value_last(
; CHECK:       [[REST:%.*]] = sub <vscale x 4 x i32> %x, %product
; CHECK-NEXT:  sub <vscale x 4 x i32> %sum, [[REST]]
define <vscale x 4 x i32> @running_value_last(ptr %p, <vscale x 4 x i32> %first) {
entry:
  br label %loop
loop:
  %sum = phi <vscale x 4 x i32> [ %first, %entry ], [ %next, %loop ]
  %x = load volatile <vscale x 4 x i32>, ptr %p
  %y = load volatile <vscale x 4 x i32>, ptr %p
  %product = mul <vscale x 4 x i32> %x, %y
  %part = sub nsw <vscale x 4 x i32> %sum, %x
  %next = add nsw <vscale x 4 x i32> %part, %product
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret <vscale x 4 x i32> %next
}

; CHECK-LABEL: @only_multiply_adds(
; CHECK:       %part = add <vscale x 4 x i32> %sum, %a
define <vscale x 4 x i32> @only_multiply_adds(ptr %p, <vscale x 4 x i32> %first) {
entry:
  br label %loop
loop:
  %sum = phi <vscale x 4 x i32> [ %first, %entry ], [ %next, %loop ]
  %x = load volatile <vscale x 4 x i32>, ptr %p
  %y = load volatile <vscale x 4 x i32>, ptr %p
  %a = mul <vscale x 4 x i32> %x, %y
  %b = mul <vscale x 4 x i32> %x, %x
  %part = add <vscale x 4 x i32> %sum, %a
  %next = add <vscale x 4 x i32> %part, %b
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret <vscale x 4 x i32> %next
}

; CHECK-LABEL: @ordered_floats(
; CHECK:       %part = fadd <vscale x 4 x float> %sum, %x
define <vscale x 4 x float> @ordered_floats(ptr %p, <vscale x 4 x float> %first) {
entry:
  br label %loop
loop:
  %sum = phi <vscale x 4 x float> [ %first, %entry ], [ %next, %loop ]
  %x = load volatile <vscale x 4 x float>, ptr %p
  %y = load volatile <vscale x 4 x float>, ptr %p
  %part = fadd <vscale x 4 x float> %sum, %x
  %next = fadd reassoc nsz <vscale x 4 x float> %part, %y
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret <vscale x 4 x float> %next
}

; CHECK-LABEL: @reassociable_floats(
; CHECK:       [[REST:%.*]] = fadd reassoc nsz <vscale x 4 x float> %x, %y
; CHECK-NEXT:  fadd reassoc nsz <vscale x 4 x float> %sum, [[REST]]
define <vscale x 4 x float> @reassociable_floats(ptr %p, <vscale x 4 x float> %first) {
entry:
  br label %loop
loop:
  %sum = phi <vscale x 4 x float> [ %first, %entry ], [ %next, %loop ]
  %x = load volatile <vscale x 4 x float>, ptr %p
  %y = load volatile <vscale x 4 x float>, ptr %p
  %part = fadd fast <vscale x 4 x float> %sum, %x
  %next = fadd reassoc nsz <vscale x 4 x float> %part, %y
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret <vscale x 4 x float> %next
}
