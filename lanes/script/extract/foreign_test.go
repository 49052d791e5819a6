package extract

import (
	"strings"
	"testing"
)

func TestOwnModulesAreToldFromLibraries(t *testing.T) {
	const licence = "/*!\n * Copyright Acme. Licensed under the Apache License 2.0\n */\n"
	filler := strings.Repeat("// filler\n", libraryBytes/8)
	for _, c := range []struct{ about, name, text, want string }{
		{"a licensed migration", "db/first.js", licence + "module.exports.up = () => {};\n" + filler, ""},
		{"a licensed module that exports last", "src/types.js", licence + filler + "export default {};\n", ""},
		{"a feature called vendor", "models/vendor/shop.js", "module.exports = (db) => db.define('shop');\n", ""},
		{"a release", "src/dates.js", "/*! dates v2.1.0 | MIT license */\nexport default {};\n" + filler, vendored},
		{"a release in a vendor folder", "vendor/dates.js", "/* dates 2.1.0 */\nexport default {};\n", vendored},
		{"a licensed plain script", "js/slider.js", licence + "(function () {})();\n" + filler, vendored},
	} {
		if got := foreign(c.name, []byte(c.text), JavaScript); got != c.want {
			t.Errorf("%s: got %q, want %q", c.about, got, c.want)
		}
	}
}
