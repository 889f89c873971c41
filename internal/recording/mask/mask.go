// Package mask takes the text out of what agents write, and leaves its structure.
//
// Everything is masked but what words.go lists. Equal text gets an equal mask,
// so that a replay still pairs a call with its result, and a path is masked part
// by part, so that a file stays inside its folder. The key behind the masks is
// never saved, so nobody can check a guess against one.
package mask

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/model"
)

const (
	// tokenLength gives 50 bits, so that two texts of one recording will not share a mask.
	tokenLength = 10
	// maxPathLength and maxPathParts keep other text that begins with a slash from being taken for a path.
	maxPathLength, maxPathParts = 4096, 64
)

// Masker masks for one recording.
type Masker struct {
	key   []byte
	known vocabulary
}

// New returns a masker with a key of its own.
func New() *Masker { return &Masker{key: []byte(rand.Text()), known: newVocabulary()} }

func (m *Masker) sum(text string) []byte {
	mac := hmac.New(sha256.New, m.key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func (m *Masker) token(text string) string {
	return "x" + strings.ToLower(base32.StdEncoding.EncodeToString(m.sum(text))[:tokenLength])
}

// number returns a number, since the adapters read a field of another type as missing.
func (m *Masker) number(text string) string {
	return strconv.FormatUint(uint64(binary.BigEndian.Uint32(m.sum(text))>>2), 10)
}

// Text masks a text. All that is kept of it is what the adapters go by: whether
// it is blank, a path or JSON, and any of an agent's own set phrases at its start.
func (m *Masker) Text(text string) string { return m.text(text, 0) }

func (m *Masker) text(text string, depth int) string {
	trimmed := strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	switch {
	case trimmed == "":
		return strings.Repeat(" ", min(len(text), 1))
	case model.IsEnvelope(text) && json.Valid([]byte(text)):
		return string(m.document([]byte(text), place{depth: depth + 1, isData: true}))
	case model.IsEnvelope(text):
		return `{"` + m.token(text)
	case isPath(text):
		return m.path(text)
	case depth > maxDepth:
		return m.token(text)
	}
	if tag := m.known.tag.FindStringSubmatch(trimmed); tag != nil {
		return m.tagged(text, tag[1], depth)
	}
	for _, opening := range openings {
		rest, ok := strings.CutPrefix(trimmed, opening)
		switch start := strings.IndexByte(rest, '{'); {
		case !ok:
		case rest == "":
			return opening
		case opening == apiError && start >= 0: // the API's own JSON tells an error from a reply that quotes one
			return opening + m.token(text) + " " + m.text(rest[start:], depth+1)
		default:
			return opening + m.token(text)
		}
	}
	return m.token(text)
}

// tagged masks a text that begins with a tag. What follows the tag's end is a text of its own, such as a prompt after a reminder.
func (m *Masker) tagged(text, name string, depth int) string {
	masked := m.known.word.ReplaceAllStringFunc(name, func(word string) string {
		if m.known.tagWords[word] {
			return word
		}
		return m.token(word)
	})
	start := "<" + masked + ">" + m.token(text)
	if _, rest, closed := strings.Cut(text, "</"+name+">"); closed {
		return start + "</" + masked + ">" + m.text(rest, depth+1)
	}
	return start
}

func isPath(text string) bool {
	start, _, hasSlash := strings.Cut(text, "/")
	return hasSlash && slices.Contains([]string{"", ".", "..", "~"}, start) &&
		len(text) <= maxPathLength && strings.Count(text, "/") <= maxPathParts && !strings.Contains(text, "\n")
}

func (m *Masker) path(path string) string {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		isAgents := i > 0 && slices.Contains(agentFolders, parts[i-1]+"/"+part) || slices.Contains(agentFolders, part)
		if !isAgents && !slices.Contains([]string{"", ".", "..", "~"}, part) {
			parts[i] = m.token(part)
		}
	}
	// Claude Code's payloads are told from an imitator's by where their transcript is.
	if n := len(parts); n > 3 && strings.HasSuffix(path, ".jsonl") && parts[n-3] == m.token("projects") {
		parts[n-3], parts[n-1] = "projects", parts[n-1]+".jsonl"
	}
	// A thread of Codex's is told from its session by the id in a rollout's name, and that name by its length.
	if thread := m.known.rollout.FindStringSubmatch(path); thread != nil {
		parts[len(parts)-1] = "rollout-" + strings.Repeat("0", len(thread[1])+len(thread[2])-tokenLength-1) + m.token(thread[2]) + ".jsonl"
	}
	return strings.Join(parts, "/")
}

// Args masks the arguments of an agent or a hook, but for the flags and words that the adapters know.
func (m *Masker) Args(args []string) []string {
	var masked []string
	for _, arg := range args {
		switch flag, value, hasValue := strings.Cut(arg, "="); {
		case m.known.arguments[arg] || m.known.events[arg]:
			masked = append(masked, arg)
		case hasValue && strings.HasPrefix(flag, "-") && m.known.arguments[flag]:
			masked = append(masked, flag+"="+m.Text(value))
		default:
			masked = append(masked, m.Text(arg))
		}
	}
	return masked
}

// Ending masks what a person typed or chose in answering a request.
func (m *Masker) Ending(ending model.Ending) model.Ending {
	masked := model.Ending{
		Outcome: ending.Outcome, Actor: ending.Actor, Via: ending.Via, Stop: ending.Stop, Grants: ending.Grants, Reason: m.Text(ending.Reason),
		EditedCommand: m.Text(ending.EditedCommand), Device: m.Text(ending.Device),
	}
	for _, labels := range ending.Choices {
		chosen := make([]string, len(labels))
		for i, label := range labels {
			chosen[i] = m.Text(label)
		}
		masked.Choices = append(masked.Choices, chosen)
	}
	return masked
}
