// Package native declares the types that are read from their own service, one in each file.
// docs/architecture.md says how to add one.
package native

import (
	"sync"

	"github.com/datalookup/datalookup/internal/source/reader"
)

//go:generate go test -run TestGeneratedFilesAreFresh -update .

// All returns the reader of every native type. Callers must not change them.
var All = sync.OnceValue(func() []*reader.Reader {
	return []*reader.Reader{
		acmCertificate(),
		cloudFormationExport(),
		ec2Image(),
		ec2SecurityGroup(),
		ec2Subnet(),
		ec2VPC(),
		kmsKey(),
		route53HostedZone(),
		secretsManagerSecret(),
	}
})

// Find returns a type's reader, or nil.
func Find(typeName string) *reader.Reader {
	for _, r := range All() {
		if r.Name == typeName {
			return r
		}
	}
	return nil
}
