#include "go_asm.h"
#include "textflag.h"

// Y7 to Y15 hold expConstants, in order. Y15 is 1.
#define CONSTANTS \
	VBROADCASTSS 0(AX), Y7; VBROADCASTSS 4(AX), Y8; VBROADCASTSS 8(AX), Y9; \
	VBROADCASTSS 12(AX), Y10; VBROADCASTSS 16(AX), Y11; VBROADCASTSS 20(AX), Y12; \
	VBROADCASTSS 24(AX), Y13; VBROADCASTSS 28(AX), Y14; VBROADCASTSS 32(AX), Y15

// Y2 = exp(Y0). Y1 is n, which is added to the exponent of the series' result.
#define EXP \
	VMAXPS Y0, Y7, Y0; \
	VMINPS Y0, Y8, Y0; \
	VMULPS Y9, Y0, Y1; \
	VCVTPS2DQ Y1, Y1; \
	VCVTDQ2PS Y1, Y2; \
	VFMADD231PS Y10, Y2, Y0; \
	VMOVAPS Y11, Y2; \
	VFMADD213PS Y12, Y0, Y2; \
	VFMADD213PS Y13, Y0, Y2; \
	VFMADD213PS Y14, Y0, Y2; \
	VFMADD213PS Y15, Y0, Y2; \
	VFMADD213PS Y15, Y0, Y2; \
	VPSLLD $23, Y1, Y1; \
	VPADDD Y1, Y2, Y2

// Combines the lanes of a register, leaving the result in all of them.
#define ACROSS(op, register) \
	VPERM2F128 $1, register, register, Y0; op Y0, register, register; \
	VPERMILPS $0x4e, register, Y0; op Y0, register, register; \
	VPERMILPS $0xb1, register, Y0; op Y0, register, register

// func expKernel(values *float32, count int, constants *[9]float32) float32
TEXT ·expKernel(SB), NOSPLIT, $0-28
	MOVQ    values+0(FP), SI
	MOVQ    count+8(FP), CX
	MOVQ    constants+16(FP), AX
	CONSTANTS
	VMOVUPS (SI), Y3
	XORQ    BX, BX

greatest:
	VMAXPS (SI)(BX*4), Y3, Y3
	ADDQ   $8, BX
	CMPQ   BX, CX
	JLT    greatest
	ACROSS(VMAXPS, Y3)
	VXORPS Y4, Y4, Y4

step:
	VMOVUPS (SI), Y0
	VSUBPS  Y3, Y0, Y0
	EXP
	VMOVUPS Y2, (SI)
	VADDPS  Y2, Y4, Y4
	ADDQ    $32, SI
	SUBQ    $8, CX
	JNZ     step
	ACROSS(VADDPS, Y4)
	VMOVSS  X4, ret+24(FP)
	VZEROUPPER
	RET

// func activateKernel(values *float32, count int, constants *[9]float32, negated *Activation)
TEXT ·activateKernel(SB), NOSPLIT, $0-32
	MOVQ         values+0(FP), SI
	MOVQ         count+8(FP), CX
	MOVQ         constants+16(FP), AX
	MOVQ         negated+24(FP), BX
	CONSTANTS
	VBROADCASTSS Activation_A(BX), Y4
	VBROADCASTSS Activation_B(BX), Y5
	VBROADCASTSS Activation_Limit(BX), Y6

step:
	VMOVUPS      (SI), Y3
	VMULPS       Y3, Y3, Y1
	VMINPS       Y6, Y1, Y1
	VBROADCASTSS Activation_C(BX), Y0
	VFMADD213PS  Y5, Y1, Y0
	VFMADD213PS  Y4, Y1, Y0
	VMULPS       Y3, Y0, Y0
	EXP
	VADDPS       Y15, Y2, Y2
	VDIVPS       Y2, Y3, Y3
	VMOVUPS      Y3, (SI)
	ADDQ         $32, SI
	SUBQ         $8, CX
	JNZ          step
	VZEROUPPER
	RET
