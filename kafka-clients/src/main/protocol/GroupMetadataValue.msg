# A group's generation and members in __consumer_offsets.
record GroupMetadataValue versions=0-4 flexible=4+
  protocolType           string
  generation             int32
  protocol               string?
  leader                 string?
  currentStateTimestamp  int64 2+ default=-1
  members                []Member
    memberId          string
    groupInstanceId   string? 3+ default=null
    clientId          string
    clientHost        string
    rebalanceTimeout  int32 1+ default=-1
    sessionTimeout    int32
    subscription      bytes
    assignment        bytes
