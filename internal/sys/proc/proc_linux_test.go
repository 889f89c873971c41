package proc

import (
	"fmt"
	"testing"
)

// FuzzParseStat checks that no name, which a process chooses, can shift the fields after it.
func FuzzParseStat(f *testing.F) {
	f.Add("claude")
	f.Add("a) Z 1 (b")
	f.Fuzz(func(t *testing.T, name string) {
		_, _ = parseStat([]byte(name))
		info, err := parseStat(fmt.Appendf(nil, "7 (%s) S 6 7 7 34816 7 0 0 0 0 0 0 0 0 0 20 0 1 0 4242 0\n", name))
		if err != nil || info.Name != name || info.Parent != 6 || info.Terminal != 34816 || info.Start != 4242 {
			t.Errorf("parsed %+v, %v", info, err)
		}
	})
}
