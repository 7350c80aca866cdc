package web

import (
	"crypto/tls"
	"sync"
	"time"

	"bowhead/internal/memory"
)

const rereadEvery = time.Minute

// TLSConfig returns a configuration that reads its two PEM files again every minute, so that a renewal needs no restart.
func TLSConfig(certFile, keyFile string) (*tls.Config, error) {
	current, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, memory.Errorf(memory.Invalid, "give --tls-cert and --tls-key a certificate and its key as PEM files: %w", err)
	}
	var mu sync.Mutex
	read := time.Now()
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(read) > rereadEvery {
			read = time.Now()
			// In the middle of a renewal the two files do not match, and the old pair serves on.
			if renewed, err := tls.LoadX509KeyPair(certFile, keyFile); err == nil {
				current = renewed
			}
		}
		return new(current), nil
	}}, nil
}
