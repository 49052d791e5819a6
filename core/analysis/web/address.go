package web

import (
	"path"
	"strconv"
	"strings"
)

// hole stands in an address for text that is only known at run time.
const hole = "\x00"

// An address is a request's URL, taken apart.
type address struct {
	host string
	port int
	// open says that something unknown precedes the path.
	open bool
	// relative says that the path had no leading slash.
	relative bool
	path     string
	ending   ending
}

// An ending says whether a path ended in a slash before it was cleaned.
type ending uint8

const (
	anyEnding ending = iota // not known
	plainEnding
	slashEnding
)

func parseAddress(url string) address {
	url = markHoles(strings.TrimSpace(url))
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		url = url[:i]
	}
	var a address
	scheme, rest, doubled := strings.Cut(url, "//")
	authority, tail, _ := strings.Cut(rest, "/")
	// After something unknown, two slashes may as well be a base URL's and a path's.
	if doubled && (scheme == "" || isScheme(scheme) || scheme == hole && strings.ContainsAny(authority, ".:"+hole)) {
		a.setAuthority(authority)
		url = "/" + tail
	}
	if trimmed := strings.TrimLeft(url, hole); trimmed != url {
		a.open, url = true, "/"+trimmed
		if trimmed == "" {
			url = "/" + hole
		}
	}
	a.relative = !strings.HasPrefix(url, "/")
	a.path = cleanPath(url)
	switch {
	case strings.HasSuffix(url, hole):
	case strings.HasSuffix(url, "/"):
		a.ending = slashEnding
	default:
		a.ending = plainEnding
	}
	return a
}

func isScheme(s string) bool { return strings.HasSuffix(s, ":") && !strings.Contains(s, "/") }

func (a *address) setAuthority(authority string) {
	host, port, _ := strings.Cut(authority, ":")
	a.port, _ = strconv.Atoi(port)
	if strings.Contains(host, hole) {
		a.open = true
	} else {
		a.host = host
	}
}

// local reports whether the address may be that of a server in the project.
func (a address) local() bool {
	return !strings.Contains(a.host, ".") || a.host == "0.0.0.0" ||
		strings.HasPrefix(a.host, "127.") || strings.HasPrefix(a.host, "192.168.") || strings.HasPrefix(a.host, "10.")
}

// unknown reports whether no part of the path is spelled out.
func (a address) unknown() bool {
	return strings.Contains(a.path, hole) && strings.Trim(a.path, "/"+hole) == ""
}

// markHoles replaces each "${…}" and each template parameter "{…}" with a hole.
func markHoles(url string) string {
	if !strings.Contains(url, "{") {
		return url
	}
	var b strings.Builder
	for {
		before, rest, opened := strings.Cut(url, "{")
		_, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			b.WriteString(url)
			return b.String()
		}
		b.WriteString(strings.TrimSuffix(before, "$"))
		b.WriteString(hole)
		url = after
	}
}

// cleanPath gives a path one leading slash and no trailing or doubled one.
func cleanPath(p string) string {
	if !strings.HasPrefix(p, "/") {
		p = "/" + p
	}
	return path.Clean(p)
}

// cutFolder removes a prefix that ends at a segment's end.
func cutFolder(p, prefix string) (string, bool) {
	rest, ok := strings.CutPrefix(p, strings.TrimSuffix(prefix, "/"))
	if !ok || rest != "" && rest[0] != '/' {
		return p, false
	}
	return cleanPath(rest), true
}

func segments(p string) []string {
	if p == "/" {
		return nil
	}
	return strings.Split(p[1:], "/")
}
