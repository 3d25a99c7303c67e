AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: phenosieve ranks the genes of a rare-disease exome or genome by the patient's phenotypes.

Parameters:
  InboxOwner:
    Type: String
    Default: inbox
    AllowedPattern: "[\\w+=,.@:-]{1,100}"
    Description: The name of the IAM role or user that owns drops outside inbox/owners/NAME/.
  NotificationEmail:
    Type: String
    Default: ""
    Description: Is told of every job's end, and of alarms.
  WaitMinutes:
    Type: Number
    Default: 1440
    MinValue: 1
    MaxValue: 10080
    Description: How long a job waits for its other files before it is reported.
  RetentionDays:
    Type: Number
    Default: 0
    MinValue: 0
    Description: Days after which inputs and results are deleted. 0 keeps them.
  KmsKeyArn:
    Type: String
    Default: ""
    Description: Your own key for patient data. Without it AWS's keys encrypt it.
  Chunks:
    Type: Number
    Default: 0
    MinValue: 0
    MaxValue: 200
    Description: How many functions share a new VCF. 0 chooses by its size and compression.
  RequestsPerSecond:
    Type: Number
    Default: 50
    MinValue: 1
    Description: The API's limit, for all callers together.

Conditions:
  HasEmail: !Not [!Equals [!Ref NotificationEmail, ""]]
  HasKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  Expires: !Not [!Equals [!Ref RetentionDays, "0"]]

Globals:
  Api:
    OpenApiVersion: "3.0.1"  # without it SAM adds a second stage
  Function:
    Runtime: python3.13
    Architectures: [arm64]
    Handler: handler.handle
    MemorySize: 1769  # one whole core
    Layers: [!Ref Dependencies, !Ref Library]
    LoggingConfig:
      LogGroup: !Ref Logs
    Environment:
      Variables:
        DATA_BUCKET: !Ref Data
        REFERENCE_BUCKET: !Ref Reference
        JOBS_TABLE: !Ref Jobs
        IC_TABLE: !Ref InformationContent
        TOPIC_ARN: !Ref Notifications
        DEAD_LETTER_URL: !Ref DeadLetters
        # By name: the workflows refer to the functions, which therefore cannot refer to them.
        RANKING_WORKFLOW: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}-ranking
        DEADLINE_WORKFLOW: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}-deadline
        INBOX_OWNER: !Ref InboxOwner
        WAIT_MINUTES: !Ref WaitMinutes
        RETENTION_DAYS: !Ref RetentionDays
        OPENBLAS_NUM_THREADS: "1"
        ORT_DISABLE_TELEMETRY: "1"
        PYDANTIC_DISABLE_PLUGINS: __all__  # looking for them reads every package's metadata

