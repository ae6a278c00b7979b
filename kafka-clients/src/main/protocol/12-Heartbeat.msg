# Keeps a member in its group and tells it of a rebalance.
api Heartbeat key=12 versions=0-4 flexible=4+

request
  groupId          string
  generationId     int32
  memberId         string
  groupInstanceId  string? 3+ default=null

response
  throttleTimeMs  int32 1+
  errorCode       error
