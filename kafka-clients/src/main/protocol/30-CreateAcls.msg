# Adds ACLs.
api CreateAcls key=30 versions=0-3 flexible=2+

request
  creations  []Creation
    resourceType         int8
    resourceName         string
    resourcePatternType  int8 1+ default=3
    principal            string
    host                 string
    operation            int8
    permissionType       int8

response
  throttleTimeMs  int32
  results         []Result
    errorCode     error
    errorMessage  string?
