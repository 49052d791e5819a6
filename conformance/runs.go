package conformance

// The checks of how a lane behaves from one run to the next.

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/cascade-graph/cascade/plugin-sdk/testhost"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

func determinism(t *trial) error {
	s, err := t.cold(t.sample.Files)
	// More than one repeat, since an order that varies may agree by chance.
	for i := 0; i < 3 && err == nil; i++ {
		err = t.equalsCold(s, t.sample.Files)
	}
	return err
}

func incremental(t *trial) error {
	s, err := t.cold(t.sample.Files)
	if err != nil {
		return err
	}
	if err := t.analyze(s, t.sample.Files); err != nil {
		return err
	}
	if s.Sent > 0 {
		return fmt.Errorf("with nothing changed, the lane sent %d shards that the host holds", s.Sent)
	}
	editor := testhost.NewEditor(t.sample.Files, 1)
	var edits []string
	for step := range 12 {
		edits = append(edits, editor.Edit())
		if step%5 == 4 {
			edits = append(edits, "restart the lane")
			err = t.restart(s)
		}
		if err == nil {
			err = t.reanalyze(s, editor.Files)
		}
		if err != nil {
			return fmt.Errorf("after the steps (%s): %w", strings.Join(edits, "; "), err)
		}
	}
	return nil
}

func (t *trial) reanalyze(s *session, files project) error {
	if err := t.analyze(s, files); err != nil {
		return err
	}
	return t.equalsCold(s, files)
}

func deletedFiles(t *trial) error {
	files := maps.Clone(t.sample.Files)
	s, err := t.cold(files)
	if err != nil {
		return err
	}
	for _, path := range t.sources(files) {
		delete(files, path)
		if err := t.reanalyze(s, files); err != nil {
			return fmt.Errorf("after deleting %s: %w", path, err)
		}
	}
	return nil
}

func inlineContent(t *trial) error {
	s, err := t.start()
	if err != nil {
		return err
	}
	onDisk := t.rewritten(func(string) string { return "" })
	if err := s.Analyze(t.ctx, inlining{s.client, t.sample.Files}, onDisk); err != nil {
		return err
	}
	return t.equalsCold(s, t.sample.Files)
}

// inlining sends every file's content in the request.
type inlining struct {
	*wire.Client
	files project
}

func (l inlining) Analyze(
	ctx context.Context, request *wire.AnalyzeRequest, receive func(*wire.AnalyzeResponse) error,
) error {
	for i := range request.Files {
		file := &request.Files[i]
		file.Inline, file.Content = true, []byte(l.files[file.Path])
		file.Hash = wire.Hash(file.Content)
	}
	return l.Client.Analyze(ctx, request, receive)
}

// cancellation gives up on runs of another project, early and late. Whatever
// the lane had done or sent by then must not leak into the next run.
func cancellation(t *trial) error {
	s, err := t.cold(t.sample.Files)
	if err != nil {
		return err
	}
	for _, wait := range []time.Duration{2 * time.Millisecond, t.patience} {
		other := t.rewritten(func(content string) string { return strings.Replace(content, "\n", "\n\n", 1) })
		_ = s.Analyze(t.ctx, cancelling{s.client, wait}, other) // it is meant to fail
		if err := t.reanalyze(s, other); err != nil {
			return fmt.Errorf("after a cancelled run: %w", err)
		}
		if err := t.analyze(s, t.sample.Files); err != nil {
			return err
		}
	}
	return nil
}

// cancelling cancels a run after a while or at its first message, which it drops.
type cancelling struct {
	*wire.Client
	wait time.Duration
}

func (l cancelling) Analyze(
	ctx context.Context, request *wire.AnalyzeRequest, _ func(*wire.AnalyzeResponse) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, l.wait)
	defer cancel()
	return l.Client.Analyze(ctx, request, func(*wire.AnalyzeResponse) error { return context.Canceled })
}

func exitWithHost(t *trial) error {
	s, err := t.cold(t.sample.Files)
	if err != nil {
		return err
	}
	s.client.Abandon()
	select {
	case <-s.client.Exited():
		return nil
	case <-time.After(t.patience):
		return fmt.Errorf("the lane still runs %s after its standard input closed", t.patience)
	}
}
