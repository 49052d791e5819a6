package changes

import (
	"context"

	"github.com/cascade-graph/cascade/core/input/git"
)

// An Edit is a file that differs from the base.
type Edit struct {
	Path string
	// former is the zero value when the base has no regular file there.
	former git.Change
}

// Edits returns the files that differ from the commit, in order.
func (p *Past) Edits() []Edit {
	var edits []Edit
	for _, name := range p.Changed() {
		edit := Edit{Path: name}
		if file := p.files[name]; file.regular() {
			edit.former = file.Change
		}
		edits = append(edits, edit)
	}
	return edits
}

// Former returns what each file held in the base: nothing for one that is new.
func Former(ctx context.Context, edits []Edit) (map[string][]byte, error) {
	paths, ids := map[*git.Repository][]string{}, map[*git.Repository][]string{}
	for _, edit := range edits {
		if r := edit.former.Repository; r != nil {
			paths[r], ids[r] = append(paths[r], edit.Path), append(ids[r], edit.former.Blob)
		}
	}
	contents := map[string][]byte{}
	for r := range ids {
		blobs, err := r.Blobs(ctx, ids[r])
		if err != nil {
			return nil, err
		}
		for i, blob := range blobs {
			contents[paths[r][i]] = blob
		}
	}
	return contents, nil
}
