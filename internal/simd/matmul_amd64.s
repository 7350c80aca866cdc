#include "go_asm.h"
#include "textflag.h"

// SI: input row 0, R8: its stride, R9: three strides, BX: panel row, CX: rows of the panel left,
// DI: output row, R10: its stride, DX: bias, R11: where to prefetch, R12: its step.
#define ARGUMENTS \
	MOVQ tile_in(AX), SI; \
	MOVQ tile_inStride(AX), R8; \
	LEAQ (R8)(R8*2), R9; \
	MOVQ tile_panel(AX), BX; \
	MOVQ tile_depth(AX), CX; \
	MOVQ tile_out(AX), DI; \
	MOVQ tile_outStride(AX), R10; \
	MOVQ tile_bias(AX), DX; \
	MOVQ tile_ahead(AX), R11; \
	MOVQ tile_aheadStep(AX), R12

// Each row of the output has two registers of sums: one in each half of the panel.
#define START(a, b) VMOVUPS (DX), a; VMOVUPS 64(DX), b
#define STORE(a, b) VMOVUPS a, (DI); VMOVUPS b, 64(DI); ADDQ R10, DI

#define LOAD_FLOAT32(a, b) VMOVUPS (BX), a; VMOVUPS 64(BX), b; ADDQ $128, BX
#define NEXT PREFETCHT1 (R11); ADDQ R12, R11; ADDQ $4, SI; DECQ CX

// AVX2. Y12 and Y13: weights, Y15: the mask of a word's high half.
#define ROW(input, a, b) VBROADCASTSS input, Y14; VFMADD231PS Y14, Y12, a; VFMADD231PS Y14, Y13, b
#define ROWS ROW((SI), Y0, Y1); ROW((SI)(R8*1), Y2, Y3); ROW((SI)(R8*2), Y4, Y5); ROW((SI)(R9*1), Y6, Y7)

// func halfTile(t *tile)
TEXT ·halfTile(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	START(Y0, Y1); START(Y2, Y3); START(Y4, Y5); START(Y6, Y7)
	VPCMPEQD Y15, Y15, Y15
	VPSLLD   $16, Y15, Y15
	CMPB     tile_narrow(AX), $0
	JNE      narrow

	PCALIGN $32
full:
	LOAD_FLOAT32(Y12, Y13)
	ROWS
	NEXT
	JNZ full
	JMP store

	PCALIGN $32
narrow:
	VMOVDQU (BX), Y13
	VPSLLD  $16, Y13, Y12
	VPAND   Y15, Y13, Y13
	ADDQ    $64, BX
	ROWS
	NEXT
	JNZ     narrow

store:
	STORE(Y0, Y1); STORE(Y2, Y3); STORE(Y4, Y5); STORE(Y6, Y7)
	VZEROUPPER
	RET

// AVX-512. Z28 and Z29: weights, Z31: the mask of a word's high half, R13: input row 4.
#define WIDE_MASK MOVL $0xffff0000, R13; VPBROADCASTD R13, Z31
#define WIDE_LOAD_BFLOAT16 VMOVDQU32 (BX), Z29; VPSLLD $16, Z29, Z28; VPANDD Z31, Z29, Z29; ADDQ $64, BX
#define WIDE_ROW(input, a, b) VBROADCASTSS input, Z30; VFMADD231PS Z30, Z28, a; VFMADD231PS Z30, Z29, b
#define WIDE_UPPER_ROWS \
	WIDE_ROW((SI), Z0, Z1); WIDE_ROW((SI)(R8*1), Z2, Z3); \
	WIDE_ROW((SI)(R8*2), Z4, Z5); WIDE_ROW((SI)(R9*1), Z6, Z7)
#define WIDE_LOWER_ROWS \
	WIDE_ROW((R13), Z8, Z9); WIDE_ROW((R13)(R8*1), Z10, Z11); \
	WIDE_ROW((R13)(R8*2), Z12, Z13); WIDE_ROW((R13)(R9*1), Z14, Z15); \
	ADDQ $4, R13

// func wideTile4(t *tile)
TEXT ·wideTile4(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	WIDE_MASK
	START(Z0, Z1); START(Z2, Z3); START(Z4, Z5); START(Z6, Z7)
	CMPB tile_narrow(AX), $0
	JNE  narrow

	PCALIGN $32
full:
	LOAD_FLOAT32(Z28, Z29)
	WIDE_UPPER_ROWS
	NEXT
	JNZ full
	JMP store

	PCALIGN $32
narrow:
	WIDE_LOAD_BFLOAT16
	WIDE_UPPER_ROWS
	NEXT
	JNZ narrow

store:
	STORE(Z0, Z1); STORE(Z2, Z3); STORE(Z4, Z5); STORE(Z6, Z7)
	VZEROUPPER
	RET

// func wideTile8(t *tile)
TEXT ·wideTile8(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	WIDE_MASK
	LEAQ (SI)(R8*4), R13
	START(Z0, Z1); START(Z2, Z3); START(Z4, Z5); START(Z6, Z7)
	START(Z8, Z9); START(Z10, Z11); START(Z12, Z13); START(Z14, Z15)
	CMPB tile_narrow(AX), $0
	JNE  narrow

	PCALIGN $32
full:
	LOAD_FLOAT32(Z28, Z29)
	WIDE_UPPER_ROWS
	WIDE_LOWER_ROWS
	NEXT
	JNZ full
	JMP store

	PCALIGN $32
narrow:
	WIDE_LOAD_BFLOAT16
	WIDE_UPPER_ROWS
	WIDE_LOWER_ROWS
	NEXT
	JNZ narrow

store:
	STORE(Z0, Z1); STORE(Z2, Z3); STORE(Z4, Z5); STORE(Z6, Z7)
	STORE(Z8, Z9); STORE(Z10, Z11); STORE(Z12, Z13); STORE(Z14, Z15)
	VZEROUPPER
	RET
