package profile

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

func TestAFaultNamesItsKey(t *testing.T) {
	lanes := []wire.Description{{Name: "toy", Settings: []wire.Setting{{Key: "prefix", Type: "string"}, {Key: "aliases", Type: "map"}}}}
	for text, want := range map[string]string{
		Template: "",
		`{"lanes": {"toy": {"prefix": "/a", "aliases": {"@": "src"}}}, "gate": {"fall": 0.5, "files": 3}}`: "",
		`{"skipLanes": ["gone"], "lanes": {"gone": {"any": 1}}}`:                                           "",
		`{"exlude": []}`:                                  `"exlude" is unknown; known there: clients, ddl, dialect, exclude,`,
		`{"Exclude": []}`:                                 `"Exclude" is unknown`,
		`{"exclude": "docs"}`:                             `"exclude" must be a list`,
		`{"ddl": ["a", null]}`:                            `"ddl[1]" must be a string`,
		`{"gate": {"files": 1.5}}`:                        `"gate.files" must be a whole number`,
		`{"gate": {"fall": 25}}`:                          `"gate.fall" must be a share`,
		`{"clients": [{"name": "a", "prefx": "/"}]}`:      `"clients[0].prefx" is unknown`,
		`{"clients": [{"prefix": "/"}]}`:                  `"clients[0].name" is missing`,
		`{"dialect": "cobol"}`:                            `"dialect": unknown dialect`,
		`{"version": 2, "future": true}`:                  `"version" is 2, and this Cascade reads version 1`,
		`{"lanes": {"tyo": {}}}`:                          `"lanes.tyo" names no lane`,
		`{"laneRoots": {"tyo": ["a"]}}`:                   `"laneRoots.tyo" names no lane`,
		`{"lanes": {"toy": {"prefx": ""}}}`:               `"lanes.toy.prefx" is unknown; known there: aliases, prefix`,
		`{"lanes": {"toy": {"aliases": {"@": ["src"]}}}}`: `"lanes.toy.aliases.@" must be a string`,
		"{\n\"exclude\": [],\n}":                          "line 3 is not valid JSON",
		`[]`:                                              "it must be an object",
	} {
		p, err := parse([]byte(text))
		if err == nil {
			err = p.CheckLanes(lanes)
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}
