# Shows the state and members of groups.
api DescribeGroups key=15 versions=0-5 flexible=5+

request
  groups                       []string
  includeAuthorizedOperations  bool 3+

response
  throttleTimeMs  int32 1+
  groups          []Group
    errorCode             error
    groupId               string
    groupState            string
    protocolType          string
    protocolData          string
    members               []Member
      memberId          string
      groupInstanceId   string? 4+ default=null
      clientId          string
      clientHost        string
      memberMetadata    bytes
      memberAssignment  bytes
    authorizedOperations  int32 3+ default=-2147483648
