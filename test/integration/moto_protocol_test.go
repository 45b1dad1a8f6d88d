//go:build integration

package integration

import (
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	taggingschemas "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/schemas"
	cloudmap "github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	cloudmapschemas "github.com/aws/aws-sdk-go-v2/service/servicediscovery/schemas"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"
)

// speakJSON is a service option for the clients that would send CBOR, which moto cannot read.
func speakJSON(_ string, options any) {
	switch options := options.(type) {
	case *tagging.Options:
		options.Protocol = awsjson.New11(taggingschemas.ResourceGroupsTaggingAPI_20170126)
	case *cloudmap.Options:
		options.Protocol = awsjson.New11(cloudmapschemas.Route53AutoNaming_v20170314)
	}
}
