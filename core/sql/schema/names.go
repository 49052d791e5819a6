package schema

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// The name of a migration is a version and a description. The tool that runs it ignores
// the description, so "0002_add_thumbs_down" is no rollback and "V3__import_mysql" is for no
// dialect. Such a word counts only where a second file shows that it tells variants apart.

// NeverRuns reports whether a script is for rollback or for tests. Beside names the files in its folder.
func NeverRuns(file string, beside ...string) bool {
	return isRollback(file, beside) || inForeignFolder(file) == forTests
}

// IsTemplate reports whether a script is a code generator's, by its folder and the placeholders in its text.
func IsTemplate(file, text string) bool {
	return inForeignFolder(file) == forTemplates && placeholder.MatchString(text)
}

var placeholder = regexp.MustCompile(`\$!?\{|\{[{%]|<[#%]|#(?:if|foreach)\b`)

// DialectOf returns the dialect that a script's path or text shows, or none.
func DialectOf(file, text string, beside ...string) dialect.Dialect {
	return shownDialect(dialectInPath(file, beside), text[:min(len(text), headSize)])
}

func shownDialect(named dialect.Dialect, head string) dialect.Dialect {
	if slices.Contains(dialect.Supported, named) {
		return named
	}
	return cmp.Or(dialect.InScript(head), named) // the rarer names, such as dm, also occur by chance
}

// splitVersion returns the version that a numbered name starts with, and the rest.
func splitVersion(name string) (version, description string) {
	if kind, version := flywayVersion(name); kind != 0 {
		_, description, _ = strings.Cut(name, "__")
		return string(kind) + version, description
	}
	if !isNumbered(name) {
		return "", name
	}
	description = strings.TrimLeftFunc(name[1:], func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.TrimRight(name[:len(name)-len(description)], "._- "), description
}

// siblings returns the stems of the other names in a file's folder.
func siblings(file string, beside []string) []string {
	var stems []string
	for _, name := range beside {
		if path.Base(name) != path.Base(file) {
			stems = append(stems, stemOf(name))
		}
	}
	return stems
}

var undoing = []string{"down", "downgrade", "rollback", "rollbacks", "undo", "revert", "uninstall"}

func isRollback(file string, beside []string) bool {
	if kind, _ := flywayVersion(file); kind != 0 {
		return kind == 'U'
	}
	for dir := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if isOneOf(dir, undoing...) {
			return true
		}
	}
	version, description := splitVersion(stemOf(file))
	words := wordsOf(description)
	if len(words) == 0 || !isOneOf(words[len(words)-1], undoing...) && !isOneOf(words[0], "rollback", "downgrade") {
		return false
	}
	if version == "" || len(words) == 1 || isOneOf(strings.TrimPrefix(path.Ext(description), "."), undoing...) {
		return true
	}
	return slices.ContainsFunc(siblings(file, beside), func(stem string) bool {
		otherVersion, other := splitVersion(stem)
		undone := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isOneOf(word, undoing...) })
		return otherVersion == version || slices.Equal(wordsOf(other), undone)
	})
}

// dialectInPath returns the dialect that a path names outside the descriptions of migrations.
func dialectInPath(file string, beside []string) dialect.Dialect {
	for _, segment := range slices.Backward(strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")) {
		named := dialect.InPath(segment)
		version, description := splitVersion(segment)
		_, suffixes, _ := strings.Cut(description, ".")
		switch {
		case named == "":
		case version == "", dialect.Named(description) != "", dialect.InPath(suffixes) != "":
			return named
		case segment == stemOf(file) && hasVariant(segment, siblings(file, beside)):
			return named
		}
	}
	return ""
}

// hasVariant reports whether one of the stems is the same migration as stem for another dialect.
func hasVariant(stem string, stems []string) bool {
	neutral := func(description string) []string {
		return slices.DeleteFunc(wordsOf(description), func(word string) bool { return dialect.Named(word) != "" })
	}
	version, description := splitVersion(stem)
	return slices.ContainsFunc(stems, func(other string) bool {
		otherVersion, otherDescription := splitVersion(other)
		if dialect.InPath(other) == dialect.InPath(stem) {
			return false
		}
		kind, _ := flywayVersion(stem) // Flyway runs every version in a folder
		alike := slices.Equal(neutral(description), neutral(otherDescription))
		return otherVersion == version && (alike || dialect.InPath(other) != "") ||
			kind == 0 && alike && dialect.InPath(other) != ""
	})
}

// telling returns the last name in a schema file's path that could tell its database from another.
func telling(file string) string {
	for _, name := range slices.Backward(strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")) {
		version, _ := splitVersion(name)
		usual := isOneOf(name, "schema", "init", "migration", "migrations", "db", "sql", "resources", "main", "src",
			"..")
		if version == "" && !usual && dialect.Named(name) == "" {
			return name
		}
	}
	return stemOf(file)
}
