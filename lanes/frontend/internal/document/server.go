package document

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
)

// Words that stand where the server fills in text. They are identifiers, so that
// a script stays valid whether they land in a string or in code.
const (
	ServerText  = "__server_text__"
	ContextPath = "__context_path__"
)

// A stripper turns a server template into plain HTML with the same lines.
type stripper struct {
	out strings.Builder
	// expressions says that "${…}" is the server's, and not a script's.
	expressions bool
	variables   map[string]string
	tagFolders  map[string]string
	// missing holds the closers that the rest of the text lacks.
	missing  map[string]bool
	page     *Page
	line     int
	nestings int
}

// maxNestings bounds template tags inside the attributes of template tags.
const maxNestings = 8

func stripServerSyntax(text string, expressions bool, page *Page) string {
	s := stripper{
		expressions: expressions, page: page, line: 1,
		variables: map[string]string{}, tagFolders: map[string]string{}, missing: map[string]bool{},
	}
	s.out.Grow(len(text))
	s.strip(text)
	return s.out.String()
}

func (s *stripper) strip(text string) {
	// The text before done has been written.
	done := 0
	keepUpTo := func(end int) {
		s.out.WriteString(text[done:end])
		s.line += strings.Count(text[done:end], "\n")
		done = end
	}
	for at := 0; at < len(text); at++ {
		if !s.mayStartConstruct(text[at:]) {
			continue
		}
		keepUpTo(at)
		length, replacement := s.construct(text[at:])
		if length == 0 {
			continue
		}
		breaks := strings.Count(text[at:at+length], "\n")
		s.out.WriteString(replacement)
		s.out.WriteString(strings.Repeat("\n", breaks))
		s.line += breaks
		done = at + length
		at = done - 1
	}
	keepUpTo(len(text))
}

// mayStartConstruct is a quick test that rules out nearly all of a page.
func (s *stripper) mayStartConstruct(text string) bool {
	switch text[0] {
	case '<', '$':
		return s.expressions
	case '/':
		return strings.HasPrefix(text, "/*[")
	}
	return text[0] == '['
}

// construct returns the length of the server construct that text starts with, and its stand-in.
func (s *stripper) construct(text string) (int, string) {
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case starts("/*[[@{"):
		return s.naturalLink(text)
	case starts("[[@{"), starts("[(@{"):
		n := max(s.through(text, "}"+closerOf(text[1])+"]"), 0)
		return n, s.asLiteral(thymeleafLink(text[2:max(n-2, 2)]))
	case starts("[[${"), starts("[[#{"), starts("[(${"):
		return s.through(text, "}"+closerOf(text[1])+"]"), ServerText
	case !s.expressions:
		return 0, ""
	case starts("${"):
		n := s.through(text, "}")
		return n, s.value(text[2:max(n-1, 2)])
	case text[0] == '<':
		return s.serverTag(text)
	}
	return 0, ""
}

func closerOf(opener byte) string {
	if opener == '(' {
		return ")"
	}
	return "]"
}

func (s *stripper) serverTag(text string) (int, string) {
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case starts("<%--"):
		return s.through(text, "--%>"), ""
	case starts("<#--"):
		return s.through(text, "-->"), ""
	case starts("<%@"):
		n := s.through(text, "%>")
		s.directive(markup.Tag("<" + strings.TrimSpace(text[3:max(n, 3)])))
		return n, ""
	case starts("<%="):
		n := s.through(text, "%>")
		return n, s.value(text[3:max(n-2, 3)])
	case starts("<%"):
		return s.through(text, "%>"), ""
	case starts("<#"), starts("</#"), starts("<@"), starts("</@"):
		n := s.through(text, ">")
		return n, s.freeMarker(text[:n])
	}
	if !isLibraryTag(text) {
		return 0, ""
	}
	tag := markup.Tag(text)
	return len(tag.Text), s.libraryTag(tag)
}

// isLibraryTag reports whether text starts with a prefixed tag other than a form.
func isLibraryTag(text string) bool {
	name := strings.TrimPrefix(text[1:], "/")
	end := strings.IndexFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
	return end > 0 && name[end] == ':' && !strings.HasPrefix(name[end:], ":form")
}

// through returns the length of text up to and including closer, or zero without one.
func (s *stripper) through(text, closer string) int {
	if s.missing[closer] {
		return 0
	}
	i := strings.Index(text, closer)
	if i < 0 {
		s.missing[closer] = true
		return 0
	}
	return i + len(closer)
}

