package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
)

// pageExports are the functions that Next.js runs for a page, beside its component.
var pageExports = []string{"getServerSideProps", "getStaticProps", "getStaticPaths", "generateMetadata", "generateStaticParams"}

// fileRoutes returns the screens that Next.js and Nuxt make of file names.
func fileRoutes(u *script.Unit) (screens []screen) {
	for _, file := range u.Glob("**/{app,pages}/**/*.{tsx,jsx,js,ts,vue}") {
		pkg := u.PackageOf(file)
		next, nuxt := pkg.Has("next"), pkg.Has("nuxt", "unplugin-vue-router", "vite-plugin-pages")
		if !next && !nuxt {
			continue
		}
		name := strings.TrimPrefix(idiom.Stem(pkg.Relative(file)), "src/")
		s := screen{app: pkg.App, file: file, line: 1}
		switch route, paged := strings.CutPrefix(strings.TrimPrefix(name, "app/"), "pages/"); {
		case next && strings.HasPrefix(name, "app/") && !strings.Contains(name, "/_"):
			if !s.appRoute(u, name) {
				continue
			}
		case paged && next && !strings.HasPrefix(route, "api/") && !strings.HasPrefix(route, "_") && !u.IsTest(file),
			paged && nuxt && idiom.IsSingleFile(file):
			s.path = filePath(strings.TrimSuffix("/"+route, "/index"), nuxt)
		default:
			continue
		}
		if s.shows, s.loads = pageCode(u, file); len(s.shows) > 0 {
			screens = append(screens, s)
		}
	}
	return screens
}

// appRoute places a page or layout of Next.js's app folder.
func (s *screen) appRoute(u *script.Unit, name string) bool {
	base, folder := path.Base(name), path.Dir(name)
	s.path, s.parent, s.redirects = filePath(strings.TrimPrefix(folder, "app"), false), base == "layout", true
	if base != "page" {
		return s.parent
	}
	for dir := path.Dir(s.file); folder != "."; dir, folder = path.Dir(dir), path.Dir(folder) {
		for _, extension := range []string{".tsx", ".jsx", ".js"} {
			shows, loads := pageCode(u, path.Join(dir, "layout"+extension))
			s.around = slices.Concat(s.around, shows, loads)
		}
	}
	return true
}

func pageCode(u *script.Unit, file string) (shows, loads []string) {
	opened := u.Open(file)
	if opened == nil {
		return nil, nil
	}
	module := eval.ModuleOf(opened)
	for _, name := range pageExports {
		loads = append(loads, idiom.Components(u, u.Member(module, name))...)
	}
	loads = append(loads, runs(u, u.Path(module, "default", "getInitialProps"), "")...)
	return idiom.Components(u, module), loads
}

// filePath turns "/(shop)/items/[id]" into "/items/{id}".
func filePath(name string, underscores bool) string {
	route := "/"
	for segment := range strings.SplitSeq(name, "/") {
		switch {
		case strings.HasPrefix(segment, "@"), strings.HasPrefix(segment, "(") && strings.HasSuffix(segment, ")"):
			continue
		case strings.HasPrefix(segment, "("):
			segment = segment[strings.LastIndexByte(segment, ')')+1:]
		case underscores && strings.HasPrefix(segment, "_"):
			segment = "[" + segment[1:] + "]"
		}
		route = path.Join(route, brackets.Replace(segment))
	}
	return route
}

var brackets = strings.NewReplacer("[[...", "{", "[[", "{", "[...", "{", "]]", "}", "[", "{", "]", "}")
