# Moves replicas between one broker's log directories.
api AlterReplicaLogDirs key=34 versions=0-2 flexible=2+

request
  dirs  []Directory
    path    string
    topics  []Topic
      name        string
      partitions  []int32

response
  throttleTimeMs  int32
  results         []Topic
    topicName   string
    partitions  []Partition
      partitionIndex  int32
      errorCode       error
