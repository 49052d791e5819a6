package jdbi

import (
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// macros holds the FreeMarker macros that a template has defined so far.
type macros struct {
	bodies map[string]string
	calls  int
	// libraries are the files that a name with a namespace may come from.
	libraries []string
}

// imported returns the macros of the one library that has the name, or nil.
func (m *macros) imported(name string) (found *macros) {
	for _, text := range m.libraries {
		library := &macros{}
		if (&parser{rest: text, macros: library}).body(); library.bodies[name] != "" {
			if found != nil {
				return nil
			}
			found = library
		}
	}
	return found
}

// maxCalls ends macros that call themselves. A further call is a hole.
const maxCalls = 200

var argument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\w+))`)
})

// define takes the body of the macro that a mark opens.
func (p *parser) define(mark string) {
	if p.macros.bodies == nil {
		p.macros.bodies = map[string]string{}
	}
	name := wordOf("<" + strings.TrimSpace(strings.TrimPrefix(mark, "<#macro")))
	p.macros.bodies[name], p.rest, _ = strings.Cut(p.rest, "</#macro>")
}

// call returns what a macro writes, or a hole if it is not known.
func (p *parser) call(mark string) []node {
	name := strings.TrimSuffix(wordOf(mark), "/")
	home, short := p.macros, name[1:]
	if _, member, qualified := strings.Cut(short, "."); qualified {
		home, short = home.imported(member), member
	}
	if p.macros.calls++; home == nil || home.bodies[short] == "" || p.macros.calls > maxCalls {
		return []node{{text: fact.Hole(name)}}
	}
	attributes := map[string]string{}
	maps.Copy(attributes, p.attributes)
	for _, given := range argument().FindAllStringSubmatch(mark, -1) {
		attributes[given[1]] = given[2] + given[3]
		if variable := given[4]; variable != "" {
			attributes[given[1]] = p.fill("${"+variable+"}", "")
		}
	}
	return (&parser{rest: home.bodies[short], attributes: attributes, macros: home}).body()
}
