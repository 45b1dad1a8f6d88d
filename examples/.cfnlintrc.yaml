# Lets cfn-lint read templates that have lookups. First run: datalookup schema --out .datalookup
registry_schemas: [.datalookup/cfn-lint]
append_rules: [.datalookup/cfn-lint]
ignore_checks:
  - E8003 # A condition may read a lookup's attribute.
  - W3002 # A nested template may be a local file.
