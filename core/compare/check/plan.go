package check

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/liquibase"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A plan is what a branch gives its migration tools to run, in their order.
//
// A new script or change set runs on the base, so whatever does not fit there is refused. One that the branch has
// only edited or moved runs somewhere in the past, on a schema that is not known here. So only its new steps are
// tried, and one that fits neither the base nor head is unsure.
type plan struct {
	base, head *schema.Layout
	batches    []*batch
	// scripts are the branch's, as they are to be read: without what repeats, or is for another database.
	scripts []Script
	// rewritten holds the migrations of the base that the branch edits or deletes.
	rewritten map[string]bool
	// isOrderOpen says that a changelog has both new change sets and includes, whose order is not followed.
	isOrderOpen bool
	unread      []Finding

	loads []Script
	open  func(file string) (string, bool)
	// former counts the steps in the rewritten scripts, and deleted holds those that their script no longer has.
	former  map[string]int
	deleted map[string]bool
	// formerSets holds the content of the change sets in the rewritten changelogs.
	formerSets map[string]bool
	replays    map[*schema.Database][]liquibase.Replay
}

// A batch is steps that run together: those of a script, or of a change set.
type batch struct {
	file     string
	database *schema.Database
	set      *liquibase.ChangeSet
	changes  []catalog.Change
	// texts are its SQL, unless that is verified with its file. faults say what could not be read.
	texts  []liquibase.Text
	faults []graph.Diagnostic
	// isOpaque says that it has parts whose effect is not known, and which may make way for the others.
	isOpaque bool
	// isRevised says that the base has an earlier version of it. passing then names the columns that it takes away.
	isRevised bool
	passing   []string
}

func (b *batch) hasSQL() bool {
	return b.texts != nil || b.faults != nil || slices.ContainsFunc(b.changes, isQuery)
}

// revise leaves only the steps that the earlier version lacks.
func (b *batch) revise(former map[string]int) {
	b.isRevised = true
	b.changes = slices.DeleteFunc(b.changes, func(change catalog.Change) bool {
		if removesColumn(&change) {
			b.passing = append(b.passing, change.Name)
		}
		key := stepKey(&change)
		former[key]--
		return former[key] >= 0
	})
}

func (p *plan) changes() (all []catalog.Change) {
	for _, b := range p.batches {
		all = append(all, b.changes...)
	}
	return all
}

func newPlan(base, head *schema.Layout, edits Edits) *plan {
	p := &plan{
		base: base, head: head, scripts: slices.Clone(edits.Scripts), loads: edits.Loads, open: edits.Open,
		rewritten: map[string]bool{}, former: map[string]int{}, deleted: map[string]bool{}, formerSets: map[string]bool{},
		replays: map[*schema.Database][]liquibase.Replay{},
	}
	files := slices.SortedFunc(slices.Values(slices.Concat(edits.Scripts, edits.Changelogs)), inOrder)
	var gone []*liquibase.ChangeSet
	for _, s := range files {
		if sets := p.noteFormer(s); s.After == "" {
			gone = append(gone, sets...)
		}
	}
	// named holds the scripts that new change sets name.
	named := map[string]bool{}
	for _, s := range files {
		if d := head.Running(s.File); d != nil && isChangelog(s.File, s.After) {
			p.addChangeSets(s, d, gone, named)
		}
	}
	for i := range p.scripts {
		p.addScript(&p.scripts[i], named)
	}
	p.sort(files)
	return p
}

func isChangelog(file, text string) bool { return IsChangelog(file) || liquibase.IsFormatted(text) }

// noteFormer records what the base has in a file, and returns its change sets.
func (p *plan) noteFormer(s Script) (sets []*liquibase.ChangeSet) {
	d := p.base.Running(s.File)
	if s.Before == "" || d == nil {
		return nil
	}
	p.rewritten[s.File] = true
	if isChangelog(s.File, s.Before) {
		sets = liquibase.ReadChangelog(s.File, s.Before, d.Catalog.Dialect, liquibase.Replay{}).Sets
		for _, set := range sets {
			p.formerSets[set.Content] = true
		}
		return sets
	}
	kept := map[string]bool{}
	for _, change := range readSteps(s.File, ddl.Thin(s.After, d.Catalog), d) {
		kept[stepKey(&change)] = true
	}
	for _, change := range readSteps(s.File, ddl.Thin(s.Before, d.Catalog), d) {
		key := stepKey(&change)
		p.former[key]++
		p.deleted[key] = p.deleted[key] || !kept[key]
	}
	return nil
}

func readSteps(file, text string, d *schema.Database) []catalog.Change {
	return ddl.ReadWithData(strings.NewReader(text), d.Catalog.Dialect, catalog.Place{File: file, Line: 1}).Changes
}

