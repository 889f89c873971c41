package bridgeclient

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/agenttui/agenttui/model"
)

// Detail returns the whole of a request, open or ended.
func (c *Client) Detail(ctx context.Context, id model.RequestID) (model.Detail, error) {
	reply, err := c.open(ctx, http.MethodGet, requestPath(id), nil)
	if err != nil {
		return model.Detail{}, err
	}
	defer reply.Close()
	detail, err := decodeDetail(reply)
	if err != nil {
		return model.Detail{}, unreachable(err)
	}
	return detail, nil
}

// decodeDetail reads one member at a time. A decoder buffers all of a value
// first, and a detail can have megabytes in its content, its diff and its payload alike.
func decodeDetail(reply io.Reader) (model.Detail, error) {
	var detail model.Detail
	decoder := json.NewDecoder(reply)
	if err := expect(decoder, '{'); err != nil {
		return detail, err
	}
	small := map[string]json.RawMessage{}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return detail, err
		}
		switch name {
		case "content":
			err = decoder.Decode(&detail.Content)
		case "diff":
			err = decoder.Decode(&detail.Diff)
		case "payload":
			err = decoder.Decode(&detail.Payload)
		default:
			var value json.RawMessage
			err = decoder.Decode(&value)
			small[fmt.Sprint(name)] = value
		}
		if err != nil {
			return detail, err
		}
	}
	// A reply that was cut short between two members must not pass for a whole one.
	if err := expect(decoder, '}'); err != nil {
		return detail, err
	}
	rest, err := json.Marshal(small)
	if err == nil {
		err = json.Unmarshal(rest, &detail)
	}
	return detail, err
}

func expect(decoder *json.Decoder, want json.Delim) error {
	token, err := decoder.Token()
	if err == nil && token != want {
		return fmt.Errorf("the reply has %v in place of %v", token, want)
	}
	return err
}
