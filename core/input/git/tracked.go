package git

import (
	"context"
	"slices"
)

// Tracked returns, in order, the paths in the index that lie below dir, relative to it.
// Listing the index compares no file, so no filter can run.
func Tracked(ctx context.Context, dir string) ([]string, error) {
	out, err := at(dir).run(ctx, "", "ls-files", "-z", "--cached")
	paths := fields(out)
	slices.Sort(paths)
	return paths, err
}
