package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// DefaultListen has a fixed port, since a device's token belongs to the page's origin.
const DefaultListen = "127.0.0.1:7417"

// Address is where the page listens, and where a device finds it.
type Address struct {
	listen netip.AddrPort
	// tunnel is the origin of the user's tunnel, if there is one.
	tunnel *url.URL
}

// ParseAddress checks the values of --listen and --url. The second may be empty.
func ParseAddress(listen, tunnel string) (Address, error) {
	if port, found := strings.CutPrefix(listen, "localhost:"); found {
		listen = "127.0.0.1:" + port
	}
	bound, err := netip.ParseAddrPort(listen)
	if err != nil || !bound.Addr().IsLoopback() {
		return Address{}, fmt.Errorf("--listen takes a loopback address and a port, such as %s; a phone comes through a tunnel, which --url names", DefaultListen)
	}
	address := Address{listen: bound}
	if tunnel != "" {
		if address.tunnel, err = parseOrigin(tunnel); err != nil {
			return Address{}, fmt.Errorf("--url %s: %w", tunnel, err)
		}
	}
	return address, nil
}

// parseOrigin returns an origin as a browser would write it.
func parseOrigin(text string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return nil, errors.New("give an address such as https://desk.example.com")
	case strings.Trim(parsed.Path, "/") != "" || parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "":
		return nil, errors.New("give only the host and port; whatever else is served there could read a device's token")
	case strings.ContainsFunc(parsed.Host, func(r rune) bool { return r > '~' }):
		return nil, errors.New("give the host in its ASCII form, which starts with xn--")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return &url.URL{Scheme: parsed.Scheme, Host: strings.TrimSuffix(strings.ToLower(parsed.Host), usualPort)}, nil
}

// Listen opens the port, and returns the address with the one that was chosen for port 0.
func (a Address) Listen(ctx context.Context) (net.Listener, Address, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", a.listen.String())
	if err != nil {
		return nil, a, fmt.Errorf("%w; if the page is not being served already, choose another port with --listen", err)
	}
	a.listen, err = netip.ParseAddrPort(listener.Addr().String())
	return listener, a, err
}

// URL is where a device opens the page.
func (a Address) URL() string { return a.origins()[0].String() + "/" }

// Advice says what a person should know about this address, if anything.
func (a Address) Advice() string {
	if a.tunnel == nil {
		return "Only this machine can open it. For a phone, add a tunnel and --url."
	}
	advice := fmt.Sprintf("Its tunnel must lead to %s.", a.listen)
	if ip, _ := netip.ParseAddr(a.tunnel.Hostname()); a.tunnel.Scheme == "http" && !ip.IsLoopback() && a.tunnel.Hostname() != "localhost" {
		advice += " This is not https: unless the tunnel encrypts, others on the network can read a device's token."
	}
	return advice
}

// origins are the page's own, the one for devices first.
func (a Address) origins() []*url.URL {
	var origins []*url.URL
	if a.tunnel != nil {
		origins = append(origins, a.tunnel)
	}
	for _, host := range []string{a.listen.String(), "localhost:" + strconv.Itoa(int(a.listen.Port()))} {
		origins = append(origins, &url.URL{Scheme: "http", Host: strings.TrimSuffix(host, ":80")})
	}
	return origins
}

// hasHost is false for a name that somebody else has pointed at this machine. A tunnel may pass its own, or put ours in its place.
func (a Address) hasHost(host string) bool {
	return slices.ContainsFunc(a.origins(), func(own *url.URL) bool {
		given, err := parseOrigin(own.Scheme + "://" + host)
		return err == nil && *given == *own
	})
}

func (a Address) hasOrigin(origin string) bool {
	return slices.ContainsFunc(a.origins(), func(own *url.URL) bool { return own.String() == origin })
}
