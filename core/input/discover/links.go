package discover

import (
	"os"
	"path/filepath"
)

// A link is a symbolic link that the walk passed over.
type link struct {
	name string
	// wanted says that a file of that name would have been read.
	wanted bool
}

// leaveOutLinks tells the links that hide source from those that do not. No link is
// followed for its content: the repository is untrusted, and could point at any file.
func (w *walker) leaveOutLinks() {
	root, _ := filepath.EvalSymlinks(w.Root) // on failure no target counts as read already
	for _, l := range w.links {
		name, reason := l.name, reasonIdleLink
		target, _ := filepath.EvalSymlinks(filepath.Join(w.Root, l.name))
		relative, _ := filepath.Rel(root, target)
		_, isRead := w.files[filepath.ToSlash(relative)]
		switch info, err := os.Stat(target); {
		case err == nil && info.IsDir() && !w.walked[filepath.ToSlash(relative)]:
			name, reason = name+"/", reasonSymlink
		case l.wanted && !isRead && (err != nil || !info.IsDir()):
			reason = reasonSymlink
		}
		w.leftOut.Add(reason, name)
	}
}
