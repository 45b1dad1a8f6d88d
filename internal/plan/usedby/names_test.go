package usedby

import "testing"

func TestAResourceIsFoundUnderEachOfItsNames(t *testing.T) {
	const (
		queueURL = "https://sqs.eu-west-1.amazonaws.com/111111111111/jobs"
		logGroup = "arn:aws:logs:eu-west-1:111111111111:log-group:/app/web"
		secret   = "arn:aws:secretsmanager:eu-west-1:111111111111:secret:prod/db-a1B2c3"
	)
	for _, c := range []struct {
		held, id string
		want     bool
	}{
		{"subnet-1, subnet-2", "subnet-2", true},
		{"subnet-1,subnet-22", "subnet-2", false},
		{"zone|name", "zone", true},
		{"caf?", "café", true},
		{"/db/host", "arn:aws:ssm:eu-west-1:111111111111:parameter/db/host", true},
		{"/db/host", "host", false},
		{"/app/web", logGroup + ":*", true},
		{logGroup + ":*", logGroup, true},
		{logGroup, logGroup + ":*", true},
		{queueURL, "arn:aws:sqs:eu-west-1:111111111111:jobs", true},
		{"arn:aws:sqs:eu-west-1:111111111111:jobs", queueURL, true},
		{queueURL, "jobs", true},
		{queueURL, "arn:aws:sqs:eu-west-1:111111111111:oldjobs", false},
		{secret, "prod/db", true},
		{secret, "prod", false},
		{"", "arn:aws:s3:::", false},
		{"mount --vpc=vpc-0a1 /mnt", "vpc-0a1", true},
		{"mount --vpc=vpc-0a1 /mnt", "arn:aws:ec2:eu-west-1:111111111111:vpc/vpc-0a1", true},
		{"fs-0a1.efs.eu-west-1.amazonaws.com:/", "fs-0a1", true},
		{"vpc-0a12", "vpc-0a1", false},
		{"arn:aws:s3:::assets/*", "assets", true},
		{"arn:aws:s3:::assets/*", "arn:aws:s3:::assets", true},
		{"aws s3 cp s3://assets/app.zip .", "assets", true},
		{"aws s3 cp s3://assets/app.zip .", "arn:aws:s3:::assets", true},
		{"arn:aws:s3:::assets-old/*", "assets", false},
		{"copy the assets here", "assets", false},
		{`{"Resource":"arn:aws:sqs:eu-west-1:111111111111:jobs"}`, queueURL, true},
		{"{{resolve:ssm:/db/host:3}}", "/db/host", true},
		{"{{resolve:secretsmanager:prod/db:SecretString:password}}", secret, true},
		{"3", "arn:aws:lambda:eu-west-1:111111111111:function:work:3", false},
	} {
		if got := newMatcher(Resource{ID: c.id}).isIn(c.held); got != c.want {
			t.Errorf("%q names %q: %v", c.held, c.id, got)
		}
	}
}

func TestANamesakeElsewhereIsAnotherResource(t *testing.T) {
	table := newMatcher(Resource{ID: "orders", Type: "AWS::DynamoDB::Table", Region: "eu-west-1", Account: "111111111111"})
	for text, want := range map[string]bool{
		"arn:aws:dynamodb:eu-west-1:111111111111:table/orders/index/*": true,
		"arn:aws:dynamodb:*:*:table/orders":                            true,
		"arn:aws:dynamodb:us-east-1:111111111111:table/orders":         false,
		"arn:aws:dynamodb:eu-west-1:222222222222:table/orders":         false,
		"arn:aws:sqs:eu-west-1:111111111111:orders":                    false,
	} {
		if got := table.isIn(text); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}
