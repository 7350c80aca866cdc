package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"bowhead/internal/memory"
)

const (
	defaultHub = "https://huggingface.co"
	// stallTimeout ends a download that has stopped moving.
	stallTimeout = time.Minute
)

// Pull downloads what is missing or damaged of the model from hub, or from Hugging Face if that is
// empty. It goes on where an earlier try stopped. progress gets the bytes on disk, out of Bytes.
func (l Listed) Pull(ctx context.Context, models, hub string, progress func(int64)) error {
	folder := l.folder(models)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return fmt.Errorf("make a folder for the model; BOWHEAD_MODELS can name another: %w", err)
	}
	lock := flock.New(filepath.Join(folder, ".lock"))
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return fmt.Errorf("wait for another download of the model: %w", err)
	}
	defer lock.Close()
	var done int64
	for _, f := range l.files {
		url := strings.Join([]string{strings.TrimRight(cmp.Or(hub, defaultHub), "/"), l.Repository(), "resolve", l.revision, f.name}, "/")
		if err := f.pull(ctx, url, filepath.Join(folder, f.name), func(size int64) { progress(done + size) }); err != nil {
			return err
		}
		done += f.size
		progress(done)
	}
	return nil
}

func (f file) isAt(path string) bool {
	sum, err := checksum(path)
	return err == nil && sum == f.sha256
}

func (f file) pull(ctx context.Context, url, path string, progress func(int64)) error {
	if f.isAt(path) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	part := path + ".part"
	for {
		resumed, err := f.download(ctx, url, part, progress)
		if err != nil {
			return memory.Errorf(memory.Unavailable, "download %s: %w; run `bowhead model pull` again to go on, or name a mirror in HF_ENDPOINT", f.name, err)
		}
		if f.isAt(part) {
			return os.Rename(part, path)
		}
		if err := os.Remove(part); err != nil {
			return err
		}
		// What an earlier try left may have been at fault.
		if !resumed {
			return memory.Errorf(memory.Damaged, "the download of %s does not match its checksum, and was thrown away; try again, or name another mirror in HF_ENDPOINT", f.name)
		}
	}
}

// download completes the file at part, and reports whether some of it was there before.
func (f file) download(ctx context.Context, url, part string, progress func(int64)) (resumed bool, _ error) {
	var have int64
	if info, err := os.Stat(part); err == nil {
		have = info.Size()
	}
	if have >= f.size {
		return true, nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("nothing came for a minute")) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false, err
	}
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false, errors.Unwrap(err)
	}
	defer response.Body.Close()
	mode := os.O_APPEND
	if response.StatusCode == http.StatusOK {
		have, mode = 0, os.O_TRUNC
	} else if response.StatusCode != http.StatusPartialContent {
		return false, fmt.Errorf("%s answered %d %s", request.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	resumed = have > 0
	out, err := os.OpenFile(part, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if err != nil {
		return false, err
	}
	for err == nil && have < f.size {
		var copied int64
		copied, err = io.CopyN(out, response.Body, min(f.size-have, 64<<10))
		have += copied
		stall.Reset(stallTimeout)
		progress(have)
	}
	if errors.Is(err, io.EOF) {
		// The server has sent all that it has, and the checksum will refuse it.
		err = nil
	}
	return resumed, errors.Join(err, out.Close())
}
