# The first half of a rebalance: answered once all members have joined.
api JoinGroup key=11 versions=0-9 flexible=6+

request
  groupId             string
  sessionTimeoutMs    int32
  rebalanceTimeoutMs  int32 1+ default=-1
  memberId            string
  groupInstanceId     string? 5+ default=null
  protocolType        string
  protocols           []Protocol
    name      string
    metadata  bytes
  reason              string? 8+ default=null

response
  throttleTimeMs  int32 2+
  errorCode       error
  generationId    int32 default=-1
  protocolType    string? 7+ default=null
  protocolName    string nullable=7+
  leader          string
  skipAssignment  bool 9+
  memberId        string
  members         []Member
    memberId         string
    groupInstanceId  string? 5+ default=null
    metadata         bytes
