package data

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Binder keeps what one run can reuse from the last. The zero value is ready;
// it serves one run at a time.
type Binder struct {
	loader   schema.Loader
	mentions schema.Mentions
	// declared is what the files say, and world that with the lanes' tables.
	files    []SchemaFile
	declared *schema.Layout
	report   schema.Report
	mappings []schema.Mapping
	world    *world

	shards map[*fact.Shard]*boundShard
	// order lists the last run's shards, from which section and undeclared were made.
	order      []*boundShard
	section    []byte
	undeclared *graph.Part
}

// Bind computes the data layer. Bad files cost diagnostics; it fails only on an
// unknown dialect or a cancelled context.
func (b *Binder) Bind(ctx context.Context, in Input) (*Result, error) {
	chosen, err := dialect.Parse(in.Dialect)
	if err != nil {
		return nil, err
	}
	settings, sources := gather(in.Shards)
	settings.Dialect = chosen
	b.mentions.Add(settings, sources)
	in.Files = slices.Clip(in.Files)
	for _, shard := range sources {
		if shard.Migration != nil {
			in.Files = append(in.Files, SchemaFile{Path: shard.File, Code: shard.Migration})
		}
	}
	if err := b.loadSchema(ctx, in, settings); err != nil {
		return nil, err
	}
	b.supplyTables(sources)
	sources = append(sources, b.world.routines.shards...)
	variants := chooseVariants(sources, b.world.scopes)
	order, err := b.bindShards(ctx, sources, variants)
	if err != nil {
		return nil, err
	}
	if b.undeclared == nil || !slices.Equal(withLooseLinks(order), withLooseLinks(b.order)) {
		b.undeclared = b.world.undeclaredPart(order)
	}
	if b.section == nil || !slices.Equal(order, b.order) {
		b.section = joinSection(b.world.encoded, order)
	}
	b.order = order
	return b.result(variants), nil
}

// gather returns what the shards say of modules, and the shards that touch data.
func gather(shards []*fact.Shard) (schema.Settings, []*fact.Shard) {
	modules := map[string]*schema.Module{}
	module := func(name string) *schema.Module {
		if modules[name] == nil {
			modules[name] = &schema.Module{Name: name}
		}
		return modules[name]
	}
	var sources []*fact.Shard
	for _, shard := range shards {
		for _, app := range shard.Applications {
			m := module(app.Name)
			m.Dir, m.Includes = cmp.Or(m.Dir, app.Dir), append(m.Includes, app.Includes...)
		}
		if shard.Test {
			continue
		}
		if len(shard.DataSources) > 0 {
			m := module(shard.App)
			m.Sources = append(m.Sources, shard.DataSources...)
		}
		if len(shard.Statements)+len(shard.Tables)+shard.VariantsLeftOut > 0 || shard.Migration != nil {
			module(shard.App).UsesData, sources = true, append(sources, shard)
		}
	}
	var settings schema.Settings
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		settings.Modules = append(settings.Modules, *modules[name])
	}
	return settings, sources
}

func (b *Binder) loadSchema(ctx context.Context, in Input, settings schema.Settings) error {
	if b.declared != nil && slices.Equal(in.Files, b.files) && reflect.DeepEqual(settings, b.declared.Settings) &&
		b.report.Read.Hold(in.Source) {
		return nil
	}
	declared, report, err := b.loader.Load(ctx, in.Files, in.Source, settings)
	if err != nil {
		return err
	}
	b.files, b.declared, b.report, b.world = slices.Clone(in.Files), declared, report, nil
	return nil
}

func (b *Binder) supplyTables(sources []*fact.Shard) {
	var mappings []schema.Mapping
	for _, shard := range sources {
		for i := range shard.Tables {
			mappings = append(mappings, schema.Mapping{App: shard.App, File: shard.File, Table: &shard.Tables[i]})
		}
	}
	same := slices.EqualFunc(mappings, b.mappings, func(x, y schema.Mapping) bool {
		return x == y || reflect.DeepEqual(x, y)
	})
	b.mappings = mappings
	if b.world == nil || !same {
		b.world, b.section, b.undeclared = newWorld(b.declared.With(mappings), b.report.Files), nil, nil
	}
}

func (b *Binder) bindShards(ctx context.Context, sources []*fact.Shard, variants *variants) ([]*boundShard, error) {
	order := make([]*boundShard, len(sources))
	parser := new(Parser)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, shard := range sources {
		leftOut := variants.leftOut[shard]
		if last := b.shards[shard]; last != nil && last.shape == b.world.shape && slices.Equal(last.leftOut, leftOut) {
			order[i] = last
			continue
		}
		group.Go(func() error {
			if ctx.Err() == nil {
				order[i] = b.world.bind(shard, leftOut, parser)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	b.shards = make(map[*fact.Shard]*boundShard, len(sources))
	for i, shard := range sources {
		b.shards[shard] = order[i]
	}
	return order, nil
}

func (b *Binder) result(variants *variants) *Result {
	r := &Result{
		Parts: append(make([]*graph.Part, 0, 2+len(b.order)), b.world.part, b.undeclared),
		Files: b.report.Files, Read: b.report.Read, Section: b.section,
		Notes: slices.Clone(b.report.Notes), Diagnostics: slices.Clone(b.report.Diagnostics),
		Counts: maps.Clone(b.report.Counts),
	}
	var total Count
	for _, shard := range b.order {
		r.Parts = append(r.Parts, shard.part)
		if sum := r.Counts[shard.file]; shard.count != (Count{}) {
			r.Counts[shard.file] = Count{
				Parsed: sum.Parsed + shard.count.Parsed, Failed: sum.Failed + shard.count.Failed,
			}
			total.Parsed, total.Failed = total.Parsed+shard.count.Parsed, total.Failed+shard.count.Failed
		}
	}
	r.Notes = slices.Concat(r.Notes, b.world.notes(total), variants.notes())
	return r
}
