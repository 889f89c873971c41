package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

func TestAStreamedListIsTheSameAsAWholeOne(t *testing.T) {
	t.Parallel()
	for _, records := range [][]model.Record{{}, {{Summary: "a <b>"}}, {{Request: "r1"}, {Request: "r2"}}} {
		streamed, whole := httptest.NewRecorder(), httptest.NewRecorder()
		err := errors.Join(writeJSON(whole, http.StatusOK, records), writeList(streamed, func(yield func(model.Record, error) bool) {
			for _, record := range records {
				yield(record, nil)
			}
		}))
		if err != nil || streamed.Body.String() != whole.Body.String() {
			t.Errorf("streamed %s, want %s: %v", streamed.Body, whole.Body, err)
		}
	}
}

func TestAListThatFailsNeverPassesForAWholeOne(t *testing.T) {
	t.Parallel()
	for good, wantStatus := range map[int]int{0: http.StatusInternalServerError, 10_000: http.StatusOK} {
		server := httptest.NewServer(handler(func(w http.ResponseWriter, _ *http.Request) error {
			return writeList(w, func(yield func(int, error) bool) {
				for i := range good {
					yield(i, nil)
				}
				yield(0, errors.New("the disk failed"))
			})
		}))
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil) // it is well formed
		response, err := server.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if err := json.NewDecoder(response.Body).Decode(new([]int)); err == nil || response.StatusCode != wantStatus {
			t.Errorf("after %d items: status %d, and decoding gave %v", good, response.StatusCode, err)
		}
		response.Body.Close()
		server.Close()
	}
}

func TestADetailOfAnySizeDecodesAsItWas(t *testing.T) {
	t.Parallel()
	for _, size := range []int{0, 10, smallBodyBytes + 1} {
		detail := model.Detail{
			ID: "r1", Content: model.Content{Tool: "Write", File: &model.FileChange{Body: new(strings.Repeat("<\"é\n", size))}},
			Warnings: []string{"outside the project"}, Payload: append([]byte(nil), bytes.Repeat([]byte{0xff}, size)...),
		}
		reply := httptest.NewRecorder()
		var decoded model.Detail
		if err := errors.Join(writeDetail(reply, detail), json.Unmarshal(reply.Body.Bytes(), &decoded)); err != nil {
			t.Fatal(err)
		}
		if !cmp.Equal(detail, decoded, cmp.Comparer(bytes.Equal)) || reply.Result().ContentLength != int64(reply.Body.Len()) { //nolint:bodyclose // it is in memory
			t.Errorf("a detail with %d bytes changed", size)
		}
	}
}
