package catalog

// refRow has the types whose Ref is not what the service spec or a single identifier suggests.
// A row needs AWS's template reference behind it: without one, Ref is refused.
func refRow(typeName string) (refRule, bool) {
	switch typeName {
	case "AWS::S3::Object":
		return refRule{derive: objectKey}, true
	case "AWS::Events::Rule":
		return refRule{derive: eventRuleRef}, true

	case "AWS::Cassandra::Table",
		"AWS::WAFv2::IPSet", "AWS::WAFv2::RegexPatternSet", "AWS::WAFv2::RuleGroup", "AWS::WAFv2::WebACL":
		return refRule{derive: whole}, true

	case "AWS::ApplicationAutoScaling::ScalingPolicy":
		return refRule{path: "Arn"}, true
	case "AWS::ElasticBeanstalk::ApplicationVersion":
		return refRule{path: "Id"}, true
	case "AWS::ElasticBeanstalk::ConfigurationTemplate":
		return refRule{path: "TemplateName"}, true
	case "AWS::GuardDuty::Filter":
		return refRule{path: "Name"}, true

	// The spec names a property that does not identify the resource, against a schema that has another.
	case "AWS::ElastiCache::User", "AWS::EventSchemas::RegistryPolicy", "AWS::SageMaker::Device":
		return refRule{}, true
	}
	return refRule{}, false
}
