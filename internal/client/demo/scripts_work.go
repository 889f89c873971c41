package demo

import (
	"time"

	"github.com/agenttui/agenttui/internal/wire"
)

// The scripts here ask nothing. They leave work to read.

const stemTest = `package index

import "testing"

func TestStem(t *testing.T) {
	for word, want := range map[string]string{"Lampen": "lamp", "Häuser": "haus"} {
		if got := Stem(word, German); got != want {
			t.Errorf("Stem(%q) = %q, want %q", word, got, want)
		}
	}
}
`

const searchReport = "## Summary\n\n" +
	"Search now stems **German**, and `reindex` resumes where it stopped.\n\n" +
	"- `Stem` takes the product's language, and folds umlauts first\n" +
	"- The place is saved after each batch, so a crash repeats one at most\n\n" +
	"| Query | Before | After |\n| --- | ---: | ---: |\n| Lampen | 0 | 41 |\n| Häuser | 2 | 17 |\n\n" +
	"Rebuild the index once:\n\n```sh\nreindex --from-start\n```"

func improveSearch(a agent) {
	list := []string{"Stem German words", "Make reindex resume", "Update the README"}
	a.prompt("German queries find nothing, and reindex starts over after every crash. Fix both.")
	a.say("I'll find out where words are stemmed first.")
	const question, answer = "Find every caller of Stem", "`Stem` has one caller: `Index.add`, in `index/reindex.go`."
	explorer := a.subagent("Explore")
	explorer.transcript.prompt(question)
	explorer.did(other("Grep", object{"pattern": `Stem\(`}, "index/stem.go\nindex/reindex.go"), a.read("index/reindex.go"))
	explorer.say(answer)
	a.did(step{"Agent", object{"subagent_type": "Explore", "description": question, "prompt": question}, func() result {
		return result{output: answer, details: object{"agentId": subagentID("Explore"), "status": "completed"}}
	}})

	test := func(output string) step { return bash("go test ./index", "Run the tests", output) }
	a.did(tasks(0, list...), a.read("index/stem.go"),
		a.edit("index/stem.go", "// Stem cuts", "var endings = map[Language][]string{\n\tEnglish: {\"ing\", \"ed\", \"s\"},\n\tGerman:  {\"ern\", \"en\", \"er\", \"e\"},\n}\n\n// Stem cuts"),
		a.edit("index/stem.go", "Stem(word string)", "Stem(word string, language Language)"),
		a.edit("index/stem.go", `range []string{"ing", "ed", "s"}`, "range endings[language]"),
		a.edit("index/reindex.go", "Stem(word)", "Stem(word, product.Language)"),
		a.write("index/stem_test.go", stemTest),
		failing(test("--- FAIL: TestStem (0.00s)\n    stem_test.go:8: Stem(\"Häuser\") = \"häus\", want \"haus\"")))
	a.say("A plural can add an umlaut, so those must be folded before the ending is cut.")
	a.did(a.edit("index/stem.go", "strings.ToLower(word)", `strings.NewReplacer("ä", "a", "ö", "o", "ü", "u").Replace(strings.ToLower(word))`),
		tasks(1, list...),
		a.edit("index/reindex.go", "adds every product to the index.", "adds every product to the index, from where the last run stopped."),
		a.edit("index/reindex.go", "next := 0", "next := ix.savedPlace()"),
		a.edit("index/reindex.go", "-1].ID\n", "-1].ID\n\t\tif err := ix.savePlace(next); err != nil {\n\t\t\treturn fmt.Errorf(\"save the place: %w\", err)\n\t\t}\n"),
		tasks(2, list...),
		a.edit("README.md", "It starts from the first product.\nWords are stemmed in English only.", "It resumes where it stopped.\nWords are stemmed in English and German."),
		tasks(3, list...), test("ok  \texample.com/search/index\t0.012s"))
	a.hooks.reportLimits(a.ctx, 46, 23)
	a.finish(searchReport)
	a.rest()
}

// goInCircles runs one failing test again and again, which its row then counts.
func goInCircles(a agent) {
	const file = "orders/list.go"
	a.prompt("Add cursor pagination to the orders endpoint")
	a.did(tasks(2, "Add the cursor to the query", "Limit the page size", "Make the tests pass", "Return the next cursor", "Document it"),
		a.edit(file, "customer string)", "customer string, before int)"),
		a.edit(file, `? ORDER BY id DESC", customer)`, `? AND id < ? ORDER BY id DESC LIMIT 50", customer, before)`))
	a.say("The last order of each page comes back on the next. I'll try the other comparison.")
	test := failing(bash("go test ./orders/...", "Run the tests", "--- FAIL: TestPages (0.01s)\n    list_test.go:31: got 101 orders, want 100"))
	tries := [...]step{a.edit(file, "id < ?", "id <= ?"), a.edit(file, "id <= ?", "id < ?")}
	const before = 12
	for i := range before {
		a.did(test, tries[i%2])
	}
	for i := before; a.use(test, 16*time.Second); i++ {
		a.use(tries[i%2], 4*time.Second)
		if a.hasMessage() {
			a.finish("`TestPages` still fails with either comparison.")
			a.rest()
		}
	}
}

func addDarkTheme(a agent) {
	const file = "src/theme.css"
	a.prompt("Add a dark theme")
	a.did(tasks(1, "Use variables for the colours", "Follow the system's setting", "Check the contrast"),
		a.edit(file, "background: #ffffff;\n  color: #1f2328;", "background: var(--paper);\n  color: var(--ink);"),
		a.edit(file, "body {", "@media (prefers-color-scheme: dark) {\n  :root {\n    --paper: #17191e;\n    --ink: #d8dce3;\n  }\n}\n\nbody {"))
	for {
		for _, page := range []string{"home", "cart", "account", "search", "help", "orders", "login", "checkout", "product", "reviews", "returns", "about"} {
			if !a.use(bash("npm run contrast -- "+page, "Check a page's contrast", "The contrast is 12.6:1, which passes."), 9*time.Second) {
				return
			}
			if a.hasMessage() {
				break
			}
		}
		a.finish("The site follows the system's theme, and every page that I checked has enough contrast.")
		wire.Pause(a.ctx, 20*time.Second)
		a.prompt("Check the pages once more")
	}
}

// finishAndExit leaves no row, so only the Timeline has its work.
func finishAndExit(a agent) {
	a.prompt("Add a --json flag to the exporter")
	a.did(a.read("main.py"),
		a.edit("main.py", "import argparse\n", "import argparse\nimport json\n"),
		a.edit("main.py", "    args =", "    parser.add_argument(\"--json\", action=\"store_true\")\n    args ="),
		a.edit("main.py", "    print(render(load(args.report)))", "    report = load(args.report)\n    print(json.dumps(report) if args.json else render(report))"),
		bash("pytest -q", "Run the tests", "6 passed in 0.21s"))
	a.finish("`--json` prints the report as one object. Without it, nothing changes.")
	wire.Pause(a.ctx, time.Second)
	a.hooks.run(a.ctx, "SessionEnd", object{"reason": "prompt_input_exit"})
}
