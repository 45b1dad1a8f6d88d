// Package probe is the one question that the function answers apart from CloudFormation's events: which version is it?
package probe

import (
	"bytes"

	"github.com/go-json-experiment/json"
)

// Question is the event that asks.
const Question = `{"dataLookup":"version"}`

type answer struct {
	Version string `json:"dataLookupVersion"`
}

// Asks reports whether an event is the Question.
func Asks(event []byte) bool { return string(bytes.TrimSpace(event)) == Question }

// Answer returns the function's response.
func Answer(version string) ([]byte, error) { return json.Marshal(answer{version}) }

// Version returns the version in a response, or "" if the function did not understand the Question.
func Version(response []byte) string {
	var a answer
	if err := json.Unmarshal(response, &a); err != nil {
		return ""
	}
	return a.Version
}
