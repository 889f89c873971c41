package api

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/bigjson"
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
	startJSON(w, status, len(text))
	_, _ = w.Write(text) // the client has gone, and there is nobody to tell
	return nil
}

func startJSON(w http.ResponseWriter, status, length int) {
	extendWrite(w)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(length))
	w.WriteHeader(status)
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
		if _, err := fmt.Fprintf(longReply{w}, "%s%s", separator, text); err != nil {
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

// writeDetail sends a large detail without building the whole reply in memory.
func writeDetail(w http.ResponseWriter, detail model.Detail) error {
	if len(detail.Payload) <= smallBodyBytes {
		return writeJSON(w, http.StatusOK, detail)
	}
	write := func(out io.Writer) error { return bigjson.WriteDetail(out, detail) }
	length, err := bigjson.Length(write)
	if err == nil {
		startJSON(w, http.StatusOK, length)
		_ = write(longReply{w}) // the client has gone, and there is nobody to tell
	}
	return err
}

// longReply gives the client its time for each piece, so that one that keeps reading is never cut off.
type longReply struct{ http.ResponseWriter }

func (r longReply) Write(piece []byte) (int, error) {
	extendWrite(r.ResponseWriter)
	return r.ResponseWriter.Write(piece)
}
