package web

import (
	"crypto/sha256"
	"maps"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"bowhead/internal/api"
	"bowhead/internal/memory"
)

const (
	// burstSeconds is how many seconds' worth of requests may come at once.
	burstSeconds = 5
	pruneEvery   = time.Minute
)

// limits holds a bucket for each token in use. Only a token that was accepted gets one,
// so strangers cannot fill the table, and one that is over its rate costs the database nothing.
type limits struct {
	// perSecond is no limit when 0.
	perSecond float64

	mu      sync.Mutex
	buckets map[[sha256.Size]byte]*rate.Limiter
	pruned  time.Time
}

// take spends one request of a token that has a bucket, or says when to come back.
func (l *limits) take(w http.ResponseWriter, secret string, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket := l.buckets[sha256.Sum256([]byte(secret))]
	if bucket == nil || bucket.AllowN(now, 1) {
		return nil
	}
	wait := int(math.Ceil((1 - bucket.TokensAt(now)) / l.perSecond))
	w.Header().Set("Retry-After", strconv.Itoa(wait))
	return memory.Errorf(api.CodeRateLimited, "this token may make %g requests a second; try again in %d s", l.perSecond, wait)
}

// track gives an accepted token its bucket, less the request that it came with.
func (l *limits) track(secret string, now time.Time) {
	key := sha256.Sum256([]byte(secret))
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.perSecond == 0 || l.buckets[key] != nil {
		return
	}
	if now.Sub(l.pruned) > pruneEvery {
		// A full bucket is as good as none.
		maps.DeleteFunc(l.buckets, func(_ [sha256.Size]byte, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(b.Burst()) })
		l.pruned = now
	}
	if l.buckets == nil {
		l.buckets = map[[sha256.Size]byte]*rate.Limiter{}
	}
	l.buckets[key] = rate.NewLimiter(rate.Limit(l.perSecond), int(math.Ceil(l.perSecond*burstSeconds)))
	l.buckets[key].AllowN(now, 1)
}
