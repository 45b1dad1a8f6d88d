package fakeaws

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/datalookup/datalookup/tree"
)

const containerImageType = "AWS::ECR::Image"

// ecrService knows a repository by its images. An image with ImageStatus: ARCHIVED is given only when it is asked for.
func ecrService() service {
	return service{
		name:       "ecr",
		operations: map[string]handler{"DescribeImages": (*Server).describeContainerImages},
		types: map[string]nativeType{containerImageType: {notInCloudControl: true, defaults: func(r *Resource) object {
			registry := cmp.Or(r.Properties.Get("RegistryId").Scalar(), r.Account)
			uri := fmt.Sprintf("%s.dkr.ecr.%s.amazonaws.com/%s@%s", registry, r.Region, r.Properties.Get("RepositoryName").Scalar(), r.Properties.Get("ImageDigest").Scalar())
			return object{"RegistryId": str(registry), "ImageUri": str(uri), "ImageStatus": str("ACTIVE")}
		}}},
	}
}

var containerDigest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

func (s *Server) describeContainerImages(c *call) (object, *fault) {
	all := s.visible(c, containerImageType, func(r *Resource) bool {
		return r.Properties.Get("RepositoryName").Scalar() == c.arg("repositoryName") && r.Properties.Get("RegistryId").Scalar() == cmp.Or(c.arg("registryId"), c.account)
	})
	if len(all) == 0 {
		return nil, refuse("RepositoryNotFoundException", "The repository with name '%s' does not exist", c.arg("repositoryName"))
	}
	if ids := c.body.Get("imageIds").Elements(); len(ids) > 0 {
		if c.arg("maxResults") != "" {
			return nil, refuse("InvalidParameterException", "maxResults cannot be used with imageIds")
		}
		return namedContainerImages(all, ids)
	}
	size, failure := pageSize(c.arg("maxResults"), 100, 1000)
	if failure != nil {
		return nil, failure
	}
	active := slices.DeleteFunc(all, func(r *Resource) bool { return r.Properties.Get("ImageStatus").Scalar() != "ACTIVE" })
	page, next := s.behaviour(containerImageType).page(active, c.arg("nextToken"), size)
	return object{"imageDetails": each(page, containerImage), "nextToken": nonEmpty(next)}, nil
}

// namedContainerImages fails the whole call if one of them does not exist.
func namedContainerImages(all []*Resource, ids []*tree.Node) (object, *fault) {
	var found []*Resource
	for _, id := range ids {
		digest := id.Get("imageDigest").Scalar()
		if digest != "" && !containerDigest.MatchString(digest) {
			return nil, refuse("InvalidParameterException", "Invalid parameter at 'imageDigest'")
		}
		i := slices.IndexFunc(all, func(r *Resource) bool {
			return r.Properties.Get("ImageDigest").Scalar() == digest || slices.Contains(texts(r.Properties.Get("ImageTags")), id.Get("imageTag").Scalar())
		})
		if i < 0 {
			return nil, refuse("ImageNotFoundException", "The image with imageId %s does not exist", id.JSON())
		}
		found = append(found, all[i])
	}
	return object{"imageDetails": each(found, containerImage)}, nil
}

func containerImage(r *Resource) *tree.Node {
	out := object{}
	for _, f := range r.Properties.With("ImageUri", nil).Fields {
		out[strings.ToLower(f.Key[:1])+f.Key[1:]] = f.Value
	}
	if pushed, err := time.Parse(time.RFC3339, out["imagePushedAt"].Scalar()); err == nil {
		out["imagePushedAt"] = tree.NewInt(int(pushed.Unix()))
	}
	return out.node()
}
