package fakeaws

import (
	"net/http"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

func cloudControlService() service {
	return service{name: "cloudcontrolapi", prefix: "cloudformation", operations: map[string]handler{
		"ListResources": (*Server).listResources,
		"GetResource":   (*Server).getResource,
	}}
}

func (s *Server) listResources(c *call) (object, *fault) {
	k, failure := s.registered(c)
	if failure != nil {
		return nil, failure
	}
	if !k.Listable || k.settings.Unlistable {
		return nil, refuse("UnsupportedActionException", "Resource type %s does not support LIST action", k.Name)
	}
	model, _ := tree.ParseJSON([]byte(c.arg("ResourceModel")))
	if failure := k.checkModel(model); failure != nil {
		return nil, failure
	}
	if failure := s.deniedHandler(c, k, k.ListActions); failure != nil {
		return nil, failure
	}
	all := s.visible(c, k.Name, func(r *Resource) bool { return !r.Deleting && (k.settings.IgnoreModel || holds(r.Properties, model)) })
	page, next := k.settings.page(all, c.arg("NextToken"), 0)
	descriptions := each(page, func(r *Resource) *tree.Node {
		properties := r.Listed
		if properties == nil {
			properties = k.listed(s.returned(k, r))
		}
		return description(r.Identifier, properties)
	})
	return object{"TypeName": str(k.Name), "ResourceDescriptions": descriptions, "NextToken": nonEmpty(next)}, nil
}

func (k *kind) checkModel(model *tree.Node) *fault {
	var missing []string
	for _, inputs := range k.ListInputs {
		before := len(missing)
		for _, input := range inputs {
			if at(model, input) == nil {
				missing = append(missing, "(#: required key ["+input+"] not found)")
			}
		}
		if len(missing) == before {
			return nil
		}
	}
	if missing == nil {
		return nil
	}
	return refuse("InvalidRequestException", "Missing or invalid ResourceModel property in %s list handler request input.Required property: %s",
		k.Name, strings.Join(missing, " "))
}

func (k *kind) listed(properties *tree.Node) *tree.Node {
	if k.settings.List == "Whole" {
		return properties
	}
	return pick(properties, slices.Concat(k.Identifier, k.settings.ListProperties)...).node()
}

func (s *Server) getResource(c *call) (object, *fault) {
	k, failure := s.registered(c)
	if failure != nil {
		return nil, failure
	}
	if !k.Readable || k.settings.Unreadable {
		return nil, refuse("UnsupportedActionException", "Resource type %s does not support READ action", k.Name)
	}
	asked := c.arg("Identifier")
	test, ok := k.identifies(asked)
	if !ok {
		return nil, refuse("ValidationException", "Identifier %s is not valid for identifier [/properties/%s]", asked, strings.Join(k.Identifier, ", /properties/"))
	}
	if failure := s.deniedHandler(c, k, k.ReadActions); failure != nil {
		return nil, failure
	}
	r := s.first(c, k.Name, test)
	switch {
	case r == nil, r.Deleting, r.GetFails == "NotFound":
		return nil, refuse("ResourceNotFoundException", "%s Handler returned status FAILED: %s was not found (HandlerErrorCode: NotFound, RequestToken: %s)", k.Name, asked, c.id)
	case r.GetFails == "HandlerInternalFailure":
		return nil, refuse("HandlerInternalFailureException", "%s Handler returned status FAILED: null (HandlerErrorCode: InternalFailure, RequestToken: %s)", k.Name, c.id)
	case r.GetFails == "AccessDenied":
		return nil, s.handlerDenial(c, slices.Concat(k.ReadActions, []string{c.action()})[0])
	}
	if !k.settings.EchoIdentifier {
		asked = r.Identifier
	}
	return object{"TypeName": str(k.Name), "ResourceDescription": description(asked, s.returned(k, r))}, nil
}

// identifies returns a test for the resource that an identifier names, or false if the type has no such identifier.
func (k *kind) identifies(identifier string) (func(*Resource) bool, bool) {
	parts, _ := tree.ParseJSON([]byte(identifier))
	if !parts.Is(tree.Map) {
		return named(identifier), strings.Count(identifier, "|") >= len(k.Identifier)-1
	}
	given := func(paths []string) bool {
		return len(paths) >= len(parts.Fields) && !slices.ContainsFunc(paths, func(path string) bool { return at(parts, path) == nil })
	}
	if given(k.Identifier) {
		values := each(k.Identifier, func(path string) *tree.Node { return at(parts, path) })
		return named(strings.Join(texts(values), "|")), true
	}
	return func(r *Resource) bool { return holds(r.Properties, parts) }, slices.ContainsFunc(k.Secondary, given) || given([]string{k.NameProperty})
}

// holds reports whether properties have every value of part.
func holds(properties, part *tree.Node) bool {
	return !slices.ContainsFunc(part.Entries(), func(f tree.Field) bool {
		value := properties.Get(f.Key)
		if f.Value.Is(tree.Map) {
			return !holds(value, f.Value)
		}
		return value == nil || value.Scalar() != f.Value.Scalar()
	})
}

func description(identifier string, properties *tree.Node) *tree.Node {
	return object{"Identifier": str(identifier), "Properties": str(string(properties.JSON()))}.node()
}

func (s *Server) registered(c *call) (*kind, *fault) {
	name := c.arg("TypeName")
	k, _ := s.kind(name) // Start has checked every schema
	if k == nil || k.settings.NotFound || s.directory.types[name].notInCloudControl {
		return nil, refuse("TypeNotFoundException", "The type '%s' cannot be found.", name)
	}
	return k, nil
}

func (s *Server) deniedHandler(c *call, k *kind, actions []string) *fault {
	for _, action := range actions {
		if s.forbids(c, action) && action != silentAction(k.Name) {
			return s.handlerDenial(c, action)
		}
	}
	return nil
}

func (s *Server) handlerDenial(c *call, action string) *fault {
	denial := c.denied(action)
	denial.message += c.downstream(http.StatusForbidden)
	if s.world.DenyWrapped {
		denial.code = "GeneralServiceException"
	}
	return denial
}

// silentAction is the action whose denial a type's handler hides, by showing no tags.
func silentAction(typeName string) string {
	switch typeName {
	case keyType:
		return "kms:ListResourceTags"
	case "AWS::SNS::Topic":
		return "sns:ListTagsForResource"
	}
	return ""
}

// returned is what Cloud Control shows of a resource.
func (s *Server) returned(k *kind, r *Resource) *tree.Node {
	properties := r.Properties
	for _, path := range slices.Concat(k.WriteOnly, s.directory.types[k.Name].added) {
		properties = without(properties, path)
	}
	silent := silentAction(k.Name)
	if k.settings.HideTags || silent != "" && matchesAny(s.world.Deny, silent) {
		return properties.With(k.Tags, nil)
	}
	tags := properties.Get(k.Tags)
	if tags == nil || !k.settings.HideSystemTags && k.Name != subnetType && k.Name != "AWS::EC2::RouteTable" {
		return properties
	}
	return properties.With(k.Tags, &tree.Node{
		Kind:   tags.Kind,
		Items:  slices.DeleteFunc(slices.Clone(tags.Items), func(tag *tree.Node) bool { return strings.HasPrefix(tag.Get("Key").Scalar(), "aws:") }),
		Fields: slices.DeleteFunc(slices.Clone(tags.Fields), func(tag tree.Field) bool { return strings.HasPrefix(tag.Key, "aws:") }),
	})
}
