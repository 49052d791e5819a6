package typeorm

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// fragment reads the properties and columns that a piece of SQL names: as
// alias.name, or bare for the main entity.
func (r *reader) fragment(aliases map[string]*entity, main *entity, v *eval.Value, mode fact.Mode) {
	switch v.Kind {
	case eval.List:
		v = eval.OneOf(r.Unit.Elements(v)...)
	case eval.Object:
		props, _ := r.Unit.Props(v)
		v = eval.Undefined
		for _, p := range props {
			v = eval.OneOf(v, eval.Text(p.Name))
		}
	default:
	}
	for _, part := range v.Alternatives() {
		if part.Absent() || part.Kind == eval.Function || part.From(pkg) {
			continue
		}
		words := names(part.Spelled(r.Call).Text)
		inner, last := r.subqueries(words)
		for _, name := range words {
			e := main
			if alias, rest, dotted := strings.Cut(name, "."); dotted {
				e, name = cmp.Or(inner[alias], aliases[alias]), rest
			} else if last != nil {
				r.within(true, func() { r.property(last, name, part, mode) })
			}
			r.property(e, name, part, mode)
		}
	}
}

// subqueries reads the entities' tables that SQL names after FROM or JOIN. It returns them by name and alias, and the last one.
func (r *reader) subqueries(words []string) (aliases map[string]*entity, last *entity) {
	aliases = map[string]*entity{}
	for i := 1; i < len(words); i++ {
		if !strings.EqualFold(words[i-1], "from") && !strings.EqualFold(words[i-1], "join") {
			continue
		}
		e := entityOf(r.Unit, classOf(r.Unit, eval.Text(strings.TrimPrefix(words[i], "public."))))
		if e == nil {
			continue
		}
		r.touch(e.table, "", fact.Read, "subquery")
		aliases[words[i]], last = e, e
		if rest := words[i+1:]; len(rest) > 1 && strings.EqualFold(rest[0], "as") {
			aliases[rest[1]] = e
		} else if len(rest) > 0 {
			aliases[rest[0]] = e
		}
	}
	return aliases, last
}

func (r *reader) property(e *entity, name string, source *eval.Value, mode fact.Mode) {
	if e == nil {
		return
	}
	if name == hole {
		r.anyColumn(e, mode, []*eval.Value{source})
		return
	}
	relation, _, _ := strings.Cut(name, ".")
	for _, c := range storedColumns(r.Unit, e) {
		if c.property == name || c.name == name || c.property == relation && e.relation(relation) != nil {
			r.touch(e.table, c.name, mode, "query-builder")
		}
	}
}

const hole = "${}"

// names returns the dotted names in a piece of SQL, without strings and
// parameters. A hole counts as a name where a column could stand.
func names(sql string) (found []string) {
	sql = strings.NewReplacer(`"`, "", "`", "").Replace(sql)
	for at := 0; at < len(sql); {
		rest := sql[at:]
		length := strings.IndexFunc(rest+" ", func(r rune) bool {
			return r != '_' && r != '.' && r != ':' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		name, _, _ := strings.Cut(rest[:length], ":")
		switch {
		case strings.HasPrefix(rest[length:], "${"):
			if before := strings.TrimSpace(sql[:at]); name != "" || length == 0 && (before == "" || !strings.ContainsAny(before[len(before)-1:], "=<>(,%")) {
				found = append(found, name+hole)
			}
			length += strings.IndexByte(rest[length:]+"}", '}') + 1
		case rest[0] == '\'':
			length = strings.IndexByte(rest[1:]+"'", '\'') + 2
		case name != "":
			found = append(found, name)
		}
		at += max(1, length)
	}
	return found
}
