// Package store keeps a project's state in its .cascade folder.
//
// That folder lies in an untrusted repository, which can ship anything in it.
// So no link in it is followed, and nothing in it is believed unless it is
// sealed with, or lies in a folder named after, a secret that a checkout, a
// copy or an archive cannot reproduce.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
)

const (
	folderName = ".cascade"
	gitIgnore  = "*\n!profile.json\n"
)

// A Store is safe for concurrent use, also by several processes.
type Store struct{ dir string }

// At returns the store of the project in root. It creates nothing.
func At(root string) Store { return Store{filepath.Join(root, folderName)} }

func (s Store) path(name string) string { return filepath.Join(s.dir, name) }

// Create makes the folder, and keeps all but the profile out of Git. The analysis
// quotes the source, so the folder is private to its owner, whoever made it.
func (s Store) Create() error {
	if err := os.Mkdir(s.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if !isFolder(s.dir) {
		return fmt.Errorf("%s is a link or a file, and Cascade writes only to a real folder", s.dir)
	}
	s.MakePrivate()
	_, err := s.CreateFile(".gitignore", gitIgnore)
	return err
}

// MakePrivate closes an existing folder to other users, as a checkout or an earlier release does not.
func (s Store) MakePrivate() {
	const others = 0o077
	if info, err := os.Lstat(s.dir); err == nil && info.IsDir() && info.Mode()&others != 0 {
		// Where this fails, on a shared folder, what is written inside is private by itself.
		_ = os.Chmod(s.dir, info.Mode()&^others)
	}
}

// CreateFile adds a file to the folder unless something has that name already.
func (s Store) CreateFile(name, content string) (created bool, err error) {
	file, err := os.OpenFile(s.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(s.path(name))
	}
	return err == nil, err
}

// A Lock is the right to publish. The system takes it from a process that ends.
type Lock struct {
	store Store
	file  *flock.Flock
	key   *key
}

// Lock waits for other processes, and makes the store ready for writing.
func (s Store) Lock(ctx context.Context) (*Lock, error) {
	const retry = 10 * time.Millisecond
	if err := s.Create(); err != nil {
		return nil, err
	}
	if err := removeUnless(s.path("lock"), fs.FileMode.IsRegular); err != nil {
		return nil, err
	}
	lock := &Lock{store: s, file: flock.New(s.path("lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))}
	if _, err := lock.file.TryLockContext(ctx, retry); err != nil {
		return nil, err
	}
	if err := lock.prepare(); err != nil {
		lock.Release()
		return nil, err
	}
	return lock, nil
}

func (l *Lock) prepare() (err error) {
	if l.key, err = l.store.readKey(); err != nil {
		if l.key, err = l.store.makeKey(); err != nil {
			return err
		}
	}
	caches := l.store.path("cache")
	if err := removeUnless(caches, fs.FileMode.IsDir); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(caches, l.key.cacheName), 0o700); err != nil {
		return err
	}
	removeAllBut(caches, func(name string) bool { return name == l.key.cacheName })
	return nil
}

// Release gives the lock up. A nil lock is fine.
func (l *Lock) Release() {
	if l != nil {
		_ = l.file.Unlock()
	}
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func removeUnless(path string, fit func(fs.FileMode) bool) error {
	if info, err := os.Lstat(path); err == nil && !fit(info.Mode()) {
		return removeAll(path)
	}
	return nil
}

// removeAllBut tidies a folder as far as it can; what stays behind only takes space.
func removeAllBut(dir string, keep func(name string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !keep(entry.Name()) {
			_ = removeAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// replaceFile writes a file that readers see whole or not at all.
func replaceFile(path string, content []byte) error {
	return replaceFileWith(path, func(to io.Writer) error {
		_, err := to.Write(content)
		return err
	})
}

func replaceFileWith(path string, write func(io.Writer) error) error {
	next, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+unfinished)
	if err != nil {
		return err
	}
	if err = errors.Join(write(next), next.Close()); err == nil {
		err = robustio.Rename(next.Name(), path)
	}
	if err != nil {
		_ = os.Remove(next.Name())
	}
	return err
}

// unfinished ends the name of a file that is being written.
const unfinished = ".part"
