package agent

import (
	"strings"
	"testing"
)

func TestWordsLaysOutJSONAndKeepsWhatFollows(t *testing.T) {
	t.Parallel()
	const broken = "[… the JSON breaks off here]"
	for text, want := range map[string]string{
		"{ make; }":                        "{ make; }",
		"\ufeff" + `{"a":{"b":[1,"x"]}}`:   "a.b[0]: 1\na.b[1]: x",
		"{\"a\":1}\n{\"a\":2}\nok":         "a: 1\na: 2\nok",
		`{"a":1,"b":"cu`:                   "a: 1\n" + broken,
		"{\n \"a\": 1,\nFAIL: no rule\n":   "a: 1\n" + broken + "\nFAIL: no rule\n",
		"{\"a\":1,\"b\":\"cu\n{\"a\":2}\n": "a: 1\n" + broken + "\na: 2",
	} {
		if got := Words(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestWordsStaysSmallWhenEveryLineRepeatsALongKey(t *testing.T) {
	t.Parallel()
	list := `{"` + strings.Repeat("k", 1000) + `":[` + strings.Repeat("1,", 200_000) + `1]}`
	for _, text := range []string{list, `{"quoted":"` + strings.ReplaceAll(list, `"`, `\"`) + `"}`} {
		if got := Words(text); len(got) > 2*maxWordsBytes || !strings.HasSuffix(got, "left out]") {
			t.Errorf("%d bytes gave %d", len(text), len(got))
		}
	}
}
