# Finds where a leader epoch ends in the leader's log.
api OffsetForLeaderEpoch key=23 versions=0-4 flexible=4+

request
  replicaId  int32 3+ default=-2
  topics     []Topic
    topic       string
    partitions  []Partition
      partition           int32
      currentLeaderEpoch  int32 2+ default=-1
      leaderEpoch         int32

response
  throttleTimeMs  int32 2+
  topics          []Topic
    topic       string
    partitions  []Partition
      errorCode    error
      partition    int32
      leaderEpoch  int32 1+ default=-1
      endOffset    int64 default=-1
