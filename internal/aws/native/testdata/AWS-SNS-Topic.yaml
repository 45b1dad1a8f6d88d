Listed:
  - arn:aws:sns:eu-west-1:111122223333:alerts
  - arn:aws:sns:eu-west-1:111122223333:orders.fifo
Missing: arn:aws:sns:eu-west-1:111122223333:gone
World:
  Resources:
    - {Type: AWS::SNS::Topic, Properties: {TopicName: alerts, DisplayName: Alerts, KmsMasterKeyId: alias/aws/sns, Tags: {Team: shop}}}
    - {Type: AWS::SNS::Topic, Properties: {TopicName: orders.fifo, FifoTopic: true}}
