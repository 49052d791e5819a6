package changes

import "os"

// SameFolders reports whether the commit differs from the saved files only in what some of them hold.
// Each folder then lists the same names, and a selection needs no new walk.
func (p *Past) SameFolders() bool {
	for _, file := range p.files {
		info, err := os.Lstat(file.Path)
		if err != nil || !info.Mode().IsRegular() || !file.regular() {
			return false
		}
	}
	return true
}
