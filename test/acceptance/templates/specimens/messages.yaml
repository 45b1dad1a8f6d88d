Description: A topic and a queue that get no messages.
Resources:
  Topic:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: specimen
      Tags: [{Key: purpose, Value: specimen}]
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 43
      Tags: [{Key: purpose, Value: specimen}]
Outputs:
  Topic: {Value: !Ref Topic}
  Queue: {Value: !GetAtt Queue.QueueName}
