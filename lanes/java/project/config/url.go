package config

import "strings"

// withoutCredentials removes the user and password from a URL. A password may hold
// any character, so all that precedes the last "@" before the query goes.
func withoutCredentials(url string) string {
	scheme, rest, ok := strings.Cut(url, "://")
	address, _, _ := strings.Cut(rest, "?")
	if at := strings.LastIndexByte(address, '@'); ok && at >= 0 && !strings.HasSuffix(address[:at], "/") {
		return scheme + "://" + rest[at+1:]
	}
	return url
}

// origin returns a URL's scheme, host and port, or "" if it has none.
func origin(url string) string {
	scheme, rest, ok := strings.Cut(withoutCredentials(url), "://")
	if !ok {
		return ""
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest
}

// Public returns as much of a configured value as may appear in a fact. A URL loses
// its credentials and its query; that of a public host loses its path too, which
// is where a webhook keeps its secret.
func Public(value string) string {
	start := origin(value)
	if start == "" {
		if strings.Contains(value, "=") {
			value, _, _ = strings.Cut(value, "?")
		}
		return value
	}
	path, _, _ := strings.Cut(strings.TrimPrefix(withoutCredentials(value), start), "?")
	_, host, _ := strings.Cut(start, "://")
	host, _, _ = strings.Cut(host, ":")
	internal := !strings.Contains(host, ".") || strings.Trim(host, "0123456789.") == "" ||
		strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".svc") || strings.HasPrefix(host, "${")
	if !internal && len(path) > 1 {
		path = "/${path}"
	}
	return start + path
}
