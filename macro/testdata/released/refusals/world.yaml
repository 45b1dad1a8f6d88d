Resources:
  - Type: AWS::SQS::Queue
    Properties:
      QueueUrl: https://sqs.example/jobs
      QueueName: jobs
      RedrivePolicy: {inner: [{"Fn::ImportValue": secret}]}
      RedriveAllowPolicy: {Ref: Password}
      Tags:
        Name: jobs
        Whole: "{{resolve:secretsmanager:prod}}"
        Head: "{{res"
        Tail: "olve:secretsmanager:prod}}"
        Gapped: "{{res|olve:secretsmanager:prod}}"
        Json: '{"a": {"b": "100%"}}'
        Function: Fn::ImportValue
  - Type: AWS::SSM::Parameter
    Properties: {Name: "{{resolve:ssm:other}}", Type: String, Value: plain}
  - Type: AWS::SecretsManager::Secret
    Properties: {Id: "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf", Name: db}
