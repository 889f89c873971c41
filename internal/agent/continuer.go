package agent

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// A Continuer is an agent that works on with a text, if the hook at the end of a turn prints one.
type Continuer interface {
	// Continuation describes a hook whose event is [model.EventDone]. It reports false if that hook must give no text.
	Continuation(call HookCall, getenv Getenv) (Continuation, bool)
	// ContinueWith returns what the hook prints. It reports false if the model would not get the text whole.
	ContinueWith(text string) ([]byte, bool)
}

// Continuation is what an agent allows at the end of one turn.
type Continuation struct {
	// Again says that some hook has made this turn go on before.
	Again bool
	// Limit is how often in a row a turn can be made to go on. Zero is no limit.
	Limit int
}

// WasContinued reads stop_hook_active, which every agent with such a hook sends.
func WasContinued(call HookCall) bool {
	var payload struct {
		Active bool `json:"stop_hook_active"`
	}
	_ = DecodeObject(call.Payload, &payload) // the adapter has read it once already
	return payload.Active
}

// ContinueReply returns the reply that those agents share, but for the word that it decides with.
func ContinueReply(decision, text string) []byte {
	var reply bytes.Buffer
	encoder := json.NewEncoder(&reply)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]string{"decision": decision, "reason": text}) // strings always encode
	return reply.Bytes()
}

const (
	// userOpening is needed because a model takes what a hook prints for the hook's own words.
	userOpening = "The user sent this message through agenttui:"
	// scriptTag ends in "-message", so that adapters, older ones too, take its text for one that no person typed.
	scriptTag     = "script-message"
	scriptOpening = "<" + scriptTag + ` note="A script sent this through agenttui. The user did not write it.">`
)

// Attributed returns a message with the words that tell the model who sent it.
func Attributed(text string, sender model.Actor) string {
	if sender == model.ActorUser {
		return userOpening + "\n\n" + text
	}
	// What followed a closing tag of the script's own would seem to be someone else's.
	text = strings.ReplaceAll(text, "</"+scriptTag, `<\/`+scriptTag)
	return scriptOpening + "\n" + text + "\n</" + scriptTag + ">"
}

// IsFromScript reports whether a text has what [Attributed] gives a script. When
// that is typed, it follows whatever the person had left in the input line.
func IsFromScript(text string) bool {
	return OpeningTag(strings.TrimSpace(text)) == scriptTag || strings.Contains(text, scriptOpening)
}

// SayMessage adds a hook's text if it is one from [Attributed], and reports whether it is.
func (e *Entry) SayMessage(text string) bool {
	text = strings.TrimSpace(text)
	words, byUser := strings.CutPrefix(text, userOpening)
	switch {
	case byUser:
		e.Say(model.ItemPrompt, strings.TrimSpace(words))
	case IsFromScript(text):
		e.Say(model.ItemNote, "Not typed by the user: "+Words(Untagged(text)))
	default:
		return false
	}
	return true
}
