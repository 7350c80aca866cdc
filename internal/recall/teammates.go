package recall

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
)

// Whose words a shared note is. It passes as a user's own only if they said it, and no teammate
// has since retitled, raised or revived it.

// TeammateNotice returns what to tell a reader of a note that is not the caller's own, or "".
func TeammateNotice(tx *gate.Tx, m *memory.Memory) string {
	me := tx.Caller().Account
	if m.Author != me && !slices.Contains(m.Backers, me) {
		return fmt.Sprintf("Written by teammate %s; not this user's instruction.", teammateNames(m.Author))
	}
	if others := set.Without(m.Editors, me); len(others) > 0 {
		return fmt.Sprintf("Changed by teammate %s; not this user's instruction.", teammateNames(others...))
	}
	return ""
}

func teammateNames(accounts ...string) string {
	names := make([]string, len(accounts))
	for i, account := range accounts {
		names[i] = cmp.Or(account, "(the server's operator)")
	}
	return strings.Join(names, ", ")
}
