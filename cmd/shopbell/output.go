package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/goccy/go-json/v2"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// secrets finds what a library's or the parser's message may have quoted.
var secrets = regexp.MustCompile(`(://[^:/\s]*:).*(@)|(?i:(password=))[^&\s"]+|(whsec_)[\w+/=]{8,}` +
	`|(argument [^:/\s]+:)[^/].*(@)|(anchor )'.*'`)

func oneSafeLine(message string) string {
	return printable(secrets.ReplaceAllString(strings.Join(strings.Fields(message), " "), "$1$3$4$5$7***$2$6"))
}

// printable keeps users' text from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func printJSON(to io.Writer, value any) error {
	line, err := json.Marshal(value, json.Deterministic(true))
	if err == nil {
		_, err = to.Write(append(line, '\n'))
	}
	return err
}

// progress is a bar on a terminal, and nothing anywhere else.
type progress struct {
	bar     *progressbar.ProgressBar
	started time.Time
}

func newProgress(doing string) *progress {
	return &progress{started: time.Now(), bar: progressbar.NewOptions64(1,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription(doing), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
		progressbar.OptionSetItsString("events"), progressbar.OptionThrottle(100*time.Millisecond))}
}

// A bar that cannot be drawn is no reason to stop.
func (p *progress) set(done, total int64) {
	p.bar.ChangeMax64(total + 1) // indexes remain after the last event
	_ = p.bar.Set64(done)
}

func (p *progress) clear() { _ = p.bar.Clear() }

func (p *progress) summary(events int64) string {
	took := time.Since(p.started)
	return fmt.Sprintf("%s events in %s (%s events/s)", humanize.Comma(events), took.Round(time.Millisecond), humanize.Comma(int64(float64(events)/took.Seconds())))
}
