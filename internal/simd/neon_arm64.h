// NEON instructions that Go's assembler lacks. Operands are register numbers, the result last.

#define THREE(opcode, m, n, d) WORD $((opcode) | ((m)<<16) | ((n)<<5) | (d))
#define TWO(opcode, n, d) WORD $((opcode) | ((n)<<5) | (d))

// On four float32: d = n op m.
#define FADD4(m, n, d) THREE(0x4e20d400, m, n, d)
#define FSUB4(m, n, d) THREE(0x4ea0d400, m, n, d)
#define FMUL4(m, n, d) THREE(0x6e20dc00, m, n, d)
#define FDIV4(m, n, d) THREE(0x6e20fc00, m, n, d)
#define FMAX4(m, n, d) THREE(0x4e20f400, m, n, d)
#define FMIN4(m, n, d) THREE(0x4ea0f400, m, n, d)
#define FADD_PAIRS(m, n, d) THREE(0x6e20d400, m, n, d)
#define FMAX_ACROSS(n, d) TWO(0x6e30f800, n, d)
#define ROUND_TO_INT(n, d) TWO(0x4e21a800, n, d)
#define INT_TO_FLOAT(n, d) TWO(0x4e21d800, n, d)

// The int16 products of the low or the high eight int8, and their pairs added to four int32.
#define SMULL_LOW(m, n, d) THREE(0x0e20c000, m, n, d)
#define SMULL_HIGH(m, n, d) THREE(0x4e20c000, m, n, d)
#define SADALP(n, d) TWO(0x4e606800, n, d)
