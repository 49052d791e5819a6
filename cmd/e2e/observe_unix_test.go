//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestObserveListensUntilInterrupted(t *testing.T) {
	t.Parallel()
	root := newShop(t)
	var stdout bytes.Buffer
	cmd := cascadeCommand(t, root, "observe", "--listen", "0", "--json")
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	line, err := bufio.NewReader(stderr).ReadString('\n')
	must(t, err)
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line) + "/v1/traces"
	send := func(name, mediaType string, from, to int) {
		body, err := encodeBatches(batchesOf(`
server http.request.method=POST | http.route=/orders
  client db.query.text=UPDATE orders SET total = 1
server http.request.method=POST | http.route=/orders
  client db.query.text=UPDATE orders SET total = 2`)[from:to], name)
		must(t, err)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(body))
		must(t, err)
		request.Header.Set("Content-Type", mediaType)
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode != http.StatusOK {
			t.Fatalf("the receiver answered %s", response.Status)
		}
	}

	send("first.pb", "application/x-protobuf", 0, 3) // with the second query, whose parent comes later
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if strings.Contains(cascade(t, root, "impact", "orders.total"), "(observed)") {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("what was received never reached an answer")
		}
	}
	send("second.json", "application/json", 3, 4)
	must(t, cmd.Process.Signal(os.Interrupt))
	must(t, cmd.Wait())

	for _, output := range []string{stdout.String(), cascade(t, root, "observe", "--json")} {
		var document any
		must(t, json.Unmarshal([]byte(output), &document))
		if counts := pick(document, "answer.confirmed.rows.count"); !slices.Equal(counts, []string{"2", "2"}) {
			t.Errorf("the table and its column were seen %v times, want twice each:\n%s", counts, output)
		}
	}
}
