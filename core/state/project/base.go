package project

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/pipeline"
	"github.com/cascade-graph/cascade/core/compare/changes"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// baseGraph is the last base used, which the next comparison most often needs again.
type baseGraph struct {
	fingerprint fingerprint
	graph       *graph.Graph
}

// selectBase selects among the commit's files, without a walk if they have the same names as the saved ones.
func (p *Project) selectBase(ctx context.Context, head *selection, past *changes.Past) (*selection, error) {
	if past.SameFolders() {
		if found := head.found.Rehash(past); found != nil {
			return newSelection(head.plan, past, head.lanes, found), nil
		}
	}
	return p.selectFiles(ctx, head.plan, past, p.cacheInUse())
}

// graphOfBase analyses a base only if its graph is neither in memory nor on disk. The generation
// from before the latest edits, which may be nil, is often that very graph.
func (p *Project) graphOfBase(
	ctx context.Context, base *selection, past *changes.Past, earlier *generation,
) (*graph.Graph, error) {
	if p.base.graph != nil && base.matches(p.base.fingerprint) {
		return p.base.graph, nil
	}
	// The name stands for the selected files, and the fingerprint beside the graph for the probes too.
	cache, name := p.cacheInUse(), wire.Hash([]byte(base.digest+base.plan.engine))
	var stored baseGraph
	var label []byte
	stored.graph, label = cache.ReadGraph(name, !p.options.Server)
	if stored.graph != nil && json.Unmarshal(label, &stored.fingerprint) == nil && base.matches(stored.fingerprint) {
		p.base = stored
		return stored.graph, nil
	}

	if earlier != nil && base.matches(earlier.Fingerprint) {
		p.base = baseGraph{earlier.Fingerprint, earlier.graph}
	} else {
		out, err := p.analyseBase(ctx, base, past)
		if err != nil {
			return nil, err
		}
		if sawEdits(out, past) {
			return out.Graph, nil
		}
		p.base = baseGraph{base.fingerprint(probePaths(out)), out.Graph}
	}
	// A file saved meanwhile may have been read in place of the commit's.
	if p.inputsChanged() {
		p.base = baseGraph{}
		return nil, errSavedMeanwhile
	}
	label, _ = json.Marshal(p.base.fingerprint) // plain data always has a JSON form
	found := p.base.graph
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spawn(func() { cache.WriteGraph(name, found, label) })
	return found, nil
}

// analyseBase takes the running lanes back to the base, as if the user had undone the edits.
func (p *Project) analyseBase(ctx context.Context, base *selection, past *changes.Past) (*pipeline.Output, error) {
	for _, files := range base.found.Files {
		for i := range files {
			files[i].Content, files[i].Inline = past.Content(files[i].Path)
		}
	}
	p.setRefreshing(true)
	return p.runPipeline(ctx, p.pipelineInput(base, p.cacheInUse()), stageBase)
}

// sawEdits reports whether a lane read a changed file that is not selected. It gets such a file as it is saved,
// so its graph must not be kept as that of the commit.
func sawEdits(out *pipeline.Output, past *changes.Past) bool {
	return slices.ContainsFunc(out.Probes, func(probe wire.Probe) bool {
		_, changed := past.Content(probe.Path)
		return changed && past.Hashes([]string{probe.Path})[0] != probe.Hash
	})
}
