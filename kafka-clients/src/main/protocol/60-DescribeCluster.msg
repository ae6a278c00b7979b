# Shows the cluster id, the controller and the brokers.
api DescribeCluster key=60 versions=0-1 flexible=0+

request
  includeClusterAuthorizedOperations  bool
  endpointType                        int8 1+ default=1

response
  throttleTimeMs               int32
  errorCode                    error
  errorMessage                 string? default=null
  endpointType                 int8 1+ default=1
  clusterId                    string
  controllerId                 int32 default=-1
  brokers                      []Broker
    brokerId  int32
    host      string
    port      int32
    rack      string? default=null
  clusterAuthorizedOperations  int32 default=-2147483648
