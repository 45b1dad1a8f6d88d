Listed:
  - https://sqs.eu-west-1.amazonaws.com/111122223333/jobs
  - https://sqs.eu-west-1.amazonaws.com/111122223333/orders.fifo
Missing: https://sqs.eu-west-1.amazonaws.com/111122223333/gone
World:
  Resources:
    - Type: AWS::SQS::Queue
      Properties:
        QueueName: jobs
        DelaySeconds: 0
        KmsMasterKeyId: "1234"
        KmsDataKeyReusePeriodSeconds: 300
        MaximumMessageSize: 1048576
        MessageRetentionPeriod: 345600
        ReceiveMessageWaitTimeSeconds: 20
        SqsManagedSseEnabled: false
        VisibilityTimeout: 30
        Tags: {Team: shop}
    - Type: AWS::SQS::Queue
      Properties: {QueueName: orders.fifo, FifoQueue: true, ContentBasedDeduplication: false, DeduplicationScope: queue, FifoThroughputLimit: perQueue}
