package include_test

import (
	"testing"

	"github.com/datalookup/datalookup/internal/template/include"
)

func TestObjectAt(t *testing.T) {
	plain := include.Object{Bucket: "b", Key: "a/t.yaml"}
	for address, want := range map[string]include.Object{
		"s3://b/a/t.yaml":                                         plain,
		"https://s3.amazonaws.com/b/a/t.yaml":                     plain,
		"https://s3-eu-west-1.amazonaws.com/b/a/t.yaml":           plain,
		"https://s3.cn-north-1.amazonaws.com.cn/b/a/t.yaml":       plain,
		"https://b.s3.amazonaws.com/a/t.yaml":                     plain,
		"https://b.s3.dualstack.eu-west-1.amazonaws.com/a/t.yaml": plain,
		"https://s3.b.s3.eu-west-1.amazonaws.com/a%20b":           {Bucket: "s3.b", Key: "a b"},
		"https://s3-logs.s3.amazonaws.com/t":                      {Bucket: "s3-logs", Key: "t"},
		"https://b.s3.amazonaws.com/t?versionId=7":                {Bucket: "b", Key: "t", Version: "7"},
		"https://s3.amazonaws.com/b":                              {},
		"https://b.s3.amazonaws.com.example/t":                    {},
		"child.yaml":                                              {},
	} {
		if got, ok := include.ObjectAt(address); ok != (want.Key != "") || ok && got != want {
			t.Errorf("%s: got %+v, %t; want %+v", address, got, ok, want)
		}
	}
}
