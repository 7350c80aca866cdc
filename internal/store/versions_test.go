package store_test

import (
	"math/rand/v2"
	"strconv"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Notes are superseded, reinstated and deleted at random, and the answer is held to a plain walk.
func theLatestVersionIsOneStepAway(d database) {
	s, random := d.open(), rand.New(rand.NewPCG(1, 2))
	notes := map[string]*memory.Memory{}
	var ids []string
	last := func(id string) string {
		for notes[id] != nil && notes[id].SupersededBy != "" {
			id = notes[id].SupersededBy
		}
		if notes[id] == nil {
			return ""
		}
		return id
	}
	d.write(s, func(tx *store.Tx) error {
		for step := range 120 {
			fresh := note(strconv.Itoa(step))
			notes[fresh.ID], ids = fresh, append(ids, fresh.ID)
			m, other := notes[ids[random.IntN(len(ids))]], ids[random.IntN(len(ids))]
			switch roll := random.IntN(10); {
			case m == nil || m == fresh:
			case roll == 0:
				delete(notes, m.ID)
				must(d, tx.Delete(m, store.Act{At: noon, Action: store.ActionErase}))
			default:
				m.SupersededBy = fresh.ID
				if roll == 1 {
					m.SupersededBy = ""
				} else if roll < 5 && notes[other] != nil && other != fresh.ID {
					m.SupersededBy = ""
					if last(other) != m.ID {
						m.SupersededBy = other
					}
				}
				must(d, save(tx, m))
			}
			must(d, save(tx, fresh))
			for _, id := range ids[max(len(ids)-12, 0):] {
				if notes[id] != nil && notes[id].SupersededBy != "" {
					latest, err := tx.LatestVersion(id)
					must(d, err)
					want(d, latest, last(id))
				}
			}
		}
		for id, m := range notes {
			if m.SupersededBy != "" {
				latest, err := tx.LatestVersion(id)
				must(d, err)
				want(d, latest, last(id))
			}
		}
		return nil
	})
}
