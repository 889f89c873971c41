package wire

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Endpoint is what a running bridge writes to endpoint.json.
type Endpoint struct {
	Socket string `json:"socket"`
	// URL is the loopback TCP address, or empty when that is off.
	URL string `json:"url"`
	// Secret is new at each launch.
	Secret  string `json:"secret"`
	PID     int    `json:"pid"`
	Version string `json:"version"`
}

// DefaultHome returns the bridge's folder: $AGENTTUI_HOME, or else agenttui in
// the XDG state folder.
func DefaultHome() (string, error) {
	if home := os.Getenv("AGENTTUI_HOME"); home != "" {
		return filepath.Abs(home)
	}
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "agenttui"), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find agenttui's folder: %w; set AGENTTUI_HOME", err)
	}
	return filepath.Join(user, ".local", "state", "agenttui"), nil
}

// EndpointPath returns where the bridge of this folder writes its [Endpoint].
func EndpointPath(home string) string { return filepath.Join(home, "endpoint.json") }

// ReadEndpoint reads the folder's endpoint file. Its errors match [ErrUnreachable].
func ReadEndpoint(home string) (Endpoint, error) {
	path := EndpointPath(home)
	data, err := os.ReadFile(path)
	if err != nil {
		return Endpoint{}, Unreachable(err)
	}
	var endpoint Endpoint
	if err := json.Unmarshal(data, &endpoint); err != nil {
		return Endpoint{}, Unreachable(fmt.Errorf("read %s: %w", path, err))
	}
	return endpoint, nil
}
