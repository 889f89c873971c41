package keymap

import (
	"testing"
	"unicode/utf8"
)

func TestEachLetterOfALayoutHasAPlace(t *testing.T) {
	t.Parallel()
	for _, layout := range layouts {
		if letters := utf8.RuneCountInString(layout.letters); letters != len(layout.places) {
			t.Errorf("%s has %d letters for %d places", layout.letters, letters, len(layout.places))
		}
	}
}

func TestLatin(t *testing.T) {
	t.Parallel()
	for want, letters := range map[string]string{"a": "фαשشㅁａ", "d": "вδגيیㅇｄ", "x": "чχסءㅌｘ", "j": "оξחتㅓ", "A": "ФΑＡ", "S": "ЫІ", ":": "Ж：", "": "aéçあ"} {
		for _, letter := range letters {
			if got, _ := Latin(string(letter), ""); got != want {
				t.Errorf("%c is taken for %q, want %q", letter, got, want)
			}
		}
	}
	// On Bulgaria's layout, that letter is where b is.
	if got, guessed := Latin("ф", "b"); got != "b" || guessed {
		t.Errorf("with the terminal's word for it, got %q, and guessed is %v", got, guessed)
	}
}
