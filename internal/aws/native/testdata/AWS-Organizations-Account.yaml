Listed: ["012345678901", "444455556666"]
Missing: "999999999999"
World:
  Resources:
    - {Type: AWS::Organizations::Account, Properties: {AccountId: "012345678901", AccountName: audit, Email: audit@example.com, Tags: {Team: security}}}
    - {Type: AWS::Organizations::Account, Properties: {AccountId: "444455556666", AccountName: old, JoinedMethod: INVITED, State: CLOSED}}
