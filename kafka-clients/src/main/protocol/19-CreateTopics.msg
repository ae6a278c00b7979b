# Creates topics.
api CreateTopics key=19 versions=0-7 flexible=5+

request
  topics        []Topic
    name               string
    numPartitions      int32
    replicationFactor  int16
    assignments        []Assignment
      partitionIndex  int32
      brokerIds       []int32
    configs            []Config
      name   string
      value  string?
  timeoutMs     int32 default=60000
  validateOnly  bool 1+

response
  throttleTimeMs  int32 2+
  topics          []Topic
    name                  string
    topicId               uuid 7+
    errorCode             error
    errorMessage          string? 1+
    topicConfigErrorCode  error 5+ tag=0
    numPartitions         int32 5+ default=-1
    replicationFactor     int16 5+ default=-1
    configs               []Config? 5+
      name          string
      value         string?
      readOnly      bool
      configSource  int8 default=-1
      isSensitive   bool
