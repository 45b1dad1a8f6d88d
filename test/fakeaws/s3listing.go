package fakeaws

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const (
	bucketType   = "AWS::S3::Bucket"
	s3ObjectType = "AWS::S3::Object"
)

// s3ListingService serves buckets, and what S3 lists of objects. Of several objects with one key, the
// first is the current version, and Deleting makes one a delete marker. An object's bucket need not be declared.
func s3ListingService() service {
	return service{
		name: "s3",
		operations: map[string]handler{
			"ListAllMyBuckets":   (*Server).listBuckets,
			"ListBucket":         func(s *Server, c *call) (object, *fault) { _, failure := s.bucket(c); return nil, failure },
			"GetBucketTagging":   (*Server).getBucketTagging,
			"ListBucketVersions": (*Server).listObjectVersions,
		},
		types: map[string]nativeType{
			bucketType:   {added: []string{"BucketRegion"}, defaults: func(r *Resource) object { return object{"BucketName": r.id()} }},
			s3ObjectType: {notInCloudControl: true},
		},
	}
}

// s3ListingAction returns the IAM action of a request for a listing, or "".
func s3ListingAction(request *http.Request) string {
	switch {
	case request.URL.Path == "/":
		return "ListAllMyBuckets"
	case request.Form.Has("tagging"):
		return "GetBucketTagging"
	case request.Form.Has("versions"):
		return "ListBucketVersions"
	case request.Method == http.MethodHead && !strings.Contains(strings.Trim(request.URL.Path, "/"), "/"):
		return "ListBucket"
	}
	return ""
}

func encodeS3Listing(answer object) []byte {
	return dialect{item: func(list string) string { return map[string]string{"Buckets": "Bucket", "TagSet": "Tag"}[list] }}.document("Result", answer)
}

// listBuckets has those of every region.
func (s *Server) listBuckets(c *call) (object, *fault) {
	size, failure := pageSize(c.arg("max-buckets"), 10_000, 10_000)
	if failure != nil {
		return nil, failure
	}
	all := slices.DeleteFunc(slices.Clone(s.resources[bucketType]), func(r *Resource) bool {
		return r.Account != c.account || !strings.HasPrefix(r.Identifier, c.arg("prefix"))
	})
	page, next := s.behaviour(bucketType).page(all, c.arg("continuation-token"), size)
	owner := object{"ID": s.accountProperty(c, "CanonicalUserId")}.node()
	return object{"ContinuationToken": nonEmpty(next), "Owner": owner, "Buckets": each(page, func(r *Resource) *tree.Node {
		region := r.Region
		if r.GetFails == "NotFound" {
			region = "ap-south-2" // that is why Cloud Control fails to find a listed bucket
		}
		return object{"Name": str(r.Identifier), "BucketRegion": str(region)}.node()
	})}, nil
}

// bucket returns the one that a call names, or else one of its objects. If accounts repeat a name, it is the caller's own.
func (s *Server) bucket(c *call) (*Resource, *fault) {
	for _, r := range slices.Concat(s.visible(c, bucketType, every), s.resources[bucketType], s.resources[s3ObjectType]) {
		switch name, _, _ := strings.Cut(r.Identifier, "|"); {
		case name != c.arg("Bucket"):
		case r.Region != c.region:
			return nil, redirectS3(c, r.Region)
		case r.Account != c.account:
			return nil, c.denied(c.action())
		default:
			return r, nil
		}
	}
	return nil, refuse("NoSuchBucket", "The specified bucket does not exist").withStatus(http.StatusNotFound)
}

func redirectS3(c *call, region string) *fault {
	c.header.Set("X-Amz-Bucket-Region", region)
	return refuse("PermanentRedirect", "The bucket must be addressed using the specified endpoint.").withStatus(http.StatusMovedPermanently)
}

func (s *Server) getBucketTagging(c *call) (object, *fault) {
	r, failure := s.bucket(c)
	if failure != nil {
		return nil, failure
	}
	if len(r.Properties.Get("Tags").Elements()) == 0 {
		return nil, refuse("NoSuchTagSet", "The TagSet does not exist").withStatus(http.StatusNotFound)
	}
	return object{"TagSet": r.Properties.Get("Tags")}, nil
}

// listObjectVersions always encodes keys. Its token is the version marker, which is refused without the key marker.
func (s *Server) listObjectVersions(c *call) (object, *fault) {
	if _, failure := s.bucket(c); failure != nil && failure.code == "NoSuchBucket" {
		return onWritable(listWritable)(s, c)
	} else if failure != nil {
		return nil, failure
	}
	const keyMarker = "a key+marker"
	if c.arg("version-id-marker") != "" && c.arg("key-marker") != keyMarker {
		return nil, refuse("InvalidArgument", "A version-id marker cannot be specified without its key marker.")
	}
	all := s.visible(c, s3ObjectType, func(r *Resource) bool { return strings.HasPrefix(r.Identifier, c.arg("Bucket")+"|"+c.arg("prefix")) })
	slices.SortStableFunc(all, func(a, b *Resource) int { return strings.Compare(a.Identifier, b.Identifier) })
	page, next := s.behaviour(s3ObjectType).page(all, c.arg("version-id-marker"), min(cmp.Or(atoi(c.arg("max-keys")), 1000), 1000))
	answer := object{"Version": tree.NewList(), "DeleteMarker": tree.NewList(), "EncodingType": str("url"), "IsTruncated": tree.NewBool(next != "")}
	if next != "" {
		answer["NextKeyMarker"], answer["NextVersionIdMarker"] = str(url.QueryEscape(keyMarker)), str(next)
	}
	for _, r := range page {
		entry := pick(r.Properties, "Size", "LastModified")
		entry["Key"], entry["ETag"] = str(url.QueryEscape(r.Properties.Get("Key").Scalar())), str(`"`+r.Properties.Get("ETag").Scalar()+`"`)
		entry["VersionId"] = cmp.Or(r.Properties.Get("VersionId"), str("null"))
		entry["IsLatest"] = tree.NewBool(r == all[slices.IndexFunc(all, named(r.Identifier))])
		list := answer["Version"]
		if r.Deleting {
			list = answer["DeleteMarker"]
		}
		list.Items = append(list.Items, entry.node())
	}
	return answer, nil
}
