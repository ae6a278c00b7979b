# Lists brokers, and the leaders and replicas of topics.
api Metadata key=3 versions=0-12 flexible=9+

request
  topics                              []Topic nullable=1+
    topicId  uuid 10+
    name     string nullable=10+
  allowAutoTopicCreation              bool 4+ default=true
  includeClusterAuthorizedOperations  bool 8-10
  includeTopicAuthorizedOperations    bool 8+

response
  throttleTimeMs               int32 3+
  brokers                      []Broker
    nodeId  int32
    host    string
    port    int32
    rack    string? 1+ default=null
  clusterId                    string? 2+ default=null
  controllerId                 int32 1+ default=-1
  topics                       []Topic
    errorCode                  error
    name                       string nullable=12+
    topicId                    uuid 10+
    isInternal                 bool 1+
    partitions                 []Partition
      errorCode        error
      partitionIndex   int32
      leaderId         int32
      leaderEpoch      int32 7+ default=-1
      replicaNodes     []int32
      isrNodes         []int32
      offlineReplicas  []int32 5+
    topicAuthorizedOperations  int32 8+ default=-2147483648
  clusterAuthorizedOperations  int32 8-10 default=-2147483648
