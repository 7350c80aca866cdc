package cli

import (
	"time"

	"github.com/schollz/progressbar/v3"
)

// bar shows progress on a terminal, from the first time that there is any.
type bar struct {
	options []progressbar.Option
	shown   *progressbar.ProgressBar
}

func (a *app) newBar(title string, bytes bool) *bar {
	return &bar{options: []progressbar.Option{
		progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetVisibility(onTerminal(a.stderr)),
		progressbar.OptionSetDescription(title), progressbar.OptionShowBytes(bytes), progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100 * time.Millisecond), progressbar.OptionClearOnFinish(),
	}}
}

// A terminal that cannot be written to is no reason to stop the work, so show and end ignore errors.
func (b *bar) show(done, total int64) {
	if b.shown == nil {
		b.shown = progressbar.NewOptions64(total, b.options...)
	} else if b.shown.GetMax64() != total {
		b.shown.ChangeMax64(total)
	}
	_ = b.shown.Set64(done)
}

func (b *bar) end() {
	if b.shown != nil {
		_ = b.shown.Clear()
	}
}
