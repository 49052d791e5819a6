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
	ignoredFolders = strings.Fields(`
		test tests __tests__ __mocks__ testdata fixtures __fixtures__ e2e cypress node_modules vendor third_party
		.venv venv site-packages .idea .vscode locales i18n`)
	// dataExtensions are of formats that run nothing, but may hold SQL or a mapping.
	dataExtensions = strings.Fields(`.json .jsonc .json5 .yaml .yml .xml .toml .ini .conf .cfg .properties .html .htm`)

	testName         = regexp.MustCompile(`^test_|[._](?:test|spec)\.|[a-z]Tests?\.|\.min\.`)
	migrationFolder  = regexp.MustCompile(`(?i)(?:^|/)(?:[\w.-]*migrat\w*|alembic|upgrades?|changelogs?|changesets?)/`)
	versionedSegment = regexp.MustCompile(`(?:^|/)(?:[vVm]?\d|Migration\d|Version\d|versions/)`)
)

// ReadingOf says how to search a file that no lane understood.
func ReadingOf(file string) Reading {
	name := path.Base(file)
	extension := strings.ToLower(path.Ext(name))
	switch {
	case IsAside(file), IsMigration(file):
		return Ignored
	case slices.Contains(ignoredExtensions, extension), slices.Contains(ignoredNames, strings.ToLower(name)):
		return Ignored
	case slices.Contains(dataExtensions, extension):
		return Embedded
	}
	return Code
}

// IsAside reports whether a path is that of a test, a dependency or something else that is not the product's own code.
func IsAside(file string) bool {
	isIgnored := func(folder string) bool { return slices.Contains(ignoredFolders, strings.ToLower(folder)) }
	return testName.MatchString(path.Base(file)) || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isIgnored)
}

// IsMigration reports whether a path is one step of a schema's history, which rightly spells names that are gone.
func IsMigration(file string) bool {
	folder := migrationFolder.FindStringIndex(file)
	return folder != nil && versionedSegment.MatchString(file[folder[1]:])
}

// IsMigrationInCode reports whether a path is that of a migration that is neither prose nor data.
func IsMigrationInCode(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return IsMigration(file) && !slices.Contains(ignoredExtensions, extension) && !slices.Contains(dataExtensions, extension)
}
