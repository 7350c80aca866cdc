package simd

import "golang.org/x/sys/cpu"

const (
	avx2 isa = "AVX2"
	// avx512 has kernels of its own for MatMul only.
	avx512 isa = "AVX-512"
)

func best() isa {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return plain
	case cpu.X86.HasAVX512F:
		return avx512
	default:
		return avx2
	}
}

func tileRows(set isa) int {
	if set == avx512 {
		return 8
	}
	return minTileRows
}

func runTile(set isa, t *tile, height int) {
	switch {
	case set == avx2:
		runHalves(t)
	case height > minTileRows:
		wideTile8(t)
	default:
		wideTile4(t)
	}
}

//go:noescape
func wideTile8(t *tile)

//go:noescape
func wideTile4(t *tile)
