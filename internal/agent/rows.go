package agent

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
)

// MaxRow bounds a row of a transcript. One with a few screenshots has several megabytes.
const MaxRow = 32 << 20

// Rows returns the transcript of a file of JSON Lines. Read gets each row, which it may not keep, and
// reports whether it understood it.
func Rows(path, session string, subagent bool, reader func(*Log) (read func(row []byte) bool)) ([]Transcript, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return []Transcript{{Session: session, Subagent: subagent, Size: info.Size(), Read: func(ctx context.Context, log *Log) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		read := reader(log)
		return EachRow(file, func(row []byte) bool {
			if row == nil || !read(row) {
				log.Skipped++
			}
			return ctx.Err() == nil
		})
	}}}, nil
}

// EachRow yields the lines that are not blank until it is told to stop, with nil for one that is over MaxRow.
func EachRow(input io.Reader, yield func(row []byte) bool) error {
	lines := bufio.NewReaderSize(input, 64<<10)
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
		text := bytes.TrimSpace(bytes.TrimPrefix(row, []byte("\uFEFF")))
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