// addChangeSets takes the new and the edited ones of a changelog. gone are those of the deleted changelogs.
func (p *plan) addChangeSets(s Script, d *schema.Database, gone []*liquibase.ChangeSet, named map[string]bool) {
	whole := p.replayOf(s.File, d)
	earlier := slices.Concat(liquibase.ReadChangelog(s.File, s.Before, d.Catalog.Dialect, whole).Sets, gone)
	log := liquibase.ReadChangelog(s.File, s.After, d.Catalog.Dialect, whole)
	for _, set := range log.Sets {
		isLoaded := func(load Script) bool { return strings.Contains(set.Content, path.Base(load.File)) }
		if p.formerSets[set.Content] && !slices.ContainsFunc(p.loads, isLoaded) {
			continue
		}
		steps := set.Steps(d.Catalog, p.read)
		b := &batch{file: s.File, database: d, set: set, changes: steps.Changes, texts: steps.Texts, faults: steps.Faults}
		p.batches, p.isOrderOpen = append(p.batches, b), p.isOrderOpen || log.Includes
		for _, part := range steps.Opaque {
			b.isOpaque = true
			p.unread = append(p.unread, Finding{
				Kind: OpaqueMigration, File: part.File, Line: part.Line,
				Cause: part.Message, Doubt: changesCannotBeTold,
			})
		}
		former := map[string]int{}
		var formerScripts []string
		for _, old := range earlier {
			if old.ID != set.ID {
				continue
			}
			was := old.Steps(d.Catalog, p.readFormer)
			b.isRevised, formerScripts = true, append(formerScripts, was.Scripts...)
			for i := range was.Changes {
				former[stepKey(&was.Changes[i])]++
			}
		}
		if b.isRevised {
			b.revise(former)
		}
		for _, file := range slices.Concat(steps.Idle, steps.Scripts) {
			if !slices.Contains(formerScripts, file) {
				named[file] = true
			}
		}
	}
}

// readFormer is read with the files of rows as the base has them.
func (p *plan) readFormer(file string) (string, bool) {
	if at := slices.IndexFunc(p.loads, func(s Script) bool { return s.File == file }); at >= 0 {
		return p.loads[at].Before, true
	}
	return p.read(file)
}

func (p *plan) read(file string) (string, bool) {
	if at := slices.IndexFunc(p.scripts, func(s Script) bool { return s.File == file && s.After != "" }); at >= 0 {
		return p.scripts[at].After, true
	}
	if p.open == nil || IsChangelog(file) { // taken for SQL, a file of settings would be quoted in a finding
		return "", false
	}
	return p.open(file)
}

var dataCap = fact.Cap{Most: 8, Of: "MiB of statements that are not repetitions"}

// addScript takes one in plain SQL, unless a new change set has named it, and has thereby said whether it runs.
func (p *plan) addScript(s *Script, named map[string]bool) {
	d := p.head.Running(s.File)
	if d == nil || s.After == "" {
		return
	}
	if p.replayOf(s.File, d).Idle[s.File] {
		s.Before, s.After = "", ""
		return
	}
	isFormatted := liquibase.IsFormatted(s.After)
	if isFormatted {
		s.Before = liquibase.Applicable(s.Before, d.Catalog.Dialect)
		s.After = liquibase.Applicable(s.After, d.Catalog.Dialect)
	}
	text := ddl.Thin(s.After, d.Catalog)
	if s.After = text; isFormatted || named[s.File] {
		return
	}
	b := &batch{file: s.File, database: d}
	p.batches = append(p.batches, b)
	if size := len(text) - strings.Count(text, "\n"); dataCap.Exceeded((size + 1<<20 - 1) >> 20) {
		b.changes = ddl.Read(strings.NewReader(text), d.Catalog.Dialect, catalog.Place{File: s.File, Line: 1}).Changes
		p.unread = append(p.unread, Finding{
			Kind: UnreadChange, File: s.File, Line: 1,
			Cause: "its statements on rows were not judged", Doubt: "it has " + dataCap.String(),
		})
		return
	}
	b.changes = readSteps(s.File, text, d)
	switch {
	case s.Before != "" || p.mayBeMoved(b):
		b.revise(p.former)
		if !s.Generated {
			b.texts = []liquibase.Text{{Place: catalog.Place{File: s.File, Line: 1}, SQL: text}}
		}
	case !s.Generated:
		s.isYetToRun = true
	}
}

// mayBeMoved reports whether a new script may be an old one under another name: it has
// a step that another has lost, or one is deleted and it comes before a script that stays.
func (p *plan) mayBeMoved(b *batch) bool {
	wasDeleted := func(change catalog.Change) bool { return p.deleted[stepKey(&change)] }
	isGone := func(s Script) bool { return s.After == "" && p.rewritten[s.File] }
	follows := func(file string) bool {
		return isReplayed(p.base, file) && inOrder(Script{File: b.file}, Script{File: file}) < 0
	}
	return len(p.deleted) > 0 && slices.ContainsFunc(b.changes, wasDeleted) ||
		slices.ContainsFunc(p.scripts, isGone) && slices.ContainsFunc(b.database.Replayed, follows)
}

// sort puts the batches in the order of their files: that in which a changelog includes them, or else by name.
func (p *plan) sort(byName []Script) {
	positions := map[string]int{}
	for i, s := range byName {
		positions[s.File] = i
	}
	for _, d := range p.head.Databases {
		if slices.ContainsFunc(d.Replayed, IsChangelog) {
			for i, file := range d.Replayed {
				positions[file] = i - len(d.Replayed)
			}
		}
	}
	slices.SortStableFunc(p.batches, func(a, b *batch) int { return positions[a.file] - positions[b.file] })
}
