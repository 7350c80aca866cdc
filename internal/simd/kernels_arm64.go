package simd

// Every 64-bit ARM processor has NEON.
func best() isa { return "NEON" }

func tileRows(isa) int { return minTileRows }

func runTile(_ isa, t *tile, _ int) { runHalves(t) }
