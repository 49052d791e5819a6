package agent

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const serverTable = "mcp_servers." + serverName

// addToTOML sets the server's command and arguments, and keeps every other line as it is.
func addToTOML(config string, server Server) (string, error) {
	if err := toml.Unmarshal([]byte(config), new(map[string]any)); err != nil {
		return "", fmt.Errorf("it is not valid TOML: %w", err)
	}
	encoded, err := toml.Marshal(server)
	if err != nil {
		return "", err
	}
	settings := inLineEndsOf(config, string(encoded))
	if rest, body := withoutSettings(config); body < 0 {
		config = appendParagraph(config, inLineEndsOf(config, "["+serverTable+"]\n")+settings)
	} else if strings.HasSuffix(rest[:body], "\n") {
		config = rest[:body] + settings + rest[body:]
	} else {
		config = rest + inLineEndsOf(config, "\n") + settings
	}
	if toml.Unmarshal([]byte(config), new(map[string]any)) != nil {
		return "", errors.New("it declares its servers inline, so [" + serverTable + "] has to be added by hand")
	}
	return config, nil
}

// withoutSettings removes command and args from the server's table, and
// returns where that table's body starts, or -1 when there is none.
func withoutSettings(config string) (rest string, body int) {
	var parser unstable.Parser
	parser.Reset([]byte(config))
	body = -1
	inTable, kept := false, 0
	for parser.NextExpression() {
		expression := parser.Expression()
		var key []string
		var first int
		for parts := expression.Key(); parts.Next(); {
			key, first = append(key, string(parts.Node().Data)), int(parts.Node().Raw.Offset)
		}
		switch {
		case expression.Kind != unstable.KeyValue:
			if inTable = slices.Equal(key, []string{"mcp_servers", serverName}); inTable {
				body = lineEnd(config, first)
			}
		case inTable && len(key) == 1 && (key[0] == "command" || key[0] == "args"):
			rest += config[kept : strings.LastIndexByte(config[:first], '\n')+1]
			kept = lineEnd(config, int(expression.Raw.Offset+expression.Raw.Length))
		}
	}
	return rest + config[kept:], body
}

// lineEnd returns the offset after the line that holds offset.
func lineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}
