; Something for each kind of pass: memory to promote, loops to hoist from, unswitch,
; unroll and vectorise, a switch, a redundant load, calls to inline, and dead globals.
target triple = "x86_64-unknown-linux-gnu"

@table = internal constant [4 x i32] [i32 1, i32 2, i32 3, i32 5]
@unused = internal global i32 7
@total = global i32 0

declare void @sink(i32)

define internal i32 @square(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  %r = mul i32 %v, %v
  ret i32 %r
}

define internal i32 @never(i32 %x) {
  ret i32 %x
}

define i32 @choose(i32 %k, ptr %p, i1 %c) {
entry:
  br i1 %c, label %early, label %join
early:
  %a = load i32, ptr %p
  store i32 %a, ptr @total
  br label %join
join:
  %b = load i32, ptr %p
  switch i32 %k, label %other [ i32 0, label %zero
                                i32 1, label %one
                                i32 2, label %two ]
zero:
  br label %done
one:
  br label %done
two:
  br label %done
other:
  br label %done
done:
  %w = phi i32 [ 11, %zero ], [ 17, %one ], [ 4, %two ], [ 0, %other ]
  %s = call i32 @square(i32 %w)
  %t = add i32 %s, 0
  %u = add i32 %t, %b
  ret i32 %u
}

define void @scale(ptr noalias %out, ptr noalias %in, i32 %n, i32 %f, i1 %loud) !prof !0 {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %g = mul i32 %f, 3
  %from = getelementptr i32, ptr %in, i32 %i
  %x = load i32, ptr %from
  %y = mul i32 %x, %g
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %y, ptr %to
  br i1 %loud, label %report, label %latch
report:
  call void @sink(i32 %y)
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}

define i32 @sum() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %add, %loop ]
  %at = getelementptr [4 x i32], ptr @table, i32 0, i32 %i
  %x = load i32, ptr %at
  %add = add i32 %acc, %x
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %add
}

!0 = !{!"function_entry_count", i64 100}
