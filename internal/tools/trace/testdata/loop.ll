define i32 @f(i32 %n, ptr %p) {
entry:
  %s = alloca i32
  store i32 0, ptr %s
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %k = load i32, ptr %p
  %t = load i32, ptr %s
  %u = add i32 %t, %k
  store i32 %u, ptr %s
  %j = add i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %loop, label %end
end:
  %r = load i32, ptr %s
  ret i32 %r
}
