# Replaces all the overrides of topics or brokers.
api AlterConfigs key=33 versions=0-2 flexible=2+

request
  resources     []Resource
    resourceType  int8
    resourceName  string
    configs       []Config
      name   string
      value  string?
  validateOnly  bool

response
  throttleTimeMs  int32
  responses       []Resource
    errorCode     error
    errorMessage  string?
    resourceType  int8
    resourceName  string
