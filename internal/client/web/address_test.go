package web

import (
	"strings"
	"testing"
)

func TestAnAddressIsAsABrowserWritesItOrIsRefused(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ listen, tunnel, want string }{
		{DefaultListen, "", "http://127.0.0.1:7417/"},
		{"localhost:80", "", "http://127.0.0.1/"},
		{"[::1]:9000", "", "http://[::1]:9000/"},
		{DefaultListen, " HTTPS://Desk.Example:443// ", "https://desk.example/"},
		{DefaultListen, "https://desk.example:8443", "https://desk.example:8443/"},
		{DefaultListen, "http://localhost:9000", "http://localhost:9000/"},
		{":7417", "", "loopback"},
		{"0.0.0.0:7417", "", "loopback"},
		{"192.0.2.1:7417", "", "loopback"},
		{"desk.example:7417", "", "loopback"},
		{"127.0.0.1", "", "and a port"},
		{DefaultListen, "desk.example", "such as https://"},
		{DefaultListen, "javascript:alert(1)", "such as https://"},
		{DefaultListen, "https://desk.example/agents", "only the host and port"},
		{DefaultListen, "https://me:hush@desk.example", "only the host and port"},
		{DefaultListen, "https://büro.example", "ASCII"},
	} {
		address, err := ParseAddress(test.listen, test.tunnel)
		if isURL := strings.HasPrefix(test.want, "http"); isURL && (err != nil || address.URL() != test.want) || !isURL && (err == nil || !strings.Contains(err.Error(), test.want)) {
			t.Errorf("%q and %q gave %s and %v, want %s", test.listen, test.tunnel, address.URL(), err, test.want)
		}
	}
}

func TestPlainHTTPBeyondThisMachineGetsAWarning(t *testing.T) {
	t.Parallel()
	for tunnel, want := range map[string]bool{"http://desk.example": true, "https://desk.example": false, "http://localhost:9000": false, "http://[::1]:9000": false, "": false} {
		if address, _ := ParseAddress(DefaultListen, tunnel); strings.Contains(address.Advice(), "not https") != want {
			t.Errorf("%q: %s", tunnel, address.Advice())
		}
	}
}
