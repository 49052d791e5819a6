package conformance

// The checks with files as people really save and name them.

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
)

func emptyFiles(t *trial) error {
	return t.analyzeWithSpans(t.rewritten(func(string) string { return "" }), false)
}

func brokenFiles(t *trial) error {
	for _, damage := range []func(string) string{
		func(content string) string { return content[:len(content)/2] },
		func(content string) string { return content[len(content)/3:] },
		func(content string) string {
			return content[:len(content)/2] + "\x00 ({[<\"'`" + content[len(content)/2:]
		},
	} {
		if err := t.analyzeWithSpans(t.rewritten(damage), false); err != nil {
			return err
		}
	}
	return nil
}

func nonUTF8Files(t *trial) error {
	const latin1AndGBK = "caf\xe9 \xd6\xd0\xce\xc4\n"
	return t.analyzeWithSpans(t.rewritten(func(content string) string { return strings.Replace(content, "\n", "\n"+latin1AndGBK, 1) }), false)
}

func crlfFiles(t *trial) error {
	return t.sameFacts("CRLF line ends", t.rewritten(strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace))
}

func byteOrderMarks(t *trial) error {
	const mark = "\uFEFF"
	return t.sameFacts("byte-order marks", t.rewritten(func(content string) string { return mark + strings.TrimPrefix(content, mark) }))
}

func (t *trial) sameFacts(change string, files project) error {
	original, changed, err := t.beside(files)
	if err != nil {
		return err
	}
	return cmp.Or(
		differ(change+" changed the facts", facttext.Lines(original.Shards()), facttext.Lines(changed.Shards())),
		differ(change+" changed the ids", declaredIDs(original.Shards()), declaredIDs(changed.Shards())),
		checkSpans(changed.Shards(), files, true),
	)
}

func oddPaths(t *trial) error {
	const folder = "내 프로젝트/données (2)/"
	files := project{}
	for path, content := range t.sample.Files {
		files[folder+path] = content
	}
	if len(t.sources(files)) != len(t.sources(t.sample.Files)) {
		// Its patterns pin files to the root, whose name is odd in every check.
		files = t.sample.Files
	}
	original, moved, err := t.beside(files)
	if err != nil {
		return err
	}
	if want, got := census(original.Shards()), census(moved.Shards()); want != got {
		return fmt.Errorf("under %q the lane finds %+v, and otherwise %+v", folder, got, want)
	}
	return nil
}

// counts stands in for the facts themselves where ids may hold paths.
type counts struct{ Declarations, Edges, Endpoints, Statements, Diagnostics int }

func census(shards []*fact.Shard) (c counts) {
	for _, s := range shards {
		c = counts{
			c.Declarations + len(s.Declarations), c.Edges + len(s.Edges), c.Endpoints + len(s.Endpoints),
			c.Statements + len(s.Statements), c.Diagnostics + len(s.Diagnostics),
		}
	}
	return c
}
