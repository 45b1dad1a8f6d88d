package fakeaws

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/datalookup/datalookup/tree"
)

const certificateType = "AWS::CertificateManager::Certificate"

func acmService() service {
	return service{
		name: "acm",
		operations: map[string]handler{
			"ListCertificates":       (*Server).listCertificates,
			"DescribeCertificate":    (*Server).readCertificate,
			"ListTagsForCertificate": (*Server).readCertificate,
		},
		types: map[string]nativeType{certificateType: {defaults: certificateDefaults, added: []string{"Status", "Type", "NotBefore", "NotAfter", "CertificateKeyPairOrigin", "RootHierarchyType", "CertificateUsage"}}},
	}
}

func certificateDefaults(r *Resource) object {
	defaults := object{"CertificateArn": r.id(), "Status": str("ISSUED"), "Type": str("AMAZON_ISSUED"), "KeyAlgorithm": str("RSA_2048")}
	defaults["CertificateKeyPairOrigin"], defaults["RootHierarchyType"], defaults["CertificateUsage"] = str("AWS_MANAGED"), str("NONE"), str("NONE")
	if status := r.Properties.Get("Status"); status == nil || status.Text == "ISSUED" {
		defaults["NotBefore"], defaults["NotAfter"] = str("2026-01-01T00:00:00Z"), str("2027-01-01T00:00:00Z")
	}
	if name := r.Properties.Get("DomainName"); name != nil {
		defaults["SubjectAlternativeNames"] = tree.NewList(name)
	}
	return defaults
}

const summaryNames = 100

func (s *Server) listCertificates(c *call) (object, *fault) {
	b := s.behaviour(certificateType)
	statuses, keyTypes := texts(c.body.Get("CertificateStatuses")), texts(at(c.body, "Includes.keyTypes"))
	if keyTypes == nil {
		keyTypes = []string{"RSA_1024", "RSA_2048"}
	}
	for _, status := range statuses {
		if !slices.Contains([]string{"PENDING_VALIDATION", "ISSUED", "INACTIVE", "EXPIRED", "VALIDATION_TIMED_OUT", "REVOKED", "FAILED"}, status) {
			return nil, refuse("ValidationException", "Value '%s' at 'certificateStatuses' failed to satisfy constraint", status)
		}
	}
	all := s.visible(c, certificateType, func(r *Resource) bool {
		root, roots := r.Properties.Get("RootHierarchyType").Scalar(), texts(c.body.Get("RootHierarchyTypes"))
		origin, origins := r.Properties.Get("CertificateKeyPairOrigin").Scalar(), texts(c.body.Get("CertificateKeyPairOrigins"))
		if !slices.Contains(origins, origin) && (origins != nil || origin == "ACME") {
			return false
		}
		return (root == "NONE" && roots == nil || slices.Contains(roots, root)) && slices.Contains(keyTypes, r.Properties.Get("KeyAlgorithm").Scalar()) &&
			(statuses == nil || b.IgnoreNarrowing || slices.Contains(statuses, r.Properties.Get("Status").Scalar()))
	})
	page, next := b.page(all, c.arg("NextToken"), cmp.Or(atoi(c.arg("MaxItems")), 1000))
	return object{"NextToken": nonEmpty(next), "CertificateSummaryList": each(page, func(r *Resource) *tree.Node {
		if r.Listed != nil {
			return r.Listed
		}
		summary, names := certificate(r), r.Properties.Get("SubjectAlternativeNames").Elements()
		summary["SubjectAlternativeNameSummaries"] = tree.NewList(names[:min(len(names), summaryNames)]...)
		summary["HasAdditionalSubjectAlternativeNames"] = tree.NewBool(len(names) > summaryNames)
		return summary.node()
	})}, nil
}

func (s *Server) readCertificate(c *call) (object, *fault) {
	r := s.first(c, certificateType, named(c.arg("CertificateArn")))
	if r == nil {
		return nil, refuse("ResourceNotFoundException", "Could not find certificate %s.", c.arg("CertificateArn"))
	}
	if c.operation == "ListTagsForCertificate" {
		return r.tagsAsList(), nil
	}
	detail := certificate(r)
	for _, name := range []string{"SubjectAlternativeNames", "CertificateAuthorityArn", "DomainValidationOptions"} {
		detail[name] = r.Properties.Get(name)
	}
	options := pick(r.Properties, "CertificateTransparencyLoggingPreference")
	options["Export"] = r.Properties.Get("CertificateExport")
	detail["Options"] = options.node()
	return object{"Certificate": detail.node()}, nil
}

func certificate(r *Resource) object {
	out := pick(r.Properties, "CertificateArn", "DomainName", "Status", "Type", "CertificateKeyPairOrigin")
	for _, name := range []string{"RootHierarchyType", "CertificateUsage"} {
		if value := r.Properties.Get(name); value.Scalar() != "NONE" {
			out[name] = value
		}
	}
	out["KeyAlgorithm"] = str(strings.ReplaceAll(r.Properties.Get("KeyAlgorithm").Scalar(), "_", "-"))
	for _, name := range []string{"NotBefore", "NotAfter"} {
		if when, err := time.Parse(time.RFC3339, r.Properties.Get(name).Scalar()); err == nil {
			out[name] = tree.NewInt(int(when.Unix()))
		}
	}
	return out
}
