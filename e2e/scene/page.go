package scene

import (
	"regexp"
	"strings"
)

var (
	pageAddress = regexp.MustCompile(`^(http\S+)\r\n`)
	pairingLink = regexp.MustCompile(`open (http\S+#pair=\S+)\r\n`)
)

// Page is the phone page, and the terminal at which its devices are paired.
type Page struct {
	Desk *Terminal
	// URL ends with a slash.
	URL string
}

// Page runs a command that serves the page, such as "web", on a free port.
func (s *Scene) Page(args ...string) *Page {
	s.tb.Helper()
	p := &Page{Desk: s.Terminal(nil, append(append([]string{"agenttui"}, args...), "--listen", "127.0.0.1:0")...)}
	p.URL = p.wantAfter(0, pageAddress)
	p.wantAfter(0, regexp.MustCompile(`(two minutes|Press Enter)`))
	return p
}

// PairingLink has the desk show a new code, and returns the link in its QR code.
func (p *Page) PairingLink() string {
	p.Desk.scene.tb.Helper()
	before := len(p.Desk.Written())
	p.Desk.Type("\r")
	return p.wantAfter(before, pairingLink)
}

// PairingCode is [Page.PairingLink] for the code alone.
func (p *Page) PairingCode() string {
	p.Desk.scene.tb.Helper()
	_, code, _ := strings.Cut(p.PairingLink(), "#pair=")
	return code
}

// Confirm types a number once the desk has asked about the device with this name.
func (p *Page) Confirm(name, number string) {
	p.Desk.scene.tb.Helper()
	p.wantAfter(0, regexp.MustCompile(`"(`+regexp.QuoteMeta(name)+`)" asks to pair.*\n.*refuse: $`))
	p.Desk.Type(number + "\r")
}

func (p *Page) wantAfter(offset int, pattern *regexp.Regexp) string {
	p.Desk.scene.tb.Helper()
	var match []string
	p.Desk.scene.Eventually(func() error {
		written := p.Desk.Written()[offset:]
		match = pattern.FindStringSubmatch(written)
		return Unless(match != nil, "no %s in %q", pattern, written)
	})
	return match[1]
}
