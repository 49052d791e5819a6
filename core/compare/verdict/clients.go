package verdict

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/changes"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/contract"
	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// addClients adds what a branch does to the requests of front ends and other services.
func addClients(ctx context.Context, lister Lister, report *check.Report, c *project.Comparison) {
	change := contract.Change{
		Base: c.Base, Head: c.Head.Graph, Changes: c.Changes(), Edited: map[string]bool{},
	}
	for _, edit := range c.Edits {
		change.Edited[edit.Path] = true
	}
	for file := range c.Head.Graph.Files() { // the edits are only those of the project's own repository
		if before, _ := c.Base.File(file.Path); before.Hash != file.Hash {
			change.Edited[file.Path] = true
		}
	}
	texts := map[string]string{}
	change.Read = func(file string) string {
		if _, isRead := texts[file]; !isRead {
			texts[file], _ = ReadText(c.Head.Root, file) // one that is gone spells nothing
		}
		return texts[file]
	}
	change.Spells = func(file, name string) (lines []int) {
		for _, hit := range mention.Spellings(change.Read(file), name) {
			// "Total" in a page is a label, and no spelling of the key "total".
			isKey := func(form string) bool { return form == name || !strings.EqualFold(form, name) }
			if !mention.IsComment(hit.Text) && slices.ContainsFunc(hit.Forms, isKey) {
				lines = append(lines, hit.Line)
			}
		}
		return lines
	}
	change.IsSpelledUnread = func(name string) bool {
		files, _, err := lister.Files(ctx)
		return err != nil || slices.ContainsFunc(files, func(file string) bool {
			known, indexed := c.Head.Graph.File(file)
			isRead := indexed && known.Status != fact.Skipped && known.Status != fact.Failed
			return !isRead && mention.ReadingOf(file) == mention.Code && change.Spells(file, name) != nil
		})
	}
	change.Tests = func(file, name string) (lines []int) {
		member := regexp.MustCompile(`\.` + regexp.QuoteMeta(name) + `\b`)
		for _, hit := range mention.Spellings(change.Read(file), name) {
			if !mention.IsComment(hit.Text) && member.MatchString(hit.Text) && condition.MatchString(hit.Text) {
				lines = append(lines, hit.Line)
			}
		}
		return lines
	}
	change.Files = func() []string {
		files, _, _ := lister.Files(ctx) // the edited ones are known without it
		return files
	}
	former := map[string]string{}
	change.Former = func(file string) string {
		if _, isRead := former[file]; !isRead {
			edits := slices.DeleteFunc(slices.Clone(c.Edits), func(edit changes.Edit) bool { return edit.Path != file })
			blobs, _ := changes.Former(ctx, edits) // without it, all that the file has counts as new
			former[file] = string(fact.Text(blobs[file]))
		}
		return former[file]
	}
	change.AddTo(report)
}

// condition matches a line that decides something, in code or in a template.
var condition = regexp.MustCompile(`\b(if|ngIf|unless|while|switch|v-show)\b|&&|\|\||[=!]=| [<>]=? | \? `)
