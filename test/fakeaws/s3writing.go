package fakeaws

import (
	"maps"
	"net/http"
	"slices"

	"github.com/datalookup/datalookup/tree"
)

// Buckets has the content of objects, by bucket and key.
type Buckets map[string]map[string]string

// EditBuckets shows a test the buckets that can be written to, which are those that it or a stack has made.
func (s *Server) EditBuckets(edit func(Buckets)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(s.writable)
}

func s3WritingService() service {
	return service{name: "s3", operations: map[string]handler{
		"PutObject": onWritable(func(s *Server, c *call, objects map[string]string) object {
			objects[c.arg("Key")], s.changes = c.arg("Body"), append(s.changes, c.operation)
			return nil
		}),
		"DeleteObject": onWritable(func(s *Server, c *call, objects map[string]string) object {
			delete(objects, c.arg("Key"))
			s.changes = append(s.changes, c.operation)
			return nil
		}),
	}}
}

// onWritable is stricter than S3: every call must name the bucket's owner, so that a test shows that none forgets to.
func onWritable(serve func(s *Server, c *call, objects map[string]string) object) handler {
	return locked(func(s *Server, c *call) (object, *fault) {
		switch objects := s.writable[c.arg("Bucket")]; {
		case objects == nil:
			return nil, refuse("NoSuchBucket", "The specified bucket does not exist").withStatus(http.StatusNotFound)
		case c.arg("ExpectedBucketOwner") != c.account:
			return nil, refuse("InvalidRequest", "the fake wants every call to name the bucket's owner")
		default:
			return serve(s, c, objects), nil
		}
	})
}

func listWritable(_ *Server, _ *call, objects map[string]string) object {
	return object{"IsTruncated": tree.NewBool(false), "Version": each(slices.Sorted(maps.Keys(objects)), func(key string) *tree.Node {
		return object{"Key": str(key), "VersionId": str("null"), "IsLatest": tree.NewBool(true)}.node()
	})}
}
