package native

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

func iamService() call.Service[iam.Client, iam.Options] {
	return call.Service[iam.Client, iam.Options]{ID: iam.ServiceID, New: iam.NewFromConfig, Global: true}
}

const (
	iamPageSize = 1000
	iamNameForm = `[\w+=,.@-]{1,128}`
	iamNotFound = "NoSuchEntity"
)

// iamPlainPath matches the start of a path, as far as every listing accepts it as a PathPrefix.
var iamPlainPath = regexp.MustCompile(`^(/[\w+=,.@-]+)+/`)

// iamPathPrefix returns a path under which every match lies, or nil.
func iamPathPrefix(search reader.Search) *string {
	prefixes := search.Prefixes("Path")
	if len(prefixes) == 0 {
		return nil
	}
	shared := iamPlainPath.FindString(prefixes[0])
	if shared == "" || len(shared) > 512 || slices.ContainsFunc(prefixes, func(prefix string) bool { return !strings.HasPrefix(prefix, shared) }) {
		return nil
	}
	return &shared
}

// iamTags leaves out the tags that start with "aws:", as Cloud Control does.
func iamTags(tags []types.Tag) *tree.Node {
	shown := slices.DeleteFunc(slices.Clone(tags), func(t types.Tag) bool { return strings.HasPrefix(aws.ToString(t.Key), "aws:") })
	return tagList(shown, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })
}

// iamDocument parses a policy from the answer to an action. IAM percent-encodes it, and a plus sign there is not a space.
func iamDocument(action string, encoded *string) (*tree.Node, error) {
	if encoded == nil {
		return nil, nil
	}
	decoded, err := url.PathUnescape(*encoded)
	if err != nil {
		return nil, call.UnreadableAnswer(action)
	}
	document, err := tree.ParseJSON([]byte(decoded))
	if err != nil {
		return nil, call.UnreadableAnswer(action)
	}
	return document, nil
}