Resources:
  # Storage

  Data:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      VersioningConfiguration: {Status: Enabled}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault:
              SSEAlgorithm: !If [HasKey, "aws:kms", AES256]
              KMSMasterKeyID: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      NotificationConfiguration:
        EventBridgeConfiguration: {EventBridgeEnabled: true}
      LifecycleConfiguration:
        Rules:
          - Id: Work files that a crash left
            Status: Enabled
            Prefix: work/
            ExpirationInDays: 1
            NoncurrentVersionExpiration: {NoncurrentDays: 1}
          - Id: Unfinished uploads
            Status: Enabled
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 8}
          - !If
            - Expires
            - Id: Retention of drops
              Status: Enabled
              Prefix: inbox/
              ExpirationInDays: !Ref RetentionDays
              # A version whose name has been used again is still its job's input.
              NoncurrentVersionExpiration: {NoncurrentDays: !Ref RetentionDays}
            - !Ref AWS::NoValue
          - !If
            - Expires
            - Id: Retention of uploads
              Status: Enabled
              Prefix: submitted/
              ExpirationInDays: !Ref RetentionDays
              NoncurrentVersionExpiration: {NoncurrentDays: 1}
            - !Ref AWS::NoValue
          - !If
            - Expires
            - Id: Retention of results
              Status: Enabled
              Prefix: results/
              ExpirationInDays: !Ref RetentionDays
              NoncurrentVersionExpiration: {NoncurrentDays: 1}
            - !Ref AWS::NoValue

  DataPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Data
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Data.Arn, !Sub "${Data.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  Reference:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      VersioningConfiguration: {Status: Enabled}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      LifecycleConfiguration:
        Rules:
          - Id: Unfinished uploads
            Status: Enabled
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 2}

  ReferencePolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Reference
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Reference.Arn, !Sub "${Reference.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  Jobs:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: id, AttributeType: S}
        - {AttributeName: owner, AttributeType: S}
        - {AttributeName: owner_status, AttributeType: S}
        - {AttributeName: position, AttributeType: S}
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      GlobalSecondaryIndexes:
        - IndexName: by_owner
          KeySchema: [{AttributeName: owner, KeyType: HASH}, {AttributeName: position, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: by_owner_status
          KeySchema: [{AttributeName: owner_status, KeyType: HASH}, {AttributeName: position, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: !If
        - HasKey
        - {SSEEnabled: true, SSEType: KMS, KMSMasterKeyId: !Ref KmsKeyArn}
        - !Ref AWS::NoValue

  InformationContent:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Delete  # `bundle publish` makes it again
    UpdateReplacePolicy: Delete
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: block, AttributeType: S}]
      KeySchema: [{AttributeName: block, KeyType: HASH}]
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: 90

  # Code

  Dependencies:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64}
    Properties:
      ContentUri: layers
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete

  Library:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64}
    Properties:
      ContentUri: layers
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete

  # Permissions that several functions share. Each function has a role of its own.

  ReadReference:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # Without ListBucket, S3 answers 403 for a key that is not there.
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Reference.Arn}
          - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Reference.Arn}/*"}

  ReadInformationContent:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt InformationContent.Arn}

  ReadInputs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:GetObject, s3:GetObjectVersion]
            Resource: [!Sub "${Data.Arn}/inbox/*", !Sub "${Data.Arn}/submitted/*"]

  TrackJobs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [dynamodb:GetItem, dynamodb:UpdateItem], Resource: !GetAtt Jobs.Arn}
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Data.Arn}
          - !If
            - HasKey
            - Effect: Allow
              Action: [kms:Decrypt, kms:GenerateDataKey]
              Resource: !Ref KmsKeyArn
              Condition:
                StringEquals:
                  kms:ViaService: [!Sub "s3.${AWS::Region}.amazonaws.com", !Sub "dynamodb.${AWS::Region}.amazonaws.com"]
            - !Ref AWS::NoValue

  UseWorkFiles:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Data.Arn}/work/*"}

  CreateJobs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:DeleteItem]
            Resource: !GetAtt Jobs.Arn
          - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Data.Arn}/submitted/*"}
          - {Effect: Allow, Action: states:StartExecution, Resource: [!Ref Ranking, !Ref Deadline]}

  Announce:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Data.Arn}/results/*/job.json"}
          - {Effect: Allow, Action: sns:Publish, Resource: !Ref Notifications}
          - Effect: Allow
            Action: events:PutEvents
            Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default

  # Functions. They are single files with nothing to build, so `sam build` needs no Python 3.13.

  Intake:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/intake
      MemorySize: 1024
      Timeout: 120
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt DeadLetters.Arn}
      Policies:
        - !Ref TrackJobs
        - !Ref CreateJobs
        - !Ref Announce
        - !Ref ReadInputs
        - !Ref ReadReference
        - Statement:
            - Effect: Allow
              Action: s3:ListBucketVersions
              Resource: !GetAtt Data.Arn
              Condition: {StringLike: {s3:prefix: inbox/*}}
            - {Effect: Allow, Action: s3:ListBucketMultipartUploads, Resource: !GetAtt Data.Arn}
      Events:
        Dropped:
          Type: EventBridgeRule
          Properties:
            DeadLetterConfig: {Arn: !GetAtt DeadLetters.Arn}
            Pattern:
              source: [aws.s3]
              detail-type: [Object Created, Object Deleted]
              detail:
                bucket: {name: [!Ref Data]}
                object: {key: [{prefix: inbox}]}  # the slash may come URL-encoded

  Split:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/split
      Timeout: 300
      Environment:
        Variables: {CHUNKS: !Ref Chunks}
      Policies:
        - !Ref TrackJobs
        - !Ref UseWorkFiles
        - !Ref ReadReference
        - !Ref ReadInputs
        - Statement: [{Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Data.Arn}/results/*"}]
      EphemeralStorage: {Size: 4096}

  Annotate:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/annotate
      Timeout: 900
      Policies: [!Ref TrackJobs, !Ref UseWorkFiles, !Ref ReadReference, !Ref ReadInputs]
      EphemeralStorage: {Size: 4096}

  Similarity:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/similarity
      Timeout: 300
      Policies: [!Ref TrackJobs, !Ref UseWorkFiles, !Ref ReadReference, !Ref ReadInformationContent]
      EphemeralStorage: {Size: 4096}

  Score:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/score
      Timeout: 900
      Policies: [!Ref TrackJobs, !Ref UseWorkFiles, !Ref ReadReference]
      EphemeralStorage: {Size: 4096}

  Merge:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/merge
      Timeout: 900
      Policies:
        - !Ref TrackJobs
        - !Ref ReadReference
        - Statement:
            - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Data.Arn}/work/*"}
            - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Data.Arn}/results/*"}
      EphemeralStorage: {Size: 4096}

  Notify:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/notify
      MemorySize: 1024
      Timeout: 120
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt DeadLetters.Arn}
      Policies:
        - !Ref TrackJobs
        - !Ref Announce
        - Statement:
            - {Effect: Allow, Action: s3:ListBucketVersions, Resource: !GetAtt Data.Arn}
            - Effect: Allow
              Action: [s3:DeleteObject, s3:DeleteObjectVersion]
              Resource: [!Sub "${Data.Arn}/work/*", !Sub "${Data.Arn}/results/*"]
            - Effect: Allow
              Action: states:StartExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}-ranking
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}-ranking:*
      Events:
        WorkflowDied:
          Type: EventBridgeRule
          Properties:
            DeadLetterConfig: {Arn: !GetAtt DeadLetters.Arn}
            Pattern:
              source: [aws.states]
              detail-type: [Step Functions Execution Status Change]
              detail:
                status: [FAILED, TIMED_OUT, ABORTED]
                stateMachineArn: [!Ref Ranking]

  Api:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/api
      Timeout: 29
      EphemeralStorage: {Size: 4096}
      Policies:
        - !Ref TrackJobs
        - !Ref CreateJobs
        - !Ref Announce
        - !Ref ReadInputs
        - !Ref ReadReference
        - !Ref ReadInformationContent
        - Statement:
            - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${Jobs.Arn}/index/*"}
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}-ranking:*
            - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Data.Arn}/results/*"}
            - Effect: Allow
              Action: [s3:ListMultipartUploadParts, s3:AbortMultipartUpload]
              Resource: !Sub "${Data.Arn}/submitted/*"
            - {Effect: Allow, Action: s3:ListBucketVersions, Resource: !GetAtt Data.Arn}
            - {Effect: Allow, Action: [s3:DeleteObject, s3:DeleteObjectVersion], Resource: !Sub "${Data.Arn}/*"}
      Events:
        Get:
          Type: Api
          Properties: {RestApiId: !Ref Gateway, Path: "/{proxy+}", Method: GET}
        Post:
          Type: Api
          Properties: {RestApiId: !Ref Gateway, Path: "/{proxy+}", Method: POST}
        Delete:
          Type: Api
          Properties: {RestApiId: !Ref Gateway, Path: "/{proxy+}", Method: DELETE}

  Gateway:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: v1
      EndpointConfiguration: {Type: REGIONAL}
      Auth: {DefaultAuthorizer: AWS_IAM, InvokeRole: NONE}
      MethodSettings:
        - ResourcePath: /*
          HttpMethod: "*"
          ThrottlingRateLimit: !Ref RequestsPerSecond
          ThrottlingBurstLimit: 200
      GatewayResponses:
        DEFAULT_4XX:
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: '{"type":"about:blank","title":"Refused","detail":$context.error.messageString}'
        DEFAULT_5XX:
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: '{"type":"about:blank","title":"Failed","detail":$context.error.messageString}'

  CallApi:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Attach this to each role or user that submits jobs.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: execute-api:Invoke
            Resource: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Gateway}/v1/*
          - Effect: Allow  # to find the API by the stack's name
            Action: cloudformation:DescribeStacks
            Resource: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${AWS::StackName}/*

  # Workflows

  Ranking:
    Type: AWS::Serverless::StateMachine
    Properties:
      Name: !Sub ${AWS::StackName}-ranking
      Type: STANDARD
      DefinitionUri: infra/statemachines/ranking.asl.json
      DefinitionSubstitutions:
        Split: !GetAtt Split.Arn
        Annotate: !GetAtt Annotate.Arn
        Similarity: !GetAtt Similarity.Arn
        Score: !GetAtt Score.Arn
        Merge: !GetAtt Merge.Arn
        Notify: !GetAtt Notify.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !GetAtt Split.Arn
                - !GetAtt Annotate.Arn
                - !GetAtt Similarity.Arn
                - !GetAtt Score.Arn
                - !GetAtt Merge.Arn
                - !GetAtt Notify.Arn

  Deadline:
    Type: AWS::Serverless::StateMachine
    Properties:
      Name: !Sub ${AWS::StackName}-deadline
      Type: STANDARD
      DefinitionUri: infra/statemachines/deadline.asl.json
      DefinitionSubstitutions:
        Notify: !GetAtt Notify.Arn
      Policies:
        - Statement: [{Effect: Allow, Action: lambda:InvokeFunction, Resource: [!GetAtt Notify.Arn]}]

  # Notifications and alarms

  Notifications:
    Type: AWS::SNS::Topic
    Properties:
      KmsMasterKeyId: alias/aws/sns

  Alarms:
    Type: AWS::SNS::Topic  # not encrypted: CloudWatch cannot publish under AWS's own SNS key

  EmailOfJobs:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties: {TopicArn: !Ref Notifications, Protocol: email, Endpoint: !Ref NotificationEmail}

  EmailOfAlarms:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref NotificationEmail}

  DeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  DeadLettersPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref DeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt DeadLetters.Arn
            Condition: {ArnEquals: {aws:SourceArn: [!GetAtt IntakeDropped.Arn, !GetAtt NotifyWorkflowDied.Arn]}}
          - Effect: Deny
            Principal: "*"
            Action: sqs:*
            Resource: !GetAtt DeadLetters.Arn
            Condition: {Bool: {aws:SecureTransport: "false", aws:PrincipalIsAWSService: "false"}}

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job or an event failed after all of its retries.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  DeadlineAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job's deadline could not be enforced, so the job may never be reported.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref Deadline}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ApiAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API keeps failing.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 5
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

Outputs:
  ApiUrl: {Value: !Sub "https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/v1"}
  CallApiPolicy: {Value: !Ref CallApi}
  DataBucket: {Value: !Ref Data}
  ReferenceBucket: {Value: !Ref Reference}
  JobsTable: {Value: !Ref Jobs}
  IcTable: {Value: !Ref InformationContent}
  TopicArn: {Value: !Ref Notifications}
  AlarmTopicArn: {Value: !Ref Alarms}
  DeadLetterUrl: {Value: !Ref DeadLetters}
  RankingWorkflow: {Value: !Ref Ranking}
  DeadlineWorkflow: {Value: !Ref Deadline}
  LogGroup: {Value: !Ref Logs}
  InboxOwner: {Value: !Ref InboxOwner}
  WaitMinutes: {Value: !Ref WaitMinutes}
  RetentionDays: {Value: !Ref RetentionDays}
