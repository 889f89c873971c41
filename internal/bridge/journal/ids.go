package journal

import (
	"crypto/rand"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// idLength gives 50 bits: no clash is likely in millions of requests.
const idLength = 10

// MintID returns a random id that is easy to type.
func MintID() string { return strings.ToLower(rand.Text()[:idLength]) }

// MintRequestID returns an id like those that the bridge gives requests.
func MintRequestID() model.RequestID { return model.RequestID("r" + MintID()) }

// IsRequestID reports whether an id has the form of a minted one.
func IsRequestID(id model.RequestID) bool {
	rest, ok := strings.CutPrefix(string(id), "r")
	return ok && len(rest) == idLength && strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz234567") == ""
}
