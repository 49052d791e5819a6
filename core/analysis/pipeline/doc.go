// Package pipeline turns selected inputs into a graph. It redoes only what changed
// since its last run, and the result never depends on what that run was.
//
// A run tells each lane which shards the pipeline holds, by hash, and the lane sends only those
// that differ. Each is split on arrival. Its declarations, edges and gaps need nothing from other
// shards, so they become a part of the graph at once, with every string turned into a number. Its
// other facts, such as statements and endpoints, are kept for the two layers that join facts across
// shards: data and web. Assembling all the parts is then integer work.
//
// A server keeps its pipeline between runs. A command cannot, so it stores a Checkpoint: the numbered
// parts, the kept facts, what each lane was asked, and the data layer's result. The next command loads
// that file, starts only the lanes whose request differs, and binds SQL again only if data facts or
// schema files have changed.
package pipeline
