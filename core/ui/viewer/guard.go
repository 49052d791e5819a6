package viewer

import (
	"net/http"
	"net/url"
)

// The page makes no markup from strings, and Trusted Types hold it to that.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guarded keeps other sites out. A foreign Host is a name rebound to loopback,
// and a foreign Origin is another site's page calling in. The Host's port is not
// checked, so that a forwarded port works.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		name, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		if name != "127.0.0.1" && name != "localhost" || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "the viewer answers only its own page, at 127.0.0.1 or localhost", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
