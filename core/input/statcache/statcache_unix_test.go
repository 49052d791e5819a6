//go:build unix

package statcache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRecheck(t *testing.T) {
	rewrite := func(content string) func(string) error {
		return func(dir string) error {
			path := filepath.Join(dir, "file")
			info, err := os.Stat(path)
			if err == nil {
				err = os.WriteFile(path, []byte(content), 0o644)
			}
			if err != nil {
				return err
			}
			return os.Chtimes(path, info.ModTime(), info.ModTime())
		}
	}
	for name, c := range map[string]struct {
		edit func(dir string) error
		want Change
	}{
		"nothing":                             {func(string) error { return nil }, Change{}},
		"same size with the mtime put back":   {rewrite("two"), Change{Content: true, Written: true}},
		"same bytes":                          {rewrite("one"), Change{Written: true}},
		"a file that was absent":              {func(dir string) error { return os.WriteFile(dir+"/sub/absent", nil, 0o644) }, Change{Content: true, Written: true}},
		"a new name in a listed folder":       {func(dir string) error { return os.Mkdir(dir+"/new", 0o755) }, Change{Content: true, Folders: true}},
		"a file that nobody has asked about":  {func(dir string) error { return os.WriteFile(dir+"/sub/other", nil, 0o644) }, Change{}},
		"a pipe where a file was looked for ": {func(dir string) error { return unix.Mkfifo(dir+"/sub/absent", 0o644) }, Change{Written: true}},
	} {
		for _, age := range []time.Duration{0, 2 * fineTick} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				must(t, os.Mkdir(dir+"/sub", 0o755))
				must(t, os.WriteFile(dir+"/file", []byte("one"), 0o644))
				time.Sleep(age)
				first := New(dir)
				first.List(".")
				first.Hashes([]string{"file", "sub/absent"})
				s, err := Decode(dir, first.Append(nil))
				must(t, err)
				must(t, c.edit(dir))
				// Within one tick a rewrite can leave the stamp alone, and only the content tells.
				if got := s.Recheck(); got.Content != c.want.Content || age > 0 && got != c.want {
					t.Errorf("after %s: got %+v, want %+v", age, got, c.want)
				}
				if again := s.Recheck(); again != (Change{}) {
					t.Errorf("a second check found %+v", again)
				}
			})
		}
	}
}

func TestAChangeThatListFindsIsStillReported(t *testing.T) {
	dir := t.TempDir()
	first := New(dir)
	first.List(".")
	s, err := Decode(dir, first.Append(nil))
	must(t, err)
	must(t, os.WriteFile(dir+"/new", nil, 0o644))
	if entries, _ := s.List("."); len(entries) != 1 || !s.Recheck().Content {
		t.Errorf("listed %v, and the change was lost", entries)
	}
}

func TestOnlyAFineOldCtimeIsTrusted(t *testing.T) {
	now := time.Unix(1000, 0)
	at := func(ago time.Duration) int64 { return now.Add(-ago).UnixNano() }
	for s, want := range map[stamp]bool{
		{size: 1, mtime: at(time.Hour), ctime: at(time.Second + 7)}:      true,
		{size: 1, mtime: at(time.Hour), ctime: at(time.Millisecond + 7)}: false,
		{size: 1, mtime: at(time.Hour), ctime: at(time.Second)}:          false,
		{size: 1, mtime: at(time.Hour), ctime: at(time.Hour)}:            false,
		{size: 1, mtime: at(time.Hour)}:                                  false,
	} {
		if got := s.settledAt(now); got != want {
			t.Errorf("%+v: settled is %v", s, got)
		}
	}
}
