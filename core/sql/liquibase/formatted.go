package liquibase

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

var (
	formattedHeader = regexp.MustCompile(`(?i)^\s*--\s*liquibase\s+formatted`)
	changeSetLine   = regexp.MustCompile(`(?i)^\s*--\s*changeset\s+((?:"[^"]*"|[^:]*):\s*(?:"[^"]*"|\S*))(.*)`)
	ignoreLine      = regexp.MustCompile(`(?i)^\s*--\s*ignoreLines:(\w+)`)
	// directive matches the other comments that Liquibase reads.
	directive = regexp.MustCompile(`(?i)^\s*--\s*(property|preconditions|precondition-[\w-]+)\s(.*)`)
	setting   = regexp.MustCompile(`(\w+):\s*(?:"([^"]*)"|((?:,\s*|\S)+))`)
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
				runs, keep, line = applies(withSettings("changeSet", match[2]), d), true, ";"+strings.TrimSpace(line)+"\n"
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

// spellings has the names that the other formats give to the settings, which count in any case here.
var spellings = map[string]string{
	"contextfilter": "context", "failonerror": "failOnError", "enddelimiter": "endDelimiter", "onfail": "onFail",
	"onerror": "onError", "table": "tableName", "view": "viewName", "schema": "schemaName",
	"runalways": "runAlways", "runonchange": "runOnChange", "runorder": "runOrder",
}

func withSettings(name, settings string) *node {
	n := &node{name: name, attributes: map[string]string{}}
	for _, match := range setting.FindAllStringSubmatch(settings, -1) {
		key := strings.ToLower(match[1])
		n.attributes[cmp.Or(spellings[key], key)] = match[2] + match[3]
	}
	return n
}

// parseFormatted gives a changelog written in SQL the shape of the others. Each change set has one sql element.
func parseFormatted(text string, d dialect.Dialect) *Document {
	root := &node{}
	lines := strings.Split(Applicable(text, d), "\n")
	for i, line := range slices.Backward(lines) {
		if header, isMarked := strings.CutPrefix(line, ";"); isMarked && changeSetLine.MatchString(header) {
			match := changeSetLine.FindStringSubmatch(header)
			set := withSettings("changeSet", match[2])
			set.attributes["id"] = match[1]
			body := &node{name: "sql", line: i + 2, text: strings.Join(lines[i+1:], "\n")}
			body.attributes = map[string]string{"endDelimiter": set.attributes["endDelimiter"]}
			set.children = []*node{body}
			readDirectives(lines[i+1:], root, set)
			root.children, lines = append(root.children, set), lines[:i]
		}
	}
	readDirectives(lines, root, &node{})
	slices.Reverse(root.children)
	return &Document{root}
}

var formattedConditions = map[string]string{
	"precondition-table-exists": "tableExists", "precondition-view-exists": "viewExists",
}

func readDirectives(lines []string, root, set *node) {
	conditions := withSettings("preConditions", "")
	for _, line := range lines {
		if !strings.Contains(line, "--") {
			continue
		}
		match := directive.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		switch name := strings.ToLower(match[1]); {
		case name == "preconditions":
			conditions.attributes = withSettings(name, match[2]).attributes
		case strings.HasPrefix(name, "precondition"):
			conditions.children = append(conditions.children, withSettings(formattedConditions[name], match[2]))
		default:
			root.children = append(root.children, withSettings(name, match[2]))
		}
	}
	if conditions.children != nil {
		set.children = append(set.children, conditions)
	}
}
