package bundler

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/joho/godotenv"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// envFiles are in the order in which they override each other. Development
// wins, because the proxy rules in a repository are those of development.
var envFiles = []string{
	".env.sample", ".env.example", ".env.production", ".env", ".env.local", ".env.dev", ".env.development", ".env.development.local",
}

type envKey struct{ dir string }

// environment returns the variables of the package that holds a file.
func environment(u *script.Unit, file string) *eval.Value {
	dir := u.PackageOf(file).Dir
	// They are read at once, since the value may outlive the unit, and be used by another goroutine.
	variables := script.Shared(u, envKey{dir}, func(u *script.Unit) map[string]string { return readEnv(u, dir) })
	return idiom.Custom(idiom.Dynamic{Get: func(_ *eval.Evaluator, name string) *eval.Value {
		if value, ok := variables[name]; ok {
			return eval.Text(value)
		}
		return nil
	}})
}

// readEnv keeps only the values that are parts of addresses.
func readEnv(u *script.Unit, dir string) map[string]string {
	variables := map[string]string{}
	for _, name := range envFiles {
		for key, value := range parseEnv(string(u.Read(path.Join(dir, name)))) {
			delete(variables, key)
			if address, ok := addressPart(key, value); ok {
				variables[key] = address
			}
		}
	}
	return variables
}

// parseEnv goes line by line, because the library refuses a whole file for one
// line that bundlers accept. That also keeps "${SECRET}" from being expanded.
func parseEnv(text string) map[string]string {
	variables := map[string]string{}
	for line := range strings.Lines(text) {
		parsed, _ := godotenv.Unmarshal(strings.ReplaceAll(line, "$", unexpanded))
		maps.Copy(variables, parsed)
	}
	return variables
}

const unexpanded = "\x01"

var (
	secretWords = []string{"KEY", "SECRET", "TOKEN", "PASS", "PWD", "HOOK", "DSN", "CREDENTIAL", "PRIVATE", "SALT", "SIGN"}
	placeWords  = []string{"URL", "URI", "API", "BASE", "PREFIX", "HOST", "PORT", "PATH", "VERSION", "ENDPOINT", "SERVER", "ORIGIN", "DOMAIN", "TARGET", "ROOT", "CONTEXT", "BACKEND", "PROXY"}
	// A segment that is not a plain word may be a token.
	plainSegment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([a-zA-Z][a-z]*([-_.A-Z][a-z]+)*)?[0-9.]{0,5}$`) })
)

const longestSegment = 32

// addressPart returns a variable's value if it is an address or a piece of one,
// without anything in it that could be a credential.
func addressPart(key, value string) (string, bool) {
	named := func(word string) bool { return strings.Contains(strings.ToUpper(key), word) }
	if slices.ContainsFunc(secretWords, named) || !slices.ContainsFunc(placeWords, named) || strings.Contains(value, unexpanded) {
		return "", false
	}
	parsed, err := url.Parse(value)
	if err != nil || parsed.Opaque != "" || !slices.Contains([]string{"", "http", "https"}, parsed.Scheme) {
		return "", false
	}
	segments := strings.Split(parsed.Path, "/")
	for i, segment := range segments {
		if len(segment) > longestSegment || !plainSegment().MatchString(segment) {
			segments[i] = fact.Hole(key)
		}
	}
	origin := url.URL{Scheme: parsed.Scheme, Host: parsed.Host}
	return origin.String() + strings.Join(segments, "/"), true
}
