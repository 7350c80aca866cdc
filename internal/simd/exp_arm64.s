#include "textflag.h"
#include "neon_arm64.h"

// V16 to V24 hold expConstants, in order. V24 is 1.
#define CONSTANTS \
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]; \
	VLD1R (R2), [V24.S4]

// result = constant + x*previous
#define HORNER(constant, x, previous, result) VMOV constant.B16, result.B16; VFMLA x.S4, previous.S4, result.S4

// V2 = exp(V0). V1 is n, which is added to the exponent of the series' result.
#define EXP \
	FMAX4(16, 0, 0); \
	FMIN4(17, 0, 0); \
	FMUL4(18, 0, 1); \
	ROUND_TO_INT(1, 1); \
	INT_TO_FLOAT(1, 2); \
	VFMLA V19.S4, V2.S4, V0.S4; \
	HORNER(V21, V0, V20, V2); \
	HORNER(V22, V0, V2, V3); \
	HORNER(V23, V0, V3, V2); \
	HORNER(V24, V0, V2, V3); \
	HORNER(V24, V0, V3, V2); \
	VSHL $23, V1.S4, V1.S4; \
	VADD V1.S4, V2.S4, V2.S4

// func expKernel(values *float32, count int, constants *[9]float32) float32
TEXT ·expKernel(SB), NOSPLIT, $0-28
	MOVD values+0(FP), R0
	MOVD count+8(FP), R1
	MOVD constants+16(FP), R2
	CONSTANTS
	VLD1 (R0), [V4.S4]
	MOVD R0, R3
	MOVD R1, R4

greatest:
	VLD1.P 16(R3), [V0.S4]
	FMAX4(0, 4, 4)
	SUB    $4, R4
	CBNZ   R4, greatest
	FMAX_ACROSS(4, 4)
	VDUP   V4.S[0], V4.S4
	VEOR   V5.B16, V5.B16, V5.B16

step:
	VLD1   (R0), [V0.S4]
	FSUB4(4, 0, 0)
	EXP
	VST1.P [V2.S4], 16(R0)
	FADD4(2, 5, 5)
	SUB    $4, R1
	CBNZ   R1, step
	FADD_PAIRS(5, 5, 5)
	FADD_PAIRS(5, 5, 5)
	FMOVS  F5, ret+24(FP)
	RET

// func activateKernel(values *float32, count int, constants *[9]float32, negated *Activation)
TEXT ·activateKernel(SB), NOSPLIT, $0-32
	MOVD  values+0(FP), R0
	MOVD  count+8(FP), R1
	MOVD  constants+16(FP), R2
	MOVD  negated+24(FP), R3
	CONSTANTS
	VLD4R (R3), [V25.S4, V26.S4, V27.S4, V28.S4] // A, B, C, Limit

step:
	VLD1   (R0), [V4.S4]
	FMUL4(4, 4, 1)
	FMIN4(28, 1, 1)
	HORNER(V26, V1, V27, V2)
	HORNER(V25, V1, V2, V0)
	FMUL4(4, 0, 0)
	EXP
	FADD4(24, 2, 2)
	FDIV4(2, 4, 4)
	VST1.P [V4.S4], 16(R0)
	SUB    $4, R1
	CBNZ   R1, step
	RET
