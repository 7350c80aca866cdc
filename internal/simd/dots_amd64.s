#include "textflag.h"

// func dotsKernel(query, rows *int8, size, stride int, out *int32, count int)
TEXT ·dotsKernel(SB), NOSPLIT, $0-48
	MOVQ query+0(FP), SI
	MOVQ rows+8(FP), BX
	MOVQ size+16(FP), R8
	MOVQ stride+24(FP), R9
	MOVQ out+32(FP), DI
	MOVQ count+40(FP), CX

row:
	VPXOR Y0, Y0, Y0
	XORQ  AX, AX

	PCALIGN $32
step:
	PREFETCHT0 2048(BX)(AX*1)
	VPMOVSXBW  (SI)(AX*1), Y1
	VPMOVSXBW  (BX)(AX*1), Y2
	VPMADDWD   Y1, Y2, Y1
	VPADDD     Y1, Y0, Y0
	ADDQ       $16, AX
	CMPQ       AX, R8
	JLT        step

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $4, DI
	ADDQ         R9, BX
	DECQ         CX
	JNZ          row
	VZEROUPPER
	RET
