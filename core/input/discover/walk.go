package discover

import (
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// bookkeeping names the folders that hold no part of any project.
var bookkeeping = []string{".git", ".hg", ".svn", ".jj", ".cascade"}

// A tree is one walk: of a repository for every lane, or of a lane root for its lane alone.
type tree struct {
	top string
	// only is the lane whose root this is, or nobody.
	only int
}

// inside returns a path relative to the tree's top.
func (t tree) inside(name string) string {
	if t.top == "." {
		return name
	}
	return name[len(t.top)+1:]
}

type walker struct {
	Request
	source  Source
	lanes   []lane
	schema  globs
	exclude *ignoreFile
	files   map[string]claim
	leftOut Omissions
	links   []link
	walked  map[string]bool
	unread  map[string]*Unread
	// trackedOutput lists what Git tracks in the folders that lanes skip.
	trackedOutput []string
	// aliases are the other spellings by which a walk from above would reach a root.
	aliases   map[string]bool
	consulted map[string]string
}

func newWalker(source Source, request Request) *walker {
	w := &walker{
		Request: request, source: source, schema: compileGlobs(request.SchemaPatterns...),
		exclude: &ignoreFile{rules: parseIgnoreRules(request.Exclude)},
		files:   map[string]claim{}, leftOut: Omissions{}, unread: map[string]*Unread{},
		walked: map[string]bool{}, aliases: map[string]bool{}, consulted: map[string]string{},
	}
	for _, description := range request.Lanes {
		w.lanes = append(w.lanes, newLane(description, request.LaneRoots[description.Name]))
	}
	up, down := "..", ""
	for dir := request.Root; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		down = path.Join(filepath.Base(dir), down)
		w.aliases[up+"/"+down] = true
		up += "/.."
	}
	return w
}

// trees lists lane roots last, so that their claims replace those of discovery.
func (w *walker) trees() []tree {
	trees := []tree{{".", nobody}}
	for _, root := range w.ExtraRoots {
		trees = append(trees, tree{root, nobody})
	}
	for i, l := range w.lanes {
		for _, root := range l.fixedRoots {
			trees = append(trees, tree{root, i})
		}
	}
	return trees
}

func (w *walker) walkTree(t tree) bool {
	entries, readable := w.source.List(t.top)
	if !readable {
		return false
	}
	var outer *ignoreFile
	if t.only == nobody && !statcache.Has(entries, ".git") {
		outer = w.ignoresAbove(t.top)
	}
	dir := &folder{path: t.top, entries: entries}
	if t.only == nobody {
		dir.index = w.indexAround(t.top)
	}
	w.walk(t, dir, outer)
	return true
}

func (w *walker) walk(t tree, dir *folder, ignores *ignoreFile) {
	w.walked[dir.path] = true
	if t.only == nobody && statcache.Has(dir.entries, ".gitignore") {
		name := join(dir.path, ".gitignore")
		ignores = &ignoreFile{
			outer: ignores, rules: w.readIgnoreRules(name), skip: len(t.inside(name)) - len(".gitignore"),
		}
	}
	for _, entry := range dir.entries {
		if slices.Contains(bookkeeping, entry.Name) {
			continue
		}
		name := join(dir.path, entry.Name)
		if entry.Type.IsDir() {
			w.enter(t, dir, entry, name, ignores)
		} else {
			w.visit(t, dir, entry, name, ignores)
		}
	}
}

func (w *walker) enter(t tree, parent *folder, entry statcache.Entry, name string, ignores *ignoreFile) {
	if t.only == nobody && (w.aliases[name] || slices.Contains(w.ExtraRoots, name)) {
		return
	}
	if rule := w.skipRule(entry.Name, parent.entries); rule != nil {
		w.leaveOutSkipped(t, parent.index, name, rule)
		return
	}
	ignored := parent.ignored || ignores.ignores(t.inside(name), entry.Name, true)
	if reason := w.refusal(entry, name, parent.index, ignored); reason != "" {
		w.leaveOut(reason, name+"/")
		return
	}
	switch entries, readable := w.source.List(name); {
	case !readable:
		w.leaveOut(reasonUnreadable, name+"/")
	case statcache.Has(entries, ".git") && strings.Contains(w.read(name+"/.git"), "/.git/worktrees/"):
		w.leaveOut(reasonWorktree, name+"/")
	default:
		dir := &folder{path: name, entries: entries, parent: parent, index: parent.index, ignored: ignored}
		if t.only == nobody && statcache.Has(entries, ".git") {
			dir.index, dir.ignored = &index{dir: name, top: name}, false
		}
		w.walk(t, dir, ignores)
	}
}

