package keymap

import (
	"slices"
	"strings"
	"unicode"
)

// layouts pairs the letters of each script's commonest layout with the keys in the same places on a US keyboard.
var layouts = [...]struct{ letters, places string }{
	{"йцукенгшщзхъфывапролджэячсмитьбюё", "qwertyuiop[]asdfghjkl;'zxcvbnm,.`"}, // Russian
	{"їієў", "]s'o"}, // what Ukrainian and Belarusian add
	{"ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"},
	{"קראטוןםפשדגכעיחלךףזסבהנמצתץ", "ertyuiopasdfghjkl;zxcvbnm,."},
	{"ضصثقفغعهخحجدشسيبلاتنمكطئءؤرىةوزظ؟", "qwertyuiop[]asdfghjkl;'zxcvnm,./?"},
	{"یک", "d;"}, // what Persian adds
	{"ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ", "qwertyuiopasdfghjklzxcvbnm"},
}

// The signs of a US keyboard, without Shift and with it.
const unshifted, shifted = "`1234567890-=[]\\;',./", `~!@#$%^&*()_+{}|:"<>?`

// Shifted returns what a key types with Shift, on a US keyboard if it is no letter.
func Shifted(key string) string {
	if at := strings.Index(unshifted, key); at >= 0 && len(key) == 1 {
		return shifted[at : at+1]
	}
	return strings.ToUpper(key)
}

// LatinOf guesses which key of a US keyboard typed a letter of another script, and returns zero if it cannot.
func LatinOf(letter rune) rune {
	for _, layout := range layouts {
		if at := slices.Index([]rune(layout.letters), unicode.ToLower(letter)); at >= 0 {
			place := layout.places[at : at+1]
			if unicode.IsUpper(letter) {
				place = Shifted(place)
			}
			return rune(place[0])
		}
	}
	return 0
}

// IsForeign reports whether a key is a character that no Latin layout types.
func IsForeign(key string) bool {
	r := []rune(key)
	return len(r) == 1 && (isFullWidth(r[0]) || r[0] > unicode.MaxLatin1 && !unicode.Is(unicode.Latin, r[0]))
}

func isFullWidth(r rune) bool { return '！' <= r && r <= '～' }

// Latin returns the key that a foreign one stands for, or nothing. place is where the terminal
// says that the key is, if it does. Otherwise the answer is a guess, since a script has several layouts.
func Latin(key, place string) (latin string, guessed bool) {
	if !IsForeign(key) {
		return "", false
	}
	switch r := []rune(key)[0]; {
	case isFullWidth(r):
		return string(r - '！' + '!'), false
	case place != "":
		return place, false
	case LatinOf(r) != 0:
		return string(LatinOf(r)), true
	default:
		return "", false
	}
}
