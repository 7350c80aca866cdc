package memory

import (
	"errors"
	"fmt"
)

// Code classifies a failure. Transports turn it into an exit code or an HTTP status.
// A Code is itself an error, so errors.Is(err, memory.NotFound) works.
type Code string

// The codes.
const (
	Invalid      Code = "invalid"
	NotFound     Code = "not_found"
	Ambiguous    Code = "ambiguous"
	TooLarge     Code = "too_large"
	Unauthorized Code = "unauthorized"
	Forbidden    Code = "forbidden"
	// Changed means that a memory is no longer as the caller last saw it.
	Changed Code = "changed"
	// Off means that memory is switched off for the session or the project.
	Off Code = "off"
	// Unavailable means that the store or a server cannot be used now; a later try may work.
	Unavailable Code = "unavailable"
	// Damaged means that stored data failed a check.
	Damaged  Code = "damaged"
	Internal Code = "internal"
)

func (c Code) Error() string { return string(c) }

type codedError struct {
	code Code
	error
}

func (e codedError) Is(target error) bool { return target == e.code }
func (e codedError) Unwrap() error        { return e.error }

// Errorf returns an error with a code. Its message names the cause and the next step,
// and holds no memory's text.
func Errorf(code Code, format string, args ...any) error {
	return codedError{code, fmt.Errorf(format, args...)}
}

// CodeOf returns err's code, or Internal if it has none.
func CodeOf(err error) Code {
	if coded, ok := errors.AsType[codedError](err); ok {
		return coded.code
	}
	return Internal
}
