package recording

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

const (
	header  = `{"agenttui_recording":1,"masked":true,"at":"2026-01-02T03:04:05Z"}` + "\n"
	process = `{"kind":"process","at":"2026-01-02T03:04:06Z","process":1,"agent":"claude"}` + "\n"
	hook    = `{"kind":"hook","at":"2026-01-02T03:04:06Z","process":1,"hook":1,"agent":"claude","json":{"prompt":"é"}}` + "\n"
	stop    = `{"kind":"stop","at":"2026-01-02T03:04:07Z"}` + "\n"
	whole   = header + process + hook + stop
)

func mustRead(t *testing.T, text string) Recording {
	t.Helper()
	read, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return read
}

func TestAnEditorsWaysOfSavingReadTheSame(t *testing.T) {
	t.Parallel()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole)
	for name, text := range map[string]string{
		"BOM": "\ufeff" + whole, "CRLF": strings.ReplaceAll(whole, "\n", "\r\n"), "UTF-16": utf16,
		"blank lines": "\n" + strings.ReplaceAll(whole, "\n", " \n\t\n"), "no last line feed": strings.TrimSpace(whole),
		"indented": strings.ReplaceAll(whole, `,"`, ",\n  \""),
	} {
		if diff := cmp.Diff(mustRead(t, whole), mustRead(t, text), cmpopts.IgnoreFields(Entry{}, "Line")); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAFileCutAnywhereKeepsItsWholeLines(t *testing.T) {
	t.Parallel()
	for end := len(header); end < len(whole)-1; end++ {
		want := strings.Count(whole[:end+1], "\n") - 1
		for _, text := range []string{whole[:end], whole[:end] + "\n"} {
			if read := mustRead(t, text); len(read.Entries) != want || len(read.Warnings) != 1 {
				t.Fatalf("%q gives %d entries and %q, want %d and a warning", text, len(read.Entries), read.Warnings, want)
			}
		}
	}
}

func TestDamageIsNamedWithItsLine(t *testing.T) {
	t.Parallel()
	edited := func(old, replacement string) string {
		return header + process + "\n" + strings.Replace(hook, old, replacement, 1) + stop
	}
	for text, want := range map[string]string{
		"":                                   "line 1: this is not a recording made by `agenttui record`: it is empty",
		"hello":                              "line 1: this is not a recording",
		process:                              "line 1: this is not a recording",
		`{"agenttui_recording":2,"new":[1]}`: "line 1: the recording is in format 2",
		whole + header:                       "line 5: another recording begins here",
		"[" + header + "]":                   "line 1: this is not a recording made by `agenttui record`: it does not begin with a header",
		header + process + strings.NewReplacer(`"hook",`, `"registry",`, "claude", "gemini").Replace(hook): "line 3: gemini has no registry",
		header + "[1]":                       "line 2: an entry is a JSON object",
		header + process + process:           "line 3: process 1 is introduced twice",
		header + hook:                        "line 2: no earlier line introduces process 1",
		edited(`"é"}}`, `"é`):                "line 4: invalid character",
		edited(`{"prompt":"é"}}`, ""):        "line 4: the entry is not closed",
		edited(`"hook",`, `"hoock",`):        `line 4: "hoock" is no kind of entry`,
		edited(`"json"`, `"jsno"`):           `line 4: json: unknown field "jsno"`,
		edited(`"claude"`, `"sh"`):           `line 4: this agenttui knows no agent "sh"`,
		edited(`"hook":1`, `"hook":"1"`):     `line 4: "hook" cannot be a JSON string`,
		edited(`2026-01-02T`, `02/01/2026 `): `line 4: parsing time "02/01/2026`,
		edited(`"hook",`, `"ending",`):       "line 4: no earlier line has hook 1",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestWhatAnAgentWroteComesBackAsItWas(t *testing.T) {
	t.Parallel()
	payloads := []string{`{"b":1e400,"a":"<\u00e9>","b":2}`, "not JSON\n", "{\"a\":\"\xff\"}", "null", "", strings.Repeat("[", 9999) + strings.Repeat("]", 9999)}
	path := filepath.Join(t.TempDir(), "recording")
	w, err := Create(path, Header{})
	for _, payload := range payloads {
		if err == nil {
			err = w.Write(Entry{Kind: KindTranscript, At: time.Now(), Agent: "claude", Session: "s"}.With([]byte(payload)))
		}
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	var got []string
	for _, entry := range mustRead(t, string(text)).Entries {
		got = append(got, string(entry.Data()))
	}
	if diff := cmp.Diff(payloads, got); diff != "" || bytes.Count(text, []byte("\n")) != len(payloads)+1 {
		t.Errorf("each must be one line:\n%s", diff)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(whole)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Read(strings.NewReader(text)); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("the error names no line: %v", err)
		}
	})
}
