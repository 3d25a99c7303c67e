# Started before each job is first saved. A waiting execution is free, so an idle stack needs no schedule.
Comment: Report a job whose files never came
StartAt: Wait
States:
  Wait:
    Type: Wait
    SecondsPath: $.seconds
    Next: Check
  Check:
    Type: Task
    Resource: ${Notify}
    TimeoutSeconds: 150
    Retry:
      - ErrorEquals: [States.ALL]
        IntervalSeconds: 2
        BackoffRate: 2
        MaxDelaySeconds: 900
        MaxAttempts: 15
        JitterStrategy: FULL
    End: true
