package claude

import "strings"

// blockReason returns why auto mode blocked a call, from the result that the model
// was given. That goes on with advice to the model, which is left out.
func blockReason(result string) string {
	if _, reason, found := strings.Cut(result, "Reason: "); found {
		result = reason
	}
	for _, advice := range []string{"If you have other tasks", "IMPORTANT:", "\n"} {
		result, _, _ = strings.Cut(result, advice)
	}
	return strings.Trim(result, ". ")
}
