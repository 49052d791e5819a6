package around

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
)

// The kinds that answers show.
const (
	filter      = "filter"
	interceptor = "interceptor"
	guard       = "guard"
	aspect      = "aspect"
)

func under(pkg string, names ...string) (qualified []string) {
	for _, name := range names {
		qualified = append(qualified, pkg+"."+name)
	}
	return qualified
}

var (
	// servletFilters leaves out the login filters of Spring Security, which act on one path of their own.
	servletFilters = slices.Concat(
		meta.EE("servlet.Filter", "servlet.GenericFilter", "servlet.http.HttpFilter"),
		under("org.springframework.web.filter",
			"OncePerRequestFilter", "GenericFilterBean", "AbstractRequestLoggingFilter", "CommonsRequestLoggingFilter"),
		under("org.springframework.security.web.authentication",
			"www.BasicAuthenticationFilter", "preauth.AbstractPreAuthenticatedProcessingFilter",
			"preauth.RequestHeaderAuthenticationFilter"),
		under("org.apache.shiro.web",
			"servlet.AdviceFilter", "servlet.OncePerRequestFilter", "filter.PathMatchingFilter",
			"filter.AccessControlFilter", "filter.authc.AuthenticatingFilter", "filter.authc.UserFilter",
			"filter.authc.BasicHttpAuthenticationFilter", "filter.authc.FormAuthenticationFilter",
			"filter.authz.AuthorizationFilter"),
		[]string{"org.springframework.web.server.WebFilter", "org.springframework.cloud.gateway.filter.GlobalFilter"},
	)
	resourceFilters = meta.EE("ws.rs.container.ContainerRequestFilter", "ws.rs.container.ContainerResponseFilter")
	interceptors    = under("org.springframework.web",
		"servlet.HandlerInterceptor", "servlet.AsyncHandlerInterceptor", "servlet.handler.HandlerInterceptorAdapter",
		"servlet.mvc.WebContentInterceptor", "context.request.WebRequestInterceptor")
	bodyAdvice = under("org.springframework.web.servlet.mvc.method.annotation",
		"ResponseBodyAdvice", "RequestBodyAdvice", "RequestBodyAdviceAdapter")
)

// callbacks are the methods that these types' libraries call for a request.
var callbacks = []string{
	"doFilter", "doFilterInternal", "filter", "beforeRequest", "afterRequest",
	"getPreAuthenticatedPrincipal", "getPreAuthenticatedCredentials",
	"preHandle", "postHandle", "afterCompletion", "onPreHandle",
	"isAccessAllowed", "onAccessDenied", "executeLogin", "createToken", "onLoginSuccess", "onLoginFailure",
	"beforeBodyWrite", "beforeBodyRead", "afterBodyRead",
}

// callbacksOf returns the code that runs when the class handles a request. What a callback calls is below it already.
func callbacksOf(class *model.Class) (methods []*model.Method) {
	for _, m := range class.AllMethods() {
		if m.HasBody() && !m.Has(ir.Private|ir.Static) && slices.Contains(callbacks, m.Name) {
			methods = append(methods, m)
		}
	}
	return methods
}

// decidesItself reports whether a filter has its own say in which requests it acts on.
func decidesItself(class *model.Class) bool {
	return slices.ContainsFunc(slices.Concat(class.MethodsNamed("shouldNotFilter"), class.MethodsNamed("supports")),
		(*model.Method).HasBody)
}

// fromServletPattern respells a servlet mapping, in which "/*" covers any depth and "*.do" any folder.
func fromServletPattern(pattern string) string {
	switch pattern = strings.TrimSpace(pattern); {
	case pattern == "*":
		return "/**"
	case strings.HasPrefix(pattern, "*."):
		return "/**/" + pattern
	case strings.HasSuffix(pattern, "/*"):
		return rooted(pattern) + "*"
	}
	return rooted(pattern)
}

func rooted(pattern string) string { return "/" + strings.TrimPrefix(strings.TrimSpace(pattern), "/") }
