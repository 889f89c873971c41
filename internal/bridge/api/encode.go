package api

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/model"
)

// respond sends the reply, unless there is an error to pass on instead.
func respond[T any](w http.ResponseWriter, reply T, err error) error {
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, reply)
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		extendWrite(w)
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// extendWrite gives the client writeTimeout from now to read what is written next.
func extendWrite(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout)) // a failure shows in the write
}

func writeJSON[T any](w http.ResponseWriter, status int, reply T) error {
	text, err := json.Marshal(reply)
	if err != nil {
		return fmt.Errorf("encode the reply: %w", err)
	}
	text = append(text, '\n')
	extendWrite(w)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	w.WriteHeader(status)
	_, _ = w.Write(text) // the client has gone, and there is nobody to tell
	return nil
}

// writeList sends a JSON array as its items come, in flat memory.
func writeList[T any](w http.ResponseWriter, items iter.Seq2[T, error]) error {
	w.Header().Set("Content-Type", "application/json")
	separator := "["
	for item, err := range items {
		var text []byte
		if err == nil {
			text, err = json.Marshal(item)
		}
		if err != nil && separator == "[" {
			return err
		}
		if err != nil {
			panic(http.ErrAbortHandler) // it is too late for a status, and a list cut short must not pass for a whole one
		}
		extendWrite(w)
		if _, err := fmt.Fprintf(w, "%s%s", separator, text); err != nil {
			return nil //nolint:nilerr // the client has gone
		}
		separator = ","
	}
	if extendWrite(w); separator == "[" {
		fmt.Fprint(w, "[")
	}
	fmt.Fprintln(w, "]")
	return nil
}

// writeDetail sends a detail without building the whole reply in memory, since its payload can be megabytes long.
func writeDetail(w http.ResponseWriter, detail model.Detail) error {
	payload := detail.Payload
	if len(payload) <= smallBodyBytes {
		return writeJSON(w, http.StatusOK, detail)
	}
	defer debug.FreeOSMemory()
	extendWrite(w)
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"payload":"`)
	encoded := base64.NewEncoder(base64.StdEncoding, w)
	_, _ = encoded.Write(payload) // the client has gone, and there is nobody to tell
	encoded.Close()
	fmt.Fprint(w, `",`)

	detail.Payload = nil
	debug.FreeOSMemory()
	rest := json.NewEncoder(&afterFirstByte{Writer: w})
	rest.SetEscapeHTML(false) // escaping could make it six times larger
	_ = rest.Encode(detail)
	return nil
}

// afterFirstByte drops the opening brace of an object whose start has been written already.
type afterFirstByte struct {
	io.Writer
	dropped bool
}

func (a *afterFirstByte) Write(text []byte) (int, error) {
	if a.dropped || len(text) == 0 {
		return a.Writer.Write(text)
	}
	a.dropped = true
	n, err := a.Writer.Write(text[1:])
	return n + 1, err
}
