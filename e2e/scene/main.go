package scene

import (
	"flag"
	"runtime"
	"strconv"
	"testing"
)

// Main is the TestMain of a package of scenarios. They spend most of their time
// waiting, so unless -parallel is given it runs several for each core.
func Main(m *testing.M) {
	perCore := 4
	if hasRaceDetector() {
		perCore = 2 // each needs several times as much of a processor
	}
	_ = flag.Set("test.parallel", strconv.Itoa(perCore*runtime.GOMAXPROCS(0))) // m.Run parses the command line over this
	m.Run()
}
