package schema

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// The reasons for leaving a file out, as they end the sentence "3 SQL files …".
const (
	forTests         = "for tests"
	forTemplates     = "in code templates"
	forRollback      = "for rollback"
	forNoSchema      = "with no schema"
	forOtherDialects = "for other dialects"
	forUnrelated     = "whose tables the code does not use"
	forSuperseded    = "that the schema read already covers"
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func isOneOf(word string, list ...string) bool { return slices.Contains(list, word) }

// inForeignFolder returns why a path holds no schema of the product, or nothing.
func inForeignFolder(file string) string {
	for dir := range strings.SplitSeq(path.Dir(file), "/") {
		switch lower := strings.ToLower(dir); {
		case isOneOf(lower, "test", "tests", "__tests__", "testdata", "test-data", "test-resources", "fixtures",
			"__fixtures__", "e2e"),
			strings.HasSuffix(dir, "Test"), isOneOf(lower, "testfixtures", "integration-test", "integration-tests"):
			return forTests
		case isOneOf(lower, "template", "templates", "archetype-resources", "vm"),
			strings.Contains(lower, "code-template"):
			return forTemplates
		}
	}
	if strings.Contains(file, "${") || strings.Contains(file, "{{") {
		return forTemplates
	}
	return ""
}

// isNamedForTests reports whether a file's own name suggests a fixture.
func isNamedForTests(file string) bool {
	words := wordsOf(stemOf(file))
	return len(words) > 0 && !isNumbered(stemOf(file)) &&
		(words[0] == "test" || isOneOf(words[len(words)-1], "test", "fixture", "fixtures"))
}

// flywayVersion returns the prefix letter and the version of a name such as V1_2__add.sql.
func flywayVersion(file string) (kind byte, version string) {
	head, _, found := strings.Cut(path.Base(file), "__")
	if !found || head == "" || strings.Trim(head[1:], "0123456789._") != "" ||
		!isOneOf(head[:1], "V", "B", "U", "R") || (head == "R") != (len(head) == 1) {
		return 0, ""
	}
	return head[0], strings.ReplaceAll(head[1:], "_", ".")
}

func isNumbered(name string) bool {
	name = strings.TrimLeft(name, "vV")
	return name != "" && unicode.IsDigit(rune(name[0]))
}

// isUpgrade reports whether a path marks scripts that bring an old installation
// up to date. In a numbered name such words only describe one migration.
func isUpgrade(inside string) bool {
	for segment := range strings.SplitSeq(inside, "/") {
		if !isNumbered(segment) && slices.ContainsFunc(wordsOf(segment), func(word string) bool {
			return isOneOf(word, "upgrade", "upgrades", "update", "updates", "patch", "patches", "delta",
				"incremental", "increment", "升级", "增量")
		}) {
			return true
		}
	}
	return false
}

// seriesFolder returns the folder of a series of numbered scripts or folders.
func seriesFolder(inside string) (string, bool) {
	segments := strings.Split(inside, "/")
	for i, segment := range segments {
		if isNumbered(segment) {
			return path.Join(segments[:i]...), true
		}
	}
	return path.Dir(inside), isUpgrade(inside)
}

// HasFlywayVersion reports whether a file is named as one of Flyway's migrations, versioned or repeatable.
func HasFlywayVersion(file string) bool {
	kind, _ := flywayVersion(file)
	return kind != 0
}

// IsRepeatable reports whether a file is named as one that Flyway runs after the versioned migrations.
func IsRepeatable(file string) bool {
	kind, _ := flywayVersion(file)
	return kind == 'R'
}

// CompareMigrations orders Flyway's files by version, with the repeatable ones last, and others by name.
func CompareMigrations(a, b string) int {
	kindA, versionA := flywayVersion(a)
	kindB, versionB := flywayVersion(b)
	return cmp.Or(count(kindA == 'R')-count(kindB == 'R'), compareNatural(versionA, versionB), compareNatural(a, b),
		strings.Compare(a, b))
}

// compareNatural compares runs of digits by their value.
func compareNatural(a, b string) int {
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, "0123456789"), strings.TrimLeft(b, "0123456789")
		if len(restA) == len(a) || len(restB) == len(b) {
			if a[0] != b[0] {
				return cmp.Or(count(continuesVersion(a))-count(continuesVersion(b)), cmp.Compare(a[0], b[0]))
			}
			a, b = a[1:], b[1:]
			continue
		}
		numberA, numberB := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
		if order := cmp.Or(len(numberA)-len(numberB), strings.Compare(numberA, numberB),
			count(continuesVersion(restA))-count(continuesVersion(restB))); order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return len(a) - len(b)
}

// continuesVersion makes 1.2.1 come after 1.2, whatever follows the shorter one.
func continuesVersion(rest string) bool {
	return len(rest) > 1 && rest[0] == '.' && unicode.IsDigit(rune(rest[1]))
}

// edition returns what stays the same among dated copies of one dump.
func edition(file string) string {
	return path.Dir(file) + "/" + strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, stemOf(file))
}
