package alert

import (
	"net/url"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// linked gives an alert the place on the phone page that it is about, unless no page is served.
func linked(alert model.Alert, page string) model.Alert {
	if page == "" {
		return alert
	}
	// The place goes in the fragment, which a browser sends to no server or tunnel.
	alert.Link, _, _ = strings.Cut(page, "#")
	switch {
	case alert.Request != "":
		alert.Link += "#request=" + url.QueryEscape(string(alert.Request))
	case len(alert.Sessions) == 1:
		alert.Link += "#session=" + url.QueryEscape(alert.Sessions[0].Qualified())
	}
	return alert
}
