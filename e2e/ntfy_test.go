package e2e_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// push is what ntfy reads of a call: the topic from the path, options from the query, and the message from the body.
type push struct {
	Call    string
	Options url.Values
	Message string
}

type mockNtfy struct {
	mu     sync.Mutex
	pushes []push
}

func (m *mockNtfy) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short read shows in the comparison
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pushes = append(m.pushes, push{r.Method + " " + r.URL.Path, r.URL.Query(), string(body)})
}

func (m *mockNtfy) wantPush(s *scene.Scene, title, link, message string) {
	want := push{"POST /YOUR-TOPIC", url.Values{"title": {title}, "click": {link}}, message}
	s.Eventually(func() error {
		m.mu.Lock()
		defer m.mu.Unlock()
		return scene.Unless(slices.ContainsFunc(m.pushes, func(p push) bool { return cmp.Equal(p, want) }), "want %q, have %q", want, m.pushes)
	})
}

// ntfyRecipe returns the config that the manual gives, with another server in it.
func ntfyRecipe(t *testing.T, s *scene.Scene, server string) string {
	t.Helper()
	_, recipe, _ := strings.Cut(s.ReadFile(filepath.Join(scene.Root(t), "docs", "alerts.md")), "```toml\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	const address = "https://ntfy.sh"
	if found := regexp.MustCompile(`\S*(://|ntfy)\S*`).FindAllString(recipe, -1); !slices.Equal(found, []string{address + "/YOUR-TOPIC"}) {
		t.Fatalf("the recipe is not run, as it could reach a real server: it names %q", found)
	}
	return strings.Replace(recipe, address, server, 1)
}

func TestTheNtfyRecipeSendsTextAndALink(t *testing.T) {
	t.Parallel()
	ntfy := &mockNtfy{}
	server := httptest.NewServer(ntfy)
	t.Cleanup(server.Close)
	s := scene.New(t)
	s.Need("curl")
	s.Configure(ntfyRecipe(t, s, server.URL))
	s.Install()
	s.StartBridge()
	const page = "https://desk.example/"
	stopServing := announce(t, s.Client(), bridgeclient.WatchOptions{Page: page})
	wantPages(t, s, model.Page{URL: page})

	s.Must("agenttui", "doctor", "--test-alert")
	ntfy.wantPush(s, "agenttui test alert", page, "Alerts reach you this way.")

	const project, command = "@café&click=x%0A+=?utf-8?q?a?=", `echo "$(date)" '日本語\n' a+b&c=d`
	claude := s.Claude(project).Prompt("ship it")
	call := claude.Asks(command)
	request := claude.WantState(model.StateApproval).Requests[0]
	ntfy.wantPush(s, project+" needs approval", page+"#request="+string(request.ID), "Bash: "+command)
	call.Approve()

	notes := filepath.Join(s.Home, "notes")
	s.WriteFile(notes, "not for the server")
	claude.Stop("@" + notes)
	ntfy.wantPush(s, project+" is done", page+"#session=claude%3A"+string(claude.ID()), "@"+notes)

	stopServing()
	wantPages(t, s)
	s.Must("agenttui", "rename", string(claude.ID()), "billing")
	claude.Prompt("go on").Asks("make\r\nClick: x")
	ntfy.wantPush(s, "billing needs approval", "", claude.WantState(model.StateApproval).Requests[0].Summary)
}
