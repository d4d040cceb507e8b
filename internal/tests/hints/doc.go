// Package hints tests each hint that proposes text by following it: it plants
// mistakes, makes the edits that the diagnostics propose, and asks mlir-opt.
package hints
