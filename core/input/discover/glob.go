package discover

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A glob is a pattern without alternatives. Every name in a project meets
// every glob, so most are turned away by two plain string tests.
type glob struct {
	pattern string
	// suffix ends every match, and fragment lies within it.
	suffix, fragment string
	// byName says that the pattern is for a file's name, not its path.
	byName bool
}

func newGlob(pattern string, byName bool) glob {
	g := glob{pattern: pattern, byName: byName}
	if strings.ContainsAny(pattern, `[\`) {
		return g
	}
	literals := strings.FieldsFunc(pattern, func(r rune) bool { return r == '*' || r == '?' || r == '/' })
	for _, literal := range literals {
		if len(literal) > len(g.fragment) {
			g.fragment = literal
		}
	}
	g.suffix = pattern[strings.LastIndexAny(pattern, "*?/")+1:]
	return g
}

func (g *glob) matches(path, name string) bool {
	if g.byName {
		path = name
	}
	return strings.HasSuffix(path, g.suffix) && strings.Contains(path, g.fragment) &&
		doublestar.MatchUnvalidated(g.pattern, path)
}

// globs match a path when any one of them does.
type globs []glob

// compileGlobs reads patterns as a lane writes them: one without a slash is for a name in any folder.
func compileGlobs(patterns ...string) globs {
	var all globs
	for _, pattern := range patterns {
		for _, plain := range expandBraces(pattern) {
			all = append(all, newGlob(plain, !strings.Contains(plain, "/")))
		}
	}
	return all
}

func (gs globs) match(path, name string) bool {
	for i := range gs {
		if gs[i].matches(path, name) {
			return true
		}
	}
	return false
}

// expandBraces spells out "{a,b}", innermost first.
func expandBraces(pattern string) []string {
	end := strings.IndexByte(pattern, '}')
	start := strings.LastIndexByte(pattern[:max(end, 0)], '{')
	if start < 0 || strings.Contains(pattern, `\`) {
		return []string{pattern}
	}
	var patterns []string
	for choice := range strings.SplitSeq(pattern[start+1:end], ",") {
		patterns = append(patterns, expandBraces(pattern[:start]+choice+pattern[end+1:])...)
	}
	return patterns
}
