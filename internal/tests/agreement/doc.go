// Package agreement holds only tests. They compare pipeopt with the real mlir-opt
// and opt, on a corpus of public pipelines, on recorded cases and on generated ones.
package agreement
