# Lets cfn-lint read templates that have lookups. First run: datalookup schema --out .datalookup
# Run both in one folder. If cfn-lint does not find .datalookup there, it crashes with "relative import".
registry_schemas: [.datalookup/cfn-lint]
append_rules: [.datalookup/cfn-lint]
ignore_checks:
  - E8003 # A condition may read a lookup's attribute.
  - W3002 # A nested template may be a local file.
