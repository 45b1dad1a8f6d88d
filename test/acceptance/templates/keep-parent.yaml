Parameters:
  Name: {Type: String}
  Step: {Type: String}
  Revision: {Type: String}
Resources:
  Child:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: !Sub https://THE-BUCKET.s3.${AWS::Region}.${AWS::URLSuffix}/THE-KEY
      Parameters: {Name: !Ref Name, Step: !Ref Step, Revision: !Ref Revision}
Outputs:
  Kept: {Value: !GetAtt Child.Outputs.Kept}
  Fresh: {Value: !GetAtt Child.Outputs.Fresh}
