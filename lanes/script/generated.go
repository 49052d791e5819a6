package script

import (
	"path"
	"regexp"
	"strings"
)

// isGenerated reports whether a path that has no file is one that a tool fills, with nothing that analysis lacks:
// the types of a React Router route, or a Prisma client, which is read from its schema.
func (u *Unit) isGenerated(target string) bool {
	if path.Base(path.Dir(target)) == "+types" {
		return true
	}
	for _, schema := range u.Glob("**/*.prisma") {
		for _, match := range prismaOutput.FindAllSubmatch(u.Read(schema), -1) {
			if strings.HasPrefix(target+"/", path.Join(path.Dir(schema), string(match[1]))+"/") {
				return true
			}
		}
	}
	return false
}

var prismaOutput = regexp.MustCompile(`(?m)^\s*output\s*=\s*"([^"]+)"`)
