package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// addToJSON sets the server's command and arguments, and keeps every other
// member, comment and blank as it is.
func addToJSON(config string, server Server) (string, error) {
	if strings.TrimSpace(config) == "" {
		config = "{}\n"
	}
	document, err := hujson.Parse([]byte(config))
	if err != nil {
		return "", fmt.Errorf("it is not valid JSON: %w", err)
	}
	for _, setting := range []struct {
		name  string
		value any
	}{{"command", server.Command}, {"args", server.Args}} {
		place := &document
		for depth, name := range []string{"mcpServers", serverName, setting.name} {
			if place, err = member(place, name, inLineEndsOf(config, "\n"+strings.Repeat("  ", depth))); err != nil {
				return "", err
			}
		}
		encoded, err := json.Marshal(setting.value)
		if err != nil {
			return "", err
		}
		place.Value = hujson.Literal(encoded)
	}
	return string(document.Pack()), nil
}

// member returns an object's member, which it adds as an empty object if need
// be. Margin is the line end and indent before the object's closing brace.
func member(parent *hujson.Value, name, margin string) (*hujson.Value, error) {
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("the place for \"" + name + "\" is not a JSON object")
	}
	for i := range object.Members {
		if key, ok := object.Members[i].Name.Value.(hujson.Literal); ok && key.String() == name {
			return &object.Members[i].Value, nil
		}
	}
	before := margin + "  "
	if len(object.Members) > 0 {
		if sibling := string(object.Members[0].Name.BeforeExtra); strings.TrimSpace(sibling) == "" {
			before = sibling
		}
	} else if strings.TrimSpace(string(object.AfterExtra)) == "" {
		object.AfterExtra = hujson.Extra(margin)
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(before), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
	})
	return &object.Members[len(object.Members)-1].Value, nil
}
