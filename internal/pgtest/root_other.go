//go:build !unix

package pgtest

import "os/exec"

// On Windows, pg_ctl and initdb give up an administrator's rights by themselves.

func dropRoot(*exec.Cmd) {}

func handOver(...string) error { return nil }
