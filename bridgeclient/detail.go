package bridgeclient

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// maxTrustedLength bounds the memory that is set aside on a reply's word alone.
const maxTrustedLength = 4 * model.MaxReportBytes

// Detail returns the whole of a request, open or ended.
func (c *Client) Detail(ctx context.Context, id model.RequestID) (detail model.Detail, err error) {
	response, err := c.do(ctx, http.MethodGet, requestPath(id), nil)
	if err != nil {
		return detail, err
	}
	defer response.Body.Close()
	// A detail can be megabytes long, and a buffer that grew to that by doubling would take three times as much.
	reply := bytes.NewBuffer(make([]byte, 0, min(max(response.ContentLength, 0), maxTrustedLength)+bytes.MinRead))
	if _, err = reply.ReadFrom(response.Body); err == nil {
		err = json.Unmarshal(reply.Bytes(), &detail)
	}
	if err != nil {
		return model.Detail{}, wire.Unreachable(err)
	}
	return detail, nil
}
