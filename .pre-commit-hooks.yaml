- id: datalookup-check
  name: datalookup check
  description: Find mistakes in CloudFormation lookups, without AWS. Builds the command with Go.
  language: golang
  entry: datalookup check --skip-unrelated
  files: \.(ya?ml|json|template)$
  require_serial: true

- id: datalookup-check-installed
  name: datalookup check
  description: Find mistakes in CloudFormation lookups, without AWS. Runs the datalookup on your PATH.
  language: system
  entry: datalookup check --skip-unrelated
  files: \.(ya?ml|json|template)$
  require_serial: true
