package catalog

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// secrets has a line "TYPE PATH" for each path that is always treated as a secret.
//
//go:embed data/secrets.txt
var secrets string

func secretsOf(typeName string) (paths []string) {
	for line := range strings.Lines(secrets) {
		if name, path, _ := strings.Cut(line, " "); name == typeName {
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}

// conditionalSecrets returns the paths that hold a secret in this resource, or may for all that is known of it.
func conditionalSecrets(typeName string, properties *tree.Node, complete bool) []string {
	switch typeName {
	case "AWS::SSM::Parameter":
		if kind := properties.Get("Type").Scalar(); kind != "String" && kind != "StringList" && (kind != "" || !complete) {
			return []string{"Value"}
		}
	case "AWS::SNS::Subscription":
		if isWebhook(properties) {
			return []string{"Endpoint"}
		}
	case "AWS::SNS::Topic":
		if slices.ContainsFunc(properties.Get("Subscription").Elements(), isWebhook) {
			return []string{"Subscription.Endpoint"}
		}
	}
	return nil
}

// isWebhook reports whether a subscription delivers to a URL, which often has a key in it. A queue's ARN is no secret.
func isWebhook(subscription *tree.Node) bool {
	endpoint := strings.ToLower(subscription.Get("Endpoint").Scalar())
	return strings.HasPrefix(endpoint, "https://") || strings.HasPrefix(endpoint, "http://")
}
