package include

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const (
	s3Prefix = "s3://"
	// maxIncludedBytes bounds the snippets of one template together, each as often as it is included.
	maxIncludedBytes = 4 << 20
	// repeatBytes is charged for a repeated key, which is reported at each use though its value is gone.
	repeatBytes = 64
)

// read returns the snippet of one include, or nil after it has noted why not.
func (x *expander) read(call *tree.Node, at place) *part {
	if x.size > maxIncludedBytes {
		return nil
	}
	location, ok := x.location(call, at)
	if !ok {
		return nil
	}
	p := &part{name: location, local: location != "" && !strings.HasPrefix(location, s3Prefix)}
	var snippet *template.Document
	switch {
	case p.local && x.Remote:
		x.fail(call, "Package the template before you upload it.", "a template that is in AWS cannot include the local file %s", diag.Clip(location, 200))
	case p.local:
		p.name = resolve(x.Dir, location)
		snippet = x.readFile(call, p.name)
	case location == "" || x.Fetch == nil:
		x.out.Unread = append(x.out.Unread, Unread{location, int(call.Origin.Line), at.path})
	default:
		snippet = x.readObject(call, location)
	}
	if snippet == nil {
		return nil
	}
	if x.size += snippet.Root.Size() + snippet.Lines + repeatBytes*len(snippet.Repeats); x.size > maxIncludedBytes {
		x.refuseSize(call)
		return nil
	}
	if !x.usable(p, snippet) {
		return nil
	}
	p.after, p.lines, p.repeats = x.out.Lines, snippet.Lines, snippet.Repeats
	p.root = x.out.Embed(snippet)
	x.out.parts = append(x.out.parts, p)
	return p
}

func (x *expander) refuseSize(at *tree.Node) {
	x.fail(at, "Include less, or split the template: CloudFormation takes at most 1 MB.", "the included snippets come to more than %d MB", maxIncludedBytes>>20)
}

// location returns a path, an S3 address, or "" if it is not known. It reports false for a mistake.
func (x *expander) location(call *tree.Node, at place) (string, bool) {
	written := call.Get("Parameters").Get("Location")
	function, _ := intrinsics.Call(written)
	location := written.Scalar()
	switch {
	case len(at.path) > 0 && at.path[0] == "Parameters":
		x.fail(call, "Write the parameters in the template itself.", "CloudFormation does not allow %s in Parameters", macroName)
		return "", false
	case function != "":
		return x.computedLocation(written)
	case location == "":
		x.fail(call, "Write Parameters: {Location: s3://bucket/key}, or a local path there.", "this %s has no Location", macroName)
		return "", false
	case strings.Contains(location, "://") && !strings.HasPrefix(location, s3Prefix):
		x.fail(written, "Write s3://bucket/key, or a local path.", "%s cannot read %s", macroName, diag.Clip(location, 200))
		return "", false
	}
	return location, true
}

func (x *expander) computedLocation(written *tree.Node) (_ string, ok bool) {
	names, ok := cfn.Declared(x.Root), true
	new(intrinsics.Interpreter).References(written, nil, func(ref intrinsics.Reference, _ tree.Origin) {
		if names.LookupIndex(ref.Name) >= 0 {
			x.fail(written, "Use a parameter.", "the Location of %s cannot use the lookup %s: includes are read before lookups are answered", macroName, ref.Name)
			ok = false
		}
	})
	// The packaging tools upload only a path that is written out, so a computed one is never local.
	if location := x.Evaluate(written); strings.HasPrefix(location, s3Prefix) {
		return location, ok
	}
	return "", ok
}

func resolve(dir, location string) string {
	if location = filepath.FromSlash(location); filepath.IsAbs(location) {
		return location
	}
	return filepath.Join(dir, location)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (x *expander) readFile(call *tree.Node, path string) *template.Document {
	if sameFile(path, x.Name) {
		x.fail(call, "Name the file that holds the snippet.", "a template includes itself: %s -> %s", x.Name, path)
		return nil
	}
	if text := x.Edits.Of(path); text != nil {
		return x.parse(path, bytes.NewReader(text))
	}
	f, err := os.Open(path)
	if failed := new(fs.PathError); errors.As(err, &failed) {
		x.fail(call, "An included file's path starts in the folder of "+filepath.Base(x.Name)+".", "cannot read the included file %s: %v", path, failed.Err)
		return nil
	}
	defer f.Close()
	return x.parse(path, f)
}

func (x *expander) readObject(call *tree.Node, location string) *template.Document {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(location, s3Prefix), "/")
	if bucket == "" || key == "" {
		x.fail(call, "Write s3://bucket/key.", "%s is not the address of an object", diag.Clip(location, 200))
		return nil
	}
	text, err := x.Fetch(x.ctx, Object{Bucket: bucket, Key: key})
	if err != nil {
		failure := Explain(err)
		x.fail(call, failure.Fix, "cannot read the included file %s: %s", location, failure.Cause)
		x.out.Findings[len(x.out.Findings)-1].Code = failure.Code
		return nil
	}
	return x.parse(location, bytes.NewReader(text))
}

// parse reads a snippet once, however often it is included.
func (x *expander) parse(name string, r io.Reader) *template.Document {
	if snippet, read := x.snippets[name]; read {
		return snippet
	}
	snippet, err := template.ReadTemplate(name, r)
	x.snippets[name] = snippet
	if finding := (diag.Diagnostic{}); errors.As(err, &finding) {
		x.out.Findings = append(x.out.Findings, finding)
	}
	return snippet
}

// usable reports whether CloudFormation would take a snippet, and notes what is wrong with it.
func (x *expander) usable(p *part, snippet *template.Document) bool {
	findings := slices.Clone(snippet.Warnings)
	fail := func(at *tree.Node, cause, fix string) {
		findings = append(findings, diag.Diagnostic{Code: diag.InvalidInclude, File: p.name, Line: int(at.Origin.Line), Cause: cause, Fix: fix})
	}
	// The first short form is enough to say, since a file that has one tends to have many.
	snippet.Root.Any(func(n *tree.Node) bool {
		if snippet.IsShortForm(n) {
			fail(n, "an included file cannot use short forms such as !"+strings.TrimPrefix(n.Fields[0].Key, "Fn::")+": CloudFormation refuses them there",
				"Write the long form, "+n.Fields[0].Key+": ..., throughout this file.")
		}
		return snippet.IsShortForm(n)
	})
	inner := slices.Clone(cfn.Transforms(snippet.Root))
	snippet.Root.Any(func(n *tree.Node) bool {
		inner = append(inner, callsIn(n.Get(functionKey))...)
		return false
	})
	for _, call := range inner {
		switch location := call.Get("Parameters").Get("Location").Scalar(); {
		case !isInclude(call):
		case x.leadsBack(p, location):
			fail(call, "the includes go round in a circle: "+x.Name+" -> "+p.name+" -> "+location, "Remove this include.")
		default:
			fail(call, "an included file cannot have an "+macroName+" of its own: CloudFormation refuses it", "Include both files from "+filepath.Base(x.Name)+".")
		}
	}
	x.out.Findings = append(x.out.Findings, findings.Sorted()...)
	return !findings.Failed()
}

// leadsBack reports whether a location in a snippet names that snippet or the template.
func (x *expander) leadsBack(p *part, location string) bool {
	path := resolve(filepath.Dir(p.name), location)
	return location == p.name || p.local && (sameFile(path, p.name) || sameFile(path, x.Name))
}
