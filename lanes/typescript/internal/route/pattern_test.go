package route

import (
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "/",
		"a//b/":             "/a/b",
		`/:id(\d+)/x`:       "/{id}/x",
		"/:from-:to.json":   "/{from}-{to}.json",
		"/a/:b?":            "/a /a/{b}",
		"/a{/:b}":           "/a /a/{b}",
		"/a{/*rest}":        "/a/{*rest}",
		"/a/:rest*":         "/a/{*rest}",
		"/a/(.*)":           "/a/**",
		`/jobs\:run`:        "/jobs:run",
		"/${config.name}/x": "/{name}/x",
	} {
		if got := strings.Join(Patterns(text), " "); got != want {
			t.Errorf("Patterns(%q) = %q, want %q", text, got, want)
		}
	}
}
