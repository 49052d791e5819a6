package conformance

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func spans(t *trial) error { return t.analyzeWithSpans(t.sample.Files, true) }

// analyzeWithSpans runs the lane on files, which it must get through, and checks every span.
func (t *trial) analyzeWithSpans(files project, matchNames bool) error {
	s, err := t.cold(files)
	if err != nil {
		return err
	}
	return checkSpans(s.Shards(), files, matchNames)
}

func checkSpans(shards []*fact.Shard, files project, matchNames bool) error {
	for _, shard := range shards {
		text := string(fact.Text([]byte(files[shard.File])))
		lines := fact.NewLines(text)
		for _, d := range shard.Declarations {
			if d.Specializes != "" || d.Shared {
				continue
			}
			if err := checkSpan(d.Span, text, lines); err != nil {
				return fmt.Errorf("%s: %w", d.ID, err)
			}
			if matchNames && spellsItsName(d) && d.Span.End > 0 &&
				!strings.Contains(text[d.Span.Start:d.Span.End], d.Name) {
				return fmt.Errorf("%s: its span holds %.60q, without its name %q; mark it synthetic if the source does not spell that",
					d.ID, text[d.Span.Start:d.Span.End], d.Name)
			}
		}
		for _, statement := range shard.Statements {
			if err := checkSpan(statement.Span, text, lines); err != nil &&
				statement.Specializes == "" && !statement.Shared {
				return fmt.Errorf("%s: %w", statement.ID, err)
			}
		}
	}
	return nil
}

// spellsItsName is false for a constructor, which is named after its class, and
// for anonymous code that the lane describes in brackets, as in get(/orders).
func spellsItsName(d fact.Declaration) bool {
	return !d.Synthetic && d.Kind != "constructor" && !strings.Contains(d.Name, "(")
}

func checkSpan(span fact.Span, text string, lines *fact.Lines) error {
	switch {
	case span.Line == 0:
		return errors.New("its span has no line")
	case span.End > len(text) || max(span.Line, span.EndLine) > lines.Line(len(text)):
		return fmt.Errorf("its span %+v lies outside the file", span)
	case span.End > 0 && span != lines.Span(span.Start, span.End):
		return fmt.Errorf("its span is %+v, but those bytes lie at %+v", span, lines.Span(span.Start, span.End))
	}
	return nil
}
