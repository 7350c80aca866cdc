// Package remote is the engine's Service through a team server.
//
// It removes secrets before anything is sent or queued. A write that the server does not take
// waits on disk with a receipt, by which the server does it once however often it is sent.
package remote

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/queue"
	"bowhead/internal/settings"
)

const (
	// DefaultWait leaves a hook room to start, queue its turn and end within a second.
	DefaultWait = 800 * time.Millisecond
	// personWait is how long someone at a terminal waits for a silent server.
	personWait = 6 * time.Second
	// longestCall bounds a request to a server that is alive but does not answer it.
	longestCall = 100 * time.Second
	// rest is how long prompts and turns leave a silent server alone, and how often a queue is tried again.
	rest = 5 * time.Second
	// shortQueue is the most writes that an agent waits for.
	shortQueue = 8
	// promptRetry is how soon a prompt tries again when the queue has used up the token's rate. The queue waits a second.
	promptRetry = 100 * time.Millisecond
)

// Config says whom a client speaks for.
type Config struct {
	Login
	// Home holds the queue.
	Home     string
	Settings *settings.File
	// Resident is true in a process that stays, which then sends the queue by itself.
	Resident bool
	// Delegate, unless nil, gets another process to Deliver a queue that this one went ahead of.
	Delegate func() error
}

// Client is safe for concurrent use, and many processes may share one home.
type Client struct {
	config Config
	http   *http.Client
	queue  queue.Folder
	// delivering lets one goroutine send the queue at a time.
	delivering chan struct{}
	// silentAt is when the server last let a prompt or a turn wait in vain.
	silentAt atomic.Pointer[time.Time]

	// backlog is true once a call has found a long queue.
	backlog atomic.Bool

	stop    context.CancelFunc
	workers sync.WaitGroup
}

var _ engine.Service = (*Client)(nil)

// New returns a client. It asks nothing of the server yet.
func New(ctx context.Context, config Config) *Client {
	c := &Client{config: config, queue: queue.Of(config.Home, config.URL, config.User), delivering: make(chan struct{}, 1)}
	c.http = &http.Client{
		Transport: http.DefaultTransport.(*http.Transport).Clone(),
		// Notes go to the server that the user named, and to no other.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	if config.Resident {
		c.workers.Go(func() { c.keepDelivering(ctx) })
	}
	return c
}

// Close ends the background work. What is queued stays on disk.
func (c *Client) Close() error {
	c.stop()
	c.workers.Wait()
	c.http.CloseIdleConnections()
	if c.backlog.Load() && c.config.Delegate != nil {
		return c.config.Delegate()
	}
	return nil
}

// request is one call, ready to leave the machine.
type request struct {
	operation string
	caller    engine.Caller
	body      any
}

// call sends what is queued, so that writes keep their order and a read finds them, and then r.
// Only a person waits for a long queue.
func (c *Client) call(ctx context.Context, r request, result any) error {
	if r.operation == "Context" || r.operation == "Capture" {
		return c.callBriefly(ctx, r, result)
	}
	if r.caller.Writer.IsModel() {
		ctx, done := c.whileAlive(ctx, c.wait())
		defer done()
		return c.sendSoon(ctx, r, result)
	}
	patience := c.wait()
	if r.caller.Session == "" {
		patience = max(patience, personWait)
	}
	ctx, done := c.whileAlive(ctx, patience)
	defer done()
	if err := c.deliver(ctx); err != nil {
		return err
	}
	return c.send(ctx, r, result)
}

// sendSoon lets a short queue go first. A read goes ahead of a long one, and a write has to wait behind it.
func (c *Client) sendSoon(ctx context.Context, r request, result any) error {
	waiting, err := c.queue.Names(queue.Waiting)
	if err != nil {
		return err
	}
	isWrite := r.caller.Receipt != ""
	switch {
	case len(waiting) > shortQueue:
		c.backlog.Store(true)
		if isWrite {
			return memory.Errorf(memory.Unavailable, "%d writes wait to be sent first; see `bowhead queue`", len(waiting))
		}
	case isWrite:
		if err := c.deliver(ctx); err != nil {
			return err
		}
	default:
		first, cancel := context.WithTimeout(ctx, c.wait()/2)
		defer cancel()
		// What is not sent by then stays in the queue, and the read itself shows whether the server is there.
		_ = c.deliver(first)
	}
	return c.send(ctx, r, result)
}

func (c *Client) wait() time.Duration {
	return cmp.Or(time.Duration(c.config.WaitMs)*time.Millisecond, DefaultWait)
}

// callBriefly is call for what holds up a turn, and so cannot wait for a slow server either.
func (c *Client) callBriefly(ctx context.Context, r request, result any) error {
	if at := c.silentAt.Load(); at != nil && time.Since(*at) < rest {
		return c.away(errSilent)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.wait(), errSilent)
	defer cancel()
	err := c.sendSoon(ctx, r, result)
	if errors.Is(err, errSilent) {
		c.silentAt.Store(new(time.Now()))
	}
	return err
}

var errSilent = errors.New("it does not answer")

// whileAlive returns a context that ends when the server has given no sign of life for so long.
// Asking after its health tells a server that is busy with a long request from one that hangs.
func (c *Client) whileAlive(ctx context.Context, patience time.Duration) (context.Context, func()) {
	ctx, expire := context.WithTimeoutCause(ctx, longestCall, errSilent)
	ctx, cancel := context.WithCancelCause(ctx)
	silence := time.AfterFunc(patience, func() { cancel(errSilent) })
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(patience / 4):
			}
			if c.answers(ctx) {
				silence.Reset(patience)
			}
		}
	}()
	return ctx, func() {
		silence.Stop()
		expire()
	}
}

func (c *Client) answers(ctx context.Context) bool {
	probe, err := http.NewRequestWithContext(ctx, http.MethodGet, c.config.URL+"/healthz", nil)
	if err != nil {
		return false
	}
	resp, err := c.http.Do(probe)
	if err != nil {
		return false
	}
	resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}

func (c *Client) send(ctx context.Context, r request, result any) error {
	req, err := api.NewRequest(ctx, c.config.URL, r.operation, r.caller, r.body)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+c.config.Token)
	resp, err := c.http.Do(req) //nolint:bodyclose // ReadResponse closes it.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// The whole error quotes the URL, whose query may hold a tag.
		return c.away(cmp.Or(context.Cause(ctx), failed.Err))
	}
	c.silentAt.Store(nil)
	// An upload or a long queue can outrun the token's rate limit.
	if seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After")); resp.StatusCode == http.StatusTooManyRequests && seconds == 1 {
		pause := time.Second
		if r.operation == "Context" {
			pause = promptRetry
		}
		select {
		case <-time.After(pause):
			resp.Body.Close()
			return c.send(ctx, r, result)
		case <-ctx.Done():
		}
	}
	return api.ReadResponse(resp, result)
}

func (c *Client) away(cause error) error {
	return memory.Errorf(memory.Unavailable, "the server %s is away (%w); try again later, and see `bowhead queue` for writes that wait", c.config.URL, cause)
}
