package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"bowhead/internal/memory"
)

const echoCall = `{"jsonrpc":"2.0","id":7,"method":"echo","params":{"text":"你好"}}`

func testMethods() map[string]method {
	echo := typed(func(_ context.Context, p struct{ Text string }) (any, error) { return p.Text, nil })
	return map[string]method{
		"echo": inOrder(echo),
		"off": typed(func(context.Context, struct{}) (any, error) {
			return nil, memory.Errorf(memory.Off, "memory is off")
		}),
		"slow": typed(func(ctx context.Context, p struct{ Seconds int }) (any, error) {
			select {
			case <-time.After(time.Duration(p.Seconds) * time.Second):
				return "done", nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}),
	}
}

func exchange(t *testing.T, methods map[string]method, input string) []response {
	t.Helper()
	var out bytes.Buffer
	if err := serve(t.Context(), strings.NewReader(input), &out, methods); err != nil {
		t.Fatal(err)
	}
	return decodeResponses(t, out.Bytes())
}

func decodeResponses(t *testing.T, output []byte) []response {
	t.Helper()
	var responses []response
	for line := range bytes.Lines(output) {
		var r response
		if err := json.Unmarshal(line, &r); err != nil || r.Version != "2.0" || (r.Error == nil) == (r.Result == nil) {
			t.Fatalf("not a response: %q (%v)", line, err)
		}
		responses = append(responses, r)
	}
	return responses
}

func TestABadRequestIsRefusedAndTheNextIsAnswered(t *testing.T) {
	for name, test := range map[string]struct {
		line string
		code int
		kind memory.Code
	}{
		"not JSON":       {`{"jsonrpc":`, codeParse, memory.Invalid},
		"deeply nested":  {strings.Repeat("[", 100_000), codeParse, memory.Invalid},
		"a batch":        {"[" + echoCall + "]", codeInvalidRequest, memory.Invalid},
		"no version":     {`{"id":1,"method":"echo"}`, codeInvalidRequest, memory.Invalid},
		"unknown method": {`{"jsonrpc":"2.0","id":1,"method":"fly"}`, codeNoMethod, memory.Invalid},
		"wrong type":     {`{"jsonrpc":"2.0","id":1,"method":"echo","params":{"text":1}}`, codeInvalidParams, memory.Invalid},
		"too large":      {strings.Repeat("x", memory.MaxRequest+1), codeInvalidRequest, memory.TooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			got := exchange(t, testMethods(), test.line+"\n\r\n"+echoCall)
			if len(got) != 2 || got[0].Error == nil || string(got[1].Result) != `"你好"` {
				t.Fatalf("got %+v", got)
			}
			if got[0].Error.Code != test.code || got[0].Error.Data.Code != test.kind {
				t.Errorf("got %+v, want %d and %s", got[0].Error, test.code, test.kind)
			}
		})
	}
}

func TestAFailureKeepsItsCode(t *testing.T) {
	got := exchange(t, testMethods(), `{"jsonrpc":"2.0","id":"a","method":"off"}`)
	if string(got[0].ID) != `"a"` || got[0].Error.Data.Code != memory.Off || got[0].Error.Message != "memory is off" {
		t.Errorf("got id %s and %+v", got[0].ID, got[0].Error)
	}
}

func TestSlowCallsNeverBlockTheReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := `{"jsonrpc":"2.0","id":1,"method":"slow","params":{"seconds":1}}` + "\n"
		got := exchange(t, testMethods(), strings.Repeat(slow, maxOpenCalls+1)+echoCall)
		if len(got) != maxOpenCalls+2 {
			t.Fatalf("got %d responses: calls open at the end of input must finish", len(got))
		}
		if got[0].Error == nil || got[0].Error.Data.Code != memory.Unavailable || string(got[1].ID) != "7" {
			t.Errorf("want a refusal and then the echo, got %+v", got[:2])
		}
	})
}

func TestAStuckCallDoesNotOutliveTheHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		stuck := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"slow","params":{"seconds":3600}}`)
		if err := serve(t.Context(), stuck, io.Discard, testMethods()); err != nil || time.Since(start) != exitGrace {
			t.Errorf("returned %v after %s on the test's clock", err, time.Since(start))
		}
	})
}

func FuzzReadLineAgreesWithSplitting(f *testing.F) {
	f.Add("a\r\n\n" + strings.Repeat("b", 40) + "\n" + strings.Repeat("c", 41) + "\n" + strings.Repeat("d", 32))
	f.Fuzz(func(t *testing.T, input string) {
		const limit = 40
		r := bufio.NewReaderSize(strings.NewReader(input), 16)
		for want := range strings.Lines(input) {
			if text, ended := strings.CutSuffix(want, "\n"); ended {
				want = strings.TrimSuffix(text, "\r")
			}
			got, err := readLine(r, limit)
			if len(want) > limit && errors.Is(err, memory.TooLarge) {
				continue
			}
			if err != nil || string(got) != want || len(got) > limit {
				t.Fatalf("got %q, %v; want %q", got, err, want)
			}
		}
		if _, err := readLine(r, limit); !errors.Is(err, io.EOF) {
			t.Fatalf("got %v at the end", err)
		}
	})
}

func FuzzAnyInputLeavesTheConnectionUsable(f *testing.F) {
	for _, seed := range []string{echoCall, `{"jsonrpc":"2.0","method":"echo"}`, `{"jsonrpc":"2.0","id":{"a":[]},"method":"x"}`, "null", "\xff\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		got := exchange(t, map[string]method{"echo": testMethods()["echo"]}, input+"\n"+echoCall)
		if last := got[len(got)-1]; string(last.Result) != `"你好"` {
			t.Fatalf("the last response is %+v", last)
		}
	})
}
