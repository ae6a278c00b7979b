# Removes members from a group.
api LeaveGroup key=13 versions=0-5 flexible=4+

request
  groupId   string
  memberId  string 0-2
  members   []Member 3+
    memberId         string
    groupInstanceId  string? default=null
    reason           string? 5+ default=null

response
  throttleTimeMs  int32 1+
  errorCode       error
  members         []Member 3+
    memberId         string
    groupInstanceId  string?
    errorCode        error
