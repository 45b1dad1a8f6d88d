package project

import (
	"bytes"
	"context"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template/include"
)

// addressInS3 returns where a child's template is, or "" if that is not known or not in S3.
func (s *Stack) addressInS3() string {
	if s.call.Location == nil {
		return ""
	}
	address, _ := s.Parent.Analysis.Evaluate(s.call.Location, s.call.loops)
	if _, inS3 := include.ObjectAt(address.Scalar()); !inS3 {
		return ""
	}
	return address.Scalar()
}

// download reads a child's template from its address, and reports whether it could. A failure
// is a warning and leaves the child unfollowed, since whoever deploys may be allowed more.
func (w *walker) download(ctx context.Context, s *Stack) bool {
	// A query may hold a signature.
	object, _ := include.ObjectAt(s.address)
	name := "s3://" + object.Bucket + "/" + object.Key
	fail := func(failure diag.Diagnostic) bool {
		s.Unfollowed = "its template cannot be read from S3"
		s.findings = diag.List{{
			Code: diag.ChildNotFollowed, Warning: true, File: s.Parent.Name, Line: s.call.Line, Subject: s.call.Name,
			Cause: "cannot read " + name + ": " + failure.Cause, Fix: failure.Fix,
		}}
		return false
	}
	for above := s.Parent; above != nil; above = above.Parent {
		if above.address == s.address {
			return fail(diag.Diagnostic{Code: diag.ChildNotFollowed, Cause: "the template includes itself", Fix: "Remove one of these nested stacks."})
		}
	}
	text, err := w.Fetch(ctx, object)
	if err != nil {
		return fail(include.Explain(err))
	}
	if s.File, err = Read(name, bytes.NewReader(text)); err != nil {
		return fail(diag.Of(err))
	}
	return true
}
