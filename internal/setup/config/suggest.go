package config

import (
	"fmt"
	"strings"
)

// suggest returns "; did you mean …?" if word looks like a slip for one of the names.
func suggest[T ~string](word string, names []T) string {
	word = strings.ToLower(word)
	var nearest T
	limit := len(word)/3 + 1
	for _, name := range names {
		distance := editDistance(word, string(name))
		if len(word) > 3 && (strings.Contains(string(name), word) || strings.Contains(word, string(name))) {
			distance = min(distance, 2)
		}
		if distance <= limit {
			nearest, limit = name, distance-1
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

// editDistance is the Levenshtein distance, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
