package httpclient

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
)

// JQueryPath returns how a value was reached from jQuery's own function: ".ajax" or "().load".
func JQueryPath(v *eval.Value) (string, bool) {
	if v.Kind != eval.External {
		return "", false
	}
	if v.Package == "jquery" {
		return strings.Replace("."+v.Path, ".(", "(", 1), true
	}
	for _, name := range []string{"$", "jQuery", "layui.$", "layui.jquery"} {
		if rest, ok := strings.CutPrefix(v.Path, name); ok && v.Package == eval.Global && (rest == "" || rest[0] == '.' || rest[0] == '(') {
			return rest, true
		}
	}
	return "", false
}
