package project

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/input/profile"
)

// fromProfile spells a path of the profile as ids spell it. A committed profile names a neighbouring
// repository as the main checkout sees it, so a Git worktree that has no such neighbour borrows that one.
func (p *Project) fromProfile(path string) string {
	own := profile.Relative(p.root, path)
	if filepath.IsAbs(path) || filepath.IsLocal(own) || exists(filepath.Join(p.root, own)) {
		return own
	}
	top, _ := discover.Repository(p.root)
	main, linked := mainCheckout(top)
	// What is missing inside the repository is missing from this branch.
	fromTop := profile.Relative(top, filepath.Join(p.root, own))
	if borrowed := filepath.Join(main, fromTop); linked && !filepath.IsLocal(fromTop) && exists(borrowed) {
		return profile.Relative(p.root, borrowed)
	}
	return own
}

// mainCheckout returns the work tree that `git worktree add` made top from. It reads Git's
// two pointer files, because every request asks and starting Git would cost more than the request.
func mainCheckout(top string) (dir string, linked bool) {
	dir = top
	for _, pointer := range []string{".git", "commondir"} {
		const largest = 4096
		file := filepath.Join(dir, pointer)
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
			return "", false
		}
		content, _ := os.ReadFile(file)
		target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		dir = target
	}
	return filepath.Dir(dir), true
}
