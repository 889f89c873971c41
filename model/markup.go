package model

import "strings"

// plainLine takes the Markdown out of one line. What is between backquotes stays
// exact, and so do marks within a word or a path, as in build/*/cache/*.
func plainLine(line string) string {
	line = clip(strings.TrimSpace(line), 2*headlineLength)
	for {
		mark, rest, _ := strings.Cut(line, " ")
		switch {
		case mark != "" && strings.Trim(mark, "#") == "", mark == ">", mark == "-", mark == "*", mark == "•":
			line = strings.TrimSpace(rest)
		case mark == "|":
			return plainWords(strings.Trim(line, "| "))
		default:
			return plainWords(line)
		}
	}
}

func plainWords(text string) string {
	var plain strings.Builder
	for at := 0; at < len(text); {
		words, length := text[at:at+1], 1
		startsWord := at == 0 || !isWordByte(text[at-1]) && !strings.ContainsAny(text[at-1:at], "/.]")
		switch rest := text[at:]; {
		case rest[0] == '`':
			words, length = codeSpan(rest)
		case rest[0] == '\\' && len(rest) > 1 && strings.ContainsAny(rest[1:2], "*_`[]#|"):
			words, length = rest[1:2], 2
		case startsWord && (rest[0] == '*' || rest[0] == '_'):
			words, length = emphasised(rest)
		case startsWord && (rest[0] == '[' || strings.HasPrefix(rest, "![")):
			words, length = linkWords(rest)
		}
		plain.WriteString(words)
		at += length
	}
	return plain.String()
}

func isWordByte(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9'
}

// leadingRun returns the first byte of text, as many times as it is repeated.
func leadingRun(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

// codeSpan, emphasised and linkWords each return the words of what starts text, and
// its length. Where that is not closed, they return its opening mark as it is.

func codeSpan(text string) (words string, length int) {
	mark := leadingRun(text)
	if code, _, closed := strings.Cut(text[len(mark):], mark); closed {
		return code, len(code) + 2*len(mark)
	}
	return mark, len(mark)
}

func emphasised(text string) (words string, length int) {
	mark := leadingRun(text)
	rest := text[len(mark):]
	isGlob := mark == "*" && strings.IndexAny(rest, "./") == 0
	if isGlob || strings.HasPrefix(mark, "__") || strings.HasPrefix(rest, " ") {
		return mark, len(mark)
	}
	for at := 0; at < len(rest); at++ {
		switch rest[at] {
		case '`':
			_, skip := codeSpan(rest[at:])
			at += skip - 1
		case mark[0]:
			run := leadingRun(rest[at:])
			end := at + len(run)
			closes := rest[at-1] != ' ' && rest[at-1] != '/' && (end == len(rest) || !isWordByte(rest[end]))
			if closes && (run == mark || run == "***") {
				return plainWords(rest[:end-min(len(mark), len(run))]), len(mark) + end
			}
			at = end - 1
		}
	}
	return mark, len(mark)
}

func linkWords(text string) (words string, length int) {
	_, inside, _ := strings.Cut(text, "[")
	label, rest, _ := strings.Cut(inside, "]")
	if _, after, closed := strings.Cut(rest, ")"); closed && label != "" && rest[0] == '(' {
		return plainWords(label), len(text) - len(after)
	}
	return text[:1], 1
}
