package simd

import "math"

// Lanes is the number of values that Exp and Activate take at a time. They accept any length,
// and are quickest on a multiple of it.
const Lanes = 8

// expLimit bounds every exponent, so that no result is infinite or, much slower to
// compute with, subnormal.
const expLimit = 60

// expConstants returns what the kernels need for exp(x) = 2^n * exp(r), where r = x - n*ln 2:
// the bounds, the two factors, and the Taylor series of exp(r) from the fifth power down.
func expConstants() [9]float32 {
	return [9]float32{-expLimit, expLimit, math.Log2E, -math.Ln2, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1}
}

func expPlain(x float32) float32 {
	return float32(math.Exp(float64(min(max(x, -expLimit), expLimit))))
}

// Exp replaces each value by exp(value - the greatest value) and returns their sum:
// a softmax, but for the division.
func Exp(values []float32) float32 { return exp(best(), values) }

func exp(set isa, values []float32) float32 {
	if set != plain && len(values) > 0 && len(values)%Lanes == 0 {
		constants := expConstants()
		return expKernel(&values[0], len(values), &constants)
	}
	greatest := float32(math.Inf(-1))
	for _, value := range values {
		greatest = max(greatest, value)
	}
	var sum float32
	for i, value := range values {
		values[i] = expPlain(value - greatest)
		sum += values[i]
	}
	return sum
}

// Activation is the function x * sigmoid(x * (A + B*s + C*s*s)), where s = min(x*x, Limit).
// One kernel thereby serves both functions that encoders use.
type Activation struct{ A, B, C, Limit float32 }

// SiLU returns the activation x * sigmoid(x).
func SiLU() Activation { return Activation{A: 1} }

// GELU returns the Gaussian error linear unit, to within 0.00003.
func GELU() Activation { return Activation{A: 1.5950158, B: 0.07401129, C: -0.00070303, Limit: 49} }

// Activate applies f to each value.
func Activate(values []float32, f Activation) { activate(best(), values, f) }

func activate(set isa, values []float32, f Activation) {
	if set != plain && len(values) > 0 && len(values)%Lanes == 0 {
		constants := expConstants()
		negated := Activation{-f.A, -f.B, -f.C, f.Limit}
		activateKernel(&values[0], len(values), &constants, &negated)
		return
	}
	for i, x := range values {
		square := min(x*x, f.Limit)
		values[i] = x / (1 + expPlain(-x*(f.A+square*(f.B+square*f.C))))
	}
}
