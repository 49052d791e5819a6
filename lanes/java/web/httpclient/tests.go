package httpclient

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
)

// testClients build a request in steps, as WebClient does.
var testClients = []string{
	"org.springframework.test.web.reactive.server.WebTestClient",
	"org.springframework.test.web.servlet.assertj.MockMvcTester",
	"org.springframework.test.web.servlet.client.RestTestClient",
}

// restAssured are the classes at which a chain of REST Assured starts, or under which a part of one is kept.
var restAssured = []string{
	"io.restassured.RestAssured", "io.restassured.specification.RequestSpecification",
	"io.restassured.module.mockmvc.RestAssuredMockMvc",
}

// isRestAssured recognises the step that sends, as in given().body(order).when().post("/orders").
// A row cannot say this, since the types of the steps in between are not known.
func isRestAssured(call model.Call) bool {
	isVerb := func(verb string) bool { return strings.EqualFold(verb, call.Name()) }
	if len(call.Args()) == 0 || !slices.ContainsFunc(route.Verbs, isVerb) {
		return false
	}
	for step := call; !step.On(restAssured...); {
		earlier, isCall := step.Receiver().Call()
		if !isCall || slices.Contains(route.Verbs, strings.ToUpper(earlier.Name())) {
			return false // after the request, "get" reads the response
		}
		step = earlier
	}
	return true
}
