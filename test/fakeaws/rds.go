package fakeaws

import (
	"net/http"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const (
	engineVersionType = "AWS::RDS::DBEngineVersion"
	dbSubnetGroupType = "AWS::RDS::DBSubnetGroup"
)

// rdsSnapshots is how RDS spells one of its two kinds of snapshot.
type rdsSnapshots struct {
	// noun is DBSnapshot or DBClusterSnapshot.
	noun, arnKind, notFound string
	// filter is the one that tests the property source.
	filter, source string
}

// rdsService takes a snapshot with SnapshotType: shared for another account's. Its identifier is then its ARN.
func rdsService() service {
	instance := rdsSnapshots{"DBSnapshot", "snapshot", "DBSnapshotNotFound", "db-instance-id", "DBInstanceIdentifier"}
	cluster := rdsSnapshots{"DBClusterSnapshot", "cluster-snapshot", "DBClusterSnapshotNotFoundFault", "db-cluster-id", "DBClusterIdentifier"}
	return service{
		name: "rds",
		operations: map[string]handler{
			"DescribeDBSnapshots":        instance.describe,
			"DescribeDBClusterSnapshots": cluster.describe,
			"DescribeDBEngineVersions":   (*Server).describeEngineVersions,
			"DescribeDBSubnetGroups":     (*Server).describeDBSubnetGroups,
		},
		types: map[string]nativeType{
			instance.typeName(): {notInCloudControl: true, defaults: instance.defaults},
			cluster.typeName():  {notInCloudControl: true, defaults: cluster.defaults},
			engineVersionType:   {notInCloudControl: true, defaults: func(*Resource) object { return object{"Status": str("available")} }},
			dbSubnetGroupType:   {added: []string{"SupportedNetworkTypes", "VpcId"}, defaults: func(r *Resource) object { return object{"DBSubnetGroupName": r.id()} }},
		},
		encode: encodeRDS,
	}
}

// encodeRDS calls the items of most lists by the list's name in the singular.
func encodeRDS(c *call, answer object, failure *fault) []byte {
	if failure != nil {
		return dialect{}.document("ErrorResponse", failure.element())
	}
	item := func(list string) string {
		switch list {
		case "TagList":
			return "Tag"
		case "ExportableLogTypes", "SupportedEngineModes", "SupportedFeatureNames", "SupportedNetworkTypes":
			return "member"
		}
		return strings.TrimSuffix(list, "s")
	}
	return dialect{item: item}.document(c.operation+"Response", object{c.operation + "Result": answer.node()})
}

func (k rdsSnapshots) typeName() string { return "AWS::RDS::" + k.noun }

func (k rdsSnapshots) defaults(r *Resource) object {
	arn := r.id(k.noun + "Identifier")
	if !strings.HasPrefix(arn.Scalar(), "arn:") {
		arn = r.arn("rds", k.arnKind+":"+arn.Scalar())
	}
	return object{k.noun + "Identifier": r.id(), k.noun + "Arn": arn, "Status": str("available"), "SnapshotType": str("manual")}
}

// describe gives no more than RDS documents: without a SnapshotType, manual snapshots, and automated ones only in a listing.
func (k rdsSnapshots) describe(s *Server, c *call) (object, *fault) {
	id, sources := c.arg(k.noun+"Identifier"), c.args("Filters.Filter.1.Values.Value")
	if name := c.arg("Filters.Filter.1.Name"); name != "" && name != k.filter {
		return nil, refuse("InvalidParameterValue", "Unrecognized filter name: %s", name)
	}
	shown := map[string]bool{"manual": true, "automated": id == "", "shared": c.arg("IncludeShared") == "true"}
	if asked := c.arg("SnapshotType"); asked != "" {
		shown = map[string]bool{asked: true}
	}
	all := s.visible(c, k.typeName(), func(r *Resource) bool {
		return shown[r.Properties.Get("SnapshotType").Scalar()] &&
			(id == "" || id == r.Identifier || id == r.Properties.Get(k.noun+"Arn").Scalar()) &&
			(sources == nil || slices.Contains(sources, r.Properties.Get(k.source).Scalar()))
	})
	if id != "" && len(all) == 0 {
		return nil, refuse(k.notFound, "%s %s not found.", k.noun, id).withStatus(http.StatusNotFound)
	}
	return s.rdsPage(c, k.typeName(), all)
}

// describeEngineVersions takes a short version, such as 16, for all those that it starts.
func (s *Server) describeEngineVersions(c *call) (object, *fault) {
	return s.rdsPage(c, engineVersionType, s.visible(c, engineVersionType, func(r *Resource) bool {
		return r.Properties.Get("Engine").Scalar() == c.arg("Engine") &&
			strings.HasPrefix(r.Properties.Get("EngineVersion").Scalar(), c.arg("EngineVersion")) &&
			(c.arg("IncludeAll") == "true" || r.Properties.Get("Status").Scalar() == "available")
	}))
}

func (s *Server) describeDBSubnetGroups(c *call) (object, *fault) {
	name := c.arg("DBSubnetGroupName")
	all := s.visible(c, dbSubnetGroupType, func(r *Resource) bool { return name == "" || strings.EqualFold(name, r.Identifier) })
	if name != "" && len(all) == 0 {
		return nil, refuse("DBSubnetGroupNotFoundFault", "DBSubnetGroup %s not found.", name).withStatus(http.StatusNotFound)
	}
	return s.rdsPage(c, dbSubnetGroupType, all)
}

func (s *Server) rdsPage(c *call, typeName string, all []*Resource) (object, *fault) {
	size, failure := pageSize(c.arg("MaxRecords"), 100, 100)
	if failure != nil {
		return nil, failure
	}
	page, next := s.behaviour(typeName).page(all, c.arg("Marker"), size)
	items := each(page, func(r *Resource) *tree.Node {
		return r.Properties.With("Tags", nil).With("TagList", r.Properties.Get("Tags"))
	})
	return object{strings.TrimPrefix(c.operation, "Describe"): items, "Marker": nonEmpty(next)}, nil
}
