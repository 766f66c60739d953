//go:build servers

package e2e_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/goccy/go-json/v2"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
)

// tab is a page in a Chromium of its own, used as a person would: by what it says.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// openTab fails its test on any exception, policy violation or missing file. A refusal by the API is none of those.
func openTab(t *testing.T, url string) *tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	// chromedp leaves the sandbox on unless we are root.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("accept-lang", "en-US"), chromedp.Flag("hide-scrollbars", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	b := &tab{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 800))

	var listening sync.WaitGroup
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			refusal := m.Source == "network" && (strings.Contains(m.URL, "/v1/") || strings.Contains(m.URL, "/api/"))
			if (m.IsException() || m.Type == chromedp.ConsoleError) && !refusal {
				t.Errorf("the browser reports %s (%s)", m, m.URL)
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		listening.Wait()
	})
	b.do(chromedp.Navigate(url))
	return b
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, actions...))
}

// inPage is in scope in every script. An open dialog is all that can be reached.
const inPage = `const scope = document.querySelector("dialog[open]") ?? document;
	const named = (selector, name) => [...scope.querySelectorAll(selector)].findLast((e) => e.checkVisibility() && (e.ariaLabel ?? e.innerText).trim().split("\n")[0] === name);`

// until runs a script, with args as $0, $1 and so on, until it returns something true.
func (b *tab) until(script string, args ...any) (result any) {
	b.t.Helper()
	values, err := json.Marshal(args)
	require.NoError(b.t, err)
	testkit.Await(b.t, fmt.Sprintf("%.90s %s", script, values), func() (bool, any) {
		result, err = chromedp.Run(b.ctx, chromedp.Evaluate[any](fmt.Sprintf("(($0, $1) => { %s %s })(...%s) || false", inPage, script, values)))
		if err == nil && result != false {
			return true, nil
		}
		text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText")) // for the failure's message alone
		return false, fmt.Sprint(err, "\n", text)
	})
	return result
}

// sees waits for each text, however the white space in it falls.
func (b *tab) sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(`return document.body.innerText.replace(/\s+/g, " ").includes($0)`, text)
	}
}

// press clicks, with the mouse, the last control that has this name.
func (b *tab) press(name string) {
	b.t.Helper()
	at := b.until(`const e = named("a, button:enabled:not([aria-busy]), summary, summary code, summary strong, label.check", $0);
		e?.scrollIntoView({block: "center"});
		const box = e?.getClientRects()[0];
		return box && [box.x + box.width / 2, box.y + box.height / 2]`, name).([]any)
	b.do(chromedp.MouseClickXY(at[0].(float64), at[1].(float64)))
}

// fill takes labels, each followed by what to type or, in a list, to choose.
func (b *tab) fill(pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if b.until(`const e = named("label", $0)?.control;
			if (!e) return false;
			e.focus();
			if (e.options) e.value = [...e.options].find((option) => option.text === $1).value;
			else if (e.type === "datetime-local") e.value = $1;
			else return e.select(), "type";
			return e.dispatchEvent(new Event("change", {bubbles: true}))`, pairs[i], pairs[i+1]) == "type" {
			_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: pairs[i+1]})
			require.NoError(b.t, err)
		}
	}
}

// ask goes through a dialog: its button, its fields, and its confirmation.
func (b *tab) ask(name string, pairs ...string) {
	b.t.Helper()
	b.press(name)
	b.until(`return scope !== document`)
	b.fill(pairs...)
	b.confirm(name)
}

func (b *tab) confirm(name string) {
	b.t.Helper()
	b.press(name)
	b.until(`return scope.ariaLabel !== $0`, name)
}

func (b *tab) attach(content string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "file.csv")
	require.NoError(b.t, os.WriteFile(path, []byte(content), 0o600))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

// shoot saves a screenshot if SHOPBELL_TEST_SCREENSHOTS names a folder for it.
func (b *tab) shoot(name string) {
	b.t.Helper()
	if dir := os.Getenv("SHOPBELL_TEST_SCREENSHOTS"); dir != "" {
		image, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+".png"), image, 0o600))
	}
}

// openConsole signs in to a server's console.
func openConsole(t *testing.T, url, key string) *tab {
	t.Helper()
	b := openTab(t, url)
	b.fill("API key", key)
	b.press("Sign in")
	b.sees("New sale")
	return b
}

// visit shows a screen of the console, and waits until it has loaded.
func (b *tab) visit(screen string) {
	b.t.Helper()
	b.until(`history.pushState(null, "", "#/" + $0); return dispatchEvent(new Event("hashchange"))`, screen)
	b.until(`return !document.querySelector(".loading")`)
}
