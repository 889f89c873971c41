package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// named has a letter for each ink, so that a test can write what it expects.
var named = &paint.Theme{Muted: "c", Quoted: "s", Variable: "k", Flag: "t", Operator: "n", Accent: "f", Added: "+", Removed: "-", Strong: "b"}

func marked(language Language, text string) string {
	var lines []string
	for _, spans := range language.Lines(named, strings.Split(text, "\n")) {
		var line strings.Builder
		for _, span := range spans {
			if span.Ink == "" {
				line.WriteString(span.Text)
			} else {
				line.WriteString(string(span.Ink) + "«" + span.Text + "»")
			}
		}
		lines = append(lines, line.String())
	}
	return strings.Join(lines, "\n")
}

// unmarked is the text that gives these marks.
func unmarked(marked string) string {
	parts := strings.Split(marked, "«")
	for i, part := range parts[:len(parts)-1] {
		parts[i] = part[:len(part)-1]
	}
	return strings.ReplaceAll(strings.Join(parts, ""), "»", "")
}

var samples = []struct{ file, want string }{
	{"a/b.go", `k«func» f«sum»(n t«int») { x.type = s«"a // \" b"» + s«'\''» + n«12» } c«// it's»`},
	{"a.go", "q := s«`a»\n\ns«if`» c«/* b»\nc«*/» n«nil»"},
	{"a.tsx", `k«const» é = a / b / n«2», r = s«/"x/g»; t«@Input» <p>Don't</p>`},
	{"a.py", "t«@cache»\nk«def» f«run»(t«self»): c«# why»\n  s«\"\"\"Say»\ns«  if.\"\"\"»\n  k«return» fs«'{a}'» k«or» n«None»"},
	{"a.rs", "t«#[test]»\nk«fn» a<t«'a»>(c: t«char») { s«'x'»; rs«#\"a\"b\"#» }"},
	{"a.cpp", "k«#include» s«<stdio.h>»\nt«int» f«main»() { *p = n«NULL»; }"},
	{"A.java", `t«@Override» k«public» t«void» f«go»() { s«"a"»; }`},
	{"a.kt", `k«fun» f«go»(): t«Int» = n«1»`},
	{"a.cs", `k«var» p = @s«"c:\"»; c«// a»`},
	{"a.swift", `k«guard» k«let» a k«else» { k«return» n«nil» }`},
	{"a.php", `k«echo» t«$a» . s«'b'»;`},
	{"Gemfile", `k«def» a; t«@b» = n«:c»; A::B k«end» c«# d»`},
	{"a.sh", `k«if» lst« -l» t«$#» a#b re-do s«"$x"»; k«then» c«# a»`},
	{"a.sql", `k«SELECT» f«count»(*) k«from» t k«where» a = s«'--'» c«-- b»`},
	{"a.json", `{f«"a"»: [s«"b:"», n«1», n«null»]}`},
	{"a.yml", "f«on»: n«true» c«# a»\nf«  - run»: it's http://a#b s«'c'»"},
	{"a.toml", "k«[tool.a]»\nf«b-c» = s«\"d\"» c«# e»"},
	{"a.tf", "k«resource» s«\"a\"» {\nf«  count» = n«2»"},
	{"a.html", `f«<a»t« href»=s«"b"»f«>»it's "c"f«</a>»c«<!-- d -->»`},
	{"a.css", "f«a:hover »{\nt«  color»: n«#fff»;t« top»: n«2px»; c«/* b */»"},
	{"Dockerfile.dev", `k«FROM» golang:t«${V}» k«AS» build`},
	{"Makefile", "t«GO» ?= go\nf«all»: a\n    t«$(GO)» t«$@»"},
	{"a.patch", "b«--- a/x»\nt«@@ -1 +1 @@»\n-«-a»\n+«+b»\n c-d"},
	{"a.md", "f«# A»\nb t«`c`»"},
	{"notes.txt", `if "a" // b`},

	// These start inside a string or a comment.
	{"a.go", "the end\n`\nk«return» s«`a`»"},
	{"a.go", "the end`)\nk«var» a = `b"},
	{"a.java", "c« * if it is»\nc« */»\nk«class» A"},
	{"a.py", "the end.s«\"\"\"»\nk«pass»\ns«\"\"\"Next.\"\"\"»"},
	{"a.py", "s«\"\"\"»\nk«pass»"},
}

func TestColours(t *testing.T) {
	t.Parallel()
	tried := map[Language]bool{}
	for _, sample := range samples {
		language := ForFile(sample.file)
		tried[language] = true
		if got := marked(language, unmarked(sample.want)); got != sample.want {
			t.Errorf("%s:\n got %s\nwant %s", sample.file, got, sample.want)
		}
	}
	for _, d := range languages {
		if !tried[Language{d}] {
			t.Errorf("no sample of %s", d.extensions)
		}
	}
}

func TestAFenceNamesALanguageAsAFileDoes(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{"Go": "a.go", "typescript": "a.ts", "c++": "a.h", "bash": ".bashrc", "dockerfile": "Dockerfile", "": "a.", "text": "go"} {
		if ForName(name) != ForFile(file) {
			t.Errorf("%q is not the language of %q", name, file)
		}
	}
}

func TestAHugeLineStaysPlainAndItsNeighboursDoNot(t *testing.T) {
	t.Parallel()
	for _, huge := range []string{strings.Repeat("if ", 100_000), strings.Repeat(`"a" /* `, 50)} {
		if got := marked(ForName("go"), "if\n"+huge+"\nfor"); got != "k«if»\n"+huge+"\nk«for»" {
			t.Errorf("got %.60q", got)
		}
	}
}

func wantWhole(t *testing.T, text string) {
	t.Helper()
	lines := strings.Split(text, "\n")
	for _, d := range languages {
		for i, spans := range (Language{d}).Lines(named, lines) {
			var joined strings.Builder
			for _, span := range spans {
				joined.WriteString(span.Text)
			}
			if joined.String() != lines[i] {
				t.Fatalf("as %s, %q became %q", d.extensions, lines[i], joined.String())
			}
		}
	}
}

func TestNoCharacterIsLostOrChanged(t *testing.T) {
	t.Parallel()
	pieces := strings.Split("\"|'|`|\"\"\"|\\|/*|*/|//|#|<!--|<a|>|$|${|@|-|:|=| |\n|\n|if|r|1|(|漢|é|\xff|\r", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		wantWhole(t, text.String())
	}
}

func FuzzNoCharacterIsLostOrChanged(f *testing.F) {
	for _, sample := range samples {
		f.Add(unmarked(sample.want))
	}
	f.Fuzz(wantWhole)
}

// BenchmarkScreenful colours 40 lines, with a lexer that is new each time or one that is kept.
func BenchmarkScreenful(b *testing.B) {
	lines := strings.Split(strings.Repeat(`// total adds up the lines.
func total(lines []Line, tax float64) (int, error) {
    if len(lines) == 0 {
        return 0, fmt.Errorf("no lines in %s", name)
    }
`, 8), "\n")
	known := ForName("go")
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			fresh := &description{rules: known.rules, marks: known.marks, keywords: known.keywords, types: known.types, traits: known.traits}
			Language{fresh}.Lines(named, lines)
		}
	})
	b.Run("later", func(b *testing.B) {
		for b.Loop() {
			known.Lines(named, lines)
		}
	})
}
