// Package cfn knows what CloudFormation's templates mean, without evaluating them: their sections, parameters,
// lookups and transforms, AWS's partitions, and what GetTemplate does to a deployed one.
package cfn
