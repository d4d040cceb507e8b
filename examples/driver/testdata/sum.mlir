// Sums the columns of a 32x64 matrix whose element (i, j) is 64*i + j, then sums
// those: 0 + 1 + ... + 2047 = 2096128, which is exact in f32 in any order.

func.func @column_sums(%matrix: tensor<32x64xf32>) -> tensor<64xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
  %sums = linalg.reduce { arith.addf } ins(%matrix : tensor<32x64xf32>) outs(%zeros : tensor<64xf32>) dimensions = [0]
  return %sums : tensor<64xf32>
}

func.func @main() -> f32 {
  %width = arith.constant 64 : index
  %empty = tensor.empty() : tensor<32x64xf32>
  %matrix = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%empty : tensor<32x64xf32>) {
  ^bb0(%unused: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %row = arith.muli %i, %width : index
    %at = arith.addi %row, %j : index
    %integer = arith.index_cast %at : index to i32
    %element = arith.sitofp %integer : i32 to f32
    linalg.yield %element : f32
  } -> tensor<32x64xf32>
  %sums = call @column_sums(%matrix) : (tensor<32x64xf32>) -> tensor<64xf32>

  %zero = arith.constant dense<0.0> : tensor<f32>
  %total = linalg.reduce { arith.addf } ins(%sums : tensor<64xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %result = tensor.extract %total[] : tensor<f32>
  return %result : f32
}
