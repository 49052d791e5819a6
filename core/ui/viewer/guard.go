package viewer

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
)

// The page makes no markup from strings, and Trusted Types hold it to that.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; " +
	"connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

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

// behindSecret keeps other users of the machine out: it serves next only under /SECRET/. The secret
// is in the path and never in a cookie, which a browser would also send to every other port of the host.
func behindSecret(secret string, next, public http.Handler) http.Handler {
	private := http.StripPrefix("/"+secret, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		first, _, isFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch known := subtle.ConstantTimeCompare([]byte(first), []byte(secret)) == 1; {
		case known && isFolder:
			private.ServeHTTP(w, r)
		case known:
			http.Redirect(w, r, "/"+secret+"/", http.StatusFound)
		case r.Method == http.MethodGet && !secretForm.MatchString(first):
			public.ServeHTTP(w, r)
		default:
			http.Error(w, "Open the URL that `cascade view` printed: it holds the secret.", http.StatusForbidden)
		}
	})
}
