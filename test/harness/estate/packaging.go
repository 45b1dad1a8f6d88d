package estate

import (
	"crypto/md5" //nolint:gosec // the packaging tools name objects so
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

const bucket = "artifacts"

// packagedText returns what is submitted to CloudFormation: the file itself, unless it names local ones.
func (e *Estate) packagedText(file string) string {
	if packaged := e.packaged(file); !packaged.Equal(e.read(file)) {
		return string(packaged.JSON())
	}
	return harness.ReadFile(e.t, file)
}

// packaged does what aws cloudformation package does, for the kinds of artifact that the data sets have.
func (e *Estate) packaged(file string) *tree.Node {
	var visit func(n *tree.Node) *tree.Node
	visit = func(n *tree.Node) *tree.Node {
		if snippet := includedFile(file, n); snippet != "" {
			parameters := tree.NewMap().With("Location", tree.NewString("s3://"+bucket+"/"+e.upload(harness.ReadFile(e.t, snippet), "")))
			return n.With("Fn::Transform", n.Get("Fn::Transform").With("Parameters", parameters))
		}
		if !n.Is(tree.Map) && !n.Is(tree.List) {
			return n
		}
		out := n.Map(visit)
		for _, key := range []string{"CodeUri", "ContentUri", "DefinitionUri", "DefinitionS3Location"} {
			if isLocal(n.Get(key)) {
				// The data sets hold no code.
				out = out.With(key, tree.NewString("s3://"+bucket+"/"+e.upload(e.stackName(file)+n.Get(key).Text, "")))
			}
		}
		if address := n.Get("TemplateURL"); isLocal(address) {
			if child := e.childAt(file, address.Text); child != "" {
				key := e.upload(e.packagedText(child), ".template")
				out = out.With("TemplateURL", tree.NewString("https://s3."+fakeaws.DefaultRegion+".amazonaws.com/"+bucket+"/"+key))
			}
		}
		return out
	}
	return visit(e.read(file))
}

func isLocal(n *tree.Node) bool { return n.Is(tree.String) && !strings.Contains(n.Text, "://") }

// includedFile returns the local file that a map includes, or "".
func includedFile(file string, n *tree.Node) string {
	call := n.Get("Fn::Transform")
	if location := call.Get("Parameters").Get("Location"); call.Get("Name").Scalar() == "AWS::Include" && isLocal(location) {
		return filepath.Join(filepath.Dir(file), filepath.FromSlash(location.Text))
	}
	return ""
}

// withIncludes puts the uploaded snippets into a packaged template.
func (e *Estate) withIncludes(n *tree.Node) *tree.Node {
	key, uploaded := strings.CutPrefix(n.Get("Fn::Transform").Get("Parameters").Get("Location").Scalar(), "s3://"+bucket+"/")
	if uploaded {
		n = n.With("Fn::Transform", nil)
		for _, f := range parse(e.World.Objects[e.objectIndex(bucket, key)].Body).Entries() {
			n = n.With(f.Key, f.Value)
		}
	}
	if !n.Is(tree.Map) && !n.Is(tree.List) {
		return n
	}
	return n.Map(e.withIncludes)
}

func (e *Estate) upload(body, suffix string) (key string) {
	key = fmt.Sprintf("%x%s", md5.Sum([]byte(body)), suffix) //nolint:gosec // as above
	e.put(bucket, key, body)
	return key
}

func (e *Estate) put(bucket, key, body string) {
	if e.objectIndex(bucket, key) < 0 {
		e.World.Objects = append(e.World.Objects, fakeaws.Object{Bucket: bucket, Key: key, Body: body})
	}
}

func (e *Estate) objectIndex(bucket, key string) int {
	return slices.IndexFunc(e.World.Objects, func(o fakeaws.Object) bool { return o.Bucket == bucket && o.Key == key })
}

// childAt returns the file of a nested template, or "" if the data set lacks it. For an address in S3,
// that is the file below the parent's folder whose path ends as the key does, and it is uploaded there.
func (e *Estate) childAt(parent, address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if u.Host == "" {
		if file := filepath.Join(filepath.Dir(parent), filepath.FromSlash(address)); e.read(file) != nil {
			return file
		}
		return ""
	}
	inBucket, _, inHost := strings.Cut(u.Host, ".s3.")
	key := strings.TrimPrefix(u.Path, "/")
	if !inHost {
		inBucket, key, _ = strings.Cut(key, "/")
	}
	for _, name := range []string{key, path.Base(key)} {
		if file := filepath.Join(filepath.Dir(parent), filepath.FromSlash(name)); e.read(file) != nil {
			e.put(inBucket, key, e.packagedText(file))
			return file
		}
	}
	return ""
}
