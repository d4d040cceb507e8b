// The product of two matrices.
func.func @kernel(%a: memref<512x512xf32>, %b: memref<512x512xf32>, %c: memref<512x512xf32>) attributes {no_inline} {
  affine.for %i = 0 to 512 {
    affine.for %j = 0 to 512 {
      affine.for %k = 0 to 512 {
        %x = affine.load %a[%i, %k] : memref<512x512xf32>
        %y = affine.load %b[%k, %j] : memref<512x512xf32>
        %z = affine.load %c[%i, %j] : memref<512x512xf32>
        %product = arith.mulf %x, %y : f32
        %sum = arith.addf %z, %product : f32
        affine.store %sum, %c[%i, %j] : memref<512x512xf32>
      }
    }
  }
  return
}

func.func private @rtclock() -> f64

// It prints the seconds that the kernel takes.
func.func @main() {
  %one = arith.constant 1.0 : f32
  %a = memref.alloc() {alignment = 64} : memref<512x512xf32>
  linalg.fill ins(%one : f32) outs(%a : memref<512x512xf32>)
  %b = memref.alloc() {alignment = 64} : memref<512x512xf32>
  linalg.fill ins(%one : f32) outs(%b : memref<512x512xf32>)
  %c = memref.alloc() {alignment = 64} : memref<512x512xf32>
  linalg.fill ins(%one : f32) outs(%c : memref<512x512xf32>)
  %start = call @rtclock() : () -> f64
  call @kernel(%a, %b, %c) : (memref<512x512xf32>, memref<512x512xf32>, memref<512x512xf32>) -> ()
  %end = call @rtclock() : () -> f64
  %seconds = arith.subf %end, %start : f64
  vector.print %seconds : f64
  return
}
