package liquibase

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

var (
	formattedHeader = regexp.MustCompile(`(?i)^\s*--\s*liquibase\s+formatted`)
	changeSetLine   = regexp.MustCompile(`(?i)^\s*--\s*changeset\s+(?:"[^"]*"|[^:]*):\s*(?:"[^"]*"|\S*)(.*)`)
	ignoreLine      = regexp.MustCompile(`(?i)^\s*--\s*ignoreLines:(\w+)`)
	setting         = regexp.MustCompile(`(\w+):\s*(?:"([^"]*)"|((?:,\s*|\S)+))`)
)

// IsFormatted reports whether a script that starts like this is a changelog written in SQL.
func IsFormatted(head string) bool { return formattedHeader.MatchString(head) }

// Applicable returns a changelog written in SQL, with empty lines in place of those that do not run on a dialect.
func Applicable(text string, d dialect.Dialect) string {
	var kept strings.Builder
	runs, ignored := true, 0
	for line := range strings.Lines(text) {
		keep := runs && ignored == 0
		if ignored > 0 {
			ignored--
		}
		if strings.Contains(line, "--") {
			if match := ignoreLine.FindStringSubmatch(line); match != nil {
				ignored = linesToIgnore(match[1])
			} else if match := changeSetLine.FindStringSubmatch(line); match != nil && ignored == 0 {
				// A change set's last statement needs no semicolon.
				runs, keep, line = applies(changeSet(match[1]), d), true, ";"+strings.TrimSpace(line)+"\n"
			}
		}
		if !keep {
			line = "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// linesToIgnore reads a count, "start" or "end". A negative count lasts until the end mark.
func linesToIgnore(word string) int {
	if word == "start" {
		return -1
	}
	count, _ := strconv.Atoi(word)
	return count
}

func changeSet(settings string) *node {
	n := &node{attributes: map[string]string{}}
	for _, match := range setting.FindAllStringSubmatch(settings, -1) {
		name := strings.TrimSuffix(strings.ToLower(match[1]), "filter")
		n.attributes[name] = match[2] + match[3]
	}
	return n
}
