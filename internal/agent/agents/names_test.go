package agents_test

import (
	"testing"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

func TestAnAgentIsKnownUnderThePackagersNames(t *testing.T) {
	t.Parallel()
	for want, programs := range map[model.Agent][]string{
		"claude": {
			"/nix/store/abc-claude-code-2.1.300/bin/.claude-wrapped", ".claude-wrapped_", "..claude-wrapped-wrapped", ".claude-unwrapp",
			"claude-code", "claude.real", "claude-2.1.300-linux-x64", "claude@latest", "/opt/homebrew/Caskroom/claude-code/2.1.300/claude",
			"/pnpm/global/5/.pnpm/@anthropic-ai+claude-code@2.1.9/node_modules/@anthropic-ai/claude-code/cli.js",
		},
		"codex":    {".codex-wrapped", "codex-x86_64-unknown-linux-gnu", "codex-aarch64-a", "codex-x86_64-un", "/lib/node_modules/@openai/codex/bin/codex.js"},
		"opencode": {".opencode-wrapp", "opencode-linux-x64-baseline", "opencode-ai"},
		"gemini":   {".gemini-wrapped", "gemini-cli", "/nix/store/abc-gemini-cli/share/gemini-cli/gemini.js"},
		"copilot":  {".copilot-wrappe", "copilot-darwin-arm64"},
		"": {
			"claude-squad", "claude-monitor", "claude-code-router", "claude-code-acp", "codex-linux-sandbox", "codex-linux-san",
			"copilot-language-server", "copilot-languag", "Claude", "claudette", "my-claude", "claude-w", "...", "",
		},
	} {
		for _, program := range programs {
			var got model.Agent
			if adapter, ok := agents.Recognize([]string{program}, nil); ok {
				got = adapter.Name()
			}
			if got != want {
				t.Errorf("%q is taken for %q, want %q", program, got, want)
			}
		}
	}
}
