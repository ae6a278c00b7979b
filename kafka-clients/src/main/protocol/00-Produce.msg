# Appends one record batch to each listed partition.
api Produce key=0 versions=0-11 flexible=9+

request
  transactionalId  string? 3+ default=null
  acks             int16
  timeoutMs        int32
  topicData        []Topic
    name           string
    partitionData  []Partition
      index    int32
      records  records?

response
  responses       []Topic
    name                string
    partitionResponses  []Partition
      index            int32
      errorCode        error
      baseOffset       int64
      logAppendTimeMs  int64 2+ default=-1
      logStartOffset   int64 5+ default=-1
      recordErrors     []RecordError 8+
        batchIndex              int32
        batchIndexErrorMessage  string? default=null
      errorMessage     string? 8+ default=null
      currentLeader    CurrentLeader 10+ tag=0
        leaderId     int32 default=-1
        leaderEpoch  int32 default=-1
  throttleTimeMs  int32 1+
  nodeEndpoints   []NodeEndpoint 10+ tag=0
    nodeId  int32
    host    string
    port    int32
    rack    string? default=null
