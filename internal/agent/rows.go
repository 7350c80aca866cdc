package agent

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxRow bounds a row of a transcript. One with a few screenshots has several megabytes.
const MaxRow = 32 << 20

// headRows is how many rows may come before the one that shows whose transcript a file is.
const headRows = 100

// Head yields the first rows of a file of JSON Lines, which may not be kept. It reads MaxRow bytes at
// most, since it is asked about any file that is imported.
func Head(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		left := headRows
		// Reading it whole reports a failure.
		_ = eachRow(io.LimitReader(file, MaxRow), func(row []byte) bool { left--; return yield(row) && left > 0 })
	}
}

// Rows returns the transcript of a file of JSON Lines. Read gets each row, which it may not keep, and
// reports whether it understood it.
func Rows(path, session string, subagent bool, reader func(*Log) (read func(row []byte) bool)) ([]Transcript, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return []Transcript{{Session: session, Subagent: subagent, Size: info.Size(), ChangedAt: info.ModTime(), Read: func(ctx context.Context, log *Log) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		read := reader(log)
		return eachRow(file, func(row []byte) bool {
			if row == nil || !read(row) {
				log.Skipped++
			}
			return ctx.Err() == nil
		})
	}}}, nil
}

// eachRow yields the lines that are not blank until it is told to stop, with nil for one that is over MaxRow.
func eachRow(input io.Reader, yield func(row []byte) bool) error {
	lines := bufio.NewReaderSize(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), 64<<10)
	var row []byte
	for {
		piece, err := lines.ReadSlice('\n')
		if len(row) <= MaxRow {
			row = append(row, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		text := bytes.TrimSpace(row)
		blank := len(text) == 0
		if len(row) > MaxRow {
			text = nil
		}
		if !blank && !yield(text) || err != nil {
			return nil
		}
		row = row[:0]
	}
}
