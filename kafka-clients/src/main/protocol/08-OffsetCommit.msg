# Stores a group's positions.
api OffsetCommit key=8 versions=0-9 flexible=8+

request
  groupId                    string
  generationIdOrMemberEpoch  int32 1+ default=-1
  memberId                   string 1+
  groupInstanceId            string? 7+ default=null
  retentionTimeMs            int64 2-4 default=-1
  topics                     []Topic
    name        string
    partitions  []Partition
      partitionIndex        int32
      committedOffset       int64
      committedLeaderEpoch  int32 6+ default=-1
      commitTimestamp       int64 1 default=-1
      committedMetadata     string?

response
  throttleTimeMs  int32 3+
  topics          []Topic
    name        string
    partitions  []Partition
      partitionIndex  int32
      errorCode       error
