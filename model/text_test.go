package model_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/agenttui/agenttui/model"
)

var spellings = map[string]string{
	"make build":                 "make build",
	"a\tb\nc":                    "a    b\nc",
	"\x1b[2Jrm":                  "<U+001B>[2Jrm",
	"safe\rrm -rf":               "safe<U+000D>rm -rf",
	"\u009b31m":                  "<U+009B>31m",
	"\u202egpj.exe":              "<U+202E>gpj.exe",
	"r\u200bm":                   "r<U+200B>m",
	"r\u200dm":                   "r<U+200D>m",
	"r\ufe0fm":                   "r<U+FE0F>m",
	"ls\U000e0041":               "ls<U+E0041>",
	"a\u3164b":                   "a<U+3164>b",
	"\xff\xc2":                   "<0xFF><0xC2>",
	"日本語 🇯🇵":                     "日本語 🇯🇵",
	"\U0001f6e0\ufe0f":           "\U0001f6e0\ufe0f",
	"\U0001f469\u200d\U0001f4bb": "\U0001f469\u200d\U0001f4bb",
}

func TestTextSpellsOutWhatCouldHideOrAct(t *testing.T) {
	t.Parallel()
	for text, want := range spellings {
		if got := model.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzLine(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := model.Line(text)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }) {
			t.Errorf("Line(%q) = %q", text, line)
		}
		if again := model.Line(line); again != line {
			t.Errorf("a second pass turns %q into %q", line, again)
		}
	})
}

func TestSummary(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		content model.Content
		want    string
	}{
		{model.Content{Tool: "Bash", Command: "make build"}, "Bash: make build"},
		{model.Content{Tool: "Bash", Command: "ls\n\n\nrm x"}, "Bash: ls ⏎ rm x"},
		{model.Content{Tool: "Bash", Command: "ls" + strings.Repeat("\n", 5000) + "rm x"}, "Bash: ls ⏎ …"},
		{model.Content{Tool: "Bash", Command: `{ "$CC" x.c; }`}, `Bash: { "$CC" x.c; }`},
		{model.Content{Tool: "Bash", Command: "[ -f x ]"}, "Bash: [ -f x ]"},
		{model.Content{Tool: "Edit", Subject: "router.go"}, "Edit: router.go"},
		{model.Content{Tool: "mcp__db__query", Subject: `{"sql":"x"}`}, "mcp__db__query"},
		{model.Content{Tool: "Ask", Kind: model.KindQuestion, Questions: []model.Question{{Text: "Which database?"}}}, "Which database?"},
		{model.Content{Text: "make build"}, model.UnknownRequest},
		{model.Content{Tool: "Bash", Command: `{"session_id":"qa3"}`}, model.UnknownRequest},
		{model.Content{Tool: "Bash", Command: ` [ {"session_i`}, model.UnknownRequest},
		{model.Content{Tool: `{"a":1}`}, model.UnknownRequest},
	} {
		if got := test.content.Summary(); got != test.want {
			t.Errorf("summary of %+v is %q, want %q", test.content, got, test.want)
		}
	}
}

func nested(depth int) []byte {
	return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))
}

func TestARequestOverTheLimitsIsHandedBackNotCut(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		payload []byte
		want    model.Prompt
	}{
		"just small enough":   {make([]byte, model.MaxReportBytes), model.PromptShown},
		"too large":           {make([]byte, model.MaxReportBytes+1), model.PromptOversize},
		"just shallow enough": {nested(model.MaxReportDepth), model.PromptShown},
		"too deep":            {nested(model.MaxReportDepth + 1), model.PromptOversize},
		"brackets in text":    {[]byte(`"\"` + strings.Repeat("[", 500) + `"`), model.PromptShown},
	} {
		event := bash("make", model.PromptShown)
		event.Ask.Payload = test.payload
		if got := event.WithinLimits().Ask.Prompt; got != test.want {
			t.Errorf("%s: the prompt is %q, want %q", name, got, test.want)
		}
	}
}

// FuzzJSONScanners checks the two shallow scans of JSON against the real decoder.
func FuzzJSONScanners(f *testing.F) {
	for _, seed := range []string{`{}`, `{"a\"b":1}`, `{"a":"[[["}`, string(nested(model.MaxReportDepth + 1))} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !json.Valid([]byte(text)) {
			return
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		depth, deepest := 0, 0
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			switch token {
			case json.Delim('{'), json.Delim('['):
				depth++
				deepest = max(deepest, depth)
			case json.Delim('}'), json.Delim(']'):
				depth--
			}
		}
		if got := model.IsTooDeep([]byte(text)); got != (deepest > model.MaxReportDepth) {
			t.Errorf("IsTooDeep is %v at depth %d", got, deepest)
		}
		if strings.HasPrefix(strings.TrimSpace(text), "{") && !model.IsEnvelope(text) {
			t.Errorf("the object %q is not taken for an envelope", text)
		}
	})
}
