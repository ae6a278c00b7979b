# Reads batches, for a consumer or a follower. Topics go by id from version 13. Tag 10000 is ours.
api Fetch key=1 versions=0-17 flexible=12+

request
  clusterId            string? 12+ tag=0 default=null
  replicaId            int32 0-14 default=-1
  replicaState         ReplicaState 15+ tag=1
    replicaId     int32 default=-1
    replicaEpoch  int64 default=-1
  maxWaitMs            int32
  minBytes             int32
  maxBytes             int32 3+ default=2147483647
  isolationLevel       int8 4+
  sessionId            int32 7+
  sessionEpoch         int32 7+ default=-1
  topics               []Topic
    topic       string 0-12
    topicId     uuid 13+
    partitions  []Partition
      partition           int32
      currentLeaderEpoch  int32 9+ default=-1
      fetchOffset         int64
      lastFetchedEpoch    int32 12+ default=-1
      logStartOffset      int64 5+ default=-1
      partitionMaxBytes   int32
      replicaDirectoryId  uuid 17+ tag=0
  forgottenTopicsData  []ForgottenTopic 7+
    topic       string 7-12
    topicId     uuid 13+
    partitions  []int32
  rackId               string 11+

response
  throttleTimeMs  int32 1+
  errorCode       error 7+
  sessionId       int32 7+
  responses       []Topic
    topic       string 0-12
    topicId     uuid 13+
    partitions  []Partition
      partitionIndex        int32
      errorCode             error
      highWatermark         int64
      lastStableOffset      int64 4+ default=-1
      logStartOffset        int64 5+ default=-1
      divergingEpoch        EpochEndOffset 12+ tag=0
        epoch      int32 default=-1
        endOffset  int64 default=-1
      currentLeader         CurrentLeader 12+ tag=1
        leaderId     int32 default=-1
        leaderEpoch  int32 default=-1
      snapshotId            SnapshotId 12+ tag=2
        endOffset  int64 default=-1
        epoch      int32 default=-1
      abortedTransactions   []AbortedTransaction? 4+
        producerId   int64
        firstOffset  int64
      preferredReadReplica  int32 11+ default=-1
      records               records?
      commonOffset          int64 12+ tag=10000
  nodeEndpoints   []NodeEndpoint 16+ tag=0
    nodeId  int32
    host    string
    port    int32
    rack    string? default=null
