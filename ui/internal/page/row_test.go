package page_test

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

func TestAShortenedNameHasOneEllipsis(t *testing.T) {
	t.Parallel()
	for _, machine := range []string{"", "lab:", "build-server-in-the-cellar:"} {
		for _, title := range []string{"api", "payments-reconciliation-service", "請求書の丸め処理"} {
			for _, qualifier := range []string{"", "#3f2a", "/feature/round-half-to-even", "/修正/丸め処理の見直し"} {
				name := page.Name{Machine: machine, Title: title, Qualifier: qualifier}
				for width := 8; width <= 40; width++ {
					got := name.Within(width).String()
					if paint.Width(got) > width || strings.Count(got, "…") > 1 || got != name.String() && !strings.Contains(got, "…") {
						t.Errorf("%s in %d cells is %s", name, width, got)
					}
				}
			}
		}
	}
	if got := (page.Name{Title: "payments-service", Qualifier: "/feature/round-half-to-even"}).Within(18).String(); got != "paymen…alf-to-even" {
		t.Errorf("got %s", got)
	}
}
