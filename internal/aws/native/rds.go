package native

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func rdsService() call.Service[rds.Client, rds.Options] {
	return call.Service[rds.Client, rds.Options]{ID: rds.ServiceID, New: rds.NewFromConfig}
}

const (
	rdsPageSize = 100
	// rdsSnapshotForm is a name, which RDS itself may start with "rds:" or "awsbackup:", or an ARN.
	rdsSnapshotForm = `[a-zA-Z][\w:-]*`
	rdsSnapshotNote = "A search sees only the account's own snapshots, since anyone can share one under any name. Give a shared one's ARN as `Identifier`."
)

var rdsNameForm = lazyPattern(`^[a-zA-Z](-?[[:alnum:]]){0,62}$`)

// rdsAvailable is the implied filter of the types that have a Status.
func rdsAvailable() []catalog.Implied {
	return []catalog.Implied{{Path: "Status", Only: []string{"available"}}}
}

// rdsSnapshotRules are the same for the snapshots of instances and of clusters.
func rdsSnapshotRules(alwaysPresent ...string) catalog.Rules {
	const fix = "Give the ARN of another account's snapshot as Identifier."
	return catalog.Rules{
		Implied: rdsAvailable(), ShowsSystemTags: true, AlwaysPresent: alwaysPresent,
		Unlisted: []catalog.Unlisted{{Path: "SnapshotType", Prefix: "shared", Fix: fix}, {Path: "SnapshotType", Prefix: "public", Fix: fix}},
	}
}

// rdsSourceFilter narrows a listing of snapshots to those of some databases. Unlike the
// parameter of the same purpose, a filter is not required to name a database that still exists.
func rdsSourceFilter(name string, databases []string) []types.Filter {
	if databases = valuesOfForm(databases, rdsNameForm()); databases == nil {
		return nil
	}
	return []types.Filter{{Name: &name, Values: databases}}
}

// rdsSnapshotType returns the type that RDS requires beside the name or ARN of a snapshot that it took itself, or nil.
func rdsSnapshotType(id string) *string {
	if strings.HasPrefix(id, "rds:") || strings.Contains(id, "snapshot:rds:") {
		return aws.String("automated")
	}
	return nil
}

func rdsTags(tags []types.Tag) *tree.Node {
	return tagList(tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })
}
