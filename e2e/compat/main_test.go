package compat

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
)

func TestMain(m *testing.M) { scene.Main(m) }
