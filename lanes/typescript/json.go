package typescript

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/extract"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/dto"
)

// largestSettings is the size above which a JSON file holds data or translations.
const largestSettings = 32 << 10

// plainName matches the paths and names that routes are made of. Other text in a file of settings is left unknown,
// since it may be a secret.
var plainName = regexp.MustCompile(`^(?:/[\w./:*-]*|[A-Za-z_./-]{1,32}\d{0,2})$`)

type settingsKey struct{ file string }

// importedSetting gives a name or a path in an imported JSON file, such as a plugin's manifest.
func importedSetting(u *script.Unit, v *eval.Value, name string) *eval.Value {
	if !strings.HasSuffix(v.Package, ".json") {
		return nil
	}
	settings := script.Stable(u, settingsKey{v.Package}, func(u *script.Unit) map[string]string {
		settings := map[string]string{}
		if !dto.IsInProject(u, v.Package) {
			return settings
		}
		var object map[string]any
		if text := u.Read(v.Package); len(text) <= largestSettings && json.Unmarshal(text, &object) == nil {
			addSettings(settings, "", object)
		}
		return settings
	})
	if text, ok := settings[strings.TrimPrefix(v.Path+"."+name, ".")]; ok {
		return eval.Text(text)
	}
	return nil
}

func addSettings(settings map[string]string, prefix string, object map[string]any) {
	for name, value := range object {
		if strings.Contains(name, ".") {
			continue // it could be taken for a nested key
		}
		switch value := value.(type) {
		case string:
			if plainName.MatchString(value) && !extract.IsCredential(name, value) {
				settings[prefix+name] = value
			}
		case map[string]any:
			addSettings(settings, prefix+name+".", value)
		}
	}
}
