package prisma

import (
	"cmp"
	"slices"
	"strings"
)

// arguments reads "(a, name: [b, c(sort: Desc)])" into the plain values of each
// argument. The one without a name is under "".
func arguments(words []string) map[string][]string {
	args, name, depth := map[string][]string{}, "", 0
	for i, word := range words {
		switch {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth != 1 || strings.Trim(word, "[],:") == "":
		case i+1 < len(words) && words[i+1] == ":":
			name = word
		default:
			args[name] = append(args[name], unquote(word))
		}
		if depth == 0 {
			break
		}
	}
	return args
}

func first(args map[string][]string, name string) string {
	return append(slices.Concat(args[name], args[""]), "")[0]
}

func (m *model) attribute(name string, args map[string][]string) {
	switch name {
	case "@@map":
		m.Table = cmp.Or(first(args, "name"), m.Table)
	case "@@schema":
		m.Schema = first(args, "")
	case "@@ignore":
		m.Ignored = true
	case "@@id", "@@unique":
		k := key{Fields: slices.Concat(args[""], args["fields"])}
		k.Name = append(args["name"], strings.Join(k.Fields, "_"))[0]
		m.Keys = append(m.Keys, k)
		for _, f := range m.Fields {
			f.ID = f.ID || name == "@@id" && slices.Contains(k.Fields, f.Definition.Name)
		}
	}
}

func newField(words []string, d definition) *field {
	f := &field{Definition: d, Column: words[0], Type: words[1], Ignored: words[1] == "Unsupported"}
	attributes := false
	for i, word := range words {
		attributes = attributes || strings.HasPrefix(word, "@")
		switch args := arguments(words[i+1:]); {
		case word == "?" && !attributes:
			f.Optional = true
		case word == "[" && !attributes:
			f.List = true
		case word == "@id":
			f.ID = true
		case word == "@ignore":
			f.Ignored = true
		case word == "@updatedAt":
			f.Stamps = true
		case word == "@map":
			f.Column = cmp.Or(first(args, "name"), f.Column)
		case word == "@default":
			value := first(args, "value")
			f.HasDefault, f.ClientDefault = true, value != "autoincrement" && value != "dbgenerated"
		case word == "@relation":
			f.Relation, f.Keys, f.References = first(args, "name"), args["fields"], args["references"]
			f.OnDelete, f.OnUpdate = strings.Join(args["onDelete"], ""), strings.Join(args["onUpdate"], "")
		case strings.HasPrefix(word, "@db."):
			f.NativeType = strings.ToLower(word[len("@db."):])
		}
	}
	return f
}
