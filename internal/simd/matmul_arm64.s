#include "go_asm.h"
#include "textflag.h"

// R1 to R4: the input rows, R5: panel row, R6: rows of the panel left, R7: output row,
// R8: its stride, R9: bias, R10: where to prefetch, R11: its step.
// V16 to V19: weights, V24: the mask of a word's high half.

// Each row of the output has four registers of sums: two in each half of the panel.
#define START(a, b, c, d) VLD1 (R9), [a.S4, b.S4]; VLD1 (R12), [c.S4, d.S4]
#define STORE(a, b, c, d) VST1 [a.S4, b.S4], (R7); ADD $64, R7, R12; VST1 [c.S4, d.S4], (R12); ADD R8, R7

#define ROW(input, x, a, b, c, d) \
	VLD1R.P 4(input), [x.S4]; \
	VFMLA V16.S4, x.S4, a.S4; VFMLA V17.S4, x.S4, b.S4; \
	VFMLA V18.S4, x.S4, c.S4; VFMLA V19.S4, x.S4, d.S4

#define ROWS \
	ROW(R1, V20, V0, V1, V2, V3); ROW(R2, V21, V4, V5, V6, V7); \
	ROW(R3, V22, V8, V9, V10, V11); ROW(R4, V23, V12, V13, V14, V15)

#define NEXT PRFM (R10), PLDL2KEEP; ADD R11, R10; SUB $1, R6

// func halfTile(t *tile)
TEXT ·halfTile(SB), NOSPLIT, $0-8
	MOVD  t+0(FP), R0
	MOVD  tile_in(R0), R1
	MOVD  tile_inStride(R0), R12
	ADD   R12, R1, R2
	ADD   R12, R2, R3
	ADD   R12, R3, R4
	MOVD  tile_panel(R0), R5
	MOVD  tile_depth(R0), R6
	MOVD  tile_out(R0), R7
	MOVD  tile_outStride(R0), R8
	MOVD  tile_bias(R0), R9
	MOVD  tile_ahead(R0), R10
	MOVD  tile_aheadStep(R0), R11
	ADD   $64, R9, R12
	START(V0, V1, V2, V3); START(V4, V5, V6, V7); START(V8, V9, V10, V11); START(V12, V13, V14, V15)
	MOVD  $0xffff0000, R12
	VDUP  R12, V24.S4
	MOVD  $64, R13
	MOVBU tile_narrow(R0), R12
	CBNZ  R12, narrow

full:
	VLD1.P (R5)(R13), [V16.S4, V17.S4]
	VLD1.P (R5)(R13), [V18.S4, V19.S4]
	ROWS
	NEXT
	CBNZ   R6, full
	B      store

narrow:
	VLD1.P (R5)(R13), [V18.S4, V19.S4]
	VSHL   $16, V18.S4, V16.S4
	VSHL   $16, V19.S4, V17.S4
	VAND   V24.B16, V18.B16, V18.B16
	VAND   V24.B16, V19.B16, V19.B16
	ROWS
	NEXT
	CBNZ   R6, narrow

store:
	STORE(V0, V1, V2, V3); STORE(V4, V5, V6, V7); STORE(V8, V9, V10, V11); STORE(V12, V13, V14, V15)
	RET
