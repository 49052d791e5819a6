package layout

import "github.com/cascade-graph/cascade/plugin-sdk/wire"

var buildFiles = []string{"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}

// Patterns names the files that Load reads, for the lane's description.
func Patterns() []string {
	return []string{"pom.xml", "*.gradle", "*.gradle.kts"}
}

// RootRules recognises the folder of a Maven or Gradle build.
func RootRules() []wire.RootRule {
	rules := make([]wire.RootRule, len(buildFiles))
	for i, name := range buildFiles {
		rules[i].Marker = name
	}
	return rules
}

// SkipRules names the folders that builds and IDEs fill with generated or copied files.
func SkipRules() []wire.SkipRule {
	return []wire.SkipRule{
		{Dir: "target", Beside: []string{"pom.xml"}, Reason: "Maven build output"},
		{Dir: "build", Beside: append([]string{"build.xml"}, buildFiles[1:]...), Reason: "Gradle or Ant build output"},
		{Dir: "out", Beside: buildFiles, Reason: "IDE build output"},
		{Dir: "bin", Beside: []string{".classpath"}, Reason: "IDE build output"},
		{Dir: ".gradle", Reason: "Gradle cache"},
		{Dir: ".mvn", Reason: "Maven wrapper", Installed: []string{"wrapper/*"}},
		{Dir: ".idea", Reason: "IDE settings", Installed: []string{"*.xml", "*.iml", "fileTemplates/**"}},
	}
}
