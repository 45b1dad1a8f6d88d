Parameters:
  Step: {Type: String}
Resources:
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !Ref Step}
  Child:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: !Sub https://THE-BUCKET.s3.${AWS::Region}.${AWS::URLSuffix}/THE-KEY
Outputs:
  Stamp: {Value: !GetAtt Child.Outputs.Stamp}
  Child: {Value: !Ref Child}
