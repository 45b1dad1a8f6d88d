Description: What DataLookup's acceptance suite needs. It is safe to delete once the suite has ended.
Resources:
  Bucket:
    Type: AWS::S3::Bucket

  Stored:
    Type: AWS::SSM::Parameter
    Properties: {Name: /THE-PREFIX, Type: String, Value: stored}

  # The macro's ParameterPaths do not cover this one.
  Outside:
    Type: AWS::SSM::Parameter
    Properties: {Name: /outside-THE-PREFIX, Type: String, Value: outside}

  StoredList:
    Type: AWS::SSM::Parameter
    Properties: {Name: /THE-PREFIX-list, Type: StringList, Value: "a,b"}

  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: 1}

  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: witness
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt Logs.Arn
              - Effect: Allow
                Action: cloudformation:GetTemplate
                Resource: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/THE-PREFIX-*
              - Effect: Allow
                Action: ["cloudformation:DescribeStacks", "cloudformation:ListStacks"]
                Resource: "*"

  Witness:
    Type: AWS::CloudFormation::Macro
    Properties: {Name: THE-WITNESS, FunctionName: !GetAtt Function.Arn}

  Function:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: index.handler
      Timeout: 130
      # Lambda encrypts variables, so a read of this function has something to decrypt.
      Environment: {Variables: {PURPOSE: specimen}}
      Role: !GetAtt Role.Arn
      LoggingConfig: {LogGroup: !Ref Logs}
      Code:
        ZipFile: |
          import json, time, uuid
          import boto3

          def deployed_stamp(stack):
              try:
                  body = boto3.client("cloudformation").get_template(StackName=stack, TemplateStage="Processed")["TemplateBody"]
              except Exception as error:
                  return "an error: " + str(error)[:200]
              if not isinstance(body, dict):
                  return "an unprocessed template" if body else "an empty template"
              return body.get("Outputs", {}).get("Stamp", {}).get("Value", "a template without a stamp")

          def describe(name, **request):
              try:
                  for page in boto3.client("cloudformation").get_paginator("describe_stacks").paginate(**request):
                      for stack in page["Stacks"]:
                          if stack["StackName"] == name:
                              outputs = {o["OutputKey"]: o["OutputValue"] for o in stack.get("Outputs", [])}
                              return stack["StackStatus"] + " " + outputs.get("Stamp", "none")
              except Exception as error:
                  if "does not exist" not in str(error):
                      return "an error: " + str(error)[:200]
              return "absent"

          def as_text(values):
              return {name: json.dumps(value) for name, value in values.items()}

          def handler(event, context):
              template, values = event["fragment"], event["templateParameterValues"]
              response = {"requestId": event["requestId"], "status": "success", "fragment": template}
              time.sleep(int(values["Sleep"]))
              if int(values["Refuse"]):
                  return {**response, "status": "failure", "errorMessage": "~" * int(values["Refuse"])}
              template["Metadata"] = {
                  "Seen": {"Settings": as_text(event["params"]), "Parameters": as_text(values), "Metadata": as_text(template["Metadata"])},
                  "Padding": "." * int(values["Pad"]),
              }
              if values["Rule"]:
                  never = {"Fn::Equals": [{"Ref": "Step"}, "never"]}
                  template["Rules"] = {"Added": {"Assertions": [{"Assert": never, "AssertDescription": values["Rule"]}]}}
              template["Outputs"]["Stamp"]["Value"] = uuid.uuid4().hex
              template["Outputs"]["Deployed"]["Value"] = deployed_stamp(event["params"].get("StackName"))
              if values["Describe"]:
                  name = event["params"]["StackName"]
                  template["Outputs"]["Named"]["Value"] = describe(name, StackName=name)
                  template["Outputs"]["Listed"]["Value"] = describe(name)
                  template["Outputs"]["Control"]["Value"] = describe(name + "-absent", StackName=name + "-absent")
              return response

Outputs:
  # It is here because this stack is removed after those that import it.
  Exported:
    Value: exported
    Export: {Name: THE-PREFIX}
  Unused:
    Value: unused
    Export: {Name: THE-PREFIX-unused}
  RoleArn:
    Value: !GetAtt Role.Arn
  Bucket:
    Value: !Ref Bucket
  # These let the suite compare Ref with the physical ID.
  Stored: {Value: !Ref Stored}
  StoredList: {Value: !Ref StoredList}
  Outside: {Value: !Ref Outside}
  Logs: {Value: !Ref Logs}
  Role: {Value: !Ref Role}
  Witness: {Value: !Ref Witness}
  Function: {Value: !Ref Function}
