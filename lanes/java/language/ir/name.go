package ir

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// SimpleName returns the last part of a dotted name.
func SimpleName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// IsCapitalised reports whether a name starts with a capital letter.
func IsCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// Capitalise returns a name as it stands after "get" or "set".
func Capitalise(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if size == 0 {
		return name
	}
	return string(unicode.ToUpper(first)) + name[size:]
}

// AccessorNames returns what Java calls the getter and the setter of a Kotlin property.
func AccessorNames(property string) (getter, setter string) {
	if rest, ok := strings.CutPrefix(property, "is"); ok && rest != "" && (rest[0] < 'a' || rest[0] > 'z') {
		return property, "set" + rest
	}
	if property != "" && 'a' <= property[0] && property[0] <= 'z' {
		property = string(property[0]-'a'+'A') + property[1:]
	}
	return "get" + property, "set" + property
}
