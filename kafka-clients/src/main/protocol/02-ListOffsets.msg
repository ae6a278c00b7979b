# Finds the first offset, the last, or the one at a time.
api ListOffsets key=2 versions=0-9 flexible=6+

request
  replicaId       int32
  isolationLevel  int8 2+
  topics          []Topic
    name        string
    partitions  []Partition
      partitionIndex      int32
      currentLeaderEpoch  int32 4+ default=-1
      timestamp           int64
      maxNumOffsets       int32 0 default=1

response
  throttleTimeMs  int32 2+
  topics          []Topic
    name        string
    partitions  []Partition
      partitionIndex   int32
      errorCode        error
      oldStyleOffsets  []int64 0
      timestamp        int64 1+ default=-1
      offset           int64 1+ default=-1
      leaderEpoch      int32 4+ default=-1
