package fakeaws

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const (
	roleType              = "AWS::IAM::Role"
	userType              = "AWS::IAM::User"
	managedPolicyType     = "AWS::IAM::ManagedPolicy"
	serverCertificateType = "AWS::IAM::ServerCertificate"
	oidcProviderType      = "AWS::IAM::OIDCProvider"
)

func iamService() service {
	return service{
		name: "iam",
		operations: map[string]handler{
			"ListRoles":                  iamList(roleType, "Roles", iamRole),
			"GetRole":                    iamGet(roleType, "RoleName", wrapped("Role", iamRole)),
			"ListUsers":                  iamList(userType, "Users", iamUser),
			"GetUser":                    iamGet(userType, "UserName", wrapped("User", iamUser)),
			"ListPolicies":               iamList(managedPolicyType, "Policies", iamPolicy),
			"GetPolicy":                  iamGet(managedPolicyType, "PolicyArn", wrapped("Policy", iamPolicy)),
			"GetPolicyVersion":           (*Server).getPolicyVersion,
			"ListServerCertificates":     iamList(serverCertificateType, "ServerCertificateMetadataList", serverCertificateMetadata),
			"GetServerCertificate":       iamGet(serverCertificateType, "ServerCertificateName", wrapped("ServerCertificate", serverCertificate)),
			"ListOpenIDConnectProviders": always((*Server).listOIDCProviders),
			"GetOpenIDConnectProvider":   iamGet(oidcProviderType, "OpenIDConnectProviderArn", oidcProvider),
		},
		types: map[string]nativeType{
			roleType: {global: true, defaults: func(r *Resource) object {
				out := iamDefaults(r, "RoleName", "role")
				out["RoleId"], out["MaxSessionDuration"] = str("AROA"+strings.ToUpper(out["RoleName"].Scalar())), tree.NewInt(3600)
				return out
			}},
			userType: {global: true, added: []string{"UserId"}, defaults: func(r *Resource) object {
				out := iamDefaults(r, "UserName", "user")
				out["UserId"] = str("AIDA" + strings.ToUpper(out["UserName"].Scalar()))
				return out
			}},
			managedPolicyType: {global: true, added: []string{"AwsManaged"}, defaults: managedPolicyDefaults},
			serverCertificateType: {global: true, added: []string{"Expiration"}, defaults: func(r *Resource) object {
				return iamDefaults(r, "ServerCertificateName", "server-certificate")
			}},
			oidcProviderType: {global: true, defaults: func(r *Resource) object {
				return object{"Arn": cmp.Or(r.id(), r.arn("iam", "oidc-provider/"+strings.TrimPrefix(r.Properties.Get("Url").Scalar(), "https://")))}
			}},
		},
	}
}

func iamDefaults(r *Resource, nameProperty, kind string) object {
	name, path := r.id(nameProperty), cmp.Or(r.Properties.Get("Path"), str("/"))
	return object{nameProperty: name, "Path": path, "Arn": r.arn("iam", kind+path.Scalar()+name.Scalar())}
}

// managedPolicyDefaults makes a policy AWS's own if it has AwsManaged: true, or an ARN that says so.
func managedPolicyDefaults(r *Resource) object {
	out := iamDefaults(r, "ManagedPolicyName", "policy")
	arn := cmp.Or(r.id("PolicyArn"), out["Arn"]).Scalar()
	if r.Properties.Get("AwsManaged").Scalar() == "true" {
		arn = strings.Replace(arn, r.Account, "aws", 1)
	}
	return object{
		"PolicyArn": str(arn), "ManagedPolicyName": str(path.Base(arn)), "Path": out["Path"], "AwsManaged": tree.NewBool(strings.Contains(arn, ":iam::aws:")),
		"PolicyId": str("ANPA" + strings.ToUpper(path.Base(arn))), "DefaultVersionId": str("v1"), "IsAttachable": tree.NewBool(true),
	}
}

// iamPathPrefix is the strictest of the forms that IAM's listings take.
var iamPathPrefix = regexp.MustCompile(`^(/[\w.,+@=-]+)*/$`)

