; RUN: %opt -passes=svefold-loops,svefold-loops -S %s 2>%t.err | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning <%t.err
target triple = "aarch64-unknown-linux-gnu"

; CHECK-LABEL: @inherits(
; CHECK:       label %svefold.body, {{.*}}!llvm.loop [[BODY:![0-9]+]]
; CHECK:       label %loop, {{.*}}!llvm.loop [[TAIL:![0-9]+]]
; CHECK-NOT:   !llvm.loop
define void @inherits(ptr %p, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pg = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 %i, i64 %n)
  %at = getelementptr i32, ptr %p, i64 %i
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> splat (i32 1), ptr align 4 %at, <vscale x 4 x i1> %pg)
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl i64 %vscale, 2
  %next = add i64 %i, %lanes
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @followups(
; CHECK:       label %svefold.body, {{.*}}!llvm.loop [[GIVEN_BODY:![0-9]+]]
; CHECK:       label %loop, {{.*}}!llvm.loop [[GIVEN_TAIL:![0-9]+]]
; CHECK-NOT:   !llvm.loop
define void @followups(ptr %p, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pg = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 %i, i64 %n)
  %at = getelementptr i32, ptr %p, i64 %i
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> splat (i32 1), ptr align 4 %at, <vscale x 4 x i1> %pg)
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl i64 %vscale, 2
  %next = add i64 %i, %lanes
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}

; CHECK-LABEL: @disabled(
; CHECK-NOT:   svefold
define void @disabled(ptr %p, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pg = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 %i, i64 %n)
  %at = getelementptr i32, ptr %p, i64 %i
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> splat (i32 1), ptr align 4 %at, <vscale x 4 x i1> %pg)
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl i64 %vscale, 2
  %next = add i64 %i, %lanes
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; CHECK-LABEL: @only_forced(
; CHECK-NOT:   svefold
define void @only_forced(ptr %p, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pg = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 %i, i64 %n)
  %at = getelementptr i32, ptr %p, i64 %i
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> splat (i32 1), ptr align 4 %at, <vscale x 4 x i1> %pg)
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl i64 %vscale, 2
  %next = add i64 %i, %lanes
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !3
exit:
  ret void
}

; WARNING:     warning: {{.*}} loop not split as requested: its exit does not follow from a counter
; CHECK-LABEL: @impossible(
; CHECK-NOT:   svefold
; CHECK:       !llvm.loop [[FAILED:![0-9]+]]
define void @impossible(ptr %p, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pg = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 0, i64 %n)
  %at = getelementptr i32, ptr %p, i64 %i
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> splat (i32 1), ptr align 4 %at, <vscale x 4 x i1> %pg)
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl i64 %vscale, 2
  %next = add i64 %i, %lanes
  %more = load i1, ptr %p
  br i1 %more, label %loop, label %exit, !llvm.loop !4
exit:
  ret void
}

attributes #0 = { vscale_range(1,16) "target-features"="+sve" }

; CHECK-DAG: [[OTHER:![0-9]+]] = !{!"other"}
; CHECK-DAG: [[IS_BODY:![0-9]+]] = !{!"llvm.loop.svefold.body"}
; CHECK-DAG: [[IS_TAIL:![0-9]+]] = !{!"llvm.loop.svefold.tail"}
; CHECK-DAG: [[ROLLED:![0-9]+]] = !{!"llvm.loop.unroll.disable"}
; CHECK-DAG: [[SHORT:![0-9]+]] = !{!"llvm.loop.unroll.runtime.disable"}
; CHECK-DAG: [[FOR_ALL:![0-9]+]] = !{!"for.all"}
; CHECK-DAG: [[FOR_BODY:![0-9]+]] = !{!"for.body"}
; CHECK-DAG: [[FOR_TAIL:![0-9]+]] = !{!"for.tail"}
; CHECK-DAG: [[BODY]] = distinct !{[[BODY]], [[OTHER]], [[IS_BODY]], [[ROLLED]]}
; CHECK-DAG: [[TAIL]] = distinct !{[[TAIL]], [[OTHER]], [[IS_TAIL]], [[SHORT]]}
; CHECK-DAG: [[GIVEN_BODY]] = distinct !{[[GIVEN_BODY]], [[FOR_ALL]], [[FOR_BODY]], [[IS_BODY]]}
; CHECK-DAG: [[GIVEN_TAIL]] = distinct !{[[GIVEN_TAIL]], [[FOR_ALL]], [[FOR_TAIL]], [[IS_TAIL]]}
; CHECK-DAG: [[FAILED]] = distinct !{[[FAILED]], [[OTHER]]}
!0 = distinct !{!0, !10}
!1 = distinct !{!1, !10, !11, !13, !14, !15, !16}
!2 = distinct !{!2, !12}
!3 = distinct !{!3, !13}
!4 = distinct !{!4, !10, !11}
!10 = !{!"other"}
!11 = !{!"llvm.loop.svefold.split.enable", i1 true}
!12 = !{!"llvm.loop.svefold.split.enable", i1 false}
!13 = !{!"llvm.loop.disable_nonforced"}
!14 = !{!"llvm.loop.svefold.split.followup_all", !{!"for.all"}}
!15 = !{!"llvm.loop.svefold.split.followup_body", !{!"for.body"}}
!16 = !{!"llvm.loop.svefold.split.followup_tail", !{!"for.tail"}}
