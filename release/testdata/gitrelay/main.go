// Command gitrelay stands in for git.exe under Wine. It has the test run the Git of the machine.
package main

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
)

func main() {
	dir, _ := os.Getwd()
	stdin, _ := io.ReadAll(os.Stdin)
	call, _ := json.Marshal(map[string]any{"Dir": dir, "Args": os.Args[1:], "Stdin": stdin})
	response, err := http.Post(os.Getenv("GIT_RELAY"), "application/json", bytes.NewReader(call))
	if err != nil {
		log.Fatal(err)
	}
	var result struct {
		Stdout, Stderr []byte
		Code           int
	}
	if err := json.NewDecoder(response.Body).Decode(&result); err != nil {
		log.Fatal(err)
	}
	os.Stdout.Write(result.Stdout)
	os.Stderr.Write(result.Stderr)
	os.Exit(result.Code)
}
