package java

import "github.com/cascade-graph/cascade/plugin-sdk/lane"

// Samples implements lane.Sampler.
func (*Lane) Samples() []lane.Sample { return []lane.Sample{routeToStatement, sharedBase} }

var routeToStatement = lane.Sample{
	Name: "a route over a mapper",
	Files: map[string]string{
		"pom.xml": "<project><artifactId>notes</artifactId></project>\n",
		"src/main/java/notes/NoteController.java": `package notes;

import org.springframework.web.bind.annotation.*;

@RestController
class NoteController {
    private NoteMapper notes;

    @GetMapping("/notes")
    String title() {
        return notes.title();
    }
}
`,
		"src/main/java/notes/NoteMapper.java": `package notes;

interface NoteMapper {
    String title();
}
`,
		"src/main/resources/NoteMapper.xml": `<mapper namespace="notes.NoteMapper">
  <select id="title">SELECT title FROM notes</select>
</mapper>
`,
	},
	Expected: []string{
		"endpoint GET /notes -> notes.NoteController.title() app=notes",
		"calls notes.NoteController.title() -> notes.NoteMapper.title() EXACT L11 (declared-type)",
		"sql notes.NoteMapper.title = SELECT title FROM notes",
	},
}

var sharedBase = lane.Sample{
	Name: "two subclasses of one base",
	Files: map[string]string{
		"Job.java": `abstract class Job {
    static { }

    void run() {
        step();
    }

    abstract void step();
}
`,
		"Jobs.java": `class Export extends Job {
    void step() {}
}

class Jobs {
    Job other = new Job() {
        void step() {}
    };

    void nightly(Export export) {
        export.run();
    }
}
`,
	},
	Expected: []string{
		"dispatches Job.run() -> Export.step() SOUND_SET L5 (override)",
		"dispatches Job.run() -> Jobs.other$1.step() SOUND_SET L5 (override)",
		"dispatches Jobs.nightly(Export) -> Job.run() for Jobs.nightly(Export) EXACT L11 (copy-for-call)",
		"dispatches Job.run() for Jobs.nightly(Export) -> Export.step() EXACT L5 (override)",
	},
}
