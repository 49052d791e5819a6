// Package git asks Git what it tracks, and how a work tree differs from a commit. It writes nothing.
//
// A repository's own configuration can name programs: a file monitor, content
// filters, hooks, a transport for missing objects. Only plumbing commands are
// used, with each of those turned off.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository says that a folder is in no Git work tree.
var ErrNoRepository = errors.New("it is not in a Git repository")

// A Repository is one work tree.
type Repository struct {
	// Top is its absolute folder.
	Top       string
	overrides []string
}

func at(dir string) *Repository {
	overrides := []string{"core.fsmonitor=", "core.hooksPath=" + os.DevNull, "core.untrackedCache=false"}
	return &Repository{Top: dir, overrides: overrides}
}

// Open returns the repository around dir.
func Open(ctx context.Context, dir string) (*Repository, error) {
	r := at(dir)
	top, err := r.line(ctx, "rev-parse", "--show-toplevel")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed, or not on PATH")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, ErrNoRepository
	case err != nil:
		return nil, err
	}
	r.Top = filepath.FromSlash(top)
	return r, r.disableFilters(ctx)
}

// disableFilters matters because Git passes a file through its filter to compare it with the index.
func (r *Repository) disableFilters(ctx context.Context) error {
	keys, err := r.run(ctx, "", "config", "--list", "--name-only", "-z")
	if err != nil {
		return err
	}
	for _, key := range fields(keys) {
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return fmt.Errorf("the Git setting %q cannot be turned off, so Git is not run here", key)
		}
		r.overrides = append(r.overrides, key+"=")
	}
	return nil
}

// Base returns the merge base of HEAD and ref, or HEAD itself when ref is empty.
func (r *Repository) Base(ctx context.Context, ref string) (string, error) {
	head, err := r.commit(ctx, "HEAD")
	if err != nil {
		return "", errors.New("the repository has no commit yet")
	}
	if ref == "" {
		return head, nil
	}
	other, err := r.commit(ctx, ref)
	if err != nil {
		return "", fmt.Errorf("%q is no branch, tag or commit of this repository%s", ref, r.shallowHint(ctx))
	}
	base, err := r.line(ctx, "merge-base", head, other)
	if err != nil {
		return "", fmt.Errorf("HEAD and %q have no common ancestor%s", ref, r.shallowHint(ctx))
	}
	return base, nil
}

func (r *Repository) commit(ctx context.Context, ref string) (string, error) {
	if strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "^") {
		return "", errors.New("not a name")
	}
	return r.line(ctx, "rev-parse", "--verify", "--quiet", ref+"^{commit}")
}

func (r *Repository) shallowHint(ctx context.Context) string {
	if shallow, _ := r.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "; this is a shallow clone, so fetch its history (git fetch --unshallow, or fetch-depth: 0 in CI)"
	}
	return ""
}

func (r *Repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func (r *Repository) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	all := []string{"--no-pager"}
	for _, override := range r.overrides {
		all = append(all, "-c", override)
	}
	cmd := exec.CommandContext(ctx, "git", append(all, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = r.Top, environment(), strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("git %s: %.500s", args[0], bytes.TrimSpace(stderr.Bytes()))
	}
	return out, err
}

// environment drops what a Git hook exports about its own repository, which may be another one.
func environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
			"GIT_CONFIG"}, name)
	})
	return append(inherited, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=none")
}

// fields splits the output of a command that was given -z.
func fields(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
