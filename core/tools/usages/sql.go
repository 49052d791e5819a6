package usages

import (
	"path"
	"regexp"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
)

// inSQL settles the lines of a statement, or of a part of one. Where it has both sides, each line's qualifiers decide.
func (a *attribution) inSQL(n graph.Ref, whose side, as layer) {
	if whose == neither {
		return
	}
	a.inSpanOf(n, func(h *hit) {
		switch {
		case h.secondary && as == query:
			h.settle(whose&ours, as)
		case whose != both:
			h.settle(whose, as)
		default:
			span := a.g.Node(n).Span
			lines := a.files[a.g.Path(n)].lines
			end := min(max(span.EndLine, span.Line), len(lines))
			h.settle(a.sideOfQualifiers(h, strings.Join(lines[span.Line-1:end], " ")), as)
		}
	})
}

var (
	qualifier = regexp.MustCompile("(\\w+)[\"`\\]]?\\.[\"`\\[]?$")
	// aliased matches a table with the word after it.
	aliased = regexp.MustCompile("(?i)(?:\\b(?:from|join|update)|,)\\s+" +
		"(?:[\\w\"`]+\\.)?[\"`]?(\\w+)[\"`]?(?:\\s+as)?\\s+[\"`]?(\\w+)")
)

// sideOfQualifiers is neither unless every form on the line can be told, or one is ours.
func (a *attribution) sideOfQualifiers(h *hit, sql string) side {
	tables := map[string]string{}
	for _, match := range aliased.FindAllStringSubmatch(sql, -1) {
		if a.sideOfTable(match[1]) != neither {
			tables[strings.ToLower(match[2])] = match[1]
		}
	}
	whose := theirs
	for _, form := range h.Forms {
		for _, at := range occurrences(h.Text, form) {
			own := neither
			if match := qualifier.FindStringSubmatch(h.Text[:at]); match != nil {
				own = a.sideOfTable(match[1]) | a.sideOfTable(tables[strings.ToLower(match[1])])
			}
			if own == ours {
				return ours
			}
			whose &= own
		}
	}
	return whose
}

func (a *attribution) sideOfTable(name string) (whose side) {
	for table, own := range a.tables {
		if a.g.Kind(table) == graph.KindTable && strings.EqualFold(a.g.Name(table), name) {
			whose |= own
		}
	}
	return whose
}

// subject matches the start of a script's statement about one table.
var subject = regexp.MustCompile("(?i)\\b(?:" +
	"(?:create|alter|drop|truncate)\\s+table(?:\\s+if(?:\\s+not)?\\s+exists)?(?:\\s+only)?|" +
	"insert\\s+into|^\\s*update|comment\\s+on\\s+(?:table|column)|index\\s+\\S+\\s+on)\\s+([\\w\"`\\[\\].]+)")

// bySchema settles the lines that declare the tables and columns,
// and those of any SQL script by the table that they are about.
func (a *attribution) bySchema(files []*file) {
	for n, whose := range a.data {
		a.within(a.g.Path(n), a.g.Node(n).Span.Line, 0, func(h *hit) {
			if file, _ := a.g.File(a.g.Path(n)); file.Lane == "" || a.declaredSide(n) {
				h.settle(whose, ddl)
			}
		})
	}
	for _, f := range files {
		if extension := strings.ToLower(path.Ext(f.path)); extension == ".sql" || extension == ".ddl" {
			a.inScript(f)
		}
	}
}

// declaredSide reports whether a lane's own schema file declares a column, rather than a field that maps it.
func (a *attribution) declaredSide(n graph.Ref) bool {
	for e := range a.g.StoredIn(n) {
		if e.Type == graph.Maps && a.g.FileOf(e.From) == a.g.FileOf(n) {
			return false
		}
	}
	return true
}

func (a *attribution) inScript(f *file) {
	whose, next := neither, 0
	for i, line := range f.lines {
		const longestHead = 300
		if match := subject.FindStringSubmatch(line[:min(len(line), longestHead)]); match != nil {
			whose = neither
			for part := range strings.SplitSeq(match[1], ".") {
				whose |= a.sideOfTable(strings.Trim(part, "\"`[]"))
			}
		}
		if next < len(f.hits) && f.hits[next].Line == i+1 {
			// A key or a query in another table's statement may still name ours.
			if h := f.hits[next]; a.g.Kind(a.target) == graph.KindTable || whose == ours {
				h.settle(max(whose&ours, a.sideOfTable(h.Forms[0])&ours), ddl)
			} else if whose == theirs && !a.namesOurTable(line) {
				h.settle(theirs, ddl)
			}
			next++
		}
		if strings.HasSuffix(strings.TrimSpace(line), ";") {
			whose = neither
		}
	}
}

func (a *attribution) namesOurTable(line string) bool {
	for table, whose := range a.tables {
		isOurs := whose&ours != 0 && a.g.Kind(table) == graph.KindTable
		if isOurs && occurrences(strings.ToLower(line), strings.ToLower(a.g.Name(table))) != nil {
			return true
		}
	}
	return false
}
