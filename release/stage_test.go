package main

import (
	"regexp"
	"testing"
)

func TestEveryLinkedModuleHasItsLicence(t *testing.T) {
	t.Chdir("..")
	notices, err := licences(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	// These two name their files COPYING and License.txt.
	for _, module := range []string{"chroma/v2", "levenshtein"} {
		if !regexp.MustCompile(module + ` \S+ ====\n\n[^=]`).Match(notices) {
			t.Errorf("the section of %s is empty or missing", module)
		}
	}
}
