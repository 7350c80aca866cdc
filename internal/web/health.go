package web

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

const (
	probeOperation = "Probe"
	readyTimeout   = 2 * time.Second
)

func healthy(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, object{"status": "ok"})
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	e, err := s.store(ctx)
	if err == nil {
		err = e.Ping(ctx)
	}
	if err != nil {
		return memory.Errorf(memory.Unavailable, "not ready: %w", err)
	}
	return healthy(w, r)
}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) error {
	e, err := s.store(r.Context())
	if err != nil {
		return err
	}
	load, err := e.Load(r.Context(), engine.Caller{Account: visitOf(r.Context()).token.Account}, engine.None{})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	s.metrics.WritePrometheus(w)
	fmt.Fprintln(w, "bowhead_requests_in_flight", s.inFlight.Load())
	fmt.Fprintln(w, "bowhead_indexes", load.Indexes)
	fmt.Fprintln(w, "bowhead_index_bytes", load.IndexBytes)
	fmt.Fprintln(w, "bowhead_index_evictions_total", load.Evictions)
	fmt.Fprintln(w, "bowhead_log_entries_total", load.LogEntries)
	metrics.WriteProcessMetrics(w)
	return nil
}
