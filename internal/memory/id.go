package memory

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"time"
)

const (
	// idAlphabet is Crockford's base 32, whose order is also the order of its bytes.
	idAlphabet   = "0123456789abcdefghjkmnpqrstvwxyz"
	idTimeDigits = 9
	idLength     = 20
)

// NewID returns a random id that sorts by time, to the millisecond.
func NewID(at time.Time) string { return DerivedID(at, rand.Text()) }

// VersionID is the id of a note's earlier wording. Every store gives it the same one, so that their histories merge.
func VersionID(note string, statedAt time.Time) string {
	return DerivedID(statedAt, "version", note)
}

// DerivedID returns the id that these parts always get at this time, so that capturing or
// importing the same thing again finds what is already there.
func DerivedID(at time.Time, parts ...string) string {
	var id [idLength]byte
	ms := max(at.UnixMilli(), 0)
	for i := idTimeDigits - 1; i >= 0; i-- {
		id[i] = idAlphabet[ms%32]
		ms /= 32
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	for i := idTimeDigits; i < idLength; i++ {
		id[i] = idAlphabet[sum[i]%32]
	}
	return string(id[:])
}
