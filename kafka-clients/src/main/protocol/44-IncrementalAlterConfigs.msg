# Changes some of the overrides of topics, brokers or loggers.
api IncrementalAlterConfigs key=44 versions=0-1 flexible=1+

request
  resources     []Resource
    resourceType  int8
    resourceName  string
    configs       []Config
      name             string
      configOperation  int8
      value            string?
  validateOnly  bool

response
  throttleTimeMs  int32
  responses       []Resource
    errorCode     error
    errorMessage  string?
    resourceType  int8
    resourceName  string
