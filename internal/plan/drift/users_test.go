package drift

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
	} {
		if got := names(c.held, c.id); got != c.want {
			t.Errorf("names(%q, %q) = %v", c.held, c.id, got)
		}
	}
}
