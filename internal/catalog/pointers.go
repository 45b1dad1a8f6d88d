package catalog

import (
	"slices"
	"strings"
)

// mendedPointer is for a schema's pointer that names no property. It returns the path that was meant, or "" if there is none.
func mendedPointer(typeName, path string) string {
	switch strings.TrimPrefix(typeName, "AWS::") + " " + path {
	case "OpenSearchService::Domain EncryptionAtRestOptions.properties":
		return "EncryptionAtRestOptions"
	case "OpenSearchService::Domain AdvancedSecurityOptions.properties.Enabled":
		return "AdvancedSecurityOptions.Enabled"
	case "EFS::AccessPoint CreationInfo", "EFS::AccessPoint CreationInfo.OwnerGid", "EFS::AccessPoint CreationInfo.OwnerUid", "EFS::AccessPoint CreationInfo.Permissions":
		return "RootDirectory." + path
	case "EC2::Instance LicenseSpecification", "IAM::VirtualMFADevice Base32StringSeed",
		"SageMaker::Cluster InstanceGroups.CustomMetadata", "SageMaker::Cluster RestrictedInstanceGroups.CustomMetadata":
		return ""
	}
	return path
}

func mended(typeName string, paths []string) (all []string) {
	for _, path := range paths {
		if path = mendedPointer(typeName, path); path != "" {
			all = append(all, path)
		}
	}
	return sorted(all)
}

// StrayPaths returns those of a schema's pointers that name no property. Such a pointer protects nothing.
func (t *Type) StrayPaths() []string {
	paths := slices.Concat(t.Identifier, slices.Concat(t.Secondary...), t.WriteOnly, t.Replacing, t.MayReplace)
	return sorted(slices.DeleteFunc(paths, t.Has))
}

// Has reports whether a path names a property, or lies inside one whose shape is open.
func (t *Type) Has(path string) bool {
	at := t.Root
	for step := range strings.SplitSeq(path, ".") {
		if at.Kind == List {
			at = at.Item
		}
		if at.Kind != Object {
			return at.Kind != Scalar
		}
		if at = at.Fields[step]; at == nil {
			return false
		}
	}
	return true
}
