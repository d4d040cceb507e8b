// A schedule for sum.mlir: swaps the two loops of the reduction in @column_sums.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match attributes {sym_name = "column_sums"} in %root : (!transform.any_op) -> !transform.any_op
    %reduce = transform.structured.match ops{["linalg.reduce"]} in %function : (!transform.any_op) -> !transform.any_op
    %loops = transform.structured.generalize %reduce : (!transform.any_op) -> !transform.any_op
    %swapped = transform.structured.interchange %loops iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