func (s *stripper) value(expression string) string {
	expression = strings.TrimSpace(expression)
	if known, ok := s.variables[expression]; ok {
		return known
	}
	if strings.Contains(strings.ToLower(expression), "contextpath") {
		return ContextPath
	}
	return ServerText
}

// nested strips the value of a template tag's attribute.
func (s *stripper) nested(text string) string {
	if s.nestings == maxNestings {
		return ServerText
	}
	inner := stripper{expressions: true, variables: s.variables, missing: map[string]bool{}, page: &Page{}, nestings: s.nestings + 1}
	inner.tagFolders = s.tagFolders
	inner.strip(text)
	if inner.out.Len() > maxURL {
		return ServerText
	}
	return strings.ReplaceAll(inner.out.String(), "\n", "")
}

func (s *stripper) directive(tag markup.Token) {
	switch tag.Name {
	case "include":
		s.include(tag.Value("file"))
	case "taglib":
		if folder := tag.Value("tagdir"); folder != "" {
			s.tagFolders[tag.Value("prefix")] = folder
		}
	}
}

func (s *stripper) libraryTag(tag markup.Token) string {
	prefix, name, _ := strings.Cut(tag.Name, ":")
	if tag.Kind == markup.Close {
		return ""
	}
	if folder := s.tagFolders[prefix]; folder != "" {
		s.include(folder + "/" + name + ".tag")
		return ""
	}
	switch name {
	case "url":
		return s.assign(tag.Value("var"), inContext(s.nested(tag.Value("value"))))
	case "set", "out":
		return s.assign(tag.Value("var"), s.nested(tag.Value("value")))
	case "include", "import", "directive.include":
		s.include(tag.Value("page", "url", "file"))
	case "message", "formatDate", "formatNumber":
		return s.assign(tag.Value("var"), ServerText)
	}
	return ""
}

// assign keeps a tag's value under its variable, or else prints it.
func (s *stripper) assign(variable, value string) string {
	if variable == "" {
		return value
	}
	if old, ok := s.variables[variable]; value == "" || ok && old != value {
		value = ServerText
	}
	s.variables[variable] = value
	return ""
}

// include records a file, or else a request that the server makes while it renders.
func (s *stripper) include(target string) {
	target, _, _ = strings.Cut(s.nested(target), "?")
	switch {
	case target == "":
	case IsTemplate(target):
		s.page.Includes = append(s.page.Includes, Reference{target, s.line})
	default:
		s.page.Forms = append(s.page.Forms, Form{Method: "GET", URL: inContext(target), Line: s.line})
	}
}

func (s *stripper) freeMarker(tag string) string {
	name, argument, _ := strings.Cut(tag, " ")
	quoted := firstQuoted(argument)
	switch name {
	case "<#include", "<#import":
		s.page.Includes = append(s.page.Includes, Reference{quoted, s.line})
	case "<#assign", "<#global":
		if variable, value, ok := strings.Cut(argument, "="); ok {
			if !strings.HasPrefix(strings.TrimSpace(value), `"`) {
				quoted = "${" + value + "}"
			}
			s.assign(strings.TrimSpace(variable), s.nested(quoted))
		}
	case "<@spring.url":
		return inContext(s.nested(quoted))
	}
	return ""
}

// naturalLink reads `/*[[@{/x}]]*/ "default"`, in which the link replaces the default.
func (s *stripper) naturalLink(text string) (int, string) {
	n := s.through(text, "]]*/")
	if n == 0 {
		return 0, ""
	}
	return n, `"` + thymeleafLink(text[len("/*[["):n-len("]]*/")]) + `" ||`
}

// asLiteral quotes a link unless a string is already open.
func (s *stripper) asLiteral(link string) string {
	if written := s.out.String(); strings.HasSuffix(written, `"`) || strings.HasSuffix(written, "'") {
		return link
	}
	return `"` + link + `"`
}

func inContext(url string) string {
	if strings.HasPrefix(url, "/") && !strings.HasPrefix(url, "//") {
		return ContextPath + url
	}
	return url
}

func firstQuoted(text string) string {
	i := strings.IndexAny(text, `"'`)
	if i < 0 {
		return ""
	}
	quoted, _, _ := strings.Cut(text[i+1:], text[i:i+1])
	return quoted
}
