package web

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/agenttui/agenttui/e2e/scene"
)

var pictures = flag.String("pictures", "", "save pictures of the page, light and dark, in this `folder`")

// phone is a Chromium of its own, with a touch screen of 390 by 844.
type phone struct {
	t     *testing.T
	scene *scene.Scene
	ctx   context.Context //nolint:containedctx // it is how chromedp names a browser
}

// newPhone fails the test at its end if the page has thrown an error or broken its own content security policy.
func newPhone(t *testing.T, s *scene.Scene) *phone {
	t.Helper()
	home := filepath.Join(s.Dir, "phone")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(scene.Tool(t, "chromium")), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*scene.Patience),
		chromedp.NoInheritEnv, chromedp.Env("HOME="+home, "TMPDIR="+s.Dir, "PATH=/usr/bin:/bin"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p := &phone{t: t, scene: s, ctx: ctx}
	var listening sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		listening.Wait()
	})
	scale := 1.0
	if *pictures != "" {
		scale = 2 // as sharp as a phone, at four times the pixels to draw
	}
	p.do(chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile, chromedp.EmulateTouch, chromedp.EmulateScale(scale)))
	console := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range console {
			if line := fmt.Sprintf("%+v", message); err == nil && !strings.Contains(line, "WebSocket") { // scenarios cut it on purpose
				t.Errorf("the browser's console has: %s", line)
			}
		}
	})
	return p
}

// pairedPhone returns a phone named Pixel that shows the list.
func pairedPhone(t *testing.T, s *scene.Scene, page *scene.Page) *phone {
	t.Helper()
	p := newPhone(t, s).open(page.URL).wantText("Pair this device")
	evaluate[string](p, `localStorage.token = %s`, page.Pair("Pixel"))
	p.do(chromedp.Reload())
	return p.wantText("Needs attention")
}

func (p *phone) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func call[P, R any](p *phone, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	result, err := chromedp.Call(p.ctx, command, params)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// evaluate runs a script in the page. Each %s in it is one of the texts, as a string.
func evaluate[T any](p *phone, script string, texts ...string) T {
	p.t.Helper()
	for _, text := range texts {
		quoted, _ := json.Marshal(text) // a string always encodes
		script = strings.Replace(script, "%s", string(quoted), 1)
	}
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return result
}

func (p *phone) open(url string) *phone {
	p.t.Helper()
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
	return p
}

func (p *phone) text() string { return evaluate[string](p, `document.body.innerText`) }

func (p *phone) wantText(texts ...string) *phone {
	p.t.Helper()
	p.scene.Eventually(func() error {
		shown := p.text()
		return scene.Unless(!slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(shown, text) }), "not all of %q are in:\n%s", texts, shown)
	})
	return p
}

// wantNoText can pass on an old screen, so wait for something new first.
func (p *phone) wantNoText(text string) *phone {
	p.t.Helper()
	p.scene.Eventually(func() error { return scene.Unless(!strings.Contains(p.text(), text), "%q is in:\n%s", text, p.text()) })
	return p
}

// look checks a screen in both colour schemes, and saves it if pictures are wanted.
func (p *phone) look(name string) *phone {
	p.t.Helper()
	for _, scheme := range []string{"dark", "light"} {
		call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		p.checkUsable(name + ", " + scheme)
		if *pictures == "" {
			continue
		}
		picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		if err == nil {
			err = os.WriteFile(filepath.Join(*pictures, name+"-"+scheme+".png"), picture, 0o600)
		}
		if err != nil {
			p.t.Fatal(err)
		}
	}
	return p
}
