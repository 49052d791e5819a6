// Package around finds the code that runs with many endpoints and belongs to none.
//
// Filters and interceptors are registered for paths. The code that registers them is in a few configuration
// classes, so it is read once for the project, and the core matches the patterns to endpoints.
//
// Advice is chosen by what a method looks like: an aspect's pointcut, the annotation that binds a CDI
// interceptor or a JAX-RS filter, or the expression of a security annotation. Each method is held against
// the project's advice as it is linked.
package around

import (
	"github.com/cascade-graph/cascade/lanes/java/language/link"
)

const stubs = `package org.springframework.web.servlet.config.annotation;
class InterceptorRegistry {
  InterceptorRegistration addInterceptor(Object i); InterceptorRegistration addWebRequestInterceptor(Object i);
}
class InterceptorRegistration {
  @Identity InterceptorRegistration addPathPatterns(Object... patterns);
  @Identity InterceptorRegistration excludePathPatterns(Object... patterns);
  @Identity InterceptorRegistration order(int order);
}
`

// Framework returns the framework.
func Framework() link.Framework {
	return link.Framework{Stubs: stubs, Project: linkFilters, Class: adviseInterface, Body: adviseBody}
}