// iamList leaves out tags and permissions boundaries, as IAM's listings do.
func iamList(typeName, key string, describe func(*Resource) object) handler {
	return func(s *Server, c *call) (object, *fault) {
		prefix := cmp.Or(c.arg("PathPrefix"), "/")
		if !iamPathPrefix.MatchString(prefix) {
			return nil, refuse("ValidationError", "The specified value for pathPrefix is invalid.")
		}
		size, failure := pageSize(c.arg("MaxItems"), 100, 1000)
		if failure != nil {
			return nil, failure
		}
		outOfScope := map[string]string{"Local": "true", "AWS": "false"}[c.arg("Scope")]
		all := s.visible(c, typeName, func(r *Resource) bool {
			return strings.HasPrefix(r.Properties.Get("Path").Scalar(), prefix) && (outOfScope == "" || r.Properties.Get("AwsManaged").Scalar() != outOfScope)
		})
		page, next := s.behaviour(typeName).page(all, c.arg("Marker"), size)
		items := each(page, func(r *Resource) *tree.Node {
			return describe(r).node().With("Tags", nil).With("PermissionsBoundary", nil)
		})
		return object{key: items, "IsTruncated": tree.NewBool(next != ""), "Marker": nonEmpty(next)}, nil
	}
}

// iamGet ignores case, as IAM does in names.
func iamGet(typeName, argument string, answer func(*Resource) object) handler {
	return func(s *Server, c *call) (object, *fault) {
		r := s.first(c, typeName, func(r *Resource) bool { return strings.EqualFold(r.Identifier, c.arg(argument)) })
		switch {
		case r == nil, r.GetFails == "NotFound":
			return nil, noSuchEntity(c.arg(argument))
		case r.GetFails == "AccessDenied":
			return nil, c.denied(c.action())
		}
		return answer(r), nil
	}
}

func noSuchEntity(name string) *fault {
	return refuse("NoSuchEntity", "%s cannot be found.", name).withStatus(http.StatusNotFound)
}

func wrapped(key string, describe func(*Resource) object) func(*Resource) object {
	return func(r *Resource) object { return object{key: describe(r).node()} }
}

func iamRole(r *Resource) object {
	out := pick(r.Properties, "RoleName", "RoleId", "Arn", "Path", "Description", "MaxSessionDuration", "Tags")
	if out["Description"].Is(tree.Null) {
		delete(out, "Description")
	}
	out["PermissionsBoundary"] = permissionsBoundary(r)
	out["AssumeRolePolicyDocument"] = percentEncoded(r.Properties.Get("AssumeRolePolicyDocument"))
	return out
}

func iamUser(r *Resource) object {
	out := pick(r.Properties, "UserName", "UserId", "Arn", "Path", "Tags")
	out["PermissionsBoundary"] = permissionsBoundary(r)
	return out
}

func permissionsBoundary(r *Resource) *tree.Node {
	if arn := r.Properties.Get("PermissionsBoundary"); arn != nil {
		return object{"PermissionsBoundaryType": str("Policy"), "PermissionsBoundaryArn": arn}.node()
	}
	return nil
}

func percentEncoded(document *tree.Node) *tree.Node {
	if document == nil {
		return nil
	}
	return str(url.PathEscape(string(document.JSON())))
}

func iamPolicy(r *Resource) object {
	out := pick(r.Properties, "PolicyId", "Path", "DefaultVersionId", "IsAttachable", "AttachmentCount")
	out["Arn"], out["PolicyName"] = str(r.Identifier), r.Properties.Get("ManagedPolicyName")
	return out
}

func (s *Server) getPolicyVersion(c *call) (object, *fault) {
	r := s.first(c, managedPolicyType, named(c.arg("PolicyArn")))
	if r == nil || r.Properties.Get("DefaultVersionId").Scalar() != c.arg("VersionId") {
		return nil, noSuchEntity(c.arg("PolicyArn"))
	}
	return object{"PolicyVersion": object{"Document": percentEncoded(r.Properties.Get("PolicyDocument"))}.node()}, nil
}

func serverCertificateMetadata(r *Resource) object {
	return pick(r.Properties, "ServerCertificateName", "Arn", "Path", "Expiration")
}

func serverCertificate(r *Resource) object {
	return object{"ServerCertificateMetadata": serverCertificateMetadata(r).node(), "Tags": r.Properties.Get("Tags")}
}

func (s *Server) listOIDCProviders(c *call) object {
	return object{"OpenIDConnectProviderList": each(s.visible(c, oidcProviderType, every), func(r *Resource) *tree.Node {
		return object{"Arn": str(r.Identifier)}.node()
	})}
}

// oidcProvider gives the URL without its scheme, as IAM does.
func oidcProvider(r *Resource) object {
	out := pick(r.Properties, "ThumbprintList", "Tags")
	out["ClientIDList"], out["Url"] = r.Properties.Get("ClientIdList"), str(strings.TrimPrefix(r.Properties.Get("Url").Scalar(), "https://"))
	return out
}
