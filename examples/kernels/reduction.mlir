// The sums over the first two dimensions of an array.
func.func @kernel(%a: memref<64x256x1024xf32>, %sums: memref<1024xf32>) attributes {no_inline} {
  affine.for %k = 0 to 1024 {
    affine.for %i = 0 to 64 {
      affine.for %j = 0 to 256 {
        %x = affine.load %a[%i, %j, %k] : memref<64x256x1024xf32>
        %z = affine.load %sums[%k] : memref<1024xf32>
        %sum = arith.addf %z, %x : f32
        affine.store %sum, %sums[%k] : memref<1024xf32>
      }
    }
  }
  return
}

func.func private @rtclock() -> f64

// It prints the seconds that the kernel takes.
func.func @main() {
  %one = arith.constant 1.0 : f32
  %a = memref.alloc() {alignment = 64} : memref<64x256x1024xf32>
  linalg.fill ins(%one : f32) outs(%a : memref<64x256x1024xf32>)
  %sums = memref.alloc() {alignment = 64} : memref<1024xf32>
  linalg.fill ins(%one : f32) outs(%sums : memref<1024xf32>)
  %start = call @rtclock() : () -> f64
  call @kernel(%a, %sums) : (memref<64x256x1024xf32>, memref<1024xf32>) -> ()
  %end = call @rtclock() : () -> f64
  %seconds = arith.subf %end, %start : f64
  vector.print %seconds : f64
  return
}
