#next = affine_map<(i) -> (i + 1)>
func.func private @log(f32)
func.func private @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}
func.func @roots(%a: memref<9xf32>) {
  affine.for %i = 0 to 8 {
    %j = affine.apply #next(%i)
    %v = affine.load %a[%j] : memref<9xf32>
    %p = math.sqrt %v : f32
    %q = math.sqrt %v : f32
    %s = arith.mulf %p, %q : f32
    %t = func.call @twice(%s) : (f32) -> f32
    affine.store %t, %a[%i] : memref<9xf32>
  }
  return
}
