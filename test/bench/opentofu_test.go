//go:build linux

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
)

const providerConfiguration = `
terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

# AWS_ENDPOINT_URL points every service at the fake.
provider "aws" {
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}
`

// standardConfiguration is the standard workload, except that the subnets are in order of ID:
// their zones would take three more calls and another round trip.
const standardConfiguration = `
data "aws_vpc" "vpc" {
  tags = { Name = "net-7" }
}

data "aws_subnets" "private" {
  tags = { Tier = "private" }
  filter {
    name   = "vpc-id"
    values = [data.aws_vpc.vpc.id]
  }
}

data "aws_security_group" "groups" {
  count  = 5
  vpc_id = data.aws_vpc.vpc.id
  name   = "app-${count.index + 1}"
}

output "answer" {
  value = join(" ", concat([data.aws_vpc.vpc.cidr_block], sort(data.aws_subnets.private.ids), data.aws_security_group.groups[*].id))
}
`

// wideConfiguration is the wide workload. It uses aws_instances, which makes fewer calls than aws_instance.
const wideConfiguration = `
data "aws_lb" "balancer" {
  tags = { Name = "app-77" }
}

data "aws_route_table" "table" {
  tags = { Name = "app-77" }
}

data "aws_instances" "server" {
  instance_tags = { Name = "app-77" }
}

data "aws_ec2_managed_prefix_list" "list" {
  name = "list-77"
}

data "aws_iam_roles" "roles" {
  name_regex = "^deploy-"
}

data "aws_ssm_parameters_by_path" "settings" {
  path            = "/app"
  with_decryption = false
}

output "answer" {
  value = join(" ", concat(
    [data.aws_lb.balancer.dns_name, data.aws_route_table.table.id, one(data.aws_instances.server.private_ips), data.aws_ec2_managed_prefix_list.list.id],
    sort(data.aws_iam_roles.roles.names),
    nonsensitive(data.aws_ssm_parameters_by_path.settings.values),
  ))
}
`

func BenchmarkOpenTofu(b *testing.B) {
	b.Run("standard", func(b *testing.B) {
		planWithOpenTofu(b, standardAccount(1, roundTrip), standardConfiguration, standardAnswer, figures.addTrips)
	})
	// No service is throttled here, which can only favour OpenTofu.
	b.Run("wide", func(b *testing.B) {
		planWithOpenTofu(b, wideAccount(300), wideConfiguration, wideAnswer, figures.addWideTrips)
	})
}

func planWithOpenTofu(b *testing.B, account, configuration, answer string, measure func(figures, fakeaws.Stats)) {
	prefix := os.Getenv("OPENTOFU_PREFIX")
	if prefix == "" {
		b.Skip("make bench-opentofu installs it")
	}
	fake, dir, f := startFake(b, account), b.TempDir(), figures{}
	check(b, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(providerConfiguration+configuration), 0o600))
	tofu := func(args ...string) string {
		command := exec.CommandContext(b.Context(), filepath.Join(prefix, "bin/tofu"), args...)
		command.Dir, command.Env = dir, append(fake.Env(), "HOME="+dir, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1")
		output, err := command.CombinedOutput()
		if err != nil {
			b.Fatalf("tofu %s: %v\n%s", args[0], err, output)
		}
		return string(output)
	}
	tofu("init", "-no-color", "-plugin-dir", filepath.Join(prefix, "plugins"))
	for b.Loop() {
		fake.Reset()
		mustHold(b, tofu("plan", "-no-color", "-input=false"), answer)
		measure(f, fake.Stats())
	}
	f.report(b, nil)
}
