# Reads stored positions, of several groups from version 8.
api OffsetFetch key=9 versions=0-9 flexible=6+

request
  groupId        string 0-7
  topics         []Topic 0-7 nullable=2+
    name              string
    partitionIndexes  []int32
  groups         []Group 8+
    groupId      string
    memberId     string? 9+ default=null
    memberEpoch  int32 9+ default=-1
    topics       []Topic?
  requireStable  bool 7+

response
  throttleTimeMs  int32 3+
  topics          []Topic 0-7
    name        string
    partitions  []Partition
      partitionIndex        int32
      committedOffset       int64
      committedLeaderEpoch  int32 5+ default=-1
      metadata              string?
      errorCode             error
  errorCode       error 2-7
  groups          []Group 8+
    groupId    string
    topics     []Topic
    errorCode  error
