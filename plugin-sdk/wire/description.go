package wire

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Validate reports what would keep a host from using the description.
func (d Description) Validate() error {
	switch {
	case d.Protocol != ProtocolVersion:
		return protocolMismatch(strconv.Itoa(d.Protocol))
	case d.Name == "" || strings.Trim(d.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return fmt.Errorf("its name %q is not made of lower-case letters, digits and hyphens", d.Name)
	case d.Version == "":
		return errors.New("its description has no version")
	case len(d.Sources) == 0:
		return errors.New("its description names no sources")
	}
	for _, pattern := range slices.Concat(d.Sources, d.Configuration) {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("its pattern %q is malformed", pattern)
		}
	}
	for _, setting := range d.Settings {
		if !slices.Contains([]string{"string", "bool", "number", "list", "map"}, setting.Type) {
			return fmt.Errorf("its setting %q has the unknown type %q", setting.Key, setting.Type)
		}
	}
	return nil
}

func protocolMismatch(theirs string) error {
	return fmt.Errorf("it speaks lane protocol version %.20s, and this Cascade speaks version %d; upgrade the older one", theirs, ProtocolVersion)
}

// Match reports whether one of a description's patterns matches file.
func Match(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.Contains(pattern, "/") {
			return doublestar.MatchUnvalidated(pattern, path.Base(file))
		}
		return doublestar.MatchUnvalidated(pattern, file)
	})
}

// Find returns the file at path among files, which are ordered by path.
func Find(files []File, path string) (File, bool) {
	i, found := slices.BinarySearchFunc(files, path, func(f File, path string) int {
		return strings.Compare(f.Path, path)
	})
	if !found {
		return File{}, false
	}
	return files[i], true
}
