# Elects preferred leaders, or unclean ones.
api ElectLeaders key=43 versions=0-2 flexible=2+

request
  electionType     int8 1+
  topicPartitions  []Topic?
    topic       string
    partitions  []int32
  timeoutMs        int32 default=60000

response
  throttleTimeMs          int32
  errorCode               error 1+
  replicaElectionResults  []Topic
    topic            string
    partitionResult  []Partition
      partitionId   int32
      errorCode     error
      errorMessage  string?
