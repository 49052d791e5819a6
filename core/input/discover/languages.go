package discover

import (
	_ "embed"
	"path"
	"strings"
	"sync"
)

// languageNames serves only to tell the user what no lane reads. It selects nothing.
//
//go:embed languages.txt
var languageNames string

var languageByExtension = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(languageNames) {
		name, extensions, _ := strings.Cut(line, ":")
		for extension := range strings.FieldsSeq(extensions) {
			names["."+extension] = name
		}
	}
	return names
})

func languageOf(name string) string { return languageByExtension()[path.Ext(name)] }
