package alert

import (
	"context"
	"runtime"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

// Route is a way for the bridge to reach a person who has no dashboard open. It has the name of its setting.
type Route string

// The routes.
const (
	RouteDesktop Route = "notify_desktop"
	RouteCommand Route = "notify_command"
)

// Delivery is what came of sending a test alert by one route.
type Delivery struct {
	Route Route
	// Program is what was run to deliver it.
	Program string
	// Err matches [os/exec.ErrNotFound] if the program is not on the PATH.
	Err error
}

// TestAlert returns the alert that [SendTest] sends. It is about no session.
func TestAlert() model.Alert {
	return model.Alert{Kind: model.AlertDone, Title: "agenttui test alert", Body: "Alerts reach you this way.", Sessions: []model.SessionKey{}}
}

// SendTest sends a test alert from this process, by each route that the settings turn on, wherever
// the person is. page is the URL of the phone page, or "" if none is served.
func SendTest(ctx context.Context, conf config.Config, page string) []Delivery {
	var deliveries []Delivery
	test := message{Alert: linked(TestAlert(), page)}
	if conf.NotifyDesktop {
		argv := desktopCommand(runtime.GOOS, test.Alert)
		deliveries = append(deliveries, Delivery{RouteDesktop, argv[0], execute(ctx, argv, nil, nil)})
	}
	if argv := conf.NotifyCommand; len(argv) > 0 {
		deliveries = append(deliveries, Delivery{RouteCommand, argv[0], notifyCommand(argv).run(ctx, test)})
	}
	return deliveries
}
