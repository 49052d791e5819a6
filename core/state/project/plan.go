package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/core/analysis/host"
	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/input/profile"
	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// An Invocation is the selection flags of `cascade analyze`, which every refresh
// replays. Paths are relative to the project root.
type Invocation struct {
	profile.Selection
	Profile string `json:"profile,omitempty"`
}

// Flags spells the invocation as it could be typed in the project root.
func (inv Invocation) Flags() []string {
	var flags []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, flag, value)
			}
		}
	}
	add("--extra-root", inv.ExtraRoots...)
	for _, lane := range slices.Sorted(maps.Keys(inv.LaneRoots)) {
		for _, root := range inv.LaneRoots[lane] {
			add("--lane-root", lane+"="+root)
		}
	}
	add("--skip-lane", inv.SkipLanes...)
	add("--ddl", inv.DDL...)
	add("--dialect", inv.Dialect)
	add("--profile", inv.Profile)
	return flags
}

// A plan is what to analyse and with which executables. Making one reads no source.
type plan struct {
	invocation Invocation
	// profile has the invocation laid over it.
	profile profile.Profile
	// lanes are those that may run; found also has the ones passed over.
	lanes, found []host.Executable
	// settings identifies the invocation and profile, and engine the executables.
	settings, engine string
}

// ownBuild is read once, so that a server keeps its identity when its file is replaced.
var ownBuild = sync.OnceValue(func() string {
	self, _ := os.Executable()
	return statcache.Identity(self)
})

func (p *Project) makePlan(inv Invocation) (*plan, error) {
	settings, err := profile.Read(filepath.Join(p.root, cmp.Or(inv.Profile, profile.DefaultPath)))
	if err != nil && (inv.Profile != "" || p.hasProfile(err)) {
		return nil, profileError(inv, err)
	}
	if settings.Selection, err = p.fromRoot(settings.MapPaths(p.fromProfile).With(inv.Selection)); err != nil {
		return nil, err
	}
	// Two profiles that say the same are one input, whether or not they state their version.
	settings.Version = 0
	text, err := json.Marshal([]any{inv, settings})
	if err != nil {
		return nil, err
	}
	pl := &plan{invocation: inv, profile: settings, settings: wire.Hash(text)}

	var roots []string
	for _, root := range pl.roots() {
		roots = append(roots, filepath.Join(p.root, root))
	}
	builds := []string{ownBuild()}
	pl.found = host.Find(roots)
	for _, lane := range pl.found {
		if lane.Unused == "" && !slices.Contains(settings.SkipLanes, lane.Name) {
			pl.lanes, builds = append(pl.lanes, lane), append(builds, lane.Build)
		}
	}
	pl.engine = wire.Hash([]byte(strings.Join(builds, " ")))
	return pl, nil
}

// fromRoot spells a selection's paths as ids spell them. On Windows, one on another drive has no such spelling.
func (p *Project) fromRoot(selection profile.Selection) (relative profile.Selection, err error) {
	relative = selection.MapPaths(func(path string) string {
		if path = profile.Relative(p.root, path); filepath.IsAbs(path) {
			err = &Error{
				Code:    BadArgument,
				Message: path + " is on another drive than the project",
				Remedy:  "move or copy it to the drive " + filepath.VolumeName(p.root),
			}
		}
		return path
	})
	return relative, err
}

// hasProfile tells a profile that cannot be read from none, and from a root that has become unreadable.
// Another user's .cascade cannot be looked into, so there Git's index says whether the project has a profile.
func (p *Project) hasProfile(readErr error) bool {
	if errors.Is(readErr, fs.ErrNotExist) {
		return false
	}
	path := filepath.Join(p.root, profile.DefaultPath)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrPermission) {
		// Git itself refuses to run in another user's repository.
		top, _ := discover.Repository(p.root)
		index, _ := os.ReadFile(filepath.Join(cmp.Or(top, p.root), ".git", "index"))
		return bytes.Contains(index, []byte(profile.DefaultPath))
	}
	info, err := os.Stat(filepath.Dir(path))
	return err == nil && info.IsDir()
}

func profileError(inv Invocation, err error) *Error {
	remedy := "correct the profile"
	if errors.Is(err, fs.ErrPermission) {
		remedy = "run Cascade as the owner of that file and of .cascade, or in a checkout of your own"
	}
	message := fmt.Sprintf("the profile %s cannot be used: %v", cmp.Or(inv.Profile, profile.DefaultPath), err)
	return &Error{Code: RefreshFailed, Message: message, Remedy: remedy}
}

func (pl *plan) sameAs(other *plan) bool {
	return pl.settings == other.settings && pl.engine == other.engine
}

// roots lists the repositories and then the lane roots.
func (pl *plan) roots() []string {
	roots := append([]string{"."}, pl.profile.ExtraRoots...)
	for _, lane := range slices.Sorted(maps.Keys(pl.profile.LaneRoots)) {
		roots = append(roots, pl.profile.LaneRoots[lane]...)
	}
	return roots
}

// checkLanesFound refuses to take a broken installation for an empty project.
func (pl *plan) checkLanesFound() error {
	if slices.ContainsFunc(pl.found, func(lane host.Executable) bool { return lane.Unused == "" }) {
		return nil
	}
	message := "no lane was found"
	if len(pl.found) > 0 {
		message = fmt.Sprintf("no lane can run: %s is passed over because %s", pl.found[0].Path, pl.found[0].Unused)
	}
	return &Error{
		Code:    RefreshFailed,
		Message: message,
		Remedy: "install the cascade-lane-* executables beside cascade, outside the project, " +
			"or name their folder in CASCADE_LANE_PATH",
	}
}