func (w *walker) visit(t tree, dir *folder, entry statcache.Entry, name string, ignores *ignoreFile) {
	c := w.claimOn(t, dir, name, entry.Name)
	wanted, language := c.readers != 0 || c.schema, languageOf(entry.Name)
	if !wanted && language == "" && entry.Type&fs.ModeSymlink == 0 {
		return
	}
	ignored := dir.ignored || ignores.ignores(t.inside(name), entry.Name, false)
	switch reason := w.refusal(entry, name, dir.index, ignored); {
	case reason == reasonSymlink && w.skipRule(entry.Name, dir.entries) != nil:
		w.leaveOut(reasonIdleLink, name)
	case reason == reasonSymlink:
		w.links = append(w.links, link{name, wanted || language != ""})
	case reason != "":
		if wanted {
			w.leaveOut(reason, name)
		}
	case wanted:
		w.files[name] = w.files[name].with(c)
	case t.only == nobody && !w.anyLaneOwns(t.inside(name), entry.Name):
		if w.unread[language] == nil {
			w.unread[language] = &Unread{Language: language, Example: name}
		}
		w.unread[language].Files++
	}
}

// refusal returns why an entry is not read, or "".
func (w *walker) refusal(entry statcache.Entry, name string, x *index, ignored bool) string {
	folder := entry.Type.IsDir()
	switch {
	case ignored && !w.tracks(x, name):
		return reasonIgnored
	case w.exclude.ignores(name, entry.Name, folder):
		return reasonExcluded
	case entry.Type&fs.ModeSymlink != 0:
		return reasonSymlink
	case !folder && !entry.Type.IsRegular():
		return reasonSpecial
	case !utf8.ValidString(entry.Name):
		return reasonName
	}
	return ""
}

// leaveOut passes over what Git ignores in a lane root, since that lane reads it after all.
func (w *walker) leaveOut(reason, name string) {
	if reason != reasonIgnored || !slices.ContainsFunc(w.lanes,
		func(l lane) bool { return l.covers(strings.TrimSuffix(name, "/")) }) {
		w.leftOut.Add(reason, name)
	}
}

// ignoresAbove returns the rules between a folder and the top of the Git
// repository around it. A folder that those rules ignore is a project of its own.
func (w *walker) ignoresAbove(top string) *ignoreFile {
	start := filepath.Join(w.Root, top)
	repository, found := Repository(start)
	below, err := filepath.Rel(repository, start)
	if !found || err != nil || below == "." {
		return nil
	}
	steps := strings.Split(filepath.ToSlash(below), "/")
	var asked, rules *ignoreFile
	for i, step := range steps {
		parsed := w.readIgnoreRules(path.Join(top, strings.Repeat("../", len(steps)-i), ".gitignore"))
		rules = &ignoreFile{outer: rules, rules: parsed, prefix: strings.Join(steps[i:], "/") + "/"}
		asked = &ignoreFile{outer: asked, rules: parsed, skip: len(strings.Join(append(steps[:i:i], ""), "/"))}
		if asked.ignores(strings.Join(steps[:i+1], "/"), step, true) {
			return nil
		}
	}
	return rules
}

func (w *walker) readIgnoreRules(name string) []ignoreRule {
	return parseIgnoreRules(strings.Split(w.read(name), "\n"))
}

// consult reports whether there is a file at name, and notes that the selection depends on it.
func (w *walker) consult(name string) bool {
	w.consulted[name] = w.source.Hashes([]string{name})[0]
	return w.consulted[name] != ""
}

// read returns the text of a small file that steers discovery; it is empty when there is none.
func (w *walker) read(name string) string {
	const limit = 4 << 20
	if !w.consult(name) {
		return ""
	}
	file, err := w.source.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	content, _ := io.ReadAll(io.LimitReader(file, limit))
	return string(fact.Text(content))
}
