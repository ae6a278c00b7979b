# Stores a group's positions, to take effect when a transaction commits.
api TxnOffsetCommit key=28 versions=0-4 flexible=3+

request
  transactionalId  string
  groupId          string
  producerId       int64
  producerEpoch    int16
  generationId     int32 3+ default=-1
  memberId         string 3+
  groupInstanceId  string? 3+ default=null
  topics           []Topic
    name        string
    partitions  []Partition
      partitionIndex        int32
      committedOffset       int64
      committedLeaderEpoch  int32 2+ default=-1
      committedMetadata     string?

response
  throttleTimeMs  int32
  topics          []Topic
    name        string
    partitions  []Partition
      partitionIndex  int32
      errorCode       error
