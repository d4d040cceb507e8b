// The convolution of an image with a filter.
func.func @kernel(%image: memref<528x528xf32>, %filter: memref<16x16xf32>, %out: memref<512x512xf32>) attributes {no_inline} {
  affine.for %i = 0 to 512 {
    affine.for %j = 0 to 512 {
      affine.for %u = 0 to 16 {
        affine.for %v = 0 to 16 {
          %x = affine.load %image[%i + %u, %j + %v] : memref<528x528xf32>
          %y = affine.load %filter[%u, %v] : memref<16x16xf32>
          %z = affine.load %out[%i, %j] : memref<512x512xf32>
          %product = arith.mulf %x, %y : f32
          %sum = arith.addf %z, %product : f32
          affine.store %sum, %out[%i, %j] : memref<512x512xf32>
        }
      }
    }
  }
  return
}

func.func private @rtclock() -> f64

// It prints the seconds that the kernel takes.
func.func @main() {
  %one = arith.constant 1.0 : f32
  %image = memref.alloc() {alignment = 64} : memref<528x528xf32>
  linalg.fill ins(%one : f32) outs(%image : memref<528x528xf32>)
  %filter = memref.alloc() {alignment = 64} : memref<16x16xf32>
  linalg.fill ins(%one : f32) outs(%filter : memref<16x16xf32>)
  %out = memref.alloc() {alignment = 64} : memref<512x512xf32>
  linalg.fill ins(%one : f32) outs(%out : memref<512x512xf32>)
  %start = call @rtclock() : () -> f64
  call @kernel(%image, %filter, %out) : (memref<528x528xf32>, memref<16x16xf32>, memref<512x512xf32>) -> ()
  %end = call @rtclock() : () -> f64
  %seconds = arith.subf %end, %start : f64
  vector.print %seconds : f64
  return
}
