package reviewstore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// The limits on one review. docs/changes.md states them.
const (
	maxComments     = 500
	maxCommentBytes = 64 << 10
	maxViewed       = 20_000
	maxReviewBytes  = 8 << 20
)

// InvalidError says why a change cannot be made.
type InvalidError string

func (e InvalidError) Error() string { return string(e) }

func invalid(format string, args ...any) error { return InvalidError(fmt.Sprintf(format, args...)) }

func apply(review *model.Review, change model.ReviewChange) error {
	review.Comments = slices.DeleteFunc(review.Comments, func(c model.Comment) bool { return slices.Contains(change.Remove, c.ID) })
	for _, comment := range change.Save {
		if err := check(comment); err != nil {
			return err
		}
		switch i := slices.IndexFunc(review.Comments, func(c model.Comment) bool { return c.ID == comment.ID }); {
		case i >= 0:
			review.Comments[i] = comment
		case len(review.Comments) >= maxComments:
			return invalid("a draft holds at most %d comments; send or remove some first", maxComments)
		default:
			review.Comments = append(review.Comments, comment)
		}
	}
	if review.Viewed == nil {
		review.Viewed = map[string]string{}
	}
	for path, digest := range change.Viewed {
		if review.Viewed[path] = digest; digest == "" {
			delete(review.Viewed, path)
		}
	}
	if len(review.Viewed) > maxViewed {
		return invalid("at most %d files can be marked as viewed", maxViewed)
	}
	return nil
}

func check(comment model.Comment) error {
	switch {
	case comment.ID == "":
		return invalid("a comment needs an id")
	case comment.Path == "":
		return invalid("a comment needs the path of its file")
	case comment.Line < 0:
		return invalid("a comment cannot be on line %d", comment.Line)
	case strings.TrimSpace(comment.Text) == "":
		return invalid("a comment needs some text")
	case len(comment.Text) > maxCommentBytes:
		return invalid("the comment is too long: the limit is %d KB", maxCommentBytes>>10)
	default:
		return nil
	}
}
