//go:build amd64 || arm64

package simd

import "unsafe"

// dotsKernel takes the first size components, a multiple of dotsStep, of count rows.
//
//go:noescape
func dotsKernel(query, rows *int8, size, stride int, out *int32, count int)

//go:noescape
func expKernel(values *float32, count int, constants *[9]float32) float32

//go:noescape
func activateKernel(values *float32, count int, constants *[9]float32, negated *Activation)

// halfTile computes four rows of the panel's columns 0 to 7 and 16 to 23.
//
//go:noescape
func halfTile(t *tile)

// runHalves computes a tile on processors whose registers hold only half of it.
func runHalves(t *tile) {
	const eightColumns = 32 // bytes; as many for eight words of BFloat16
	halfTile(t)
	second := *t
	second.panel = unsafe.Add(t.panel, eightColumns)
	second.bias = unsafe.Add(t.bias, eightColumns)
	second.out = unsafe.Add(t.out, eightColumns)
	halfTile(&second)
}
