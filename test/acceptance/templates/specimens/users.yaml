Description: A user pool. Only its users would be charged for.
Resources:
  UserPool:
    Type: AWS::Cognito::UserPool
    Properties:
      UserPoolName: THE-PREFIX
      AdminCreateUserConfig: {AllowAdminCreateUserOnly: true}
Outputs:
  UserPool: {Value: !Ref UserPool}
