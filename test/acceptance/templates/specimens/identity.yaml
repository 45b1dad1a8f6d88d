Description: Identities that have no credentials and may do nothing.
Parameters:
  Certificate: {Type: String}
  Key: {Type: String, NoEcho: true}
Resources:
  ManagedPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Deny, Action: "*", Resource: "*"}]
  User:
    Type: AWS::IAM::User
    Properties:
      ManagedPolicyArns: [!Ref ManagedPolicy]
      Tags: [{Key: purpose, Value: specimen}]
  OIDCProvider:
    Type: AWS::IAM::OIDCProvider
    Properties:
      Url: https://THE-PREFIX.example.com
      ClientIdList: [specimen]
      ThumbprintList: [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]
      Tags: [{Key: purpose, Value: specimen}]
  ServerCertificate:
    Type: AWS::IAM::ServerCertificate
    Properties:
      CertificateBody: !Ref Certificate
      PrivateKey: !Ref Key
      Tags: [{Key: purpose, Value: specimen}]
Outputs:
  ManagedPolicy: {Value: !Ref ManagedPolicy}
  User: {Value: !Ref User}
  OIDCProvider: {Value: !Ref OIDCProvider}
  ServerCertificate: {Value: !Ref ServerCertificate}
