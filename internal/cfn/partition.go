package cfn

import "strings"

// Partition has the values of AWS::Partition and AWS::URLSuffix.
type Partition struct{ Name, URLSuffix string }

// PartitionOf goes by the start of the region's name.
func PartitionOf(region string) Partition {
	for _, row := range [][3]string{
		{"cn-", "aws-cn", "amazonaws.com.cn"},
		{"us-gov-", "aws-us-gov", "amazonaws.com"},
		{"us-iso-", "aws-iso", "c2s.ic.gov"},
		{"us-isob-", "aws-iso-b", "sc2s.sgov.gov"},
		{"us-isof-", "aws-iso-f", "csp.hci.ic.gov"},
		{"eu-isoe-", "aws-iso-e", "cloud.adc-e.uk"},
		{"eusc-", "aws-eusc", "amazonaws.eu"},
	} {
		if strings.HasPrefix(region, row[0]) {
			return Partition{row[1], row[2]}
		}
	}
	return Partition{"aws", "amazonaws.com"}
}
