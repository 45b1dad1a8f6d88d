package include

import (
	"context"
	"crypto/md5" //nolint:gosec // the packaging tools chose it
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
)

// Object names an object in S3. Version is "" for the latest.
type Object struct{ Bucket, Key, Version string }

// s3Host matches S3's endpoints, old and new. Its group is the bucket, unless that starts the path.
var s3Host = regexp.MustCompile(`^(?:(.+)\.)?s3(?:-fips)?(?:\.dualstack)?(?:[.-][a-z0-9-]+)?\.amazonaws\.com(?:\.cn)?$`)

// ObjectAt returns the object that a nested stack's address names, and false if that is not in S3.
// The address is only taken apart: the SDK decides which host is asked.
func ObjectAt(address string) (Object, bool) {
	u, err := url.Parse(address)
	if err != nil {
		return Object{}, false
	}
	o := Object{Bucket: u.Host, Key: strings.TrimPrefix(u.Path, "/"), Version: u.Query().Get("versionId")}
	switch host := s3Host.FindStringSubmatch(u.Host); {
	case u.Scheme == "s3":
	case host == nil, u.Scheme != "https" && u.Scheme != "http":
		return Object{}, false
	case host[1] != "":
		o.Bucket = host[1]
	default:
		o.Bucket, o.Key, _ = strings.Cut(o.Key, "/")
	}
	return o, o.Bucket != "" && o.Key != ""
}

// Unaltered returns a Fetch for the includes of a template that was deployed some time ago. It gives only
// an object that is named by the digest of its content, as the packaging tools name it. Any other may have been overwritten since.
func (fetch Fetch) Unaltered() Fetch {
	return func(ctx context.Context, o Object) ([]byte, error) {
		text, err := fetch(ctx, o)
		if err != nil {
			return nil, err
		}
		name, _, _ := strings.Cut(path.Base(o.Key), ".")
		if name != fmt.Sprintf("%x", md5.Sum(text)) && name != fmt.Sprintf("%x", sha256.Sum256(text)) { //nolint:gosec // as above
			return nil, diag.Diagnostic{
				Code: diag.NotCompared, Cause: "it may have been overwritten since it was deployed",
				Fix: "Include a local file and package the template, which names the object by its content.",
			}
		}
		return text, nil
	}
}
