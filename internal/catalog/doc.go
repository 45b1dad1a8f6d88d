// Package catalog knows facts about each resource type, so that a search can be planned, a path checked or a policy
// written without asking AWS. They are embedded for the types that AWS had when the catalog was generated.
// A third-party or newer type is described at run time, from the schema that cloudformation:DescribeType gives.
//
// # Sources
//
// NOTICE names the version of each outside source and its license, which for both is Apache 2.0.
//
//   - AWS's registry schemas give identifiers, property shapes, the tags property, write-only and unordered paths, what a
//     listing needs, IAM actions, and what forces replacement. Where a schema allows a value several shapes, any is accepted.
//   - The CDK's @aws-cdk/aws-service-spec gives what Ref returns, which type a property names, more of what forces
//     replacement, and the forms of ARNs. A type that only it has is known as a destination, and a lookup fetches its schema.
//   - facts.txt, data/secrets.txt and effectrows.go have what neither says: which types hold data, which paths
//     hold secrets, and what a change really does. These judgements are model-labelled, and each file gives its criteria.
//   - native/*.json has what a native reader adds to a type. It is written by go generate ./internal/aws/native.
//
// Where the recordings that NOTICE names are present, tests compare Ref with each recorded physical ID, and the
// identifier that TagIndex takes from an ARN with the recorded one. Run them with -v for the counts.
//
// # Adding a fact
//
// Edit the type's line in facts.txt. Where code must treat one type differently, add a field to [Facts], and read it from
// the [Type] or with [FactsOf]. A test fails if a line is out of order, or names a field, a type or a property that does not exist.
//
// # Refreshing
//
// Download CloudformationSchema.zip for a region from the CloudFormation user guide's page on resource provider schemas.
// SPEC_VERSION in the Makefile pins the service spec. Then, with Go and npm, run these and update NOTICE:
//
//	make catalog SCHEMAS=CloudformationSchema.zip
//	go test ./internal/catalog/... ./internal/policy/...
//
// The same inputs and Go release give the same bytes. The generator fails on a schema's pointer that names no property:
// correct it with Mends in facts.txt. The tests fail if a row names a path that has gone, or if the installer's role no
// longer fits the common types. They also fail until each new type has been judged for holding data, and each new place
// that could hold a secret is in data/secrets.txt or testdata/not-secret.txt.
//
// The types are stored as a sorted index and compressed blocks, so that finding one inflates a single block.
// go test -run '^$' -bench Find ./internal/catalog measures that.
package catalog
