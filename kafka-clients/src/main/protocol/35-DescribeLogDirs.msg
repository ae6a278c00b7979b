# Shows the log directories of a broker and the sizes of their replicas.
api DescribeLogDirs key=35 versions=0-4 flexible=2+

request
  topics  []Topic?
    topic       string
    partitions  []int32

response
  throttleTimeMs  int32
  errorCode       error 3+
  results         []Directory
    errorCode    error
    logDir       string
    topics       []Topic
      name        string
      partitions  []Partition
        partitionIndex  int32
        partitionSize   int64
        offsetLag       int64
        isFutureKey     bool
    totalBytes   int64 4+ default=-1
    usableBytes  int64 4+ default=-1
