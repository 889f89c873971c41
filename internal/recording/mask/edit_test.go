package mask_test

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/recording/mask"
	"github.com/agenttui/agenttui/model"
)

func TestAnEditedCommandIsMaskedAndStillMarked(t *testing.T) {
	t.Parallel()
	masked := mask.New().Ending(model.Ending{Outcome: model.Approved, EditedCommand: "deploy --token hunter2"})
	if masked.EditedCommand == "" || strings.Contains(masked.EditedCommand, "hunter2") {
		t.Errorf("the edited command became %q", masked.EditedCommand)
	}
}
