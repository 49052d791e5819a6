// Package profile reads a project's settings. It is strict: a key that means
// nothing is an error, never ignored.
package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/analysis/web"
	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/core/state/gate"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Version is the format of profile that this build reads.
const Version = 1

// DefaultPath is where a project keeps its profile, relative to its root.
const DefaultPath = ".cascade/profile.json"

// Template is the profile of a new project. It changes nothing.
const Template = `{
  "version": 1,
  "extraRoots": [],
  "exclude": [],
  "lanes": {}
}
`

// A Profile is the user's word on a project. The zero value asks for the defaults.
type Profile struct {
	Version int `json:"version,omitempty"`
	// Name is what answers call the project, instead of its folder's name.
	Name string `json:"name,omitempty"`
	Selection
	// Exclude holds patterns in the syntax of .gitignore.
	Exclude []string        `json:"exclude,omitempty"`
	Clients []web.Client    `json:"clients,omitempty"`
	Gate    gate.Thresholds `json:"gate,omitzero"`
	// Libraries teach every lane what functions do.
	Libraries []library.Row `json:"libraries,omitempty"`
	// Lanes holds each lane's settings.
	Lanes map[string]map[string]any `json:"lanes,omitempty"`
}

// Read loads the profile in a file. Its errors name the key or line at fault, but not the file.
func Read(path string) (Profile, error) {
	const limit = 1 << 20
	file, err := statcache.OpenRegular(path)
	if err != nil {
		return Profile{}, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return Profile{}, err
	}
	if len(content) > limit {
		return Profile{}, errors.New("it is larger than 1 MiB")
	}
	return parse(fact.Text(content))
}

func parse(text []byte) (Profile, error) {
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return Profile{}, fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return Profile{}, err
	}
	// The version comes first, because another version's keys would all look wrong.
	if top, ok := tree.(map[string]any); ok {
		if version, ok := top["version"].(float64); ok && version != Version {
			return Profile{}, fmt.Errorf(`"version" is %v, and this Cascade reads version %d`, version, Version)
		}
	}
	if err := checkShape("", tree, reflect.TypeFor[Profile]()); err != nil {
		return Profile{}, err
	}
	var p Profile
	if err := json.Unmarshal(text, &p); err != nil {
		return Profile{}, err
	}
	return p, p.checkValues()
}

func (p Profile) checkValues() error {
	if err := data.CheckDialect(p.Dialect); err != nil {
		return fmt.Errorf(`"dialect": %w`, err)
	}
	if p.Gate.Fall < 0 || p.Gate.Fall > 1 {
		return errors.New(`"gate.fall" must be a share between 0 and 1`)
	}
	if p.Gate.Files < 0 {
		return errors.New(`"gate.files" must not be negative`)
	}
	for i, client := range p.Clients {
		if strings.TrimSpace(client.Name) == "" {
			return fmt.Errorf(`"clients[%d].name" is missing`, i)
		}
	}
	return p.checkLibraries()
}
