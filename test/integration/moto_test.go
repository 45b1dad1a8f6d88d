//go:build integration

package integration

import (
	"net"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

const (
	region      = "eu-west-1"
	motoAccount = "123456789012"
)

// startMoto returns a shell and SDK settings that reach a new, empty moto.
func startMoto(t *testing.T) (shell, aws.Config) {
	t.Helper()
	address := freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	newShell(t, "MOTO_ACM_VALIDATION_WAIT=86400").serve(address, "moto_server", "--host", host, "--port", port)
	url := "http://" + address
	return newShell(t, "AWS_ENDPOINT_URL="+url, "AWS_REGION="+region, "AWS_DEFAULT_REGION="+region,
			"AWS_ACCESS_KEY_ID=made-up", "AWS_SECRET_ACCESS_KEY=made-up"),
		aws.Config{
			Region: region, BaseEndpoint: &url, Credentials: credentials.NewStaticCredentialsProvider("made-up", "made-up", ""),
			ServiceOptions: []func(string, any){speakJSON},
		}
}
