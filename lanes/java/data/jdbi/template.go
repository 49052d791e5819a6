package jdbi

import (
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Jdbi's SQL goes through one of three template engines: its own, which only fills in <name>, StringTemplate or
// FreeMarker. Their marks cannot be mistaken for one another or for SQL, so one reader takes them all.

// A node is text, or a choice among branches.
type node struct {
	text     string
	branches []*branch
}

// A branch is taken if its condition has the wanted value. That of an "else" is empty.
type branch struct {
	condition string
	wanted    bool
	body      []node
	shown     bool
}

var marks = sync.OnceValue(func() *regexp.Regexp {
	const inside = `(?:"[^"]*"|'[^']*'|\([^()]*\)|[^>"'])*`
	return regexp.MustCompile(`(?s)<#--.*?-->|<!.*?!>|</?[#@]` + inside + `>|<(?:else)?if\s*\([^<>]*\)>|` +
		`<\w+(?:\.\w+)*(?:;[^<>]*)?>|\$\{(?:"[^"]*"|[^}"])*\}`)
})

type parser struct {
	rest       string
	attributes map[string]string
	macros     *macros
	// ending is the mark that ended the last body, and depth counts the bodies around the current one.
	ending string
	depth  int
}

// maxNesting is far beyond any real template. Deeper choices are read as if all their branches were taken.
const maxNesting = 50

// body reads up to the next mark that continues or ends a choice.
func (p *parser) body() (nodes []node) {
	for p.ending = ""; p.rest != ""; {
		at := marks().FindStringIndex(p.rest)
		if at == nil {
			at = []int{len(p.rest), len(p.rest)}
		}
		before, mark := p.rest[:at[0]], p.rest[at[0]:at[1]]
		p.rest, nodes = p.rest[at[1]:], append(nodes, node{text: before})
		switch word := wordOf(mark); {
		case (word == "if" || word == "switch") && p.depth < maxNesting:
			nodes = append(nodes, p.choice(mark))
		case strings.HasPrefix(mark, "<#macro"):
			p.define(mark)
		case strings.HasPrefix(mark, "<@"):
			nodes = append(nodes, p.call(mark)...)
		case p.depth > 0 && endsBranch(word):
			p.ending = mark
			return nodes
		default:
			nodes = append(nodes, node{text: p.fill(mark, before)})
		}
	}
	p.ending = ""
	return nodes
}

func wordOf(mark string) string {
	if !strings.HasPrefix(mark, "<") {
		return ""
	}
	word := strings.NewReplacer("<", "", "#", "").Replace(mark)
	return word[:strings.IndexAny(word+" ", " \t\n(>")]
}

func endsBranch(word string) bool {
	switch word {
	case "else", "elseif", "endif", "/if", "case", "on", "default", "/switch":
		return true
	}
	return false
}

func (p *parser) choice(mark string) (n node) {
	p.depth++
	defer func() { p.depth-- }()
	subject := ""
	if wordOf(mark) == "switch" {
		subject, _ = conditionOf(mark)
		p.body()
		mark = p.ending
	}
	for word := wordOf(mark); word != "" && word != "endif" && word[0] != '/'; word = wordOf(mark) {
		b := &branch{}
		if b.condition, b.wanted = conditionOf(mark); b.condition != "" {
			b.condition = subject + b.condition
		}
		b.body = p.body()
		n.branches, mark = append(n.branches, b), p.ending
	}
	return n
}

// conditionOf spells "x" and "!x" alike, so that branches on them agree.
func conditionOf(mark string) (condition string, wanted bool) {
	_, condition, _ = strings.Cut(mark, wordOf(mark))
	condition = strings.Join(strings.Fields(strings.Trim(condition, " \t\n()>")), " ")
	if plain, negated := strings.CutPrefix(condition, "!"); negated && !strings.ContainsAny(plain, "&|") {
		return plain, false
	}
	return condition, true
}

// fill returns what stands for a mark that is no choice.
func (p *parser) fill(mark, before string) string {
	switch {
	case mark == "", strings.HasPrefix(mark, "<#"), strings.HasPrefix(mark, "</"), strings.HasPrefix(mark, "<!"):
		return ""
	}
	name, _, _ := strings.Cut(strings.Trim(mark, "<>${}!"), ";")
	if value, defined := p.attributes[name]; defined {
		return value
	}
	// A list of values, as bindList makes, can name nothing.
	if mark[0] == '<' && listStart().MatchString(before) {
		return "?"
	}
	return fact.Hole(name)
}

var (
	listStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bin\s*\(\s*$`) })
	// nestedName matches a parameter that goes into a bean, such as ":user.address?.city".
	nestedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^:\w]):\w+(?:\??\.\w+)+`) })
)

// render returns texts in which, together, every branch of a template shows.
func render(template string, attributes map[string]string, libraries []string) (texts []string) {
	nodes := (&parser{rest: template, attributes: attributes, macros: &macros{libraries: libraries}}).body()
	add := func(values map[string]bool) {
		var text strings.Builder
		write(&text, nodes, values)
		flatten := strings.NewReplacer("?.", pathSeparator, ".", pathSeparator).Replace
		sql := nestedName().ReplaceAllStringFunc(text.String(), flatten)
		texts = append(texts, strings.ReplaceAll(sql, `\:`, ":"))
	}
	add(nil)
	eachBranch(nodes, map[string]bool{}, func(b *branch, values map[string]bool) {
		if !b.shown {
			add(values)
		}
	})
	return texts
}

// write takes each condition that has no value to hold.
func write(text *strings.Builder, nodes []node, values map[string]bool) {
	for _, n := range nodes {
		text.WriteString(n.text)
		for _, b := range n.branches {
			if value, given := values[b.condition]; b.condition == "" || (value || !given) == b.wanted {
				b.shown = true
				write(text, b.body, values)
				break
			}
		}
	}
}

// eachBranch visits the branches, each with the values that lead to it.
func eachBranch(nodes []node, values map[string]bool, visit func(*branch, map[string]bool)) {
	for _, n := range nodes {
		passed := maps.Clone(values)
		for _, b := range n.branches {
			taken := maps.Clone(passed)
			taken[b.condition], passed[b.condition] = b.wanted, !b.wanted
			visit(b, taken)
			eachBranch(b.body, taken, visit)
		}
	}
}
