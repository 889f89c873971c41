package bridgeclient

import "github.com/agenttui/agenttui/internal/wire"

// Endpoint is what a running bridge writes to endpoint.json: its Socket, loopback URL, Secret, PID and Version.
type Endpoint wire.Endpoint

// DefaultHome returns the bridge's folder: $AGENTTUI_HOME, or else agenttui in
// the XDG state folder.
func DefaultHome() (string, error) { return wire.DefaultHome() }

// EndpointPath returns where the bridge of this folder writes its [Endpoint].
func EndpointPath(home string) string { return wire.EndpointPath(home) }

// ReadEndpoint reads the folder's endpoint file. Its errors match [ErrUnreachable].
func ReadEndpoint(home string) (Endpoint, error) {
	endpoint, err := wire.ReadEndpoint(home)
	return Endpoint(endpoint), err
}
