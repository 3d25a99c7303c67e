# One job. The state holds its ticket (ids only) and the chunk numbers; all else is in S3.
# Bad input is not an error here: the stage ends the job and returns, and later stages do nothing.
# Every task has one retry policy: a throttled call waits about half an hour, and a crash has three more tries.
# It is written out each time because CloudFormation does not take YAML aliases.
Comment: Rank one case
StartAt: Split
TimeoutSeconds: 21600
States:
  Split:
    Type: Task
    Resource: ${Split}
    TimeoutSeconds: 330
    ResultPath: $.chunks
    Retry:
      - {ErrorEquals: [Lambda.TooManyRequestsException], MaxAttempts: 34, BackoffRate: 1.3, MaxDelaySeconds: 180, JitterStrategy: FULL}
      - {ErrorEquals: [States.ALL], MaxAttempts: 3, IntervalSeconds: 2, BackoffRate: 3, JitterStrategy: FULL}
    Catch: [{ErrorEquals: [States.ALL], ResultPath: $.caught, Next: Report failure}]
    Next: Read and compare

  Read and compare:
    Type: Parallel
    ResultPath: null
    Branches:
      - StartAt: Each chunk
        States:
          Each chunk:
            Type: Map
            ItemsPath: $.chunks
            MaxConcurrency: 20
            ItemSelector:
              job.$: $.job
              owner.$: $.owner
              run.$: $.run
              chunk.$: $$.Map.Item.Value
            ItemProcessor:
              ProcessorConfig:
                Mode: INLINE
              StartAt: Annotate
              States:
                Annotate:
                  Type: Task
                  Resource: ${Annotate}
                  TimeoutSeconds: 930
                  Retry:
                    - {ErrorEquals: [Lambda.TooManyRequestsException], MaxAttempts: 34, BackoffRate: 1.3, MaxDelaySeconds: 180, JitterStrategy: FULL}
                    - {ErrorEquals: [States.ALL], MaxAttempts: 3, IntervalSeconds: 2, BackoffRate: 3, JitterStrategy: FULL}
                  End: true
            ResultPath: null
            End: true
      - StartAt: Similarity
        States:
          Similarity:
            Type: Task
            Resource: ${Similarity}
            TimeoutSeconds: 330
            Parameters: {job.$: $.job, owner.$: $.owner, run.$: $.run}
            Retry:
              - {ErrorEquals: [Lambda.TooManyRequestsException], MaxAttempts: 34, BackoffRate: 1.3, MaxDelaySeconds: 180, JitterStrategy: FULL}
              - {ErrorEquals: [States.ALL], MaxAttempts: 3, IntervalSeconds: 2, BackoffRate: 3, JitterStrategy: FULL}
            End: true
    Catch: [{ErrorEquals: [States.ALL], ResultPath: $.caught, Next: Report failure}]
    Next: Score

  Score:
    Type: Task
    Resource: ${Score}
    TimeoutSeconds: 930
    Parameters: {job.$: $.job, owner.$: $.owner, run.$: $.run}
    ResultPath: null
    Retry:
      - {ErrorEquals: [Lambda.TooManyRequestsException], MaxAttempts: 34, BackoffRate: 1.3, MaxDelaySeconds: 180, JitterStrategy: FULL}
      - {ErrorEquals: [States.ALL], MaxAttempts: 3, IntervalSeconds: 2, BackoffRate: 3, JitterStrategy: FULL}
    Catch: [{ErrorEquals: [States.ALL], ResultPath: $.caught, Next: Report failure}]
    Next: Merge

  Merge:
    Type: Task
    Resource: ${Merge}
    TimeoutSeconds: 930
    Parameters: {job.$: $.job, owner.$: $.owner, run.$: $.run}
    ResultPath: null
    Retry:
      - {ErrorEquals: [Lambda.TooManyRequestsException], MaxAttempts: 34, BackoffRate: 1.3, MaxDelaySeconds: 180, JitterStrategy: FULL}
      - {ErrorEquals: [States.ALL], MaxAttempts: 3, IntervalSeconds: 2, BackoffRate: 3, JitterStrategy: FULL}
    Catch: [{ErrorEquals: [States.ALL], ResultPath: $.caught, Next: Report failure}]
    Next: Notify

  # If either of these fails for good, the execution's own failure event calls the function again.
  Notify:
    Type: Task
    Resource: ${Notify}
    TimeoutSeconds: 150
    Parameters: {job.$: $.job, owner.$: $.owner, run.$: $.run}
    Retry:
      - {ErrorEquals: [Lambda.TooManyRequestsException], MaxAttempts: 34, BackoffRate: 1.3, MaxDelaySeconds: 180, JitterStrategy: FULL}
      - {ErrorEquals: [States.ALL], MaxAttempts: 3, IntervalSeconds: 2, BackoffRate: 3, JitterStrategy: FULL}
    End: true

  Report failure:
    Type: Task
    Resource: ${Notify}
    TimeoutSeconds: 150
    Parameters:
      job.$: $.job
      owner.$: $.owner
      run.$: $.run
      error.$: $.caught.Error
    Retry:
      - {ErrorEquals: [Lambda.TooManyRequestsException], MaxAttempts: 34, BackoffRate: 1.3, MaxDelaySeconds: 180, JitterStrategy: FULL}
      - {ErrorEquals: [States.ALL], MaxAttempts: 3, IntervalSeconds: 2, BackoffRate: 3, JitterStrategy: FULL}
    Next: Failed

  Failed:
    Type: Fail
    Error: StageFailed
