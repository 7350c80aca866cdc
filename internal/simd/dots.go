package simd

// dotsStep is the number of components that the DotsInt8 kernels take at a time.
const dotsStep = 16

// DotsInt8 sets out[i] to the dot product of query and the i-th vector of rows,
// which holds len(out) vectors of len(query) components.
func DotsInt8(query, rows []int8, out []int32) { dotsInt8(best(), query, rows, out) }

func dotsInt8(set isa, query, rows []int8, out []int32) {
	size := len(query)
	if len(rows) < size*len(out) {
		panic("simd: too few rows")
	}
	done := size - size%dotsStep
	if set == plain || done == 0 || len(out) == 0 {
		done = 0
		clear(out)
	} else {
		dotsKernel(&query[0], &rows[0], done, size, &out[0], len(out))
	}
	if done == size {
		return
	}
	for i := range out {
		out[i] += dotPlain(query[done:], rows[i*size+done:(i+1)*size])
	}
}

func dotPlain(a, b []int8) int32 {
	var sum int32
	for i, value := range a {
		sum += int32(value) * int32(b[i])
	}
	return sum
}
