package discover

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// An ignoreFile holds the rules of one .gitignore, and leads to those above it.
type ignoreFile struct {
	outer *ignoreFile
	rules []ignoreRule
	// A path from the tree's top is made relative to the file's folder by
	// dropping skip bytes or, for a file above the top, putting prefix in front.
	skip   int
	prefix string
}

type ignoreRule struct {
	glob
	negated, folderOnly bool
}

// parseIgnoreRules reads lines in the syntax of .gitignore.
func parseIgnoreRules(lines []string) []ignoreRule {
	var rules []ignoreRule
	for _, line := range lines {
		line = trimUnescapedSpace(strings.TrimSuffix(line, "\r"))
		if line == "" || line[0] == '#' {
			continue
		}
		var rule ignoreRule
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.folderOnly = strings.CutSuffix(line, "/")
		byName := !strings.Contains(line, "/")
		line = literalBraces.Replace(strings.TrimPrefix(line, "/"))
		if strings.HasSuffix(line, "/**") {
			line += "/*" // to Git, "a/**" is what lies in a, and not a itself
		}
		if doublestar.ValidatePattern(line) {
			rule.glob = newGlob(line, byName)
			rules = append(rules, rule)
		}
	}
	return rules
}

var literalBraces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func trimUnescapedSpace(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if strings.HasSuffix(trimmed, `\`) && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

// ignores applies the last rule that matches, in the nearest file that has one.
func (f *ignoreFile) ignores(path, name string, folder bool) bool {
	for ; f != nil; f = f.outer {
		relative := f.prefix + path[f.skip:]
		for i := range slices.Backward(f.rules) {
			if rule := &f.rules[i]; (folder || !rule.folderOnly) && rule.matches(relative, name) {
				return !rule.negated
			}
		}
	}
	return false
}
