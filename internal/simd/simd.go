// Package simd holds the few loops that decide how fast text is embedded and vectors are
// searched. Each has a plain Go twin, which defines its result and serves other processors.
//
// The exported functions check every bound; the assembly checks none.
package simd

// isa names a set of kernels.
type isa string

const plain isa = "plain Go"

// Name returns the instruction set in use on this processor.
func Name() string { return string(best()) }
