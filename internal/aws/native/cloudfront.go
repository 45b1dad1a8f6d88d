package native

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

func cloudFrontService() call.Service[cloudfront.Client, cloudfront.Options] {
	return call.Service[cloudfront.Client, cloudfront.Options]{ID: cloudfront.ServiceID, New: cloudfront.NewFromConfig, Global: true}
}

// cloudFrontAbout describes one of the kinds of policy, such as "CachePolicy", which differ only in their configuration.
func cloudFrontAbout(kind, plural string) reader.About {
	return reader.About{
		Name:        "AWS::CloudFront::" + kind,
		Identifier:  reader.Identifier{Properties: []string{"Id"}, Form: `[\w-]+`, Example: "658327ea-f89d-4fab-a63d-7e88639e58f6"},
		ListActions: []string{"cloudfront:List" + plural},
		ReadActions: []string{"cloudfront:Get" + kind},
		NotFound:    []string{"NoSuch" + kind},
		Notes:       "Match on `" + kind + "Config.Name`. A search also sees AWS's own policies, such as those whose names start with `Managed-`.",
	}
}

func cloudFrontRows(id *string, modified *time.Time, configName string, config *tree.Node) []reader.Property {
	return []reader.Property{
		{Name: "Id", Value: text(id)},
		{Name: "LastModifiedTime", Value: instantInMilliseconds(modified)},
		{Name: configName, Value: config},
	}
}

// cloudFrontPlainLists puts each list in place of the {Items: [...]} around it, and leaves out empty ones.
func cloudFrontPlainLists(n *tree.Node) *tree.Node {
	if items := n.Get("Items"); items != nil {
		return listOf(items.Items, cloudFrontPlainLists)
	}
	if !n.Is(tree.Map) {
		return n
	}
	plain := fields{}
	for _, f := range n.Fields {
		plain[f.Key] = cloudFrontPlainLists(f.Value)
	}
	return object(plain)
}
