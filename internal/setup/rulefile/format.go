package rulefile

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/agenttui/agenttui/model"
)

// Format returns rules as the text of a rules.toml.
func Format(list []model.Rule) string {
	tables := make([]string, len(list))
	for i, rule := range list {
		tables[i] = strings.Join(tableLines(rule), "\n") + "\n"
	}
	return strings.Join(tables, "\n")
}

func tableLines(rule model.Rule) []string {
	lines := []string{heading}
	for _, key := range keyNames {
		if line := keyLine(rule, key); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// keyLine returns the line that sets a key, or "" if the rule leaves it out.
func keyLine(rule model.Rule, key string) string {
	switch field := textOf(&rule, key); {
	case field != nil && *field != "":
		return key + " = " + quote(*field)
	case key == keyUntil && !rule.Until.IsZero():
		return key + " = " + rule.Until.Local().Format(time.RFC3339)
	default:
		return ""
	}
}

// quote writes a TOML string. Unlike the encoder, it escapes all that cannot be
// seen: the text may be an agent's, and it goes to terminals and editors.
func quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case unicode.IsPrint(r) && model.Text(string(r)) == string(r):
			quoted.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			fmt.Fprintf(&quoted, `\U%08X`, r)
		}
	}
	return `"` + quoted.String() + `"`
}
