package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// Observations cannot be made again, so they have no seal: they must survive a copy of the project. A planted file
// can only add rows to an answer, as planted source can.
const observationsFile = "observations.json"

// ObservationsPath is where they lie in a project.
const ObservationsPath = folderName + "/" + observationsFile

// A Stamp changes when a file is replaced.
type Stamp struct{ size, modified int64 }

// ObservationsStamp is zero if there are none.
func (s Store) ObservationsStamp() Stamp {
	info, err := os.Lstat(s.path(observationsFile))
	if err != nil {
		return Stamp{}
	}
	return Stamp{info.Size(), info.ModTime().UnixNano()}
}

// Observations returns the file's content, or nil if there is no file.
func (s Store) Observations() ([]byte, error) {
	if !isFolder(s.dir) {
		return nil, nil
	}
	folder, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	content, err := readSidecar(folder, observationsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// WriteObservations replaces the file, or removes it if there is no content.
func (l *Lock) WriteObservations(content []byte) error {
	if content == nil {
		return removeAll(l.store.path(observationsFile))
	}
	return replaceFileWith(l.store.path(observationsFile), func(to io.Writer) error {
		_, err := to.Write(content)
		if file, isFile := to.(*os.File); isFile && err == nil {
			return file.Sync() // or a power cut could leave an empty file in place of the only copy
		}
		return err
	})
}
