package fakeaws

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

func cloudFrontService() service {
	kinds := map[string]string{
		"cache-policy": "CachePolicy", "origin-request-policy": "OriginRequestPolicy", "response-headers-policy": "ResponseHeadersPolicy",
	}
	listing := func(kind string) string { return "List" + strings.TrimSuffix(kind, "y") + "ies" }
	api := service{
		name: "cloudfront", operations: map[string]handler{}, types: map[string]nativeType{},
		route: func(c *call, request *http.Request) {
			segment, id, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/2020-05-31/"), "/")
			c.form.Set("Kind", kinds[segment])
			c.form.Set("Id", id)
			if c.operation = "Get" + kinds[segment]; id == "" {
				c.operation = listing(kinds[segment])
			}
		},
		encode: func(c *call, answer object, failure *fault) []byte {
			if failure != nil {
				return dialect{}.document("ErrorResponse", failure.element())
			}
			root := c.arg("Kind")
			if c.arg("Id") == "" {
				root += "List"
			}
			return dialect{item: func(string) string { return "" }}.document(root, answer)
		},
	}
	for _, kind := range kinds {
		api.operations[listing(kind)], api.operations["Get"+kind] = always((*Server).listCloudFrontPolicies), (*Server).getCloudFrontPolicy
		api.types["AWS::CloudFront::"+kind] = nativeType{global: true, defaults: func(r *Resource) object { return object{"Id": r.id()} }}
	}
	return api
}

func (s *Server) listCloudFrontPolicies(c *call) object {
	kind := c.arg("Kind")
	page, next := s.behaviour("AWS::CloudFront::"+kind).page(s.visible(c, "AWS::CloudFront::"+kind, every), c.arg("Marker"), 100)
	answer := cloudFrontList(kind+"Summary", each(page, func(r *Resource) *tree.Node {
		owner := "custom"
		if strings.HasPrefix(at(r.Properties, kind+"Config.Name").Scalar(), "Managed-") {
			owner = "managed"
		}
		return object{"Type": str(owner), kind: cloudFrontPolicy(kind, r).node()}.node()
	}))
	answer["MaxItems"], answer["NextMarker"] = tree.NewInt(100), nonEmpty(next)
	return answer
}

func (s *Server) getCloudFrontPolicy(c *call) (object, *fault) {
	kind := c.arg("Kind")
	r := s.first(c, "AWS::CloudFront::"+kind, named(c.arg("Id")))
	if r == nil {
		return nil, refuse("NoSuch"+kind, "The specified policy does not exist.").withStatus(http.StatusNotFound)
	}
	return cloudFrontPolicy(kind, r), nil
}

func cloudFrontPolicy(kind string, r *Resource) object {
	policy := pick(r.Properties, "Id", "LastModifiedTime")
	policy[kind+"Config"] = cloudFrontConfig("", r.Properties.Get(kind+"Config"))
	return policy
}

// cloudFrontConfig turns a value that CloudFormation has under a key into CloudFront's own shape.
func cloudFrontConfig(key string, n *tree.Node) *tree.Node {
	if items := cmp.Or(n.Get("Items"), n); items.Is(tree.List) {
		return cloudFrontList(cmp.Or(map[string]string{
			"AccessControlAllowHeaders": "Header", "AccessControlExposeHeaders": "Header", "AccessControlAllowMethods": "Method",
			"AccessControlAllowOrigins": "Origin", "CustomHeadersConfig": "ResponseHeadersPolicyCustomHeader",
			"RemoveHeadersConfig": "ResponseHeadersPolicyRemoveHeader",
		}[key], "Name"), items).node()
	}
	if !n.Is(tree.Map) {
		return n
	}
	out := object{}
	for _, f := range n.Fields {
		out[f.Key] = cloudFrontConfig(f.Key, f.Value)
	}
	return out.node()
}

// cloudFrontList gives a list's Quantity, and its Items only if it has any.
func cloudFrontList(element string, items *tree.Node) object {
	list := object{"Quantity": tree.NewInt(len(items.Items))}
	if len(items.Items) > 0 {
		list["Items"] = object{element: items}.node()
	}
	return list
}
