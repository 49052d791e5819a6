package extract

import (
	"hash/fnv"
	"regexp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// A kotlinHeader is what stands before a file's declarations. It cannot stand in the class that
// respell puts around them, so it is read from the text.
type kotlinHeader struct {
	pkg, facade string
	imports     []kotlinImport
	text        string
}

type kotlinImport struct {
	name, alias string
	offset      int
}

var (
	fileAnnotation = regexp.MustCompile(`^@file\s*:\s*(?:[\w.]+[ \t]*)?`)
	jvmName        = regexp.MustCompile(`JvmName\s*\(\s*"(\w+)"`)
)

// readKotlinHeader also hides the header from the parser.
func readKotlinHeader(r *respeller) (h kotlinHeader) {
	text, at := string(r.text), len(wrapper)
	for {
		at = len(text) - len(strings.TrimLeft(text[at:], " \t\r\n;\uFEFF"))
		rest := text[at:]
		line := rest[:max(strings.IndexAny(rest, "\r\n;"), 0)]
		switch keyword := leadingName(line); {
		case keyword == "package":
			h.pkg = withoutQuoting(line[len(keyword):])
		case keyword == "import":
			name, alias, _ := strings.Cut(strings.ReplaceAll(line[len(keyword):], "\t", " "), " as ")
			h.imports = append(h.imports, kotlinImport{withoutQuoting(name), withoutQuoting(alias), at})
		case strings.HasPrefix(rest, "@file") && fileAnnotation.MatchString(rest):
			line = fileAnnotation.FindString(rest)
			if next := rest[len(line)]; next == '(' || next == '[' {
				line = rest[:max(len(line), syntax.AfterBracket(rest, len(line)))]
			}
			if name := jvmName.FindStringSubmatch(line); name != nil {
				h.facade = name[1]
			}
		case !strings.HasPrefix(line, "#!"):
			h.text = text[len(wrapper):at]
			fill(r.spelling[len(wrapper):at], ' ')
			return h
		}
		at += len(line)
	}
}

func withoutQuoting(name string) string { return strings.ReplaceAll(strings.TrimSpace(name), "`", "") }

func (k *kotlinBuilder) header(h kotlinHeader) {
	hash := fnv.New64a()
	for word := range strings.FieldsSeq(strings.ReplaceAll(h.text, ";", " ")) {
		_, _ = hash.Write([]byte(word))
	}
	k.pkg, k.digest = strings.Clone(h.pkg), hash.Sum64()
	for _, i := range h.imports {
		k.importHeader(i)
	}
}

// importHeader marks as static what can only be a member of a class, as Java would write it.
func (k *kotlinBuilder) importHeader(i kotlinImport) {
	name, all := strings.CutSuffix(i.name, ".*")
	parts := strings.Split(name, ".")
	last, id := parts[len(parts)-1], k.open(ir.Import, name, syntax.Node{})
	k.nodes[id].Line = int32(k.lineAt(i.offset))
	switch {
	case all && ir.IsCapitalised(last):
		k.nodes[id].Op = ir.ImportAll | ir.ImportStatic
	case all:
		k.nodes[id].Op = ir.ImportAll
	case len(parts) > 1 && ir.IsCapitalised(parts[len(parts)-2]) &&
		(!ir.IsCapitalised(last) || strings.ToUpper(last) == last):
		k.nodes[id].Op = ir.ImportStatic
	}
	if i.alias != "" {
		k.openAt(ir.Name, i.alias, syntax.Node{})
		k.close()
		if k.aliases == nil {
			k.aliases = map[string]string{}
		}
		k.aliases[i.alias] = name
	}
	k.close()
}
