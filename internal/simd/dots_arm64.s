#include "textflag.h"
#include "neon_arm64.h"

// func dotsKernel(query, rows *int8, size, stride int, out *int32, count int)
TEXT ·dotsKernel(SB), NOSPLIT, $0-48
	MOVD query+0(FP), R0
	MOVD rows+8(FP), R1
	MOVD size+16(FP), R2
	MOVD stride+24(FP), R3
	MOVD out+32(FP), R4
	MOVD count+40(FP), R5

row:
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16
	MOVD R0, R6
	MOVD R1, R7
	MOVD R2, R8

step:
	VLD1.P 16(R6), [V2.B16]
	VLD1.P 16(R7), [V3.B16]
	SMULL_LOW(2, 3, 4)
	SMULL_HIGH(2, 3, 5)
	SADALP(4, 0)
	SADALP(5, 1)
	SUB    $16, R8
	CBNZ   R8, step

	VADD   V1.S4, V0.S4, V0.S4
	VADDV  V0.S4, V0
	VMOV   V0.S[0], R6
	MOVW.P R6, 4(R4)
	ADD    R3, R1
	SUB    $1, R5
	CBNZ   R5, row
	RET
