package dynsql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var renderingCap = fact.Cap{Most: 256, Of: "branches of a statement that exclude one another"}

// maxTrials bounds the renderings made only to see whether branches fit together. Past it they are taken to fit.
const maxTrials = 4_000

// An Environment supplies what a statement refers to. Any part may be nil.
type Environment struct {
	Fragment func(id, database string) Fragment
	// Variable gives the text of a "${…}" that is fixed before the program runs.
	Variable func(name string) (string, bool)
	// Given says of some parameters whether they hold anything, where a caller settles that.
	Given map[string]bool
	// NameParameters asks for Result.Parameters.
	NameParameters bool
}

// A Fragment answers an Include for one database id.
type Fragment struct {
	Found bool
	Body  []Node
	// Databases lists the database ids that have a fragment of their own.
	Databases []string
}

// A Result is a statement rendered for one database id.
type Result struct {
	// SQL covers every branch that can run on that database.
	SQL []string
	// Parameters has, for each of SQL, the path that each "?" is read from. It is empty where that is not known.
	Parameters [][]string
	// Databases lists the database ids for which the result may differ.
	Databases []string
	// Problems says what is missing from SQL, and Caps which bounds have cut it short.
	Problems []string
	Caps     []fact.Cap
}

// Render renders a statement for a database id, or for none when that is empty.
func Render(body []Node, database string, env Environment) Result {
	e := expander{env: env, database: database}
	r := renderer{pieces: e.expand(body, scope{})}
	r.branches = e.branches
	var all []string
	var parameters [][]string
	for pending := true; pending; pending = slices.ContainsFunc(r.branches, func(b *branch) bool {
		return !b.covered
	}) {
		if e.exceeds(renderingCap, len(all)+1) {
			break
		}
		sql := r.next()
		names := outsideQuotes(sql, r.parameters)
		// Branches may differ only in the parameters that they bind.
		if at := slices.Index(all, sql); sql != "" && (at < 0 || !slices.Equal(parameters[at], names)) {
			all, parameters = append(all, sql), append(parameters, names)
		}
	}
	if !env.NameParameters {
		parameters = nil
	}
	return Result{SQL: all, Parameters: parameters, Databases: e.asked, Problems: e.problems, Caps: e.caps}
}

type renderer struct {
	pieces   []piece
	branches []*branch
	assumed  assumptions
	choices  []*branch
	taken    []*branch
	// minimal leaves off each optional part that is not chosen or implied.
	minimal bool
	trials  int
	// parameters are those of the latest text.
	parameters []string
}

// next renders as many uncovered branches as fit together, and at least one.
func (r *renderer) next() string {
	r.minimal = false
	r.chooseUncovered(func() bool { return true })
	sql := r.text()
	if len(r.branches) > 1 && r.trials < maxTrials && clashes(sql) > 0 {
		// The tests allow a mix that the callers never ask for, such as two ORDER BY clauses.
		r.minimal = true
		fewest := -1
		r.chooseUncovered(func() bool {
			r.trials++
			if r.trials > maxTrials {
				return true
			}
			n := clashes(r.text())
			if fewest >= 0 && n > fewest {
				return false
			}
			fewest = n
			return true
		})
		sql = r.text()
	}
	for _, b := range r.taken {
		b.covered = true
	}
	return sql
}

func (r *renderer) chooseUncovered(accept func() bool) {
	r.undo(0, 0)
	for _, b := range r.branches {
		if b.covered {
			continue
		}
		made, atoms := len(r.choices), len(r.assumed)
		// The first is forced, so that a test which we misread as impossible still gets its turn.
		if !r.choose(b, made == 0) || !accept() {
			r.undo(made, atoms)
		}
	}
}

func (r *renderer) choose(b *branch, force bool) bool {
	if *b.chosen != 0 {
		return *b.chosen == b.number
	}
	if b.parent != nil && !r.choose(b.parent, force) {
		return false
	}
	*b.chosen = b.number
	r.choices = append(r.choices, b)
	possible := r.assumed.assume(&b.test, true)
	for _, e := range b.earlier {
		possible = r.assumed.assume(&e.test, false) && possible
	}
	return possible || force
}

func (r *renderer) undo(made, atoms int) {
	for _, b := range r.choices[made:] {
		*b.chosen = 0
	}
	r.choices, r.assumed = r.choices[:made], r.assumed[:atoms]
}

func (r *renderer) text() string {
	atoms := len(r.assumed)
	r.taken, r.parameters = r.taken[:0], r.parameters[:0]
	var out strings.Builder
	r.write(&out, r.pieces)
	r.assumed = r.assumed[:atoms]
	return out.String()
}

func (r *renderer) write(out *strings.Builder, pieces []piece) {
	for i := range pieces {
		switch p := &pieces[i]; {
		case p.wrap != nil:
			var body strings.Builder
			r.write(&body, p.children)
			writeSpaced(out, p.wrap.around(body.String()))
		case p.branches != nil:
			if b := r.pick(p); b != nil {
				r.taken = append(r.taken, b)
				r.write(out, b.body)
			}
		default:
			writeSpaced(out, p.text)
			r.parameters = append(r.parameters, p.parameters...)
			r.write(out, p.children)
		}
	}
}

func (r *renderer) pick(p *piece) *branch {
	if number := *p.branches[0].chosen; number != 0 {
		return r.branches[number-1]
	}
	for _, b := range p.branches {
		if r.minimal && !p.isChoice && r.assumed.assume(&b.test, false) {
			return nil
		}
		if r.assumed.assume(&b.test, true) {
			return b
		}
	}
	return nil
}

func writeSpaced(out *strings.Builder, text string) {
	text = strings.Trim(text, " ")
	if text == "" {
		return
	}
	if out.Len() > 0 {
		out.WriteByte(' ')
	}
	out.WriteString(text)
}
