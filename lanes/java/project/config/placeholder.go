package config

import "strings"

const (
	maxPlaceholders = 256
	maxValueBytes   = 8192
)

// Resolve replaces ${key} and ${key:default}. A placeholder that only the
// deployment can fill stays as ${key}, and complete is then false.
func (e *Env) Resolve(text string) (resolved string, complete bool) {
	budget := maxPlaceholders
	resolved = e.expand(text, &budget)
	return resolved, !strings.Contains(resolved, "${")
}

func (e *Env) expand(text string, budget *int) string {
	start := strings.Index(text, "${")
	if start < 0 {
		return text
	}
	colon, end := placeholderBounds(text[start:])
	if *budget--; end < 0 || *budget < 0 || len(text) > maxValueBytes {
		return text[:start] + "${}"
	}
	key := e.expand(text[start+2:start+colon], budget)
	value, known := e.raw(key)
	secret := isSecret(canonical(key))
	if !known && !secret {
		value, known = e.module.Property(key)
	}
	switch {
	case known:
		value = e.expand(value, budget)
	case colon < end && !secret:
		value = e.expand(text[start+colon+1:start+end], budget)
	default:
		value = "${" + key + "}"
	}
	return text[:start] + value + e.expand(text[start+end+1:], budget)
}

// placeholderBounds finds the brace that closes the placeholder at the start of
// text, or -1, and the colon before its default, which is the brace when there is none.
func placeholderBounds(text string) (colon, end int) {
	depth := 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == ':' && depth == 1 && colon == 0:
			colon = i
		case c == '}':
			if depth--; depth > 0 {
				continue
			}
			if colon == 0 {
				colon = i
			}
			return colon, i
		}
	}
	return 0, -1
}

// filter does what Maven's resource filtering does to @property@. An unknown
// one that is the whole value becomes a placeholder.
func (e *Env) filter(d *document, value string) string {
	if strings.Count(value, "@") < 2 {
		return value
	}
	module := e.layout.ModuleOf(d.file)
	parts := strings.Split(value, "@")
	var filtered strings.Builder
	filtered.WriteString(parts[0])
	for i := 1; i < len(parts); i++ {
		if property, ok := module.Property(parts[i]); ok && i+1 < len(parts) && !isSecret(canonical(parts[i])) {
			filtered.WriteString(property)
			i++
		} else {
			filtered.WriteByte('@')
		}
		filtered.WriteString(parts[i])
	}
	if filtered.String() == value && len(parts) == 3 && parts[0] == "" && parts[2] == "" {
		return "${maven " + parts[1] + "}"
	}
	return filtered.String()
}

// CutPlaceholder splits text around its first placeholder, which is "" if there is none.
func CutPlaceholder(text string) (before, placeholder, after string) {
	if start := strings.Index(text, "${"); start >= 0 {
		if _, end := placeholderBounds(text[start:]); end >= 0 {
			return text[:start], text[start : start+end+1], text[start+end+1:]
		}
	}
	return text, "", ""
}
