// Package rpc serves the DSH plugin: JSON-RPC 2.0 over a pair of pipes, one message a line.
//
// The plugin asks and the core answers, never the other way round. Calls run side by side, so the
// plugin awaits one that another depends on. docs/dsh.md lists the methods.
package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"bowhead/internal/memory"
)

const (
	// maxOpenCalls bounds the memory that calls hold. One more is refused rather than queued,
	// since the reader must stay free to answer pings and to notice that the host is gone.
	maxOpenCalls = 64
	// exitGrace is how long open calls may take once the host is gone.
	exitGrace = 3 * time.Second
)

// JSON-RPC's error codes. Bowhead's own code is in the error's data.
const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoMethod       = -32601
	codeInvalidParams  = -32602
	codeFailed         = -32000
)

type request struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
}

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *failure        `json:"error,omitempty"`
}

type failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    struct {
		Code memory.Code `json:"code"`
	} `json:"data"`
}

// A method answers one kind of call.
type method struct {
	call func(ctx context.Context, params json.RawMessage) (any, error)
	// inOrder makes the call finish before the next line is read. It must be quick.
	inOrder bool
}

// typed makes a method of a function whose parameters are a struct.
func typed[Params any](call func(context.Context, Params) (any, error)) method {
	return method{call: func(ctx context.Context, raw json.RawMessage) (any, error) {
		var params Params
		if err := decode(raw, &params); err != nil {
			return nil, err
		}
		return call(ctx, params)
	}}
}

func inOrder(m method) method {
	m.inOrder = true
	return m
}

// decode reads the same parameters into each target. A call may have none.
func decode(params json.RawMessage, targets ...any) error {
	if len(params) == 0 {
		return nil
	}
	for _, target := range targets {
		if err := json.Unmarshal(params, target); err != nil {
			return memory.Errorf(memory.Invalid, "the parameters do not fit the method: %w", err)
		}
	}
	return nil
}

// A connection is one host's stream of calls.
type connection struct {
	methods map[string]method
	slots   chan struct{}
	calls   sync.WaitGroup

	writing sync.Mutex
	out     io.Writer
}

// serve answers calls until in ends, as it does when the host exits or is killed.
func serve(ctx context.Context, in io.Reader, out io.Writer, methods map[string]method) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := &connection{methods: methods, slots: make(chan struct{}, maxOpenCalls), out: out}
	defer c.awaitCalls()

	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := readLine(lines, memory.MaxRequest)
		switch {
		case errors.Is(err, memory.TooLarge):
			c.refuse(nil, codeInvalidRequest, err)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("read from the host: %w", err)
		case len(bytes.TrimSpace(line)) > 0:
			c.dispatch(ctx, line)
		}
	}
}

// readLine returns the next line. One over the limit is read to its end without being kept.
func readLine(r *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	size := 0
	for {
		part, more, err := r.ReadLine()
		if err != nil && size == 0 {
			return nil, err
		}
		size += len(part)
		if size <= limit {
			line = append(line, part...)
		}
		if more {
			continue
		}
		if size > limit {
			return nil, memory.Errorf(memory.TooLarge, "the request is larger than %d MiB; send less at once", limit>>20)
		}
		return line, nil
	}
}

func (c *connection) dispatch(ctx context.Context, line []byte) {
	var req request
	err := json.Unmarshal(line, &req)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		c.refuse(nil, codeParse, memory.Errorf(memory.Invalid, "the line is not JSON; send one JSON-RPC request a line"))
		return
	}
	if err != nil || req.Version != "2.0" || req.Method == "" {
		c.refuse(req.ID, codeInvalidRequest, memory.Errorf(memory.Invalid, `a request is an object with "jsonrpc": "2.0" and a "method"`))
		return
	}
	if req.ID == nil {
		return // A notification gets no answer, and the protocol has none.
	}
	m, known := c.methods[req.Method]
	if !known {
		c.refuse(req.ID, codeNoMethod, memory.Errorf(memory.Invalid, `this core has no method %.40q; update Bowhead and run "bowhead setup dsh"`, req.Method))
		return
	}
	if m.inOrder {
		c.answer(ctx, m, req)
		return
	}
	select {
	case c.slots <- struct{}{}:
		c.calls.Go(func() {
			defer func() { <-c.slots }()
			c.answer(ctx, m, req)
		})
	default:
		c.refuse(req.ID, codeFailed, memory.Errorf(memory.Unavailable, "the core is busy with %d calls; try again", maxOpenCalls))
	}
}

func (c *connection) answer(ctx context.Context, m method, req request) {
	value, err := m.call(ctx, req.Params)
	var result json.RawMessage
	if err == nil {
		result, err = json.Marshal(value)
	}
	switch {
	case err == nil:
		c.write(response{ID: req.ID, Result: result})
	case errors.Is(err, memory.Invalid):
		c.refuse(req.ID, codeInvalidParams, err)
	default:
		c.refuse(req.ID, codeFailed, err)
	}
}

func (c *connection) refuse(id json.RawMessage, code int, err error) {
	f := &failure{Code: code, Message: err.Error()}
	f.Data.Code = memory.CodeOf(err)
	c.write(response{ID: id, Error: f})
}

func (c *connection) write(r response) {
	r.Version = "2.0"
	c.writing.Lock()
	defer c.writing.Unlock()
	// This fails only when the host is gone, which the reader finds out too.
	_ = json.NewEncoder(c.out).Encode(r)
}

// awaitCalls lets the last writes of a host that is gone finish, but does not let a stuck call
// keep the process alive.
func (c *connection) awaitCalls() {
	done := make(chan struct{})
	go func() {
		c.calls.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(exitGrace):
	}
}
