package discover

import (
	"maps"
	"slices"
	"strings"
)

// The reasons for leaving something out, beside those that lanes give.
const (
	reasonIgnored       = "ignored by .gitignore"
	reasonNoIndex       = "Git cannot list which ignored files it tracks"
	reasonExcluded      = "excluded by the profile"
	reasonSymlink       = "symbolic links are not followed"
	reasonIdleLink      = "symbolic links to no further source"
	reasonSpecial       = "not a regular file"
	reasonUnreadable    = "folder cannot be read"
	reasonName          = "name is not UTF-8"
	reasonWorktree      = "another Git worktree"
	reasonSkipped       = "build output or dependencies"
	reasonTrackedOutput = "tracked source in a folder of build output or dependencies"
)

// remedies has the reasons that can hide a part of the project.
var remedies = map[string]string{
	reasonNoIndex:       "make `git ls-files` work there, then run `cascade analyze --cold`",
	reasonExcluded:      "search there by hand, or change `exclude` in the profile",
	reasonSymlink:       "give the folder that holds the link's target as --extra-root",
	reasonUnreadable:    "give this user the right to read it",
	reasonName:          "rename it",
	reasonTrackedOutput: "if it is written by hand, give its folder as --extra-root",
}

// LeftOut counts the files and folders that were left out for one reason. A folder's path ends in a slash.
type LeftOut struct {
	Reason   string   `json:"reason"`
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
	// Remedy is set where what was left out may be the project's source, so that answers may lack something.
	Remedy string `json:"remedy,omitempty"`
	// ByLane marks the files that a lane was given and set aside, such as minified scripts.
	ByLane bool `json:"byLane,omitempty"`
}

// Omissions gathers what is left out, by reason.
type Omissions map[string]*LeftOut

// Add counts one file or folder.
func (o Omissions) Add(reason, name string) {
	const examples = 3
	if o[reason] == nil {
		o[reason] = &LeftOut{Reason: reason, Remedy: remedies[reason]}
	}
	left := o[reason]
	name = strings.ToValidUTF8(name, "?")
	if slices.Contains(left.Examples, name) {
		return
	}
	left.Count++
	if len(left.Examples) < examples {
		left.Examples = append(left.Examples, name)
	}
}

// List is ordered by reason.
func (o Omissions) List() []LeftOut {
	var list []LeftOut
	for _, reason := range slices.Sorted(maps.Keys(o)) {
		list = append(list, *o[reason])
	}
	return list
}
