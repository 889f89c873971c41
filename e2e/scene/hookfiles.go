package scene

// HookFiles are where each agent's hooks go, below the home folder.
var HookFiles = map[string]string{
	"claude":   ".claude/settings.json",
	"codex":    ".codex/hooks.json",
	"opencode": ".config/opencode/plugins/agenttui.js",
	"gemini":   ".gemini/settings.json",
	"copilot":  ".copilot/hooks/agenttui.json",
}
