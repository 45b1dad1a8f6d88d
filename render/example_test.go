package render_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/datalookup/datalookup/render"
)

func Example() {
	file, err := os.Open("../examples/snapshot.yaml")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	// To ask AWS instead, use render.Live(cfg).
	source, err := render.Snapshot(file.Name(), file)
	if err != nil {
		log.Fatal(err)
	}

	const template = `Transform: DataLookup
Resources:
  Vpc:
    Type: Lookup::EC2::VPC
    Properties:
      Tags: {Name: prod}
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: web
      GroupDescription: written twice
      VpcId: !Ref Vpc
`
	result, err := render.Template(context.Background(), source, []byte(template), render.Options{File: "web.yaml"})
	if err != nil {
		log.Fatal(err)
	}
	// result.Template is now ready to deploy.
	for _, lookup := range result.Lookups {
		fmt.Println(lookup.Name, lookup.Identifiers)
	}
	for _, warning := range result.Warnings {
		fmt.Println(warning.Code, warning.Line)
	}
	// Output:
	// Vpc [vpc-0a1b2c3d4e5f60718]
	// repeated-key 11
}

// This one needs an AWS account, so it is only compiled. It has the names that docs/command.md teaches.
func ExampleLive() {
	ctx := context.Background()
	cfg, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		log.Fatal(err)
	}
	text, err := os.ReadFile("shop.yaml")
	if err != nil {
		log.Fatal(err)
	}
	result, err := render.Template(ctx, render.Live(cfg), text, render.Options{
		File: "shop.yaml", StackName: "shop", Parameters: map[string]string{"Env": "prod"},
		AllowNew: true, Refresh: []string{"Image"}, RefreshAll: false, NoGuard: false,
	})
	if mistakes := new(render.Error); errors.As(err, &mistakes) {
		for _, finding := range mistakes.Findings {
			log.Println(finding.Code, finding)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.Template)
}
