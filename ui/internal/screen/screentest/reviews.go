package screentest

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// Reviews is the diff and the review that a [Bridge] gives for every session, and what it was sent.
// Calls run in line, so its fields need no lock.
type Reviews struct {
	Whole, Narrowed model.Diff
	Review          model.Review
	Looks           []model.LookID
	Sent            []string
	// State is what becomes of each message that is sent.
	State model.MessageState
	// Refusals are the reasons for which calls fail, by the end of their path.
	Refusals map[string]string
}

// ServeReviews makes the bridge serve a diff of some files, keep its review, and take messages.
func (b *Bridge) ServeReviews(files ...model.FileDiff) *Reviews {
	r := &Reviews{
		Whole:  model.Diff{Base: "main", Files: files, Look: "first"},
		Review: model.Review{Viewed: map[string]string{}}, Refusals: map[string]string{}, State: model.MessageDelivered,
	}
	serve(b, r, "POST", "diff", func(query model.DiffQuery) model.Diff {
		if query.SinceLook {
			return r.Narrowed
		}
		return r.Whole
	})
	serve(b, r, "GET", "review", func(struct{}) model.Review { return r.Review })
	serve(b, r, "POST", "review", r.change)
	serve(b, r, "POST", "messages", func(message bridgeclient.Reply) model.Message {
		r.Sent = append(r.Sent, message.Text)
		return model.Message{State: r.State}
	})
	return r
}

func serve[In, Out any](b *Bridge, r *Reviews, method, name string, answer func(In) Out) {
	b.Routes.HandleFunc(method+" /v1/sessions/{id}/"+name, func(w http.ResponseWriter, call *http.Request) {
		if why := r.Refusals[name]; why != "" {
			w.WriteHeader(http.StatusConflict)
			_ = json.NewEncoder(w).Encode(bridgeclient.Error{Code: bridgeclient.CodeConflict, Message: why})
			return
		}
		var in In
		_ = json.NewDecoder(call.Body).Decode(&in)
		_ = json.NewEncoder(w).Encode(answer(in))
	})
}

func (r *Reviews) change(change model.ReviewChange) model.Review {
	for _, c := range change.Save {
		change.Remove = append(change.Remove, c.ID)
	}
	r.Review.Comments = slices.DeleteFunc(r.Review.Comments, func(c model.Comment) bool { return slices.Contains(change.Remove, c.ID) })
	r.Review.Comments = append(r.Review.Comments, change.Save...)
	maps.Copy(r.Review.Viewed, change.Viewed)
	if change.Look != "" {
		r.Looks, r.Review.Looked = append(r.Looks, change.Look), start
	}
	return r.Review
}
