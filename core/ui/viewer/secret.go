package viewer

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// secretForm is what NewSecret gives.
var secretForm = regexp.MustCompile(`^[A-Z2-7]{26,}$`)

// NewSecret returns a secret that nobody else has.
func NewSecret() string { return rand.Text() }

// KeptSecret returns this user's secret, and makes it on first use. It is kept outside
// every project, since a repository is untrusted and could ship a secret that its author knows.
func KeptSecret() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "cascade", "viewer-secret")
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if err := createSecret(path); err != nil {
			return "", err
		}
	}
	secret, err := os.ReadFile(path)
	secret = bytes.TrimSpace(secret)
	if err == nil && !secretForm.Match(secret) {
		return "", fmt.Errorf("%s is damaged; delete it", path)
	}
	return string(secret), err
}

// createSecret links a finished file into place, so that two viewers that start together agree.
func createSecret(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "draft-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.WriteString(NewSecret())
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
