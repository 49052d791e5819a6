package document

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
)

// thymeleafLink folds a link expression such as "@{/owners/{id}(id=${owner.id})}".
func thymeleafLink(expression string) string {
	inner, isLink := strings.CutPrefix(strings.TrimSpace(expression), "@{")
	if !isLink {
		return thymeleafText(inner)
	}
	end := markup.ClosingBrace(inner)
	link := inContext(thymeleafText(inner[:end]))
	return link + thymeleafText(inner[min(end+1, len(inner)):])
}

// thymeleafText joins the literal parts of an expression, up to its parameters.
func thymeleafText(expression string) string {
	var text strings.Builder
	for i := 0; i < len(expression); i++ {
		switch c := expression[i]; {
		case c == '(' || c == '?':
			return text.String()
		case c == '{':
			i += markup.ClosingBrace(expression[i+1:]) + 1
			text.WriteString(ServerText)
		case strings.HasPrefix(expression[i:], "__"):
			i++
		case strings.IndexByte("'|+$*#~ \t\r\n", c) < 0:
			text.WriteByte(c)
		}
	}
	return text.String()
}

// thymeleafFragment returns the template that "~{layout :: main(…)}" names, if it is another one.
func thymeleafFragment(expression string) string {
	name := strings.TrimPrefix(strings.TrimSpace(expression), "~{")
	if i := strings.IndexAny(name, ":(}"); i >= 0 {
		name = name[:i]
	}
	if name = strings.Trim(name, " '"); name == "this" || strings.ContainsAny(name, "${") {
		return ""
	}
	return name
}
