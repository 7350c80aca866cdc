//go:build !amd64 && !arm64

package simd

const noKernels = "simd: no kernels for this processor"

func best() isa { return plain }

func tileRows(isa) int                                       { panic(noKernels) }
func runTile(isa, *tile, int)                                { panic(noKernels) }
func dotsKernel(_, _ *int8, _, _ int, _ *int32, _ int)       { panic(noKernels) }
func expKernel(*float32, int, *[9]float32) float32           { panic(noKernels) }
func activateKernel(*float32, int, *[9]float32, *Activation) { panic(noKernels) }
