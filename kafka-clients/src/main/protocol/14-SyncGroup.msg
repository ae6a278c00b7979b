# The second half of a rebalance: hands out the leader's assignment.
api SyncGroup key=14 versions=0-5 flexible=4+

request
  groupId          string
  generationId     int32
  memberId         string
  groupInstanceId  string? 3+ default=null
  protocolType     string? 5+ default=null
  protocolName     string? 5+ default=null
  assignments      []Assignment
    memberId    string
    assignment  bytes

response
  throttleTimeMs  int32 1+
  errorCode       error
  protocolType    string? 5+ default=null
  protocolName    string? 5+ default=null
  assignment      bytes
