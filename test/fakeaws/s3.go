package fakeaws

import (
	"cmp"
	"io"
	"net/http"
	"strings"
)

// Object is the content of an object in S3.
type Object struct {
	Bucket, Key, Body string
	// Region is the bucket's, and defaults to the World's.
	Region string
	// Version is its version's ID. Of several objects with one key, the first is the latest.
	Version string
}

func s3Service() service {
	return service{name: "s3", operations: map[string]handler{"GetObject": (*Server).getObject}, route: routeS3, encode: encodeS3}
}

// routeS3 relies on the SDK, which names GetObject in the query, and puts the bucket in the path for a loopback address.
func routeS3(c *call, request *http.Request) {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
	c.operation = cmp.Or(s3ListingAction(request), c.form.Get("x-id"))
	c.form.Set("Bucket", bucket)
	c.form.Set("Key", key)
	c.form.Set("ExpectedBucketOwner", request.Header.Get("X-Amz-Expected-Bucket-Owner"))
	body, _ := io.ReadAll(request.Body) // a caller that has gone gets no answer anyway
	c.form.Set("Body", string(body))
}

func encodeS3(c *call, answer object, failure *fault) []byte {
	if failure != nil {
		return dialect{}.document("Error", object{"Code": str(failure.code), "Message": str(failure.message)})
	}
	if c.operation != "GetObject" {
		return encodeS3Listing(answer)
	}
	return []byte(answer["Body"].Scalar())
}

func (s *Server) getObject(c *call) (object, *fault) {
	missing := refuse("NoSuchBucket", "The specified bucket does not exist")
	for _, o := range s.world.Objects {
		switch region := cmp.Or(o.Region, s.world.Region); {
		case o.Bucket != c.arg("Bucket"):
		case region != c.region:
			return nil, redirectS3(c, region)
		case o.Key == c.arg("Key") && cmp.Or(c.arg("versionId"), o.Version) == o.Version:
			return object{"Body": str(o.Body)}, nil
		default:
			missing = refuse("NoSuchKey", "The specified key does not exist.")
		}
	}
	return nil, missing.withStatus(http.StatusNotFound)
}
