package main

import (
	"context"
	"fmt"
	"io"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// approveEdit approves a request with another command, and writes that command's warnings.
func approveEdit(ctx context.Context, target machine, id model.RequestID, edit bridgeclient.Edit, warnings io.Writer) (model.Record, error) {
	result, err := target.Client.ApproveEdit(ctx, id, edit)
	if bridgeclient.HasCode(err, bridgeclient.CodeNoEdit) || bridgeclient.HasCode(err, bridgeclient.CodeUnknownRoute) {
		deny := []string{"agenttui", "deny", string(id), "--reason", edit.Denial().Reason}
		if target.Name != "" {
			deny = append(deny, "--remote", target.Name)
		}
		return model.Record{}, fmt.Errorf("%w. Nothing was decided. To deny it and say what to run instead:\n  %s", err, shellquote.Line(deny...))
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(warnings, "agenttui: warning:", model.Line(warning))
	}
	return result.Record, err
}
