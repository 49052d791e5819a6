package mention

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// What is not listed here is taken for source, so that no language is missed.
var (
	ignoredExtensions = strings.Fields(`
		.md .markdown .mdx .rst .adoc .asciidoc .txt .rtf .tex .pdf .doc .docx .log .patch .diff .lock .sum .map .snap
		.css .scss .sass .less .styl .wxss .svg .png .jpg .jpeg .gif .webp .ico .woff .woff2 .ttf .eot .mp4 .zip .gz .jar
		.po .pot .xlf .xliff .strings .arb .csv .tsv .har .pdm .pdb .mwb .dbml .drawio .puml .mmd .dot .excalidraw`)
	ignoredNames = strings.Fields(`readme license licence notice copying authors changelog changes contributing codeowners
		.gitignore .gitattributes .dockerignore .mailmap package-lock.json pnpm-lock.yaml`)
	// dataExtensions and dataName are of formats that run no query themselves, but may hold SQL or a mapping.
	dataExtensions = strings.Fields(`
		.json .jsonc .json5 .jsonl .ndjson .yaml .yml .xml .toml .ini .conf .cnf .cfg .properties .html .htm .plist
		.tf .tfvars .hcl .nix .bicep .env .dockerfile .proto .thrift .avsc .xsd .wsdl .http`)
	dataName = regexp.MustCompile(`^(?:\.env|dockerfile|containerfile|procfile|caddyfile|\.\w+rc$|\.editorconfig$)`)

	foreignFolders = strings.Fields(`node_modules third_party .venv venv site-packages .idea .vscode`)
	// These words may also be those of a product's own domain, and are so in a build's main sources.
	asideFolders = strings.Fields(`
		test tests __tests__ __mocks__ testdata fixtures __fixtures__ e2e cypress locales i18n`)
	testName = regexp.MustCompile(`^test_|[._](?:test|spec)\.|[a-z]Tests?\.`)
	// A package manager keeps at least an owner's and a package's folder there.
	vendored = regexp.MustCompile(`(?:^|/)vendor/[^/]+/[^/]+/`)

	migrationFolder  = regexp.MustCompile(`(?i)(?:^|/)(?:[\w.-]*migrat\w*|alembic|upgrades?|changelogs?|changesets?)/`)
	versionedSegment = regexp.MustCompile(`(?:^|/)(?:[vVm]?\d|Migration\d|Version\d|versions/)`)
)

// ReadingOf says how to search a file that no lane understood.
func ReadingOf(file string) Reading {
	if isAside(file) || IsMigration(file) {
		return Ignored
	}
	if strings.HasSuffix(file, ".txt") && isInMain(file) { // a resource that code loads, and no prose
		return Embedded
	}
	return readingOfFormat(file)
}

// IsPage reports whether a path is that of a server's page, whose tags can run SQL.
func IsPage(file string) bool {
	return slices.Contains([]string{".jsp", ".jspx", ".jspf", ".tag"}, strings.ToLower(path.Ext(file)))
}

func readingOfFormat(file string) Reading {
	name := strings.ToLower(path.Base(file))
	switch extension := path.Ext(name); {
	case slices.Contains(ignoredExtensions, extension), slices.Contains(ignoredNames, name):
		return Ignored
	case slices.Contains(dataExtensions, extension), dataName.MatchString(name):
		return Embedded
	}
	return Code
}

// isAside reports whether a path is that of a test, a dependency or something else that is not the product's own code.
func isAside(file string) bool {
	name, folders := path.Base(file), strings.Split(strings.ToLower(path.Dir(file)), "/")
	liesIn := func(names []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(names, folder) })
	}
	if liesIn(foreignFolders) || strings.Contains(name, ".min.") {
		return true
	}
	return !isInMain(file) && (liesIn(asideFolders) || testName.MatchString(name) || vendored.MatchString(file))
}

func isInMain(file string) bool { return strings.Contains("/"+file, "/src/main/") }

// IsMigration reports whether a path is one step of a schema's history, which rightly spells names that are gone.
func IsMigration(file string) bool {
	folder := migrationFolder.FindStringIndex(file)
	return folder != nil && versionedSegment.MatchString(file[folder[1]:])
}

// IsMigrationInCode reports whether a path is that of a migration that is neither prose nor data.
func IsMigrationInCode(file string) bool { return IsMigration(file) && readingOfFormat(file) == Code }
